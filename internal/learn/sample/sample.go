// Package sample guesses values that a server may accept for an attribute. A guess only decides what
// is tried next: the server's answer decides what is true.
package sample

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// Request says what values are wanted for.
type Request struct {
	Attribute *model.Attribute
	// Noun is the last word of the resource's type, which makes its names differ from those of other types.
	Noun string
	// Complaint is an error in which the server speaks of the attribute, or empty.
	Complaint string
}

// For returns values for an attribute, the likeliest first, as [wire.Decode] would give them. Strings
// that may be names have the live check's placeholder in them.
func For(r Request) []any {
	a := r.Attribute
	var values []any
	if a.Sample != nil {
		values = append(values, marked(r, a.Sample)...)
	}
	values = append(values, ofType(r, a.Type)...)
	return Distinct(slices.DeleteFunc(values, func(v any) bool { return !Allows(a.Type, v) }))
}

// Allows reports whether the provider's validators would pass a value.
func Allows(t model.Type, v any) bool {
	if kind := t.Innermost().Kind; kind == model.Object || kind == model.JSON {
		return v != nil
	}
	return t.Holds(v)
}

// Distinct removes repeated values, and keeps the order.
func Distinct(values []any) []any {
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(v any) bool {
		text := wire.JSON(v)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

func ofType(r Request, t model.Type) []any {
	if len(t.Enum) > 0 {
		return slices.DeleteFunc(slices.Clone(t.Enum), func(v any) bool { return v == "" })
	}
	switch t.Kind {
	case model.Boolean:
		return []any{true, false}
	case model.Integer, model.Number:
		return append(documented(r.Attribute, t), numbers(r, t)...)
	case model.String:
		return texts(r, t)
	case model.List:
		return lists(r, t)
	case model.Map:
		return append(documented(r.Attribute, t), maps(r, *t.Element)...)
	case model.Object:
		return objects(r, t)
	}
	return append(documented(r.Attribute, t), maps(r, model.Type{Kind: model.String})...)
}

// documented returns the document's example and default, as far as they are values of type t or lists of them.
func documented(a *model.Attribute, t model.Type) (values []any) {
	if mayNameAnother(a) {
		return nil
	}
	for _, v := range []any{a.Example, a.DocumentedDefault} {
		elements, _ := v.([]any)
		for _, v := range append([]any{v}, elements...) {
			if !wire.IsEmpty(v) && Allows(t, v) {
				values = append(values, v)
			}
		}
	}
	return values
}

func numbers(r Request, t model.Type) (values []any) {
	if mayNameAnother(r.Attribute) {
		return nil
	}
	tries := []float64{3600, 7200, 2, 1}
	for _, bound := range []*float64{t.Minimum, t.Maximum} {
		if bound != nil {
			tries = append(tries, math.Ceil(*bound), math.Floor(*bound))
		}
	}
	for _, word := range strings.FieldsFunc(r.Attribute.Description+" "+r.Complaint, func(c rune) bool { return c < '0' || c > '9' }) {
		if n, err := strconv.Atoi(word); err == nil && n > 0 {
			tries = append(tries, float64(n))
		}
	}
	for _, n := range tries {
		values = append(values, json.Number(strconv.FormatFloat(n, 'f', -1, 64)))
	}
	return values
}

// mayNameAnother reports whether a value that is no fresh name could be the id of an object that is not learn's.
func mayNameAnother(a *model.Attribute) bool { return a.InRoute || IsReference(a.Name) }

// IsReference reports whether an attribute is called like the id of another object.
func IsReference(name string) bool {
	return name == "id" || name == "ids" || strings.HasSuffix(name, "_id") || strings.HasSuffix(name, "_ids")
}

func lists(r Request, t model.Type) (values []any) {
	if t.Element.Kind == model.Integer && len(t.Element.Enum) == 0 && !portName.MatchString(r.Attribute.Name) {
		return nil // most such lists hold ids
	}
	elements := Distinct(ofType(r, *t.Element))
	for list := range slices.Chunk(elements, max(t.MinLength, 1)) {
		values = append(values, list)
	}
	return values
}

// objects returns one with the required fields, or with the first if none is, and one with all plain fields.
func objects(r Request, t model.Type) []any {
	least, other, most := map[string]any{}, map[string]any{}, map[string]any{}
	for _, a := range t.Attributes {
		values := For(Request{Attribute: a, Noun: r.Noun})
		if a.Create == "" || !a.IsArgument() || len(values) == 0 {
			continue
		}
		needed := a.Required || a.Sample != nil || len(least) == 0 && !slices.ContainsFunc(t.Attributes, func(a *model.Attribute) bool { return a.Required })
		if needed {
			wire.Path(a.Create).Set(least, values[0])
			wire.Path(a.Create).Set(other, values[min(1, len(values)-1)])
		}
		if needed || a.Type.Kind.IsScalar() {
			wire.Path(a.Create).Set(most, values[0])
		}
	}
	return []any{fitVariant(r, t, least), fitVariant(r, t, other), fitVariant(r, t, most)}
}

// fitVariant gives an object the fields that its variant requires, and takes away those of other variants.
func fitVariant(r Request, t model.Type, object map[string]any) map[string]any {
	value := func(name string) (v any) {
		if a := t.Attributes.Named(name); a != nil && a.Create != "" {
			v, _ = wire.Path(a.Create).Get(object)
		}
		return v
	}
	fitted := map[string]any{}
	for _, a := range t.Attributes {
		v := value(a.Name)
		if v == nil && a.Create != "" && a.IsNeededAmong(value) {
			v = append(For(Request{Attribute: a, Noun: r.Noun}), nil)[0]
		}
		if v != nil && !a.IsRuledOutAmong(value) {
			wire.Path(a.Create).Set(fitted, v)
		}
	}
	return fitted
}
