package decode

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/conform"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

func TestConformAgreesWithConvert(t *testing.T) {
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{"local": cty.ObjectVal(map[string]cty.Value{"unknown": cty.DynamicVal})}}
	rapid.Check(t, func(t *rapid.T) {
		g := st.Drawing(t)
		f := g.Object().Fields[0]
		source := f
		if g.OneIn(3) {
			source = g.Object().Fields[0]
		}
		// Written out and read back, collections become tuples and objects.
		expr, _ := hclsyntax.ParseExpression([]byte(st.Expression(g.Value(source.Type, true))), "", hcl.InitialPos)
		v, _ := expr.Value(ctx)
		got, err := conform.To(v, constraint(f))
		want, wantErr := convert.Convert(v, constraint(f))
		if (err != nil) != (wantErr != nil) || err == nil && !got.RawEquals(want) {
			t.Fatalf("%#v\ngot  %#v, %v\nwant %#v, %v", v, got, err, want, wantErr)
		}
	})
}
