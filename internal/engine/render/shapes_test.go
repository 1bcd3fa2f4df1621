package render_test

import (
	"context"
	"flag"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

const shapesAddress = "example.com/test/shapes"

type (
	attributes = []*tfprotov6.SchemaAttribute
	blocks     = []*tfprotov6.SchemaNestedBlock
)

func leaf(name string, ty tftypes.Type) *tfprotov6.SchemaAttribute {
	return &tfprotov6.SchemaAttribute{Name: name, Type: ty, Optional: true}
}

// shapeSchemas has every nesting, and a type that the legacy SDK could have declared.
var shapeSchemas = func() map[string]*tfprotov6.Schema {
	text := tftypes.String
	pair := tftypes.Object{AttributeTypes: map[string]tftypes.Type{"name": text, "size": tftypes.Number}}
	inner := attributes{leaf("a", text), leaf("list", tftypes.List{ElementType: text})}
	secret := &tfprotov6.SchemaAttribute{Name: "secret", Type: text, Optional: true, Sensitive: true}
	unstored := &tfprotov6.SchemaAttribute{Name: "unstored", Type: text, Optional: true, WriteOnly: true}
	unstoredSecret := &tfprotov6.SchemaAttribute{Name: "unstored_secret", Type: text, Optional: true, WriteOnly: true, Sensitive: true}
	nested := func(name string, nesting tfprotov6.SchemaObjectNestingMode, more ...*tfprotov6.SchemaAttribute) *tfprotov6.SchemaAttribute {
		return &tfprotov6.SchemaAttribute{Name: name, Optional: true, NestedType: &tfprotov6.SchemaObject{Nesting: nesting, Attributes: append(more, inner...)}}
	}
	block := func(name string, nesting tfprotov6.SchemaNestedBlockNestingMode, more ...*tfprotov6.SchemaAttribute) *tfprotov6.SchemaNestedBlock {
		return &tfprotov6.SchemaNestedBlock{TypeName: name, Nesting: nesting, Block: &tfprotov6.SchemaBlock{Attributes: append(more, inner...)}}
	}
	body := func(a attributes, b blocks) *tfprotov6.Schema {
		return &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{Attributes: a, BlockTypes: b}}
	}
	return map[string]*tfprotov6.Schema{
		"shapes_legacy": body(attributes{
			leaf("name", text), leaf("text", text), leaf("flag", tftypes.Bool), secret,
			leaf("list", tftypes.List{ElementType: text}), leaf("set", tftypes.Set{ElementType: text}), leaf("tags", tftypes.Map{ElementType: text}),
		}, blocks{
			block("listed", tfprotov6.SchemaNestedBlockNestingModeList, secret),
			block("unordered", tfprotov6.SchemaNestedBlockNestingModeSet),
		}),
		"shapes_collections": body(attributes{
			leaf("text", text), leaf("list", tftypes.List{ElementType: pair}), leaf("set", tftypes.Set{ElementType: pair}),
			leaf("map", tftypes.Map{ElementType: pair}), leaf("lists", tftypes.Map{ElementType: tftypes.List{ElementType: text}}),
		}, nil),
		"shapes_typed": body(attributes{
			leaf("text", text), leaf("object", pair), leaf("tuple", tftypes.Tuple{ElementTypes: []tftypes.Type{text, pair}}),
			leaf("anything", tftypes.DynamicPseudoType), leaf("map", tftypes.Map{ElementType: text}), unstored, unstoredSecret,
		}, nil),
		"shapes_nested": body(attributes{
			leaf("text", text),
			nested("object", tfprotov6.SchemaObjectNestingModeSingle, secret, unstored), nested("list", tfprotov6.SchemaObjectNestingModeList),
			nested("set", tfprotov6.SchemaObjectNestingModeSet), nested("map", tfprotov6.SchemaObjectNestingModeMap),
		}, nil),
		"shapes_blocks": body(attributes{leaf("text", text)}, blocks{
			block("single", tfprotov6.SchemaNestedBlockNestingModeSingle, unstored), block("group", tfprotov6.SchemaNestedBlockNestingModeGroup),
			block("listed", tfprotov6.SchemaNestedBlockNestingModeList), block("map", tfprotov6.SchemaNestedBlockNestingModeMap),
			block("unordered", tfprotov6.SchemaNestedBlockNestingModeSet, secret),
		}),
	}
}()

