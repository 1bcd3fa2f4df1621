package attrtree

import (
	"fmt"
	"reflect"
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
	case !n.isField() || structIn(n.Go) == nil || n.Go.Kind() == reflect.Struct:
		s.Failf(n, "depth applies to a pointer, slice or map through which a struct contains itself; remove the option")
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

// limitDepth marks the field n as TooDeep if its struct already has as many levels around it as are declared.
func (s *Scope) limitDepth(n *Node, t reflect.Type) {
	n.depth = s.depths[goField{n.Parent.Base, n.goName}]
	levels := 0
	for above := n.Parent; above != nil && n.depth > 0; above = above.Parent {
		if above.Base == structIn(t) {
			levels++
		}
	}
	n.set(TooDeep, n.depth > 0 && levels >= n.depth)
}

// emptyIfTooDeep leaves a TooDeep field with objects that have no attributes. The field itself stays,
// since Terraform would drop a deeper configuration in silence, and a deeper answer must show as drift.
// Its struct was built, so that Describe can name what is in it.
func (n *Node) emptyIfTooDeep() {
	if !n.Is(TooDeep) {
		return
	}
	inner := n
	for inner.Elem != nil {
		inner = inner.Elem
	}
	for _, field := range inner.Fields {
		field.traits |= ignored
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
