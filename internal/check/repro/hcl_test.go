package repro_test

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/engine/decode"
	"github.com/plumb-tf/plumb/internal/schema"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

// roundTrip writes a value, and fails unless the engine reads the same one back.
func roundTrip(t rapid.TB, o *schema.Object, v cty.Value) {
	text := repro.HCL("toy", repro.Block{Subject: finding.Subject{Kind: finding.Resource, Type: "toy_it"}, Schema: o, Value: v})
	file, diags := hclsyntax.ParseConfig([]byte(text), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%v\n%s", diags, text)
	}
	blocks := file.Body.(*hclsyntax.Body).Blocks
	got, diags := decode.Prepare(blocks[len(blocks)-1].Body, o).Value(&hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.DynamicVal}})
	if diags.HasErrors() || st.Expression(got) != st.Expression(v) {
		t.Fatalf("%s\nread as %s\nwant    %s\n%v", text, st.Expression(got), st.Expression(v), diags)
	}
}

func TestUnknownsAndNullsAtEveryDepth(t *testing.T) {
	name := func() *schema.Field { return st.Attr("name", cty.String, "r") }
	o := schema.NewObject(
		st.Attr("plain", cty.Object(map[string]cty.Type{"a": cty.String, "b": cty.Set(cty.Number)}), "o"),
		st.Nested("routes", schema.Map, "o", name(), st.Attr("note", cty.String, "o")),
		st.Block("list", schema.List, name()), st.Block("named", schema.Map, name()), st.Block("one", schema.Single, name()))
	for _, source := range []string{
		`{}`,
		`{plain = {a = null, b = [1.5, unknown]}, one = {name = unknown}}`,
		`{routes = {a = unknown, b = null, "for" = {name = null}}}`,
		`{list = unknown, named = unknown}`,
		`{list = [{name = "a"}, {name = "a"}], named = {"a b" = {name = ""}}}`,
	} {
		roundTrip(t, o, st.Value(o, source))
	}
}

func TestTextStaysText(t *testing.T) {
	o := schema.NewObject(st.Attr("tags", cty.Map(cty.String), "o"))
	pieces := rapid.SampledFrom([]string{"${", "%{", "$", "%", "{", "}", `"`, `\`, "\n", "\r", "\x00", "for", "null", "世", "#", " "})
	rapid.Check(t, func(t *rapid.T) {
		text := ""
		for _, piece := range rapid.SliceOfN(pieces, 0, 5).Draw(t, "pieces") {
			text += piece
		}
		roundTrip(t, o, cty.ObjectVal(map[string]cty.Value{"tags": cty.MapVal(map[string]cty.Value{text: cty.StringVal(text)})}))
	})
}
