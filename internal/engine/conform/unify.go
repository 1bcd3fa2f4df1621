package conform

import (
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/memo"
)

// Unify returns the type that convert.UnifyUnsafe finds for some types, which is NilType if there is none.
func Unify(types []cty.Type) cty.Type { return unify(types).common }

// unification is the outcome of Unify, with what a conversion to it needs.
type unification struct {
	common cty.Type
	// gathered is the list or map that the tuples or objects were made first, to be unified with other lists or maps.
	gathered cty.Type
}

// kinds is a set of kinds of type.
type kinds uint8

const (
	lists kinds = 1 << iota
	sets
	mapsKind
	tuples
	objects
	dynamics
	others
)

func kindOf(ty cty.Type) kinds {
	switch {
	case ty.IsListType():
		return lists
	case ty.IsSetType():
		return sets
	case ty.IsMapType():
		return mapsKind
	case ty.IsTupleType():
		return tuples
	case ty.IsObjectType():
		return objects
	case ty == cty.DynamicPseudoType:
		return dynamics
	}
	return others
}

var collectionOf = map[kinds]func(cty.Type) cty.Type{lists: cty.List, sets: cty.Set, mapsKind: cty.Map, tuples: cty.List, objects: cty.Map}

func allEqual(types []cty.Type) bool {
	return !slices.ContainsFunc(types, func(ty cty.Type) bool { return !ty.Equals(types[0]) })
}

func unify(types []cty.Type) unification {
	if len(types) == 0 {
		return unification{}
	}
	if allEqual(types) {
		return unification{common: types[0]}
	}
	var found kinds
	for _, ty := range types {
		found |= kindOf(ty)
	}
	switch known := found &^ dynamics; {
	case collectionOf[known] != nil && found != known:
		return unification{common: cty.DynamicPseudoType}
	case known == lists || known == sets || known == mapsKind:
		return unification{common: collect(types)}
	case known == tuples || known == objects:
		return unification{common: unifyStructures(types)}
	case found&(tuples|objects) == tuples|objects:
		return unification{}
	case found == lists|tuples || found == mapsKind|objects:
		if u := unifyAsCollections(types); u.common != cty.NilType {
			return u
		}
	}
	return unification{common: choose(types)}
}

// collect returns the collection that can hold the elements of types of one kind.
func collect(types []cty.Type) cty.Type {
	var elements []cty.Type
	for _, ty := range types {
		if ty.IsCollectionType() {
			elements = append(elements, ty.ElementType())
		} else {
			elements = append(elements, partTypes(ty)...)
		}
	}
	if element := Unify(elements); element != cty.NilType {
		if collection := collectionOf[kindOf(types[0])](element); allConvertible(types, collection) {
			return collection
		}
	}
	return cty.NilType
}

// unifyStructures unifies tuples of one length, or objects with the same names, part by part. Others make a collection.
func unifyStructures(types []cty.Type) cty.Type {
	first := types[0]
	if slices.ContainsFunc(types, func(ty cty.Type) bool { return !sameShape(first, ty) }) {
		return collect(types)
	}
	failed, column := false, make([]cty.Type, len(types))
	across := func(part func(cty.Type) cty.Type) cty.Type {
		for i, ty := range types {
			column[i] = part(ty)
		}
		common := Unify(column)
		failed = failed || common == cty.NilType
		return common
	}
	var common cty.Type
	if first.IsTupleType() {
		elements := make([]cty.Type, first.Length())
		for i := range elements {
			elements[i] = across(func(ty cty.Type) cty.Type { return ty.TupleElementType(i) })
		}
		common = cty.Tuple(elements)
	} else {
		attributes := map[string]cty.Type{}
		for name := range first.AttributeTypes() {
			attributes[name] = across(func(ty cty.Type) cty.Type { return ty.AttributeTypes()[name] })
		}
		common = cty.Object(attributes)
	}
	switch {
	case failed:
		return cty.NilType
	case allConvertible(types, common):
		return common
	}
	return collect(types)
}

