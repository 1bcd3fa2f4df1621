package decode

import (
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// layout is a schema in the form that decoding needs.
type layout struct {
	fields []*field
	index  map[string]int
	legacy bool           // the legacy SDK could have made the whole schema
	syntax hcl.BodySchema // the fields that have one spelling
	either hcl.BodySchema // the attributes that may also be written as blocks
}

type field struct {
	*schema.Field
	empty      cty.Value
	constraint cty.Type       // what an argument is converted to
	inner      func() *layout // of its blocks; nil if it takes none
}

func (f *field) takesBlocks() bool { return f.inner != nil }

// layouts lets all the blocks of one resource type share a layout, for as long as the schema lives.
var layouts sync.Map // weak.Pointer[schema.Object] to *layout

func layoutOf(o *schema.Object) *layout {
	key := weak.Make(o)
	l, ok := layouts.Load(key)
	if !ok {
		l = newLayout(o, o.CouldBeLegacy())
		layouts.Store(key, l)
		runtime.AddCleanup(o, func(key weak.Pointer[schema.Object]) { layouts.Delete(key) }, key)
	}
	return l.(*layout)
}

func newLayout(o *schema.Object, legacy bool) *layout {
	l := &layout{legacy: legacy, index: make(map[string]int, len(o.Fields))}
	for i, sf := range o.Fields {
		f := &field{Field: sf, empty: sf.Empty()}
		l.fields, l.index[f.Name] = append(l.fields, f), i
		if f.Block {
			header := hcl.BlockHeaderSchema{Type: f.Name}
			if f.Nesting == schema.Map {
				header.LabelNames = []string{"key"}
			}
			f.inner = sync.OnceValue(func() *layout { return newLayout(f.Object, legacy) })
			l.syntax.Blocks = append(l.syntax.Blocks, header)
			continue
		}
		f.constraint = constraint(sf)
		if legacy && f.IsObjectSequence() {
			f.inner = sync.OnceValue(func() *layout { return elementLayout(f.Type.ElementType()) })
			l.either.Attributes = append(l.either.Attributes, hcl.AttributeSchema{Name: f.Name})
		} else {
			l.syntax.Attributes = append(l.syntax.Attributes, hcl.AttributeSchema{Name: f.Name, Required: f.Required})
		}
	}
	l.syntax.Blocks = append(l.syntax.Blocks, dynamicHeader) // last, so that it hides a block type of that name
	return l
}

// constraint is an attribute's type, with the children that may be left out marked optional.
func constraint(f *schema.Field) cty.Type {
	if f.Nesting == schema.Leaf {
		return f.Type
	}
	types := make(map[string]cty.Type, len(f.Object.Fields))
	var optional []string
	for _, child := range f.Object.Fields {
		types[child.Name] = constraint(child)
		if child.Optional || child.Computed {
			optional = append(optional, child.Name)
		}
	}
	object := cty.ObjectWithOptionalAttrs(types, optional)
	switch f.Nesting {
	case schema.List:
		return cty.List(object)
	case schema.Set:
		return cty.Set(object)
	case schema.Map:
		return cty.Map(object)
	}
	return object
}

// elementLayout is the layout of a block that stands for an object in an attribute.
func elementLayout(object cty.Type) *layout {
	var fields []*schema.Field
	for name, ty := range object.AttributeTypes() {
		fields = append(fields, &schema.Field{Name: name, Type: ty, Optional: true})
	}
	o := schema.NewObject(fields...)
	return newLayout(o, o.CouldBeLegacy())
}

// bodySchema returns what the body may hold. An attribute that may be written as blocks is a block
// type unless the body sets it as an argument, which JSON always does. So, as in Terraform, it is
// left to the provider to say that such an attribute is required.
func (l *layout) bodySchema(body hcl.Body) *hcl.BodySchema {
	if len(l.either.Attributes) == 0 {
		return &l.syntax
	}
	probe, _, _ := body.PartialContent(&l.either)
	adapted := &hcl.BodySchema{Attributes: slices.Clip(l.syntax.Attributes), Blocks: slices.Clip(l.syntax.Blocks)}
	for _, attribute := range l.either.Attributes {
		if probe.Attributes[attribute.Name] != nil {
			adapted.Attributes = append(adapted.Attributes, attribute)
		} else {
			adapted.Blocks = slices.Insert(adapted.Blocks, 0, hcl.BlockHeaderSchema{Type: attribute.Name})
		}
	}
	return adapted
}
