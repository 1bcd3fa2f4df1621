package offline

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// twist is the sort of a mutation, which decides what counts as a fault.
type twist uint8

const (
	toUnknown twist = iota // any error
	toNull                 // a crash or a conversion error
	toEdge                 // a crash
)

// mutation gives one place another value.
type mutation struct {
	twist twist
	path  values.Path
	to    *values.Tree // nil removes the place
}

// mutator returns the mutations of one place of a configuration. All are shapes that Terraform can send.
type mutator func(t *values.Tree, path values.Path) []mutation

func mutationsOf(t *values.Tree, paths []values.Path, mutators ...mutator) []mutation {
	var all []mutation
	for _, path := range paths {
		for _, mutate := range mutators {
			all = append(all, mutate(t, path)...)
		}
	}
	return all
}

func mutated(t *values.Tree, mutations []mutation) *values.Tree {
	for _, m := range mutations {
		t = t.With(m.path, m.to)
	}
	return t
}

func unknowns(t *values.Tree, path values.Path) []mutation {
	shape := t.At(path)
	if shape.IsBlock() && !shape.IsCollection() {
		return nil // even under a dynamic block, only its attributes are unknown
	}
	return []mutation{{toUnknown, path, values.From(shape, cty.UnknownVal(shape.Type))}}
}

// structural is unknown, null and, for a collection, empty.
func structural(t *values.Tree, path values.Path) []mutation {
	all, shape := unknowns(t, path), t.At(path)
	switch {
	case shape.IsBlock():
		if !shape.Inner && !shape.IsRequired() {
			all = append(all, mutation{toNull, path, nil})
		}
		return all
	case shape.IsRequired():
		// Terraform sends this too, but the configuration is invalid whatever the error says.
		all = append(all, mutation{toEdge, path, nil})
	case t.At(path.Parent()).Type.IsObjectType():
		all = append(all, mutation{toNull, path, nil})
	default:
		all = append(all, mutation{toNull, path, values.From(shape, cty.NullVal(shape.Type))})
	}
	if shape.IsCollection() {
		all = append(all, mutation{toEdge, path, values.Empty(shape)})
	}
	return all
}

// essential is unknown, null where that is allowed, and empty or zero.
func essential(t *values.Tree, path values.Path) []mutation {
	if t.At(path).IsBlock() {
		return unknowns(t, path)
	}
	all := slices.DeleteFunc(structural(t, path), func(m mutation) bool { return m.twist == toEdge && m.to == nil })
	if common := commonEdges(t, path); len(common) > 0 {
		all = append(all, common[0])
	}
	return all
}

const commonEdgeCount = 6

var edgeValues = map[cty.Type][]cty.Value{
	cty.String: stringValues("", "x", "null", "[]", "{}", "-1", " ", "/", ":", ".", "0", "*", `{"a":null}`, "[null]", "é世界🙂", "a\nb", strings.Repeat("a", 1025)),
	cty.Number: numberValues(0, -1, 0.5, 1<<31, 1<<63, -1<<63, 65536, 1e30),
	cty.DynamicPseudoType: {
		cty.StringVal(""), cty.Zero, cty.EmptyTupleVal, cty.EmptyObjectVal,
		cty.TupleVal([]cty.Value{cty.DynamicVal}), cty.ObjectVal(map[string]cty.Value{"a": cty.NullVal(cty.DynamicPseudoType)}), cty.True,
		cty.TupleVal([]cty.Value{cty.NullVal(cty.DynamicPseudoType)}), cty.ObjectVal(map[string]cty.Value{"a": cty.DynamicVal}),
	},
}

func commonEdges(t *values.Tree, path values.Path) []mutation {
	if !t.At(path).IsScalar() {
		return nil
	}
	all := edges(t, path)
	return all[:min(len(all), commonEdgeCount)]
}

func edges(t *values.Tree, path values.Path) []mutation {
	sub := t.Get(path)
	var all []mutation
	if sub.IsScalar() {
		candidates := edgeValues[sub.Type]
		if v := sub.Value(); v.Type() == cty.String && ctyvalue.IsPresent(v) {
			candidates = slices.Concat(candidates, stringValues(truncations(v.AsString())...))
		}
		for _, v := range candidates {
			all = append(all, mutation{toEdge, path, values.From(sub.Shape, v)})
		}
		return all
	}
	for _, first := range sub.Parts() {
		if sub.HasRoom() {
			all = append(all, mutation{toEdge, path, sub.With(values.Path{sub.FreeKey()}, first)})
		}
		if sub.IsMap() {
			all = append(all, mutation{toEdge, path, values.Empty(sub.Shape).With(values.Path{""}, first)})
		}
		break
	}
	return all
}

// truncations cuts a valid string around its first and last separators, which passes a check of
// its prefix and then surprises the code that splits it.
func truncations(text string) []string {
	const separators = ":/.-_@=, "
	first, last := strings.IndexAny(text, separators), strings.LastIndexAny(text, separators)
	if first < 0 {
		return nil
	}
	return []string{text[:first], text[:first+1], text[:last], text[:last+1]}
}
