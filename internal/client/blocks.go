package client

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/plumb-tf/plumb/internal/schema"
)

// typeCache parses each distinct type of a schema once. It is safe for concurrent use.
type typeCache struct {
	mu     sync.Mutex
	parsed map[string]cty.Type
}

func (t *typeCache) parse(text []byte) (ty cty.Type, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ty, ok := t.parsed[string(text)]; ok {
		return ty, nil
	}
	if ty, err = parseType(text); err != nil {
		return cty.DynamicPseudoType, err
	}
	if t.parsed == nil {
		t.parsed = map[string]cty.Type{}
	}
	t.parsed[string(text)] = ty
	return ty, nil
}

func parseType(text []byte) (_ cty.Type, err error) {
	defer recoverInto(&err)
	if len(text) == 0 {
		return cty.NilType, errors.New("it has no type")
	}
	return ctyjson.UnmarshalType(text)
}

var nestings = map[protoreflect.Name]schema.Nesting{
	"SINGLE": schema.Single, "GROUP": schema.Group, "LIST": schema.List, "SET": schema.Set, "MAP": schema.Map,
}

// checkBlock checks a block or the object of a nested attribute.
func (t *typeCache) checkBlock(m message) error {
	if !m.IsValid() {
		return errors.New("its schema or block is missing")
	}
	names := make([]string, 0, 32)
	for a := range m.list("attributes") {
		var err error
		if a.has("nested_type") {
			err = t.checkNested(a.child("nested_type"), a.child("nested_type"))
		} else {
			_, err = t.parse(a.bytes("type"))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", a.text("name"), err)
		}
		names = append(names, a.text("name"))
	}
	if m.has("block_types") {
		for b := range m.list("block_types") {
			if err := t.checkNested(b, b.child("block")); err != nil {
				return fmt.Errorf("%s: %w", b.text("type_name"), err)
			}
			names = append(names, b.text("type_name"))
		}
	}
	slices.Sort(names)
	for i := 1; i < len(names); i++ {
		if names[i] == names[i-1] {
			return fmt.Errorf("%s is declared twice", names[i])
		}
	}
	return nil
}

func (t *typeCache) checkNested(holder, body message) error {
	if nestings[holder.enum("nesting")] == schema.Leaf {
		return errors.New("it has no valid nesting mode")
	}
	return t.checkBlock(body)
}

// resource decodes a Schema message whose block has been checked.
func (t *typeCache) resource(m message) *schema.Resource {
	return &schema.Resource{Version: m.number("version"), Object: t.block(m.child("block"))}
}

func (t *typeCache) block(m message) *schema.Object {
	members := t.attributes(m)
	for b := range m.list("block_types") {
		body := t.block(b.child("block"))
		members = append(members, &schema.Field{
			Name:     b.text("type_name"),
			Block:    true,
			Nesting:  nestings[b.enum("nesting")],
			Object:   body,
			MinItems: int(b.number("min_items")),
			MaxItems: int(b.number("max_items")),
			Docs:     body.Docs,
		})
	}
	object := schema.NewObject(members...)
	object.Docs = decodeDocs(m)
	return object
}

func (t *typeCache) attributes(m message) []*schema.Field {
	var members []*schema.Field
	for a := range m.list("attributes") {
		f := &schema.Field{
			Name:      a.text("name"),
			Required:  a.flag("required"),
			Optional:  a.flag("optional"),
			Computed:  a.flag("computed"),
			Sensitive: a.flag("sensitive"),
			WriteOnly: a.flag("write_only"),
			Docs:      decodeDocs(a),
		}
		if a.has("nested_type") {
			nested := a.child("nested_type")
			f.Nesting, f.Object = nestings[nested.enum("nesting")], schema.NewObject(t.attributes(nested)...)
		} else {
			ty, _ := t.parse(a.bytes("type")) // it has been checked
			f.Type = ty.WithoutOptionalAttributesDeep()
		}
		members = append(members, f)
	}
	return members
}

func (t *typeCache) identity(m message) (*schema.Resource, error) {
	var members []*schema.Field
	for a := range m.list("identity_attributes") {
		ty, err := t.parse(a.bytes("type"))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", a.text("name"), err)
		}
		members = append(members, &schema.Field{
			Name:     a.text("name"),
			Type:     ty,
			Required: a.flag("required_for_import"),
			Optional: a.flag("optional_for_import"),
			Docs:     schema.Docs{Description: a.text("description")},
		})
	}
	return &schema.Resource{Version: m.number("version"), Object: schema.NewObject(members...)}, nil
}

// decodeDocs reads the documentation of a block, an attribute or a function.
func decodeDocs(m message) schema.Docs {
	return schema.Docs{
		Description:        m.text("description"),
		Markdown:           m.enum("description_kind") == "MARKDOWN",
		Deprecated:         m.has("deprecated"),
		DeprecationMessage: m.text("deprecation_message"),
	}
}
