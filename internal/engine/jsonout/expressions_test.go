package jsonout

import (
	"encoding/json"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

// The expected texts are what Terraform 1.15.5 printed for a provider with this schema.
func TestAttributeWrittenAsBlocksIsOneExpression(t *testing.T) {
	rules := cty.Set(cty.Object(map[string]cty.Type{"a": cty.String, "b": cty.Number}))
	object := schema.NewObject(schematest.Attr("rule", rules, "o"))
	for source, want := range map[string]string{
		"rule { a = \"z\" }\nrule { b = 1 }":                `{"rule":{"constant_value":[{"a":"z","b":null},{"a":null,"b":1}]}}`,
		"rule { a = x_y.z.id }\nrule { b = 1 }":             `{"rule":{"references":["x_y.z.id","x_y.z"]}}`,
		"dynamic \"rule\" {\nfor_each = [1]\ncontent {}\n}": `{}`,
	} {
		file, _ := config.Parse("main.tf", []byte(source))
		if got, err := json.Marshal(newExpressions(file.Body, object)); err != nil || string(got) != want {
			t.Errorf("%s\ngot %s, %v\nwant %s", source, got, err, want)
		}
	}
}
