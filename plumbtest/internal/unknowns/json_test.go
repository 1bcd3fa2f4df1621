package unknowns

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/funcs"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func jsonValues(depth int) *rapid.Generator[any] {
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"a", "ä", " ", "\n", "\r\n", `"`, `\`, `\n`, "END", "$", "%", "$${", ".", "${n}", `${upper("x\"")}`, "${~ n ~}", "${\n[n]\n[0]}", "%{ if true }y%{ endif ~}",
	}), 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	choices := []*rapid.Generator[any]{text.AsAny(), rapid.SampledFrom([]any{nil, true, -1.5, 1e30})}
	if depth > 0 {
		choices = append(choices, rapid.SliceOfN(jsonValues(depth-1), 0, 3).AsAny(), rapid.MapOfN(text, jsonValues(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestRewrittenJSONKeepsItsValue(t *testing.T) {
	context := (&hcl.EvalContext{Functions: funcs.Table(funcs.Options{})}).NewChild()
	context.Variables = map[string]cty.Value{"n": cty.NumberIntVal(7)}
	context.Functions = map[string]function.Function{"uuid": function.New(&function.Spec{
		Type: function.StaticReturnType(cty.Number),
		Impl: func([]cty.Value, cty.Type) (cty.Value, error) { return cty.Zero, nil },
	})}
	rapid.Check(t, func(t *rapid.T) {
		source, _ := json.Marshal(jsonValues(2).Draw(t, "value"))
		expr, _ := hcljson.ParseExpression(source, "")
		want, diags := expr.Value(context)
		if diags.HasErrors() {
			t.Skip("the pieces do not make a template")
		}
		f := finder{source: source}
		f.jsonExpression(expr, nil, 0)
		for _, s := range f.sites {
			e := s.edits[0]
			rewritten := string(source[:e.start]) + e.text + string(source[e.end:])
			expr, _ := hcljson.ParseExpression([]byte(rewritten), "")
			if got, diags := expr.Value(context); diags.HasErrors() || !got.RawEquals(want) {
				t.Fatalf("%s became %s, which gives %#v and %v, want %#v", source, rewritten, got, diags, want)
			}
		}
	})
}
