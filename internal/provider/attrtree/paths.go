package attrtree

import (
	"cmp"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Path returns the path expression: the path with [*] for every element.
func (n *Node) Path() value.Path {
	switch {
	case n.Parent == nil:
		return nil
	case n.isField():
		return append(n.Parent.Path(), n.step())
	}
	return append(n.Parent.Path(), value.Step{In: value.Set})
}

// Step leads from n's value v to its part i.
func (n *Node) Step(v value.Value, i int) value.Step {
	switch n.Kind {
	case value.Object:
		return n.Fields[i].step()
	case value.Set:
		return value.Step{In: value.Set, Name: n.Elem.label(v.At(i))}
	}
	return value.ElementStep(v, i)
}

// GoName spells the way to n in Go, such as Policy.Routes[].Host.
func (n *Node) GoName() string {
	switch {
	case n.Parent == nil && n.Go.Name() == "":
		return "struct"
	case n.Parent == nil:
		return n.Go.Name()
	case n.isField():
		return n.Parent.GoName() + "." + n.goName
	case n.IsMapKey():
		return n.Parent.GoName() + "[key]"
	}
	return n.Parent.GoName() + "[]"
}

// GoExpression spells the pointer by which a Describe method with the receiver m names n.
func (n *Node) GoExpression() string {
	switch {
	case n.Parent == nil:
		return "m"
	case n.isField() && n.IsPointer():
		return n.goSelector()
	case n.isField():
		return "&" + n.goSelector()
	}
	each := "Each"
	if n.IsMapKey() {
		each = "EachKey"
	} else if n.Parent.Kind == value.Map {
		each = "EachValue"
	}
	call := "plumb." + each + "(s, " + n.Parent.GoExpression() + ")"
	if n.IsPointer() {
		return "*" + call
	}
	return call
}

func (n *Node) goSelector() string {
	switch owner := n.Parent; {
	case owner.isField():
		return owner.goSelector() + "." + n.goName
	case owner.IsPointer():
		return "(" + owner.GoExpression() + ")." + n.goName
	default:
		return owner.GoExpression() + "." + n.goName
	}
}

// step leads to the field n from its struct.
func (n *Node) step() value.Step {
	if n.Parent.Is(asTuple) {
		return value.Step{In: value.List, Index: n.Index}
	}
	return value.AttributeStep(n.Name)
}

// Follow returns the node that a step leads to, or n if the step leads inside one of its values.
func (n *Node) Follow(step value.Step) *Node {
	if n.IsTuple() && step.Index < len(n.Fields) {
		return n.Fields[step.Index]
	}
	return cmp.Or(n.Elem, n.Field(step.Name), n)
}
