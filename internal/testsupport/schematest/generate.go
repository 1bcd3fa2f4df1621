package schematest

import (
	"math/rand/v2"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/schema"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

// Generator makes small schemas and values. It draws from few scalars, so that values often coincide.
type Generator struct {
	Secrets bool // schemas have sensitive attributes
	pick    func(n int) int
}

// Drawing returns a generator for a property test, whose failures rapid can shrink.
func Drawing(t *rapid.T) Generator {
	return Generator{pick: func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "choice") }}
}

// Seeded returns a generator that repeats itself for one seed.
func Seeded(seed int) Generator {
	return Generator{pick: rand.New(rand.NewPCG(uint64(seed), 0)).IntN}
}

// OneIn is true once in n times.
func (g Generator) OneIn(n int) bool { return g.pick(n) == n-1 }

func oneOf[T any](g Generator, choices ...T) T { return choices[g.pick(len(choices))] }

// Object returns a valid schema with up to three levels.
func (g Generator) Object() *schema.Object {
	return schema.NewObject(g.fields(2, true)...)
}

func (g Generator) fields(depth int, blocks bool) (fields []*schema.Field) {
	for _, name := range []string{"a", "b", "c"}[:1+g.pick(3)] {
		flags := oneOf(g, "o", "oc", "c", "r", "o", "oc")
		if g.Secrets && g.OneIn(4) {
			flags += "s"
		}
		switch {
		case depth == 0 || g.OneIn(2):
			pair := cty.Object(map[string]cty.Type{"x": cty.String, "y": cty.Number})
			fields = append(fields, Attr(name, oneOf(g, cty.String, cty.String, cty.String, cty.Number, cty.Bool,
				cty.List(cty.String), cty.Set(cty.String), cty.Map(cty.Number), pair, cty.Set(pair), cty.List(pair)), flags))
		case blocks && g.OneIn(2):
			fields = append(fields, Block(name, oneOf(g, schema.Single, schema.Group, schema.List, schema.Set, schema.Map), g.fields(depth-1, true)...))
		default:
			fields = append(fields, Nested(name, oneOf(g, schema.Single, schema.List, schema.Set, schema.Map), flags, g.fields(depth-1, false)...))
		}
	}
	return fields
}

// Config returns a value that a configuration could have, with unknowns if they are wanted.
func (g Generator) Config(o *schema.Object, unknowns bool) cty.Value {
	return o.Build(func(f *schema.Field) cty.Value {
		switch {
		case f.Computed && !f.Optional || !f.Required && g.OneIn(3):
			return f.Empty()
		case unknowns && (!f.Block || f.IsCollection()) && g.OneIn(8):
			return cty.UnknownVal(f.Type)
		case f.Nesting == schema.Leaf:
			return g.present(f.Type, unknowns)
		}
		return g.collect(f.Type, func() cty.Value {
			if f.IsCollection() && !f.Block && g.OneIn(10) {
				return g.absent(f.Object.Type, unknowns)
			}
			return g.Config(f.Object, unknowns)
		})
	})
}

func (g Generator) absent(ty cty.Type, unknowns bool) cty.Value {
	if unknowns && g.OneIn(2) {
		return cty.UnknownVal(ty)
	}
	return cty.NullVal(ty)
}

// Value returns any value of the type.
func (g Generator) Value(ty cty.Type, unknowns bool) cty.Value {
	if g.OneIn(6) {
		return g.absent(ty, unknowns)
	}
	return g.present(ty, unknowns)
}

func (g Generator) present(ty cty.Type, unknowns bool) cty.Value {
	switch {
	case ty == cty.String:
		return cty.StringVal(oneOf(g, "p", "q", "P", ""))
	case ty == cty.Number:
		return oneOf(g, cty.Zero, cty.NumberIntVal(1), cty.NumberFloatVal(1.5), cty.MustParseNumberVal("1.5"), cty.MustParseNumberVal("0.1"))
	case ty == cty.Bool:
		return cty.BoolVal(g.OneIn(2))
	case ty.IsObjectType():
		return rebuild(cty.UnknownVal(ty), func(v cty.Value) cty.Value { return g.Value(v.Type(), unknowns) })
	}
	return g.collect(ty, func() cty.Value { return g.Value(ty.ElementType(), unknowns) })
}

