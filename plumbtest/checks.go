package plumbtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/workspace"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
)

// lossyUpgrade is the one check that is no rule of the checker, which has no older state to try.
const lossyUpgrade finding.Rule = "lossy-upgrade"

// Disable switches off, for the rest of the test, checks that steps make unasked. They have the names of the
// checker's rules, such as "perpetual-diff", "unknown-value", "not-deleted" and "write-only-leak"; the check of
// an older state is "lossy-upgrade". What Terraform itself refuses still fails a step.
func (w *Workspace) Disable(checks ...string) {
	w.t.Helper()
	w.busy.Lock()
	defer w.busy.Unlock()
	known := []string{string(lossyUpgrade)}
	for _, rule := range rules.All {
		known = append(known, string(rule.Name))
	}
	for _, name := range checks {
		if !slices.Contains(known, name) {
			w.failIf("Disable", fmt.Errorf("there is no check %q.%s", name, suggest.Closest(name, known)))
		}
		w.disabled = append(w.disabled, finding.Rule(name))
	}
}

func (w *Workspace) isEnabled(check finding.Rule) bool { return !slices.Contains(w.disabled, check) }

// runRules runs the rules that are enabled. Gone asks for a deletion to be judged all the same.
func (w *Workspace) runRules(pass *rules.Pass, skipped ...finding.Rule) []rules.Finding {
	if pass.Required && pass.Event == rules.Deleted {
		return rules.Run(pass)
	}
	return rules.Run(pass, slices.Concat(w.disabled, skipped)...)
}

// command is a plan, an apply or an import, as the rules see it.
type command struct {
	job    driver.Job
	passes map[addr.Object]*rules.Pass
}

// observe describes the command that has just run. p and after, the state that it leaves, are nil if it has none.
func (s *step) observe(event rules.Event, job driver.Job, trace workspace.Trace, p *plan.Plan, after *state.State) command {
	previous := s.last.passes
	s.last = command{job, map[addr.Object]*rules.Pass{}}
	passOf := func(at addr.Object, provider addr.Provider) *rules.Pass {
		if s.last.passes[at] != nil {
			return s.last.passes[at]
		}
		pass, err := s.newPass(s.ctx, event, at, provider)
		if err == nil { // otherwise it is no object of the test's providers
			pass.Diagnostics, pass.Previous, s.last.passes[at] = trace.Diagnostics, previous[at], pass
		}
		return pass
	}
	for _, c := range trace.Calls {
		if c.Addr != (addr.Object{}) {
			pass := passOf(c.Addr, c.Provider)
			pass.Calls = append(pass.Calls, rules.Call{Call: c.Call})
		}
	}
	for _, c := range cmp.Or(p, &plan.Plan{}).Changes {
		pass := passOf(c.Addr, c.Provider.Provider)
		pass.Change, pass.Sensitive = c, slices.Concat(c.BeforeSensitive, c.AfterSensitive)
	}
	for at, stored := range cmp.Or(after, &state.State{}).Objects {
		if pass := passOf(at, stored.Provider.Provider); pass.Schema != nil {
			pass.Object, pass.Sensitive = decode(pass.Schema, stored), append(pass.Sensitive, stored.Sensitive...)
		}
	}
	return s.last
}

// newPass returns a pass with the schemas of an object. After an error it has none.
func (w *Workspace) newPass(ctx context.Context, event rules.Event, at addr.Object, provider addr.Provider) (*rules.Pass, error) {
	pass := &rules.Pass{Context: ctx, Event: event, Name: at.String(), Type: at.Type}
	found, err := render.SchemaOf(w.providers.Schema, provider, at.Resource)
	if err != nil {
		return pass, err
	}
	pass.Schema, pass.Object.Value = found.Object, cty.NullVal(found.Type)
	all, err := w.providers.Schema(provider)
	if err == nil && at.Mode == addr.Managed {
		pass.IdentitySchema = all.Identity(at.Type)
	}
	return pass, err
}

// decode returns a stored object. Its value is null if it awaits an upgrade.
func decode(o *schema.Object, stored *state.Object) client.Object {
	v, err := ctyjson.Unmarshal(stored.Attributes, o.Type)
	if err != nil {
		v = cty.NullVal(o.Type)
	}
	return client.Object{Value: v, Private: stored.Private, Identity: lifecycle.IdentityOf(stored)}
}

// judge runs the rules on each object of a command.
func (s *step) judge(c command) error {
	s.t.Helper()
	s.writeOnly.prepare(c, s.exposed)
	var failures []error
	for _, at := range slices.SortedFunc(maps.Keys(c.passes), addr.Object.Compare) {
		found := s.runRules(c.passes[at], s.skipped...)
		failures = append(failures, s.verdict(at.String(), found))
		for _, f := range found {
			if f.Severity == rules.Refused && !slices.Contains(s.broken, f.Rule) {
				s.broken = append(s.broken, f.Rule)
			}
		}
	}
	return errors.Join(failures...)
}

// verdict returns the faults of an object as an error, and logs what is less sure or harmless.
func (w *Workspace) verdict(name string, findings []rules.Finding) error {
	w.t.Helper()
	var failures []error
	for len(findings) > 0 {
		first, n := findings[0], 1
		for n < len(findings) && findings[n].Summary == first.Summary {
			n++
		}
		switch text := describeFindings(name, findings[:n]); first.Severity {
		case rules.Fault:
			failures = append(failures, errors.New(text))
		case rules.Tolerated, rules.Doubtful:
			w.t.Log(w.secrets.Hide(text))
		case rules.Refused: // the command's own error says it
		}
		findings = findings[n:]
	}
	return errors.Join(failures...)
}

// describeFindings writes findings that have one summary: that, the first few details, and what to do.
func describeFindings(name string, alike []rules.Finding) string {
	const most = 20
	text := alike[0].Summary
	var hints []string
	for _, f := range alike[:min(len(alike), most)] {
		for line := range strings.Lines(f.Detail) {
			text += "\n  " + strings.TrimSuffix(line, "\n")
		}
		if f.Hint != "" && !slices.Contains(hints, f.Hint) {
			hints = append(hints, f.Hint)
		}
	}
	if !strings.Contains(text, name) {
		text = name + ": " + text
	}
	return strings.Join(append([]string{text}, hints...), "\n") + " [" + string(alike[0].Rule) + "]"
}

// explainErrors says which rules a step's unexpected errors are about.
func (s *step) explainErrors() error {
	var causes []error
	for _, name := range s.broken {
		if s.reported.HasErrors() && len(s.errors) == 0 {
			causes = append(causes, fmt.Errorf("\n%s [%s]", rules.Named(name).Advice.Why, name))
		}
	}
	return errors.Join(causes...)
}
