package model

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/plumb-tf/plumb/internal/openapi/document"
)

// Past these, an object is JSON text. Answers embed whole other objects, which have data sources of their own.
const (
	maxInputDepth  = 8
	maxOutputDepth = 2
	maxAttributes  = 1500 // of one type
)

// namedTypes are those that a mapping or a fact can give to an attribute.
var namedTypes = map[string]Type{
	"string": {Kind: String}, "integer": {Kind: Integer}, "number": {Kind: Number}, "boolean": {Kind: Boolean}, "json": {Kind: JSON},
	"strings": {Kind: List, Element: &Type{Kind: String}}, "integers": {Kind: List, Element: &Type{Kind: Integer}},
	"map": {Kind: Map, Element: &Type{Kind: String}},
}

// typeOf returns the type of a value. collections counts the lists and maps directly around it.
func (b *builder) typeOf(v views, at position, collections int) Type {
	s := v.lead()
	if s.Err != nil {
		b.notes = append(b.notes, fmt.Sprintf("%s.%s is JSON text: %v", b.name, at.path(), s.Err))
		return Type{Kind: JSON}
	}
	t := Type{Kind: JSON, Format: s.Format, Nullable: s.Nullable}
	switch {
	case s.Kind.IsScalar():
		t.Kind = Kind(s.Kind)
	case collections == 2:
	case s.Kind == document.Array:
		t.Kind, t.Element = List, new(b.typeOf(v.inner(func(s *document.Schema) document.Ref { return s.Items }), at, collections+1))
	case s.Kind == document.Object && len(s.Properties) == 0:
		t.Kind, t.Element = Map, new(b.typeOf(v.inner(func(s *document.Schema) document.Ref { return s.Values }), at, collections+1))
	case s.Kind == document.Object && b.hasRoomFor(s, at):
		if t.Attributes = b.nested(v, at); len(t.Attributes) > 0 {
			t.Kind, t.Name = Object, s.Name
		}
	}
	if t.Element != nil && t.Element.Kind == JSON {
		return Type{Kind: JSON} // one jsonencode is easier to write than one for each element
	}
	if !at.output {
		t.Limits = fittingLimits(t.Kind, s.Limits)
	}
	return t
}

func (b *builder) hasRoomFor(object *document.Schema, at position) bool {
	return !slices.ContainsFunc(at.around, object.Is) && len(b.seen)+len(object.Properties) < maxAttributes &&
		len(at.around) <= maxInputDepth && (!at.output || at.outputDepth < maxOutputDepth)
}

// fittingLimits drops the limits that are not for this kind, that no value could meet, or that Go cannot check.
func fittingLimits(kind Kind, stated document.Limits) (l document.Limits) {
	if kind.IsScalar() && kind != Boolean && !slices.ContainsFunc(stated.Enum, func(v any) bool { return !(Type{Kind: kind}).Holds(v) }) {
		seen := map[any]bool{}
		for _, v := range stated.Enum {
			if !seen[v] {
				l.Enum, seen[v] = append(l.Enum, v), true
			}
		}
	}
	if len(l.Enum) > 0 {
		return l
	}
	if (kind == String || kind == List) && (stated.MaxLength == 0 || stated.MinLength <= stated.MaxLength) {
		l.MinLength, l.MaxLength = stated.MinLength, stated.MaxLength
	}
	if kind == Integer || kind == Number {
		l.Minimum, l.Maximum = exactBound(stated.Minimum), exactBound(stated.Maximum)
		if l.Minimum != nil && l.Maximum != nil && *l.Minimum > *l.Maximum {
			l.Minimum, l.Maximum = nil, nil
		}
	}
	if _, err := regexp.Compile(stated.Pattern); kind == String && err == nil && !delimitedPattern.MatchString(stated.Pattern) {
		l.Pattern = stated.Pattern
	}
	return l
}

// delimitedPattern is written as in JavaScript source, and would match nothing that was meant.
var delimitedPattern = regexp.MustCompile(`^/\^.*/[a-z]*$|^/.*\$/[a-z]*$`)

// exactBound drops a bound that a float64 has rounded. Such a one only restates the range of a 64-bit integer.
func exactBound(bound *float64) *float64 {
	if bound == nil || *bound > 1<<53 || *bound < -(1<<53) {
		return nil
	}
	return bound
}

// Holds reports whether a value, as encoding/json decodes it with json.Number, is of this type and within its limits.
// It is false for objects and JSON text.
func (t Type) Holds(v any) bool {
	if len(t.Enum) > 0 && !slices.Contains(t.Enum, scalarOrNil(v)) {
		return false
	}
	hasLength := func(n int) bool { return n >= t.MinLength && (t.MaxLength == 0 || n <= t.MaxLength) }
	switch v := v.(type) {
	case bool:
		return t.Kind == Boolean
	case string:
		return t.Kind == String && hasLength(len([]rune(v))) && (t.Pattern == "" || regexp.MustCompile(t.Pattern).MatchString(v))
	case json.Number:
		f, notFloat := v.Float64()
		_, notInteger := v.Int64()
		return (t.Kind == Integer && notInteger == nil || t.Kind == Number && notFloat == nil) && f >= or(t.Minimum, f) && f <= or(t.Maximum, f)
	case []any:
		return t.Kind == List && hasLength(len(v)) && !slices.ContainsFunc(v, func(element any) bool { return !t.Element.Holds(element) })
	case map[string]any:
		for _, element := range v {
			if t.Kind != Map || !t.Element.Holds(element) {
				return false
			}
		}
		return t.Kind == Map
	}
	return false
}

// scalarOrNil makes a value safe to compare with ==.
func scalarOrNil(v any) any {
	switch v.(type) {
	case []any, map[string]any:
		return nil
	}
	return v
}

// withoutLimits returns the type that allows any value of its kind.
func (t Type) withoutLimits() Type {
	t.Limits = document.Limits{}
	if t.Element != nil {
		t.Element = new(t.Element.withoutLimits())
	}
	return t
}