// collect returns a collection of up to three elements, or for another type one element.
func (g Generator) collect(ty cty.Type, element func() cty.Value) cty.Value {
	if !ty.IsCollectionType() {
		return element()
	}
	elements := make([]cty.Value, oneOf(g, 1, 2, 0, 2, 3))
	for i := range elements {
		elements[i] = element()
	}
	return collection(ty, elements, oneOf(g, []string{"k", "l", "m"}, []string{"l", "m", "n"}))
}

// Computed returns a configuration with most of the computed attributes that it leaves null filled in.
func (g Generator) Computed(o *schema.Object, config cty.Value, unknowns bool) cty.Value {
	if config.IsNull() || !config.IsKnown() {
		return config
	}
	return o.Build(func(f *schema.Field) cty.Value {
		if f.Computed && f.In(config).IsNull() {
			if unknowns && g.OneIn(2) {
				return cty.UnknownVal(f.Type)
			}
			return g.Value(f.Type, unknowns)
		}
		return f.MapObjects(f.In(config), func(_, object cty.Value) cty.Value { return g.Computed(f.Object, object, unknowns) })
	})
}

// Fill returns v with each unknown replaced by a known value, or null.
func (g Generator) Fill(v cty.Value) cty.Value {
	if !v.IsKnown() {
		return g.Value(v.Type(), false)
	}
	return rebuild(v, g.Fill)
}

// Mutate returns v with, most likely, one part changed.
func (g Generator) Mutate(v cty.Value, unknowns bool) cty.Value {
	ty := v.Type()
	switch {
	case v.IsNull() || !v.IsKnown() || !v.CanIterateElements() || v.LengthInt() == 0 || g.OneIn(8):
		return g.Value(ty, unknowns)
	case (ty.IsListType() || ty.IsSetType()) && g.OneIn(4):
		elements := v.AsValueSlice()
		slices.Reverse(elements)
		return collection(ty, oneOf(g, elements, elements[1:], append(elements, g.Value(ty.ElementType(), unknowns))), nil)
	}
	countdown := g.pick(v.LengthInt()) + 1
	return rebuild(v, func(part cty.Value) cty.Value {
		if countdown--; countdown == 0 {
			return g.Mutate(part, unknowns)
		}
		return part
	})
}

// Edit is Mutate for the value of a resource, which stays an object.
func (g Generator) Edit(v cty.Value, unknowns bool) cty.Value {
	if edited := g.Mutate(v, unknowns); edited.IsKnown() && !edited.IsNull() {
		return edited
	}
	return v
}

// rebuild replaces each attribute or element, in order.
func rebuild(v cty.Value, replace func(cty.Value) cty.Value) cty.Value {
	if v.IsNull() || !v.CanIterateElements() {
		return v
	}
	if !v.IsKnown() {
		attributes := map[string]cty.Value{}
		for name := range v.Type().AttributeTypes() {
			attributes[name] = v.GetAttr(name)
		}
		v = cty.ObjectVal(attributes)
	}
	var parts []cty.Value
	var keys []string
	for key, part := range v.Elements() {
		parts = append(parts, replace(part))
		if v.Type().IsObjectType() || v.Type().IsMapType() {
			keys = append(keys, key.AsString())
		}
	}
	return collection(v.Type(), parts, keys)
}

func collection(ty cty.Type, parts []cty.Value, keys []string) cty.Value {
	switch empty := len(parts) == 0; {
	case ty.IsListType() && empty:
		return cty.ListValEmpty(ty.ElementType())
	case ty.IsSetType() && empty:
		return cty.SetValEmpty(ty.ElementType())
	case ty.IsMapType() && empty:
		return cty.MapValEmpty(ty.ElementType())
	case ty.IsListType():
		return cty.ListVal(parts)
	case ty.IsSetType():
		return cty.SetVal(parts)
	}
	named := map[string]cty.Value{}
	for i, part := range parts {
		named[keys[i]] = part
	}
	if ty.IsMapType() {
		return cty.MapVal(named)
	}
	return cty.ObjectVal(named)
}
