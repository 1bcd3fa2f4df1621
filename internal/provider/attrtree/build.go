package attrtree

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Limits on one model.
const (
	maxDepth = 50
	maxNodes = 200_000
	// maxDynamicDepth leaves room, within what the codec reads, for the model around a dynamic value.
	maxDynamicDepth = value.MaxDepth / 2
)

// build fills in n from its Go type. slot is where a value of that type lives in the probe; pointers
// in it are set, so that Describe can name any field at any depth.
func (s *Scope) build(n *Node, slot reflect.Value) {
	n.model, n.Go, n.Base, n.probe = s.model, slot.Type(), slot.Type(), slot
	s.register(slot, n)
	if n.Go.Kind() == reflect.Pointer {
		n.Base = n.Go.Elem()
		slot.Set(reflect.New(n.Base))
		n.probe = slot.Elem()
		s.register(n.probe, n)
	}
	n.scalar = scalarOf(n.Base)
	if n.scalar != nil {
		n.Kind = n.scalar.kind
		if n.scalar.canonical != nil {
			n.canonical = append(n.canonical, n.scalar.canonical)
		}
		return
	}
	n.problem = s.exceededLimit(n)
	if n.problem != "" {
		return
	}
	switch kind := n.Base.Kind(); {
	case s.isDynamic(n.Base):
		n.Kind = value.Dynamic
	case kind == reflect.Struct:
		n.Kind = value.Object
		s.buildFields(n, n.probe, nil, "")
	case kind == reflect.Slice:
		n.Kind, n.Elem = value.List, s.buildPart(n, n.Base.Elem())
	case kind == reflect.Map:
		n.Kind, n.MapKey, n.Elem = value.Map, s.buildPart(n, n.Base.Key()), s.buildPart(n, n.Base.Elem())
	default:
		n.problem = fmt.Sprintf(`Terraform has no type for %s; use a string, number, bool, struct, slice or map, give the type MarshalText and UnmarshalText, or tag the field tf:"-"`, n.Go)
	}
}

func (s *Scope) buildPart(parent *Node, t reflect.Type) *Node {
	part := &Node{Parent: parent}
	s.build(part, reflect.New(t).Elem())
	return part
}

func (s *Scope) exceededLimit(n *Node) string {
	depth := 0
	for above := n.Parent; above != nil; above = above.Parent {
		depth++
	}
	switch {
	case depth > maxDepth:
		return fmt.Sprintf("the model is nested more than %d levels deep; flatten it", maxDepth)
	case len(s.model.byAddress) > maxNodes:
		return fmt.Sprintf(`the model has more than %d attributes; tag what you do not need tf:"-"`, maxNodes)
	}
	return n.endlessRecursion()
}

// isDynamic reports whether t is any, []any or map[string]any, under whatever name. A slice or map of
// plumb.Dynamic is a collection.
func (s *Scope) isDynamic(t reflect.Type) bool {
	if (t.Kind() == reflect.Slice || t.Kind() == reflect.Map && t.Key().Kind() == reflect.String) && t.Elem() != s.options.Language.Dynamic {
		t = t.Elem()
	}
	return t.Kind() == reflect.Interface && t.NumMethod() == 0
}

// buildFields adds the fields of the struct in probe to n, flattening embedded structs.
func (s *Scope) buildFields(n *Node, probe reflect.Value, index []int, prefix string) {
	for i := range probe.NumField() {
		declared := probe.Type().Field(i)
		tag, tagged := declared.Tag.Lookup("tf")
		field := &Node{Parent: n, goName: prefix + declared.Name, goIndex: append(slices.Clip(index), i)}
		if isMalformed(declared.Tag, tag, tagged) {
			s.Failf(field, `Go cannot read all of the tag %#q, and its options would be lost; write one tf:"name,option", with a space between it and other keys`, declared.Tag)
		}
		switch {
		case tag == "-":
		case declared.Anonymous && tag == "" && s.isFlattened(declared.Type):
			// NewAt lifts the read-only mark of an unexported embedded type, whose Describe must be called too.
			inner := reflect.NewAt(declared.Type, probe.Field(i).Addr().UnsafePointer()).Elem()
			s.buildFields(n, inner, field.goIndex, field.goName+".")
			n.embedded = append(n.embedded, inner)
		case declared.Anonymous && tag == "" && declared.Type.Kind() == reflect.Pointer && s.isFlattened(declared.Type.Elem()):
			s.Failf(field, `an embedded pointer can be nil, and its fields with it; embed the struct by value, give it a name with tf:"name", or tag it tf:"-"`)
		case declared.IsExported():
			field.Name = SnakeCase(declared.Name)
			s.limitDepth(field, declared.Type)
			s.build(field, probe.Field(i))
			s.applyTag(field, tag)
			field.emptyIfTooDeep()
			if former := declared.Tag.Get("tfsdk"); former != "" && former != field.Name && (tag == "" || tag[0] == ',') {
				s.Failf(field, "Plumb does not read the tfsdk tag, and would name the attribute %s; write tf:%q, or remove the tfsdk tag", field.Name, former+tag)
			}
			n.Fields = append(n.Fields, field)
		case tagged:
			s.Failf(field, "the field has a tf tag but is not exported; start its name with a capital")
		}
	}
}

func (s *Scope) isFlattened(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != s.options.Language.Timeouts && scalarOf(t) == nil
}

// register lets a pointer to slot name n. A pointer's type is part of the key, which tells a struct
// from its first field. Only values of size zero can share both; those map to nil.
func (s *Scope) register(slot reflect.Value, n *Node) {
	ptr := slot.Addr().Interface()
	if _, taken := s.model.byAddress[ptr]; taken {
		n = nil
	}
	s.model.byAddress[ptr] = n
}
