package compare

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func eval(t *testing.T, text string) cty.Value {
	expr, _ := config.ParseExpression("test", []byte(text))
	sensitive := function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.DynamicPseudoType}},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return args[0].Mark(marks.Sensitive), nil },
	})
	v, diags := expr.Value(&hcl.EvalContext{Functions: map[string]function.Function{
		"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), "tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)), "sensitive": sensitive,
	}})
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return v
}

func TestDifferences(t *testing.T) {
	lenient := Lenient
	lenient.Ignore = []string{"routes.token"}
	for _, c := range []struct {
		Comparison
		got, want, differences string
	}{
		{Exact, `{a = 1, b = null}`, `{a = 1.0}`, ""},
		{Exact, `{a = 1, b = 2}`, `{a = 1}`, "b: got 2, want null"},
		{Exact, `{a = 1}`, `{a = 1, b = null}`, "b: is missing"},
		{Exact, `toset([{a = 1, b = null}, {a = 2, b = 3}])`, `[{a = 2, b = 3}, {a = 1}]`, ""},
		{Exact, `toset([1])`, `[1, 1]`, "lacks 1"},
		{Exact, `toset([1, 2])`, `[1]`, "has the unexpected 2"},
		{Exact, `toset(["a", "b"])`, `["a", "c"]`, `lacks "c", and has the unexpected "b"`},
		{Exact, `tomap({a = 1, b = 2})`, `{a = 1}`, "b: is unexpected: 2"},
		{Exact, `[1, 2]`, `[2, 1]`, "got [1, 2], want [2, 1]"},
		{Exact, `1`, `"1"`, `got 1, want "1"`},
		{Exact, `[]`, `{}`, "got [], want {}"},
		{Exact, `""`, `null`, `got "", want null`},
		{Exact, `[{p = sensitive("a")}]`, `[{p = "b"}, {p = "c"}]`, "got [{p = (sensitive value)}], want another value"},
		{Exact, `sensitive({key = 1})`, `{other = 1}`, "differs (sensitive value)"},
		{lenient, `{a = "", b = [], c = [2, 1]}`, `{a = null, b = null, c = [1, 2]}`, ""},
		{lenient, `{a = false}`, `{a = null}`, "a: got false, want null"},
		{lenient, `[1, 1, 2]`, `[1, 2, 2]`, "[1]: got 1, want 2"},
		{lenient, `{routes = [{n = 1, token = null}, {n = 2, token = null}]}`, `{routes = [{n = 2, token = "x"}, {n = 1, token = "y"}]}`, ""},
		{lenient, `{token = null}`, `{token = "x"}`, `token: got null, want "x"`},
	} {
		if got := strings.Join(c.Explain(eval(t, c.got), eval(t, c.want)), "\n"); got != c.differences {
			t.Errorf("%s against %s: got %q, want %q", c.got, c.want, got, c.differences)
		}
	}
}

func TestLenientListsAreMultisetsThatKeepSecrets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(mark bool) ([]string, cty.Value) {
			texts := rapid.SliceOfN(rapid.SampledFrom([]string{"secret-a", "secret-b", "secret-c"}), 1, 3).Draw(t, "texts")
			var elements []cty.Value
			for _, text := range texts {
				if elements = append(elements, cty.StringVal(text)); mark {
					elements[len(elements)-1] = cty.StringVal(text).Mark(marks.Sensitive)
				}
			}
			return slices.Sorted(slices.Values(texts)), cty.ListVal(elements)
		}
		gots, got := draw(true)
		wants, want := draw(rapid.Bool().Draw(t, "marked"))
		lines := strings.Join(Lenient.Explain(got, want), "\n")
		if (lines == "") != slices.Equal(gots, wants) || strings.Contains(lines, "secret-") {
			t.Fatalf("%v against %v: %q", gots, wants, lines)
		}
	})
}
