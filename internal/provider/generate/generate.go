// Package generate turns a stored object into a configuration that describes it.
package generate

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/match"
	"github.com/plumb-tf/plumb/internal/provider/validate"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Config returns a configuration that plans no change to the state and, where one can, is valid.
//
// An argument is dispensable if leaving it out plans the same: the server chose it, or it has its
// default. The first kind is written, unless it is deprecated or the id, and the second is not. Where
// that breaks a rule, as when the API answers with both of two conflicting arguments, the choice is reversed.
func Config(model *attrtree.Model, state value.Value) value.Value {
	if !state.IsPresent() {
		return state
	}
	g := generator{reversed: map[*attrtree.Node]bool{}}
	config := g.configure(model.Root, state)
	faults := countFaults(model, config)
	for _, n := range slices.Backward(g.dispensable) {
		if faults == 0 {
			break
		}
		g.reversed[n] = true
		tried := g.configure(model.Root, state)
		if left := countFaults(model, tried); left < faults {
			config, faults = tried, left
		} else {
			g.reversed[n] = false
		}
	}
	return config
}

func countFaults(model *attrtree.Model, config value.Value) int {
	var report diag.Report
	validate.Config(model, validate.Unsupplied(model.Root, config), true, &report)
	return report.Errors()
}

type generator struct {
	dispensable []*attrtree.Node
	reversed    map[*attrtree.Node]bool // has a key for each of the dispensable
}

func (g *generator) configure(n *attrtree.Node, v value.Value) value.Value {
	if v.IsNull() || n.Merges != nil || n.Is(attrtree.ReadOnly|attrtree.WriteOnly|attrtree.Timeouts) || g.leavesOut(n, v) {
		return value.Value{}
	}
	if !n.IsNested() {
		return v
	}
	config := v.Rebuild(func(i int, part value.Value) value.Value { return g.configure(n.Part(i), part) })
	if n.Is(attrtree.FilledFromDefaults) && !slices.ContainsFunc(config.Elems(), value.Value.IsPresent) {
		return value.Value{}
	}
	return config
}

func (g *generator) leavesOut(n *attrtree.Node, v value.Value) bool {
	var preferred bool
	switch {
	case n.HasDefault() && match.Matches(n, n.Draft(n.Default), v, 0) || n.Is(attrtree.SDKZeroIsUnset) && n.MeansNull(v):
		preferred = true
	case n.Is(attrtree.OptionalComputed):
		preferred = n.Deprecation != "" || n.Is(attrtree.Secret) || n.Name == "id" && n.Parent == n.Root()
	default:
		return false
	}
	if _, seen := g.reversed[n]; !seen {
		g.dispensable, g.reversed[n] = append(g.dispensable, n), false
	}
	return preferred != g.reversed[n]
}