func sameShape(a, b cty.Type) bool {
	if a.IsTupleType() {
		return a.Length() == b.Length()
	}
	for name := range b.AttributeTypes() {
		if _, has := a.AttributeTypes()[name]; !has {
			return false
		}
	}
	return len(a.AttributeTypes()) == len(b.AttributeTypes())
}

// unifyAsCollections is for lists and tuples, or for maps and objects.
func unifyAsCollections(types []cty.Type) unification {
	gathered := collect(slices.DeleteFunc(slices.Clone(types), cty.Type.IsCollectionType))
	if gathered == cty.NilType {
		return unification{}
	}
	collections := slices.Clone(types)
	for i, ty := range types {
		if !ty.IsCollectionType() {
			collections[i] = gathered
		}
	}
	return unification{Unify(collections), gathered}
}

// choose has cty pick one of types of several kinds. It is shown each type once, and no large one.
func choose(types []cty.Type) cty.Type {
	types = distinct(types)
	samples := slices.Clone(types)
	for i, ty := range types {
		// An object may convert to another, which depends on their names.
		if !ty.IsObjectType() || !slices.ContainsFunc(slices.Concat(types[:i], types[i+1:]), cty.Type.IsObjectType) {
			samples[i] = sample(ty)
		}
	}
	chosen, _ := convert.UnifyUnsafe(samples)
	if chosen == cty.NilType || slices.EqualFunc(types, samples, cty.Type.Equals) {
		return chosen
	}
	if i := slices.IndexFunc(samples, chosen.Equals); i >= 0 && allConvertible(types, types[i]) {
		return types[i]
	}
	chosen, _ = convert.UnifyUnsafe(types)
	return chosen
}

func distinct(types []cty.Type) (kept []cty.Type) {
	for _, ty := range types {
		if !slices.ContainsFunc(kept, ty.Equals) {
			kept = append(kept, ty)
		}
	}
	return kept
}

// IsWide reports whether a type is a tuple or an object of many parts.
func IsWide(ty cty.Type) bool {
	return ty.IsTupleType() && ty.Length() >= memo.Large || ty.IsObjectType() && len(ty.AttributeTypes()) >= memo.Large
}

// sample cuts a wide tuple or object down to one part of each type.
func sample(ty cty.Type) cty.Type {
	if !IsWide(ty) {
		return ty
	}
	parts := distinct(partTypes(ty))
	if ty.IsTupleType() {
		return cty.Tuple(parts)
	}
	attributes := map[string]cty.Type{}
	for i, part := range parts {
		attributes["\x00"+strconv.Itoa(i)] = part
	}
	return cty.Object(attributes)
}

// convert converts a value of one of the types that were unified, which were not dynamic.
func (u unification) convert(c converter, v cty.Value) (cty.Value, error) {
	if u.gathered == cty.NilType || v.Type().IsCollectionType() || u.gathered.Equals(u.common) {
		return c.value(v, u.common)
	}
	// cty tries the first step, and then makes the second on the value as it was given.
	if _, err := c.value(v, u.gathered); err != nil {
		return cty.NilVal, err
	}
	if bare, marks := v.Unmark(); v.Type().IsObjectType() && ctyvalue.IsPresent(bare) && bare.LengthInt() > 0 {
		step := convert.GetConversionUnsafe(u.gathered.ElementType(), u.common.ElementType())
		keys, elements := entries(bare)
		for i := range elements {
			var err error
			if elements[i], err = step(elements[i]); err != nil {
				return cty.NilVal, err
			}
		}
		if allEqual(TypesOf(elements)) {
			return cty.MapVal(zip(keys, elements)).WithMarks(marks), nil
		}
	}
	return convert.GetConversionUnsafe(u.gathered, u.common)(v)
}
