package hoist

import (
	"fmt"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/budget"

	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

// instances evaluates an expression for three values of i, and counts the calls of its functions.
func instances(t rapid.TB, source string, share bool) (results []string, calls int) {
	parsed, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%s: %v", source, diags)
	}
	var e hcl.Expression = parsed
	if share {
		e = budget.Instrument(e, (&Rewriter{Fixed: func(t hcl.Traversal) bool { return t.RootName() == "all" }}).Share)
	}
	counted := function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.DynamicPseudoType}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			calls++
			return args[0], nil
		},
	})
	var all []cty.Value
	for i := range 3 {
		all = append(all, cty.ObjectVal(map[string]cty.Value{"id": cty.NumberIntVal(int64(2 - i))}))
	}
	var cache Cache
	for i := range 3 {
		ctx := &hcl.EvalContext{
			Variables: map[string]cty.Value{"all": cty.TupleVal(all), "i": cty.NumberIntVal(int64(i)), "x": cty.Zero},
			Functions: map[string]function.Function{"f": counted, "uuid": counted},
		}
		Sharing{Depth: func([]hcl.Traversal) int { return 0 }, Cache: func(int) *Cache { return &cache }}.Attach(ctx)
		v, diags := e.Value(ctx)
		results = append(results, fmt.Sprintf("%#v %v", v, diags))
	}
	return results, calls
}

func TestOnlyWhatIsTheSameIsComputedOnce(t *testing.T) {
	for source, want := range map[string]int{
		`f(all[*].id)[i]`:                 1,
		`{ a = "${f(all)[i].id}-" }`:      1,
		`[for x in all : f(all)[i]]`:      1,
		`f(all[i])`:                       3,
		`uuid(all)[i]`:                    3,
		`[for x in f(all) : f(x.id + i)]`: 1 + 9,
	} {
		if _, got := instances(t, source, true); got != want {
			t.Errorf("%s made %d calls, want %d", source, got, want)
		}
	}
}

func number(t *rapid.T, depth int) string {
	forms := []string{"1", "i", "x", "all[0].id", "all[7].id"}
	if depth > 0 {
		forms = append(forms, "f(%s)", "(%s + %s)", "-(%s)", "(all[*].id)[%s]", "all[%s].id", "(%s > 0 ? %s : 0)", `"${%s}"`,
			"[for x in all[*].id : x + %s][%s]", "{ a = %s }.a", "[%s, %s][1]")
	}
	form := rapid.SampledFrom(forms).Draw(t, "form")
	var parts []any
	for _, c := range form {
		if c == '%' {
			parts = append(parts, number(t, depth-1))
		}
	}
	return fmt.Sprintf(form, parts...)
}

func TestSharingChangesNoResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := number(t, 4)
		want, _ := instances(t, source, false)
		if got, _ := instances(t, source, true); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%s gives %v, want %v", source, got, want)
		}
	})
}
