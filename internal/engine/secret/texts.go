// Package secret finds the secrets in values, and the places to which a provider has copied them.
package secret

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/schema"
)

// InBlock returns the strings, numbers and map keys in those parts of a block's value that are
// marked, or that its schema calls sensitive or write-only. The value need not fit the schema, which may be nil.
func InBlock(v cty.Value, body *schema.Object) []string {
	var c collector
	c.block(v, body, false)
	return c.texts
}

// InValue returns the strings, numbers and map keys in the marked parts of a value. An attribute's
// name counts as a key unless the declared type has it.
func InValue(v cty.Value, declared cty.Type) []string {
	var c collector
	c.value(v, declared, false)
	return c.texts
}

// InVariable returns the strings and numbers of a secret variable. Its keys are left out, because
// they commonly become those of a for_each.
func InVariable(v cty.Value) []string {
	c := collector{withoutKeys: true}
	c.value(v, cty.DynamicPseudoType, true)
	return c.texts
}

type collector struct {
	texts       []string
	withoutKeys bool
}

// open returns a value without its own marks, whether it is secret, and whether it has any content.
func open(v cty.Value, inSecret bool) (_ cty.Value, secret, present bool) {
	if v.Type() == cty.NilType {
		return v, false, false
	}
	secret = inSecret || marks.Has(v, marks.Sensitive) || marks.Has(v, marks.Ephemeral)
	v, _ = v.Unmark()
	return v, secret, ctyvalue.IsPresent(v)
}

func (c *collector) block(v cty.Value, body *schema.Object, inSecret bool) {
	v, secret, present := open(v, inSecret)
	if !present || body == nil || !ctyvalue.IsMapping(v.Type()) {
		c.value(v, cty.DynamicPseudoType, secret)
		return
	}
	for name, part := range v.Elements() {
		if f := body.Field(name.AsString()); f != nil {
			c.field(part, f, secret || f.Sensitive || f.WriteOnly)
		} else {
			c.value(part, cty.DynamicPseudoType, secret)
		}
	}
}

func (c *collector) field(v cty.Value, f *schema.Field, inSecret bool) {
	v, secret, present := open(v, inSecret)
	switch {
	case !present:
	case f.Object == nil || !v.CanIterateElements():
		c.value(v, f.Type, secret)
	case !f.IsCollection():
		c.block(v, f.Object, secret)
	default:
		for key, element := range v.Elements() {
			if secret && ctyvalue.IsMapping(v.Type()) {
				c.texts = append(c.texts, key.AsString())
			}
			c.block(element, f.Object, secret)
		}
	}
}

func (c *collector) value(v cty.Value, declared cty.Type, inSecret bool) {
	v, secret, present := open(v, inSecret)
	switch {
	case !present:
	case !v.CanIterateElements():
		if text := Text(v); secret && text != "" {
			c.texts = append(c.texts, text)
		}
	case secret || !v.Type().IsSetType(): // a set holds no marks
		for key, element := range v.Elements() {
			inner := cty.DynamicPseudoType
			switch named := ctyvalue.IsMapping(v.Type()); {
			case named && declared.IsObjectType() && declared.HasAttribute(key.AsString()):
				inner = declared.AttributeType(key.AsString())
			case named && secret && !c.withoutKeys:
				c.texts = append(c.texts, key.AsString())
			}
			if declared.IsCollectionType() {
				inner = declared.ElementType()
			}
			c.value(element, inner, secret)
		}
	}
}

// largestExponent keeps a number such as 1e1000000 from being written out.
const largestExponent = 1024

// Text spells a string or a number that has no marks. It returns "" for any other value.
func Text(v cty.Value) string {
	switch {
	case !ctyvalue.IsPresent(v):
	case v.Type() == cty.String:
		return v.AsString()
	case v.Type() == cty.Number:
		n := v.AsBigFloat()
		if exponent := n.MantExp(nil); max(exponent, -exponent) <= largestExponent {
			return n.Text('f', -1)
		}
	}
	return ""
}
