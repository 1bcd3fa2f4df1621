package server

import (
	"errors"
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/call"
	"github.com/plumb-tf/plumb/internal/provider/cursor"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// DirectCall returns the request for a unit test that calls a resource's handler itself. A zero have stands for no object.
func DirectCall(language *attrtree.Language, d *Definition, have, want reflect.Value) (*call.Call, error) {
	options := attrtree.Options{Language: language}
	if faults := d.addDescribers(&options); len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	model, err := attrtree.Compile(d.Model, options)
	if err != nil {
		return nil, err
	}
	prior, priorErr := model.Root.Encode(have)
	planned, plannedErr := model.Root.Encode(want)
	if have.IsZero() {
		prior = value.Value{}
	}
	config := replaceZeros(model.Root, planned, func(n *attrtree.Node) bool { return n.Is(attrtree.Optional | attrtree.Computed) }, value.Value{})
	planned = replaceZeros(model.Root, planned, func(n *attrtree.Node) bool { return n.Is(attrtree.Computed) }, value.NewUnknown())
	return &call.Call{Report: &diag.Report{}, Private: private.New(), Root: cursor.New(model.Root, config, planned, prior, false), Direct: true},
		errors.Join(priorErr, plannedErr)
}

// replaceZeros tells what Go's zero stands for in the fields that where selects.
func replaceZeros(n *attrtree.Node, v value.Value, where func(*attrtree.Node) bool, meaning value.Value) value.Value {
	switch {
	case where(n) && (n.IsZero(v) || v.Len() == 0 && n.Elem != nil):
		return meaning
	case n.IsLeaf():
		return v
	}
	return v.Rebuild(func(i int, part value.Value) value.Value { return replaceZeros(n.Part(i), part, where, meaning) })
}
