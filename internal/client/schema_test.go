package client

import (
	"reflect"
	"sync"
	"sync/atomic"
	"testing"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

func TestSchema(t *testing.T) {
	leaf := &v6.SchemaAttribute{Name: "n", Type: tftypes.Number, Optional: true, Computed: true, Sensitive: true,
		Description: "*n*", DescriptionKind: v6.StringKindMarkdown, Deprecated: true, DeprecationMessage: "old"}
	s, diags := start(t, fake{alter: func(r *v6.GetProviderSchemaResponse) {
		rich := block(&v6.SchemaAttribute{Name: "m", Required: true, NestedType: &v6.SchemaObject{Nesting: v6.SchemaObjectNestingModeMap, Attributes: []*v6.SchemaAttribute{leaf}}})
		rich.Version, r.Provider.Version = 4, 5
		rich.Block.BlockTypes = []*v6.SchemaNestedBlock{{TypeName: "b", Nesting: v6.SchemaNestedBlockNestingModeSet, MinItems: 1, MaxItems: 2, Block: block(leaf).Block}}
		r.ResourceSchemas["fake_rich"] = rich
		r.EphemeralResourceSchemas = map[string]*v6.Schema{"fake_token": block(leaf)}
		r.ListResourceSchemas, r.ProviderMeta = map[string]*v6.Schema{thingType: block(leaf)}, block(leaf)
		r.ActionSchemas = map[string]*v6.ActionSchema{"fake_restart": {Schema: block(leaf)}}
		r.Functions["last"].DeprecationMessage = "old"
		r.Diagnostics = warning("heads up")
	}}.factory()).Schema(t.Context())
	want(t, diags, "heads up")

	inner := schema.NewObject(&schema.Field{Name: "n", Type: cty.Number, Optional: true, Computed: true, Sensitive: true,
		Docs: schema.Docs{Description: "*n*", Markdown: true, Deprecated: true, DeprecationMessage: "old"}})
	for i, c := range [][2]any{
		{s.Resource("fake_rich"), &schema.Resource{Version: 4, Object: schema.NewObject(
			&schema.Field{Name: "m", Required: true, Nesting: schema.Map, Object: inner},
			&schema.Field{Name: "b", Block: true, Nesting: schema.Set, MinItems: 1, MaxItems: 2, Object: inner},
		)}},
		{s.ResourceNames(), []string{"fake_rich", thingType}},
		{s.DataSource("fake_rich"), (*schema.Resource)(nil)},
		{s.Provider.Version, int64(5)},
		{s.Ephemeral(s.EphemeralNames()[0]).Object, inner},
		{s.List(s.ListNames()[0]).Object, inner},
		{s.Action(s.ActionNames()[0]).Object, inner},
		{s.ProviderMeta.Object, inner},
		{s.Identity(thingType), &schema.Resource{Version: 2, Object: schema.NewObject(&schema.Field{Name: "id", Type: cty.String, Required: true})}},
		{s.Signature("last").Deprecated, true},
		{s.Signature(s.FunctionNames()[0]).Variadic.Name, "rest"},
	} {
		if !reflect.DeepEqual(c[0], c[1]) {
			t.Errorf("%d: got %+v, want %+v", i, c[0], c[1])
		}
	}
}

func TestBadSchemas(t *testing.T) {
	type response = v6.GetProviderSchemaResponse
	name := &v6.SchemaAttribute{Name: "name", Type: tftypes.String}
	for words, alter := range map[string]func(*response){
		"provider: its schema or block is missing": func(r *response) { r.Provider = nil },
		`["x"]: its schema or block is missing`:    func(r *response) { r.ResourceSchemas["x"] = &v6.Schema{} },
		`action_schemas["x"]: its schema or block`: func(r *response) { r.ActionSchemas = map[string]*v6.ActionSchema{"x": {}} },
		"a: it has no type":                        func(r *response) { r.DataSourceSchemas["x"] = block(&v6.SchemaAttribute{Name: "a"}) },
		"name is declared twice":                   func(r *response) { r.Provider = block(name, name) },
		"b: it has no valid nesting mode":          func(r *response) { r.Provider.Block.BlockTypes = []*v6.SchemaNestedBlock{{TypeName: "b", Nesting: 9}} },
		"function last: it has no type":            func(r *response) { r.Functions["last"].Return = nil },
	} {
		p := start(t, fake{alter: alter}.factory())
		want(t, p.ValidateResource(t.Context(), thingType, thing("")), "Invalid provider schema", words)
		if s, diags := p.Schema(t.Context()); s != nil || !diags.HasErrors() {
			t.Errorf("%s: got a schema", words)
		}
	}
}

func TestInstancesShareTheSchema(t *testing.T) {
	for optional, calls := range map[bool]int32{true: 1, false: 3} {
		f := fake{schemaCalls: &atomic.Int32{}, alter: func(r *v6.GetProviderSchemaResponse) { r.ServerCapabilities.GetProviderSchemaOptional = optional }}
		factory := f.factory()
		var all sync.WaitGroup
		var decoded sync.Map
		for range 3 {
			p := start(t, factory)
			for range 4 {
				all.Go(func() {
					p.ValidateResource(t.Context(), thingType, thing(""))
					s, _ := p.Schema(t.Context())
					if first, _ := decoded.LoadOrStore(0, s.Resource(thingType)); first != s.Resource(thingType) {
						t.Error("a schema was decoded twice")
					}
				})
			}
		}
		all.Wait()
		if got := f.schemaCalls.Load(); got != calls {
			t.Errorf("optional=%v: %d schema calls, want %d", optional, got, calls)
		}
	}
}
