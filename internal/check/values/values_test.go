package values_test

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/schema"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

func TestShrinkKeepsWhatIsNeededOrRequired(t *testing.T) {
	o := schema.NewObject(st.Attr("name", cty.String, "r"), st.Attr("note", cty.String, "o"),
		st.Block("rule", schema.Set, st.Attr("ports", cty.List(cty.Number), "o"), st.Attr("host", cty.String, "o")))
	config := st.Value(o, `{name = "a", note = "b", rule = [{host = "c"}, {host = "d", ports = [1, 22, 3]}]}`)
	got := values.From(values.Root(o), config).Shrink(nil, func(smaller *values.Tree) bool {
		for _, part := range cty.DeepValues(smaller.Value()) {
			if part.RawEquals(cty.NumberIntVal(22)) {
				return true
			}
		}
		return false
	}).Value()
	if want := st.Value(o, `{name = "a", rule = [{ports = [22]}]}`); !got.RawEquals(want) {
		t.Errorf("got %s", st.Expression(got))
	}
}

func TestEditsKeepTheSchemasType(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := st.Drawing(t)
		o := g.Object()
		conforms := func(v cty.Value) {
			if mismatches := v.Type().TestConformance(o.Type); mismatches != nil {
				t.Fatalf("%s does not fit %s: %v", st.Expression(v), st.Describe(o), mismatches)
			}
		}
		conforms(values.Minimal(o))
		small := values.From(values.Root(o), g.Config(o, true)).Shrink(nil, func(smaller *values.Tree) bool {
			conforms(smaller.Value())
			return true
		})
		for path := range small.All() {
			if small.CanRemove(path) {
				t.Fatalf("%s is left in %s", path, st.Expression(small.Value()))
			}
		}
	})
}