// shapes is a provider that stores what it is given.
type shapes struct{ tfprotov6.ProviderServer }

func (shapes) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	return &tfprotov6.GetProviderSchemaResponse{Provider: &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{}}, ResourceSchemas: shapeSchemas}, nil
}

func (shapes) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

func (shapes) ValidateProviderConfig(context.Context, *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{}, nil
}

func (shapes) ConfigureProvider(context.Context, *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	return &tfprotov6.ConfigureProviderResponse{}, nil
}

func (shapes) ValidateResourceConfig(context.Context, *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return &tfprotov6.ValidateResourceConfigResponse{}, nil
}

func (shapes) UpgradeResourceState(_ context.Context, r *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &tfprotov6.DynamicValue{JSON: r.RawState.JSON}}, nil
}

func (shapes) ReadResource(_ context.Context, r *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return &tfprotov6.ReadResourceResponse{NewState: r.CurrentState}, nil
}

// PlanResourceChange has every attribute force replacement once "text" is "replace".
func (shapes) PlanResourceChange(_ context.Context, r *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	response := &tfprotov6.PlanResourceChangeResponse{PlannedState: r.ProposedNewState}
	value, err := r.ProposedNewState.Unmarshal(shapeSchemas[r.TypeName].ValueType())
	var fields map[string]tftypes.Value
	if err == nil && value.As(&fields) == nil && fields["text"].Equal(tftypes.NewValue(tftypes.String, "replace")) {
		for name := range fields {
			response.RequiresReplace = append(response.RequiresReplace, tftypes.NewAttributePath().WithAttributeName(name))
		}
	}
	return response, err
}

func (shapes) ApplyResourceChange(_ context.Context, r *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return &tfprotov6.ApplyResourceChangeResponse{NewState: r.PlannedState}, nil
}

// editor writes versions of one configuration. Each choice depends on its place, and now and then on the version.
type editor struct{ seed, version int }

func (e editor) choose(place string, n int) int {
	hash := func(parts ...any) int {
		h := fnv.New32a()
		fmt.Fprintln(h, parts...)
		return int(h.Sum32() >> 8)
	}
	if hash(e.version, e.seed, place, "edited")%5 == 0 {
		return hash(e.version, e.seed, place, "choice") % n
	}
	return hash(e.seed, place, "choice") % n
}

func (e editor) pick(place string, options ...string) string {
	return options[e.choose(place, len(options))]
}

// some calls write for some of a few keys.
func (e editor) some(place, separator string, write func(key, place string) string) string {
	var parts []string
	for _, key := range []string{"id", "b c", "long_key", "z"} {
		if e.choose(place+key+"?", 2) == 0 {
			parts = append(parts, write(key, place+key))
		}
	}
	return strings.Join(parts, separator)
}

// disguised makes some values null, sensitive or unknown.
func (e editor) disguised(place, value string) string {
	switch e.choose(place+"!", 16) {
	case 0, 1:
		return "null"
	case 2:
		return "sensitive(" + value + ")"
	case 3:
		return "[" + value + "][terraform_data.late.output * 0]"
	}
	return value
}

func (e editor) value(place string, ty tftypes.Type) string {
	list := func(element tftypes.Type) string {
		return "[" + e.some(place, ", ", func(_, place string) string { return e.value(place, element) }) + "]"
	}
	text := ""
	switch ty := ty.(type) {
	case tftypes.List:
		text = list(ty.ElementType)
	case tftypes.Set:
		text = list(ty.ElementType)
	case tftypes.Tuple:
		text = "[" + e.value(place+"0", ty.ElementTypes[0]) + ", " + e.value(place+"1", ty.ElementTypes[1]) + "]"
	case tftypes.Map:
		text = "{" + e.some(place, ", ", func(key, place string) string { return fmt.Sprintf("%q = %s", key, e.value(place, ty.ElementType)) }) + "}"
	case tftypes.Object:
		for name, attribute := range ty.AttributeTypes {
			if !strings.HasPrefix(name, "unstored") {
				text += name + " = " + e.value(place+name, attribute) + ", "
			}
		}
		text = "{" + text + "}"
	default:
		if ty.Is(tftypes.DynamicPseudoType) {
			types := []tftypes.Type{tftypes.String, tftypes.Number, tftypes.List{ElementType: ty}, tftypes.Map{ElementType: ty}}
			return e.value(place+"*", types[e.choose(place+"type", len(types)-min(2, strings.Count(place, "*")/2*2))])
		}
		text = e.primitive(place, ty)
	}
	return e.disguised(place, text)
}

