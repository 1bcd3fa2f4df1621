package offline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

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

var (
	conversionWords = []string{
		"value conversion error", "received null value", "received unknown value", "unhandled null value", "unhandled unknown value",
		"unmarshaling unknown values", "can't unmarshal tftypes",
	}
	// go-cty's own errors, with which SDKv2 providers meet a null or an unknown.
	ctyConversion  = regexp.MustCompile(`(?m)(?:^|: )(?:null value is not allowed|value must be known)$`)
	recoveredPanic = regexp.MustCompile(`(?m)(?:^|: )panic: |runtime error: |interface conversion: `)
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
		case d.Cause == client.Crashed || (strings.Contains(text, "panic: ") || strings.Contains(text, "runtime error: ")) && recoveredPanic.MatchString(text):
			c.class, c.steps = crashed, nil
			_, c.lastWords, _ = strings.Cut(c.text(), "panic: ")
			c.lastWords, _, _ = strings.Cut(c.lastWords, "\ngoroutine ")
			c.summary, c.detail = readCrash(c.text())
		case slices.ContainsFunc(conversionWords, func(words string) bool { return strings.Contains(text, words) }),
			strings.Contains(text, "value ") && (ctyConversion.MatchString(c.summary) || ctyConversion.MatchString(c.detail)):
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

var (
	panicLine = regexp.MustCompile(`(?:panic|fatal error): .*|runtime error: .*`)
	frame     = regexp.MustCompile(`(?m)^(\S+?)(?:\([^()]*\))?\n\s+(\S.*\.go:\d+)`)
	plumbing  = regexp.MustCompile(`^(?:runtime[./]|panic$|reflect\.|google\.golang\.org/grpc|github\.com/plumb-tf/plumb/internal/client\.)`)
)

const maxFrames = 6

// readCrash returns the cause of a crash and its innermost frames, without what differs between runs.
func readCrash(report string) (cause, trace string) {
	_, ending, _ := strings.Cut(report, "\n\n")
	ending, _, _ = strings.Cut(cmp.Or(ending, report), "\n")
	var frames []string
	for _, match := range frame.FindAllStringSubmatch(report, -1) {
		if len(frames) < maxFrames && !plumbing.MatchString(match[1]) {
			frames = append(frames, match[1]+"\n    "+match[2])
		}
	}
	return cmp.Or(panicLine.FindString(report), ending), strings.Join(frames, "\n")
}
