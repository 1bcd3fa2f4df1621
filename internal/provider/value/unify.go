package value

import (
	"fmt"
	"slices"
)

// Unify gives dynamic values one type, in place, as Terraform does to the elements of a collection.
// It reports whether that is a type at all, which it is not if each is a bare null or unknown.
func Unify(cells []*Value) (typed bool, err error) {
	if len(cells) == 0 {
		return false, nil
	}
	common := cells[0].concreteType()
	if slices.ContainsFunc(cells[1:], func(cell *Value) bool { return !common.equals(cell.concreteType()) }) {
		common, err = commonType(cells)
		if err != nil {
			return false, err
		}
		for _, cell := range cells {
			*cell = cell.withConcrete(common)
		}
	}
	return common.Kind != Dynamic, nil
}

func (t *Type) equals(u *Type) bool {
	return t == u || t.Kind == u.Kind && (t.Elem == nil || t.Elem.equals(u.Elem)) &&
		slices.Equal(t.Names, u.Names) && slices.EqualFunc(t.Parts, u.Parts, (*Type).equals)
}

// commonType returns a type that all the values can have, and converts them to it.
func commonType(cells []*Value) (*Type, error) {
	var present []*Value
	var kinds []Kind
	for _, cell := range cells {
		if !cell.IsPresent() {
			*cell = Value{kind: cell.kind}
			continue
		}
		kind := cell.kind
		if kind == Set {
			kind = List
		}
		present = append(present, cell)
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	slices.Sort(kinds)
	switch {
	case len(kinds) == 0:
		return DynamicType, nil
	case kinds[len(kinds)-1] == String:
		for _, cell := range present {
			*cell = Value{kind: String, text: cell.text}
		}
		return StringType, nil
	case len(kinds) > 1:
		return nil, fmt.Errorf("no type holds both a %s and a %s", kinds[0], kinds[len(kinds)-1])
	case kinds[0].IsScalar():
		return &Type{Kind: kinds[0]}, nil
	}
	return commonComposite(kinds[0], present)
}

// commonComposite returns a tuple or object type if the values have one shape, and else a list or map type.
func commonComposite(kind Kind, cells []*Value) (*Type, error) {
	first := *cells[0]
	alike := !slices.ContainsFunc(cells, func(cell *Value) bool { return cell.Len() != first.Len() || !slices.Equal(cell.Keys(), first.Keys()) })
	columns := make([][]*Value, 1)
	if alike {
		columns = make([][]*Value, first.Len())
	}
	for _, cell := range cells {
		*cell = cell.Rebuild(func(_ int, part Value) Value { return part })
		for i := range cell.Len() {
			column := min(i, len(columns)-1)
			columns[column] = append(columns[column], &cell.Elems()[i])
		}
	}
	parts := make([]*Type, len(columns))
	for i, column := range columns {
		var err error
		parts[i], err = commonType(column)
		if err != nil {
			return nil, err
		}
	}
	if !alike {
		return &Type{Kind: kind, Elem: parts[0]}, nil
	}
	return looseType(first, func(i int) *Type { return parts[i] }), nil
}
