package schema

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
)

// A Terraform schema is a finite tree, so a type that contains itself is written out to a declared depth.

// goField names a field of a struct type, wherever the type is used.
type goField struct {
	owner reflect.Type
	name  string
}

// setDepth applies the option depth=text. The nodes under n are built by then, so the model is built again.
func (s *Scope) setDepth(n *Node, text string) {
	depth, err := strconv.Atoi(text)
	switch {
	case err != nil || depth < 1:
		s.Failf(n, "the option depth=%s needs a number of levels, from 1; write one, such as depth=3", text)
	case !n.isField() || structIn(n.Go) == nil:
		s.Failf(n, "depth applies to a field through which a struct contains itself; remove the option")
	case s.depths[goField{n.Parent.Base, n.goName}] < depth:
		s.depths[goField{n.Parent.Base, n.goName}] = depth
		s.outdated = true
	}
}

// structIn returns the struct type that t is or holds through pointers, slices and maps, or nil.
func structIn(t reflect.Type) reflect.Type {
	for range maxDepth {
		switch t.Kind() {
		case reflect.Struct:
			return t
		case reflect.Pointer, reflect.Slice, reflect.Map:
			t = t.Elem()
		default:
			return nil
		}
	}
	return nil
}

// limitDepth leaves out the field n if its struct already has as many levels around it as are declared.
// It is built all the same, so that Describe can name what is in it.
func (s *Scope) limitDepth(n *Node, t reflect.Type) {
	n.depth = s.depths[goField{n.Parent.Base, n.goName}]
	levels := 0
	for above := n.Parent; above != nil && n.depth > 0; above = above.Parent {
		if above.Base == structIn(t) {
			levels++
		}
	}
	n.set(TooDeep|ignored, n.depth > 0 && levels >= n.depth)
}

// dropIfOnlyTooDeep leaves out the field around the struct n if that has nothing left, as Terraform has no empty objects.
func (n *Node) dropIfOnlyTooDeep() {
	if len(n.Fields) == 0 || slices.ContainsFunc(n.Fields, func(field *Node) bool { return !field.Is(TooDeep) }) {
		return
	}
	depth := n.Fields[0].depth
	for n.Parent != nil && !n.isField() {
		n = n.Parent
	}
	if n.Parent != nil {
		n.traits |= TooDeep | ignored
		n.depth = max(n.depth, depth)
	}
}

// endlessRecursion says why n cannot be built, if it repeats a type around it and no depth ends that.
func (n *Node) endlessRecursion() string {
	limited := n.depth > 0
	for above := n.Parent; above != nil; above = above.Parent {
		pastLastLevel := n.depth > 0 && above.Is(TooDeep)
		if above.Base == n.Base && !limited || pastLastLevel {
			return fmt.Sprintf(`%s contains itself, and a Terraform schema cannot; give the number of levels with a tag such as tf:",optional,depth=3", use json.RawMessage, or tag the field tf:"-"`, n.Base)
		}
		limited = limited || above.depth > 0
	}
	return ""
}

// WithinDepth returns the fields less those that the last level of a recursive type lacks.
func WithinDepth(fields []*Node) []*Node {
	return slices.DeleteFunc(slices.Clone(fields), func(field *Node) bool { return field.Is(TooDeep) })
}

// refuseTooDeep says so if the Go struct of n has more levels than the schema can show.
func (n *Node) refuseTooDeep(object reflect.Value) error {
	for _, field := range n.tooDeep {
		held := field.GoField(object)
		if kind := held.Kind(); !held.IsZero() && (kind != reflect.Slice && kind != reflect.Map || held.Len() > 0) {
			return fmt.Errorf("%s goes deeper here than the %d levels that the provider supports. Flatten the object, or ask the provider's authors to raise the depth", field.Name, field.depth)
		}
	}
	return nil
}
