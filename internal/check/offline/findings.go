package offline

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/oneline"
)

const maxLineLength, maxDetailLength = 200, 1500

func (x *explorer) key(p generate.Problem, m mutation) finding.Key {
	key := finding.Key{Rule: rules.NullElement.Name, Subject: x.subject, Path: x.root.Pattern(m.path)}
	if p.Severity >= generate.Crashed {
		key.Rule = rules.Crash.Name
	} else if m.kind == toUnknown {
		key.Rule = rules.UnknownValue.Name
	}
	return key
}

// isReported reports whether a finding would add nothing. The provider's own fault outranks the framework's.
func (x *explorer) isReported(found finding.Finding) bool {
	return slices.ContainsFunc(x.findings, func(f finding.Finding) bool { return isAt(f, found.Key) && (found.Framework || !f.Framework) })
}

func isAt(f finding.Finding, key finding.Key) bool { return f.Rule == key.Rule && f.Path == key.Path }

// record completes a finding, from the problem that a configuration meets because of some mutations.
func (x *explorer) record(f finding.Finding, p generate.Problem, config *values.Tree, mutations []mutation) {
	switch {
	case p.Severity == generate.Crashed:
		// The whole trace is the cause, as the site may be a helper that panics for many reasons.
		f.Summary, f.Site, f.Cause = "The provider crashes", p.Crash.Function(), p.Crash.Trace()
	case p.Severity == generate.Hung:
		f.Summary = "The provider hangs"
	case x.function != nil:
		f.Summary = "The call fails"
	default:
		f.Summary = "Validation fails"
	}
	var changes []string
	for _, m := range mutations {
		change := x.root.Pattern(m.path) + " is " + x.describe(m.to)
		if i := slices.Index(changes, change); i >= 0 {
			changes[i] += " in two elements"
		} else {
			changes = append(changes, change)
		}
	}
	if f.Path != "" {
		f.Summary += " when " + strings.Join(changes, " and ")
	}
	headline, _, _ := strings.Cut(x.shorten(p.Summary, maxLineLength), "\n")
	f.Summary += ": " + headline
	f.Detail, f.Live = x.shorten(p.Text(), maxDetailLength), x.function != nil
	f.Steps = []finding.Step{{
		Note:     "Validate the configuration. Terraform takes every variable as unknown while it does.",
		Config:   x.configuration(config),
		Commands: []string{"terraform validate"},
	}}
	x.findings = append(slices.DeleteFunc(x.findings, func(old finding.Finding) bool { return isAt(old, f.Key) }), f)
}

func (x *explorer) describe(t *values.Tree) string {
	switch {
	case t == nil || t.Value().IsNull():
		return "null"
	case !t.Value().IsKnown():
		return "unknown"
	case t.IsEmpty():
		return "empty"
	case t.Value().Type().IsPrimitiveType():
		return x.shorten(ctyvalue.Literal(t.Value()), 40)
	}
	return "as in the reproducer"
}

// shorten hides the examples' secrets first, as one that was cut could not be found.
func (x *explorer) shorten(text string, length int) string {
	return phrases.Clip(x.session.job.Secrets.Hide(text), length)
}

// line returns a problem as one short line.
func (x *explorer) line(p generate.Problem) string {
	text := strings.Replace(x.session.job.Secrets.Hide(p.Text()), "\n\n", ": ", 1)
	return oneline.Cut(text, maxLineLength)
}

// withoutSecrets replaces each secret of the examples that a reproducer can do without.
func (x *explorer) withoutSecrets(t *values.Tree, holds func(*values.Tree) bool) *values.Tree {
	for path, place := range t.All() {
		if text := ctyvalue.Text(place.Value()); place.Type == cty.String && x.session.job.Secrets.Hide(text) != text {
			if plain := t.Set(path, cty.StringVal(strings.Repeat("x", len(text)))); holds(plain) {
				t = plain
			}
		}
	}
	return t
}

// configuration returns the text of a reproducer.
func (x *explorer) configuration(t *values.Tree) string {
	j := x.session.job
	if x.function != nil {
		arguments, _ := x.function.arguments(t.Value())
		return repro.Call(j.Source.Type, x.subject.Type, arguments)
	}
	blocks := []repro.Block{{Subject: x.subject, Schema: x.root.Object, Value: t.Value()}}
	if x.subject.Kind != finding.Provider {
		return repro.HCL(j.Source.Type, blocks...)
	}
	// Terraform skips a provider that no block uses.
	if all := job.Subjects(j.Schema); len(all) > 1 && all[1].Kind != finding.Function {
		blocks = append(blocks, repro.Block{Subject: all[1], Schema: j.Object(all[1]), Value: Valid(x.session.ctx, j, all[1])})
	}
	return repro.HCL(j.Source.Type, blocks...)
}
