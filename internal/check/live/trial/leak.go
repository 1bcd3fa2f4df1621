package trial

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// sink is where a write-only value turned up. A reproducer shows the first.
type sink uint8

const (
	ownAttribute sink = iota
	inState
	inMessage
	inPlan
	inLog
)

// leak is one sighting of a write-only value.
type leak struct {
	Fault
	sink
	where string
}

type leaks []leak

// explain reports whether a fault is only the engine's refusal of a write-only attribute that is not null.
func (ls leaks) explain(f Fault) bool {
	return slices.Contains([]finding.Rule{finding.InvalidPlan, finding.InconsistentResult, finding.UnknownAfterApply}, f.Rule) &&
		slices.ContainsFunc(ls, func(l leak) bool { return l.sink == ownAttribute && (f.Path == "" || overlap(f.Path, l.Path)) })
}

// watchingSecrets runs a lifecycle, and adds a fault for each write-only value that came back in it.
func (r *run) watchingSecrets(lifecycle func()) {
	if r.log == nil {
		lifecycle()
		return
	}
	secrets := secretsOf(r.Stages)
	r.log.listenFor(secrets)
	r.provider.watch = func(c call) { r.lookForLeaks(c, secrets) }
	lifecycle()
	if r.provider.watch = nil; len(secrets) > 0 {
		r.provider.end() // only then has all of its log arrived
	}
	heard := r.log.listenFor(nil)
	for _, s := range secrets {
		if form := heard[s.path]; form != "" {
			f := Fault{Path: s.path, stage: r.stage, moment: atNextPlan, logged: true, look: []string{"grep -F " + form + " log.txt"}}
			r.leaks = append(r.leaks, leak{f, inLog, "in the provider's log"})
		}
	}
	slices.SortStableFunc(r.leaks, func(a, b leak) int { return cmp.Compare(a.sink, b.sink) })
	for _, first := range r.leaks {
		var places []string
		for _, other := range r.leaks {
			if other.Path == first.Path && !slices.Contains(places, other.where) {
				places = append(places, other.where)
			}
		}
		f := first.Fault
		f.Rule, f.Summary = finding.WriteOnlyLeak, "The write-only value of "+place+" is "+first.where
		if len(places) > 1 {
			f.Detail = "It is also:\n  " + strings.Join(places[1:], "\n  ")
		}
		if !r.Hostile && !slices.ContainsFunc(r.Faults, f.Repeats) {
			r.Faults = append(r.Faults, f)
		}
	}
}

func (r *run) lookForLeaks(c call, secrets []secret) {
	// A crash is a finding of its own, and a guess at the import identifier is no step of a reproducer.
	if c.TypeName != r.Type || c.cutShort() || r.importing && (r.importID == nil || len(r.importID.attributes) == 0) {
		return
	}
	note := func(path string, to sink, where string, look ...string) {
		f := Fault{Path: path, stage: r.stage, moment: r.momentOf(c), look: look}
		f.refreshed = to == inState
		r.leaks = append(r.leaks, leak{f, to, where})
	}
	returned := !c.Method.Validates() && !c.Result.Value.IsNull()
	if returned {
		for _, b := range contract.JudgeWriteOnly(r.root.Object, c.Result.Value) {
			if r.root.Object.WriteOnlyAt(b.Path) {
				note(ctyvalue.Pattern(b.Path), ownAttribute, "not null after "+c.name())
			}
		}
	}
	for _, s := range secrets {
		for _, d := range c.Diagnostics {
			if s.in(d.Summary+"\n"+d.Detail) != "" {
				note(s.path, inMessage, "in a diagnostic of "+c.name())
			}
		}
		if !returned {
			continue
		}
		stored := func(where, form string, look func(form string) string) {
			if form == "" {
				return
			}
			if where += " after " + c.name(); c.Method == client.Plan {
				note(s.path, inPlan, where, planCommand+" -out=saved", "unzip -p saved tfplan | grep -aoF "+form)
			} else {
				note(s.path, inState, where, look(form))
			}
		}
		path, form := s.inValue(r.root.Object.NullWriteOnly(c.Result.Value))
		stored("in "+ctyvalue.Pattern(path), form, grepState)
		stored("in the identity", s.in(string(c.Result.Identity.JSON)), grepState)
		stored("in private state", s.in(string(c.Result.Private)), grepPrivate)
	}
}

func grepState(form string) string { return "grep -F " + form + " terraform.tfstate" }

func grepPrivate(form string) string {
	return `grep '"private"' terraform.tfstate | cut -d'"' -f4 | while read -r p; do echo "$p" | base64 -d; done | grep -aF ` + form
}

// momentOf returns the command under which Terraform makes a call.
func (r *run) momentOf(c call) moment {
	switch {
	case r.importing:
		return atImport
	case c.Method.Validates() || c.Method == client.Plan:
		return atPlan
	case c.Method != client.Apply:
		return atNextPlan
	case c.Config.IsNull():
		return atDestroy
	}
	return atApply
}
