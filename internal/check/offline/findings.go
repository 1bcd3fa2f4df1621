package offline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/check/values"
)

func (x *explorer) report() finding.Report {
	coverage := finding.Coverage{Subject: x.subject, Live: x.function != nil, Uncovered: x.uncovered, Paths: len(x.places), Trials: x.trials, Cut: x.cut}
	coverage.Reached = len(x.places) - len(x.unreached(x.places))
	return finding.Report{Findings: x.findings, Coverage: []finding.Coverage{coverage}, Warnings: x.warnings}
}

// reportMutations shrinks the control, and records the fault that the mutations show in it.
func (x *explorer) reportMutations(control *values.Tree, mutations []mutation) {
	c, _ := x.judge(control, mutations)
	m, framework := mutations[0], x.isFrameworkDefect(c, mutations)
	key := x.key(c, m.twist, m.path)
	x.settled[outcome{m.twist, key.Path, framework}] = true
	if x.isReported(key, framework) {
		return
	}
	refusals := len(x.validate(control))
	sound := func(t *values.Tree) bool {
		return !slices.ContainsFunc(mutations, func(m mutation) bool { return t.Get(m.path) == nil }) && len(x.validate(t)) <= refusals
	}
	shows := func(t *values.Tree) bool {
		if !sound(t) {
			return false
		}
		now, faulty := x.judge(t, mutations)
		return faulty && now.class == c.class
	}
	// The smallest control usually shows the fault too, and finding it costs no restarts.
	small := control.Shrink(m.path, sound)
	if !shows(small) {
		small = control.Shrink(m.path, shows)
	}
	small = x.withoutSecrets(small, shows)
	c, _ = x.judge(small, mutations)

	var changes []string
	for _, m := range mutations {
		change := x.root.Pattern(m.path) + " is " + describe(m.to)
		if i := slices.Index(changes, change); i >= 0 {
			changes[i] += " in two elements"
		} else {
			changes = append(changes, change)
		}
	}
	x.record(finding.Finding{Key: key, Framework: framework}, c, " when "+strings.Join(changes, " and "), mutated(small, mutations))
}

func (x *explorer) reportAccident(t *values.Tree, c complaint, culprit values.Path) {
	when := ""
	if culprit != nil {
		when = " when " + x.root.Pattern(culprit) + " is " + describe(t.Get(culprit))
	}
	if key := x.key(c, toNull, culprit); !x.isReported(key, false) {
		x.record(finding.Finding{Key: key}, c, when, x.withoutSecrets(t, func(t *values.Tree) bool { return x.validate(t).has(c) }))
	}
}

func (x *explorer) key(c complaint, twist twist, path values.Path) finding.Key {
	key := finding.Key{Rule: finding.NullElement, Subject: x.subject, Path: x.root.Pattern(path)}
	if c.class >= crashed {
		key.Rule = finding.Crash
	} else if twist == toUnknown {
		key.Rule = finding.UnknownValue
	}
	return key
}

// isReported reports whether a finding would add nothing. The provider's own fault outranks the framework's.
func (x *explorer) isReported(key finding.Key, framework bool) bool {
	return slices.ContainsFunc(x.findings, func(f finding.Finding) bool { return f.Key == key && (framework || !f.Framework) })
}

const maxDetailLength = 1500

func (x *explorer) record(f finding.Finding, c complaint, when string, config *values.Tree) {
	verb := map[class]string{crashed: "The provider crashes", hung: "The provider hangs"}[c.class]
	switch {
	case verb != "":
	case x.function != nil:
		verb = "The call fails"
	default:
		verb = "Validation fails"
	}
	headline, _, _ := strings.Cut(x.redact(c.summary), "\n")
	f.Summary = verb + x.redact(when) + ": " + clip(headline, maxLineLength)
	f.Detail = clip(x.redact(c.text()), maxDetailLength)
	f.Live = x.function != nil
	f.Steps = []finding.Step{{
		Note:     "Validate the configuration. Terraform takes every variable as unknown while it does.",
		Config:   x.configuration(config),
		Commands: []string{"terraform validate"},
	}}
	x.findings = append(slices.DeleteFunc(x.findings, func(old finding.Finding) bool { return old.Key == f.Key }), f)
}

// configuration returns the text of a reproducer.
func (x *explorer) configuration(t *values.Tree) string {
	if x.function != nil {
		arguments, _ := x.function.arguments(t.Value())
		return repro.Call(x.job.Source.Type, x.subject.Type, arguments)
	}
	blocks := []repro.Block{{Subject: x.subject, Schema: x.root.Object, Value: t.Value()}}
	if x.subject.Kind == finding.Provider {
		blocks = append(blocks, x.companion()...)
	}
	return repro.HCL(x.job.Source.Type, blocks...)
}

const maxCompanionTrials = 50

// companion returns a block that uses the provider, as Terraform skips a provider that none does.
func (x *explorer) companion() []repro.Block {
	var blocks []repro.Block
	for i, subject := range job.Subjects(x.job.Schema)[1:] {
		if subject.Kind == finding.Function {
			break
		}
		o := x.job.Object(subject)
		block := repro.Block{Subject: subject, Schema: o, Value: values.Minimal(o)}
		if i == 0 {
			blocks = append(blocks, block)
		}
		if i == maxCompanionTrials || x.halt != 0 {
			break
		}
		if len(x.ask(subject, block.Value, 1)) == 0 {
			return []repro.Block{block}
		}
	}
	return blocks
}

const maxLineLength = 200

// line returns a complaint as one short line that holds no secret.
func (x *explorer) line(c complaint) string {
	return clip(strings.Join(strings.Fields(strings.Replace(x.redact(c.text()), "\n\n", ": ", 1)), " "), maxLineLength)
}

func (c complaint) isAbout(word string) bool {
	return strings.Contains(strings.ToLower(c.text()), word)
}

func describe(t *values.Tree) string {
	switch {
	case t == nil || t.Value().IsNull():
		return "null"
	case !t.Value().IsKnown():
		return "unknown"
	case t.IsEmpty():
		return "empty"
	}
	switch v := t.Value(); v.Type() {
	case cty.String:
		return fmt.Sprintf("%q", clip(v.AsString(), 40))
	case cty.Number:
		return v.AsBigFloat().Text('g', 20)
	case cty.Bool:
		return fmt.Sprint(v.True())
	}
	return "as in the reproducer"
}
