package moves

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/dag"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/problem"
)

func cycles(all []statement) (diags hcl.Diagnostics) {
	from := map[string]int{}
	for i, st := range all {
		from[st.module.Path.Prefix()+st.From.String()] = i
	}
	chains := make(dag.Graph, len(all))
	for i, st := range all {
		if next, chained := from[st.module.Path.Prefix()+st.To.String()]; chained {
			chains.Need(i, next)
		}
	}
	for _, component := range chains.Cycles() {
		var steps strings.Builder
		for _, i := range chains.Loop(component[0], component) {
			fmt.Fprintf(&steps, "\n  - %s to %s (%s:%d)", all[i].From, all[i].To, all[i].Range.Filename, all[i].Range.Start.Line)
		}
		diags = append(diags, problem.Error("Cyclic dependency in move statements", nil,
			"These moved blocks go round in a circle:%s\n\nRemove one, so that the chain ends at the address that the configuration has now.", &steps)...)
	}
	return diags
}

// Validate checks the moved blocks against the instances that a plan has found.
func Validate(e *eval.Evaluator) (diags hcl.Diagnostics) {
	type side struct {
		text  string
		whole bool
	}
	type other struct {
		text string
		at   hcl.Range
	}
	sources, destinations := map[side]other{}, map[side]other{}
	for _, st := range statements(e.Graph.Config) {
		fail := func(summary, format string, args ...any) {
			diags = append(diags, problem.Error(summary, &st.Range, format, args...)...)
		}
		for _, s := range e.Scopes(st.module) {
			from, to := s.Addr.Prefix()+st.From.String(), s.Addr.Prefix()+st.To.String()
			if from == to {
				fail("Redundant move statement", "This block moves %s to itself. Remove it.", from)
				continue
			}
			if exists(s, st) {
				fail("Moved object still exists", "This block moves %s to %s, but the configuration still declares %s. Rename or remove that declaration.", from, to, from)
			}
			if earlier, found := sources[side{from, st.whole()}]; found && earlier.text != to {
				fail("Ambiguous move statements", "This block moves %s to %s, and the one at %s:%d moves it to %s. Keep one of them.", from, to, earlier.at.Filename, earlier.at.Start.Line, earlier.text)
			}
			if earlier, found := destinations[side{to, st.whole()}]; found && earlier.text != from {
				fail("Ambiguous move statements", "This block moves %s to %s, and the one at %s:%d moves %s there. Chain them instead.", from, to, earlier.at.Filename, earlier.at.Start.Line, earlier.text)
			}
			sources[side{from, st.whole()}], destinations[side{to, st.whole()}] = other{to, st.Range}, other{from, st.Range}
		}
	}
	return diags
}

// exists reports whether what a statement moves is still declared in an instance of its module.
func exists(s *eval.Scope, st statement) bool {
	for i, step := range st.From.Modules {
		if st.From.IsModule() && st.whole() && i == len(st.From.Modules)-1 {
			return s.Module.Calls[step.Name] != nil
		}
		if s = s.Child(step); s == nil {
			return false
		}
	}
	if st.From.IsModule() {
		return true
	}
	if st.whole() {
		return s.Module.Resources[st.From.Resource] != nil
	}
	_, declared := s.Instance(st.From.Resource, st.From.Key)
	return declared
}

// requireSameMode refuses to turn a managed object into a data source or an ephemeral resource, which
// would forget it, or the reverse.
func requireSameMode(routes []route) (diags hcl.Diagnostics) {
	reported := map[*config.Moved]bool{}
	for _, r := range routes {
		if r.from.Mode != r.to.Mode && !reported[r.last] {
			reported[r.last] = true
			diags = append(diags, problem.Error(`Invalid "moved" addresses`, &r.last.Range,
				"%s cannot become %s, which is another kind of block. To stop managing an object and keep it, write a removed block with destroy = false; to start managing one, an import block.", r.from, r.to)...)
		}
	}
	return diags
}

// requireTargeted refuses targets that leave out a moved instance, since the state records all moves at once.
func requireTargeted(previous map[addr.Instance]addr.Instance, targets []addr.Target) hcl.Diagnostics {
	missing := map[string]bool{}
	for to, from := range previous {
		for _, at := range []addr.Instance{from, to} {
			if !addr.Targeted(targets, at) {
				missing["\n  -target="+addr.Quote(at.AbsResource.String())] = true
			}
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return problem.Error("Moved resource instances excluded by targeting", nil,
		"Some objects have new addresses, and the targets leave them out. Plan without -target, or add:%s", strings.Join(slices.Sorted(maps.Keys(missing)), ""))
}
