package attrtree

import (
	"errors"
	"fmt"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Unified returns v with one element type in each OneElementType collection. A collection that can have
// none is null in the result and named in the error: Terraform would crash on reading it.
func (n *Node) Unified(v value.Value) (value.Value, error) {
	if !n.Holds(OneElementType) || !v.IsPresent() {
		return v, nil
	}
	if n.Is(OneElementType) {
		v = v.Clone()
		if _, err := n.unify([]*value.Value{&v}); err != nil {
			return value.Value{}, fmt.Errorf("the elements must all have one type, and %w.\n\n"+
				"For the provider's authors: a field of type plumb.Dynamic, []any or map[string]any takes elements of any types", err)
		}
		return v, nil
	}
	var first error
	return v.Rebuild(func(i int, part value.Value) value.Value {
		part, err := n.Part(i).Unified(part)
		if err != nil && first == nil {
			first = value.Within(n.Step(v, i), err)
		}
		return part
	}), first
}

// unify does Unified's work, in place, for all the values that n has within one collection. It
// reports whether a dynamic value among them has a type.
func (n *Node) unify(cells []*value.Value) (typed bool, err error) {
	if n.Kind == value.Dynamic {
		return value.Unify(cells)
	}
	hollow := false
	columns := map[*Node][]*value.Value{}
	for _, cell := range cells {
		hollow = hollow || cell.Len() == 0
		for i := range cell.Len() {
			if part := n.Part(i); part.Holds(Dynamic) {
				columns[part] = append(columns[part], &cell.Elems()[i])
			}
		}
	}
	for _, part := range n.children() {
		if column := columns[part]; column != nil {
			partTyped, err := part.unify(column)
			if err != nil {
				return false, err
			}
			typed = typed || partTyped
		}
	}
	if typed && hollow {
		// On the wire only the dynamic value itself says its type.
		return false, errors.New("the protocol cannot give one to " + n.Path().String() + " where that is null, empty or unknown; give it a known value in every element, or in none")
	}
	return typed, nil
}
