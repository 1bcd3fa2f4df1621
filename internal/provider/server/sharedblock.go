package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// sharedBlocks holds the blocks of another server in the same mux, which this one must serve unchanged.
type sharedBlocks struct{ provider, meta sharedBlock }

type sharedBlock struct {
	schema *tfprotov6.Schema
	typ    *value.Type
}

func (s *Server) loadSharedBlocks() (*sharedBlocks, error) {
	if s.provider.SharedConfigServer == nil {
		return nil, nil
	}
	resp, err := s.provider.SharedConfigServer.GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{})
	if err == nil {
		if i := slices.IndexFunc(resp.Diagnostics, isError); i >= 0 {
			err = fmt.Errorf("%s: %s", resp.Diagnostics[i].Summary, resp.Diagnostics[i].Detail)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("provider: the server given to plumb.ProviderBlockOf has no schema: %w", err)
	}
	// A model that does not compile is reported on its own.
	config, _ := s.config()
	meta, _ := s.meta()
	providerBlock, providerErr := checkSharedBlock(resp.Provider, config)
	metaBlock, metaErr := checkSharedBlock(resp.ProviderMeta, meta)
	return &sharedBlocks{providerBlock, metaBlock}, errors.Join(prefixed("provider", providerErr), prefixed("provider_meta", metaErr))
}

// checkSharedBlock checks that a block has all that the model, if there is one, wants of it.
func checkSharedBlock(block *tfprotov6.Schema, model *attrtree.Model) (sharedBlock, error) {
	notation, err := json.Marshal(block.ValueType())
	if err != nil {
		return sharedBlock{}, err
	}
	t, err := value.ParseType(notation)
	if err == nil && model != nil {
		err = fits(model.Root, t)
	}
	return sharedBlock{block, t}, err
}

func fits(n *attrtree.Node, t *value.Type) error {
	if n.Wrapper() != value.Null && t.Elem != nil {
		t = t.Elem
	}
	isSequence := func(kind value.Kind) bool { return kind == value.List || kind == value.Set }
	switch {
	case n.IsTuple():
		if t.Kind != value.Tuple || len(t.Parts) != len(n.Fields) {
			return fmt.Errorf("%s: the other server's argument is no tuple of %d elements; change the field's type", n.GoName(), len(n.Fields))
		}
	case n.Kind != t.Kind && (!isSequence(n.Kind) || !isSequence(t.Kind)):
		return fmt.Errorf("%s: the field is a Terraform %s, and the other server's argument a %s; change its type", n.GoName(), n.Kind, t.Kind)
	case n.Elem != nil:
		return fits(n.Elem, t.Elem)
	}
	var faults []error
	for _, field := range n.Fields {
		if n.IsTuple() {
			faults = append(faults, fits(field, t.Parts[field.Index]))
		} else if i := slices.Index(t.Names, field.Name); i >= 0 {
			faults = append(faults, fits(field, t.Parts[i]))
		} else {
			faults = append(faults, fmt.Errorf("%s: the other server's block has no argument %s; rename or remove the field, or add the argument there", field.GoName(), field.Name))
		}
	}
	return errors.Join(faults...)
}

// open returns a configuration of the block as JSON, from which a model takes what it has fields for.
// Arguments that hold an unknown are null in it, and their names are returned.
func (b sharedBlock) open(r *request, wire *tfprotov6.DynamicValue) (_ *tfprotov6.DynamicValue, unknowns []string, err error) {
	config, err := decodeWire(wire, b.typ)
	if err != nil {
		return nil, nil, fmt.Errorf("the configuration does not fit the schema: %s", err.Error()) // without its path, which is not the model's
	}
	if b.schema != nil {
		r.secrets = appendBlockSecrets(r.secrets, b.schema.Block, config)
	}
	for _, name := range b.typ.Names {
		if i := config.Find(name); config.At(i).HasUnknown() {
			unknowns = append(unknowns, name)
			if config.IsPresent() {
				config.Elems()[i] = value.Value{}
			}
		}
	}
	if config.IsUnknown() {
		return nil, unknowns, nil
	}
	text, err := value.EncodeJSON(config, b.typ)
	return &tfprotov6.DynamicValue{JSON: text}, unknowns, err
}

func appendBlockSecrets(secrets []string, block *tfprotov6.SchemaBlock, object value.Value) []string {
	if block == nil {
		return secrets
	}
	inside := func(inner *tfprotov6.SchemaBlock, t tftypes.Type, v value.Value) {
		bodies := v.Elems()
		if t.Is(tftypes.Object{}) {
			bodies = []value.Value{v}
		}
		for _, body := range bodies {
			secrets = appendBlockSecrets(secrets, inner, body)
		}
	}
	for _, attribute := range block.Attributes {
		if v := object.At(object.Find(attribute.Name)); attribute.Sensitive {
			secrets = appendTexts(secrets, v)
		} else if attribute.NestedType != nil {
			inside(&tfprotov6.SchemaBlock{Attributes: attribute.NestedType.Attributes}, attribute.ValueType(), v)
		}
	}
	for _, nested := range block.BlockTypes {
		inside(nested.Block, nested.ValueType(), object.At(object.Find(nested.TypeName)))
	}
	return secrets
}

func appendTexts(texts []string, v value.Value) []string {
	if v.Kind() == value.String || v.Kind() == value.Number {
		return append(texts, v.Text())
	}
	if v.Kind() == value.Map {
		texts = append(texts, v.Keys()...)
	}
	for _, part := range v.Elems() {
		texts = appendTexts(texts, part)
	}
	return texts
}
