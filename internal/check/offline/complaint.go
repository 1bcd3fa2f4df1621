package offline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/crash"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// class is what an error means for the check. The graver are the greater.
type class uint8

const (
	missingChild class = iota + 1 // the framework's error for a required attribute
	refusal                       // any error that may be deliberate
	conversion
	crashed
	hung
	stopped // there is no answer, through no known fault of the provider
)

// complaint is an error that a validation gave.
type complaint struct {
	class           class
	summary, detail string
	lastWords       string   // of a crash, without the trace; they may say what value was expected
	steps           []string // of its path, which providers cut short at a set
}

// complaints is the errors of one validation, the gravest first.
type complaints []complaint

const (
	maxComplaints = 500
	maxTextLength = 8 << 10
)

func complaintsOf(diags client.Diagnostics) complaints {
	var all complaints
	for _, d := range diags {
		if d.Warning {
			continue
		}
		c := complaint{class: refusal, summary: clip(d.Summary, maxTextLength), detail: clip(d.Detail, maxTextLength)}
		for _, step := range d.Path {
			name, named := schema.StepName(step)
			if !named {
				name = schema.StepKey(step).AsBigFloat().String()
			}
			c.steps = append(c.steps, name)
		}
		switch text := strings.ToLower(c.text()); {
		case d.Cause == client.Crashed || crash.IsRecovered(c.text()):
			report := crash.Parse(c.text())
			c = complaint{class: crashed, summary: report.Cause, detail: report.Trace(), lastWords: report.Message}
		case slices.ContainsFunc(phrases.FrameworkConversion, func(words string) bool { return strings.Contains(text, words) }),
			strings.Contains(text, "value ") && (phrases.CtyConversion.MatchString(c.summary) || phrases.CtyConversion.MatchString(c.detail)):
			c.class = conversion
		case c.summary == "Missing Configuration for Required Attribute":
			c.class = missingChild
		}
		all = append(all, c)
	}
	// SDKv2 reports in the order of a Go map.
	slices.SortFunc(all, func(a, b complaint) int {
		return cmp.Or(cmp.Compare(b.class, a.class), slices.Compare(a.steps, b.steps), strings.Compare(a.summary, b.summary), strings.Compare(a.detail, b.detail))
	})
	all = slices.CompactFunc(all, complaint.same)
	return all[:min(len(all), maxComplaints)]
}

func clip(text string, length int) string {
	if len(text) <= length {
		return text
	}
	return strings.ToValidUTF8(text[:length], "") + "..."
}

func (c complaint) text() string { return strings.TrimSpace(c.summary + "\n\n" + c.detail) }

func (c complaint) same(other complaint) bool {
	if c.class == crashed && c.detail != "" {
		return other.class == crashed && c.detail == other.detail // the message may quote a value
	}
	return c.summary == other.summary && c.detail == other.detail && slices.Equal(c.steps, other.steps)
}

func (cs complaints) has(c complaint) bool { return slices.ContainsFunc(cs, c.same) }

// worst returns the class of the gravest, or zero.
func (cs complaints) worst() class {
	if len(cs) == 0 {
		return 0
	}
	return cs[0].class
}
