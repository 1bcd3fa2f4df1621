package offline

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// mutationKind is a set of the sorts of mutation. The sort decides what counts as a fault: see judge.
type mutationKind uint8

const (
	toUnknown mutationKind = 1 << iota
	toNull                 // an optional attribute or an element
	toNoBlock              // an optional block is left out
	toMissing              // a required attribute is null, which Terraform sends too
	toEmpty                // a collection
	toZero                 // "" or 0
	toCommonEdge
	toRareEdge

	essential  = toUnknown | toNull | toEmpty | toZero
	structural = toUnknown | toNull | toNoBlock | toMissing | toEmpty
	everything = structural | toZero | toCommonEdge | toRareEdge
)

// mutation gives one place another value.
type mutation struct {
	kind mutationKind
	path values.Path
	to   *values.Tree // nil removes the place
}

// edgeValues has, for each type, its zero, five common edge values, and then rare ones.
var edgeValues = map[cty.Type][]cty.Value{
	cty.String: generate.Strings("", "x", "null", "[]", "{}", "-1", " ", "/", ":", ".", "0", "*", `{"a":null}`, "[null]", "é世界🙂", "a\nb", strings.Repeat("a", 1025)),
	cty.Number: generate.Numbers(0, -1, 0.5, 1<<31, 1<<63, -1<<63, 65536, 1e30),
	cty.DynamicPseudoType: {
		cty.StringVal(""), cty.Zero, cty.EmptyTupleVal, cty.EmptyObjectVal,
		cty.TupleVal([]cty.Value{cty.DynamicVal}), cty.ObjectVal(map[string]cty.Value{"a": cty.NullVal(cty.DynamicPseudoType)}), cty.True,
		cty.TupleVal([]cty.Value{cty.NullVal(cty.DynamicPseudoType)}), cty.ObjectVal(map[string]cty.Value{"a": cty.DynamicVal}),
	},
}

// mutations returns those of some kinds for one place, if it is set. All are shapes that Terraform can
// send: a block is never null, and even under a dynamic block only the whole collection is unknown.
func mutations(t *values.Tree, path values.Path, kinds mutationKind) []mutation {
	place := t.Get(path)
	if place == nil {
		return nil
	}
	var all []mutation
	add := func(kind mutationKind, to *values.Tree) {
		if kind&kinds != 0 {
			all = append(all, mutation{kind, path, to})
		}
	}
	if !place.IsBlock() || place.IsCollection() {
		add(toUnknown, values.From(place.Shape, cty.UnknownVal(place.Type)))
	}
	switch {
	case place.IsBlock() && (place.Inner || place.IsRequired()):
	case place.IsBlock():
		add(toNoBlock, nil)
	case place.IsRequired():
		add(toMissing, nil)
	case t.At(path.Parent()).Type.IsObjectType():
		add(toNull, nil)
	default:
		add(toNull, values.From(place.Shape, cty.NullVal(place.Type)))
	}
	if place.IsCollection() && !place.IsBlock() {
		add(toEmpty, values.Empty(place.Shape))
	}
	if place.HasRoom() && place.Len() > 0 {
		add(toRareEdge, generate.WithLastTwice(place))
	}
	if place.IsMap() && place.Len() > 0 {
		add(toRareEdge, values.Empty(place.Shape).With(values.Path{""}, place.Get(place.PartKeys()[:1])))
	}
	if !place.IsScalar() {
		return all
	}
	for i, v := range slices.Concat(edgeValues[place.Type], truncations(place.Value())) {
		switch to := values.From(place.Shape, v); {
		case i == 0:
			add(toZero, to)
		case i <= 5:
			add(toCommonEdge, to)
		default:
			add(toRareEdge, to)
		}
	}
	return all
}

// truncations cuts a valid string around its first and last separators, which passes a check of
// its prefix and then surprises the code that splits it.
func truncations(v cty.Value) []cty.Value {
	const separators = ":/.-_@=, "
	if !ctyvalue.IsPlain(v, cty.String) || !strings.ContainsAny(v.AsString(), separators) {
		return nil
	}
	text := v.AsString()
	first, last := strings.IndexAny(text, separators), strings.LastIndexAny(text, separators)
	return generate.Strings(text[:first], text[:first+1], text[:last], text[:last+1])
}

func mutated(t *values.Tree, mutations []mutation) *values.Tree {
	for _, m := range mutations {
		t = t.With(m.path, m.to)
	}
	return t
}

// probeEach tries one mutation at a time, while the budget lasts.
func (x *explorer) probeEach(control *values.Tree, paths []values.Path, kinds mutationKind) {
	for _, path := range paths {
		for _, m := range mutations(control, path, kinds) {
			if x.isOverBudget(0) {
				return
			}
			x.probe(control, []mutation{m})
		}
	}
}

// probeTogether tries the mutations in as few validations as it can. One takes mutations of one
// kind, at places of one height, as those do not hold each other.
func (x *explorer) probeTogether(control *values.Tree, paths []values.Path, kinds mutationKind) {
	batches := map[[3]int][]mutation{}
	var order [][3]int
	for _, path := range paths {
		count := map[mutationKind]int{}
		for _, m := range mutations(control, path, kinds) {
			key := [3]int{int(m.kind), height(control.Get(path)), count[m.kind]}
			count[m.kind]++
			if batches[key] == nil {
				order = append(order, key)
			}
			batches[key] = append(batches[key], m)
		}
	}
	for _, key := range order {
		x.probe(control, batches[key])
	}
}

func height(t *values.Tree) int {
	h := 0
	for _, part := range t.Parts() {
		h = max(h, 1+height(part))
	}
	return h
}