func (e editor) primitive(place string, ty tftypes.Type) string {
	switch {
	case ty.Is(tftypes.Bool):
		return e.pick(place, "true", "false")
	case ty.Is(tftypes.Number):
		return e.pick(place, "0", "1", "-2.5", "12345678901234567890")
	}
	return e.pick(place, `"a"`, `"a"`, `"b"`, `"b"`, `"replace"`, `"replace"`, `""`, `""`, `"é \"q\""`, `"one\ntwo\n"`, `"one\n\n  three"`,
		`"[]"`, `"{\"a\":[1,2]}"`, `"{\"a\": [1, 2]}"`, `"{\"a\":[2.5],\"b\":null}"`)
}

func (e editor) body(place string, body *tfprotov6.SchemaBlock) string {
	text := ""
	for _, attribute := range body.Attributes {
		if !attribute.WriteOnly {
			text += attribute.Name + " = " + e.value(place+attribute.Name, attribute.ValueType()) + "\n"
		}
	}
	for _, block := range body.BlockTypes {
		place := place + block.TypeName
		write := func(label, place string) string {
			if block.Nesting != tfprotov6.SchemaNestedBlockNestingModeMap {
				return block.TypeName + " {\n" + e.body(place, block.Block) + "}\n"
			}
			return fmt.Sprintf("%s %q {\n%s}\n", block.TypeName, label, e.body(place, block.Block))
		}
		switch choice := e.choose(place, 8); {
		case choice == 0:
		case block.TypeName == "single" || block.TypeName == "group":
			text += write("", place)
		case choice == 1 && block.TypeName != "map":
			text += fmt.Sprintf("dynamic %q {\nfor_each = range(terraform_data.late.output)\ncontent { a = %[1]s.value }\n}\n", block.TypeName)
		default:
			text += e.some(place, "", write)
		}
	}
	return text
}

func (e editor) configuration() string {
	text := fmt.Sprintf("terraform {\nrequired_providers {\nshapes = { source = %q }\n}\n}\n", shapesAddress)
	text += fmt.Sprintf("resource \"terraform_data\" \"late\" { input = %d }\n", e.version)
	for i := range 12 {
		for name, schema := range shapeSchemas {
			if place := fmt.Sprint(name, i); e.choose(place, 4) > 0 {
				text += fmt.Sprintf("resource %q \"r%d\" {\n%s}\n", name, i, e.body(place, schema.Block))
			}
		}
		value := e.value(fmt.Sprint("output", i), tftypes.DynamicPseudoType)
		text += fmt.Sprintf("output \"o%d\" {\nvalue = %s\nsensitive = %t\n}\n", i, value, strings.Contains(value, "sensitive"))
	}
	return text
}

var shapeSeeds = flag.Int("shapes", 2, "how many generated configurations TestCLIShapes compares")

func TestCLIShapes(t *testing.T) {
	for seed := range *shapeSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			b := newBench(t)
			self, err := os.Executable()
			if err == nil {
				err = os.Symlink(self, filepath.Join(b.dir, "terraform-provider-shapes"))
			}
			if err != nil {
				t.Fatal(err)
			}
			b.cliConfig = filepath.Join(b.dir, "cli.tfrc")
			b.write("cli.tfrc", fmt.Sprintf("provider_installation {\n  dev_overrides { %q = %q }\n}\n", shapesAddress, b.dir))
			b.write("main.tf", editor{seed, 1}.configuration())
			b.plan()
			b.run(b.terraform, "apply", "terraform.plan")
			b.state()
			b.write("main.tf", editor{seed, 2}.configuration())
			b.plan()
		})
	}
}
