package values

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/marks"
)

func eval(t *testing.T, text string) cty.Value {
	expr, _ := config.ParseExpression("test", []byte(text))
	v, err := Scope{}.Eval(expr)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestDifferences(t *testing.T) {
	lenient := Comparison{Lenient: true, Ignore: []string{"routes.token"}}
	for _, c := range []struct {
		Comparison
		got, want, differences string
	}{
		{Comparison{}, `{a = 1, b = null}`, `{a = 1.0}`, ""},
		{Comparison{}, `{a = 1, b = 2}`, `{a = 1}`, "b: got 2, want null"},
		{Comparison{}, `{a = 1}`, `{a = 1, b = null}`, "b: is missing"},
		{Comparison{}, `toset([{a = 1, b = null}, {a = 2, b = 3}])`, `[{a = 2, b = 3}, {a = 1}]`, ""},
		{Comparison{}, `toset([1])`, `[1, 1]`, "lacks 1"},
		{Comparison{}, `[]`, `{}`, "got [], want {}"},
		{Comparison{}, `""`, `null`, `got "", want null`},
		{Comparison{}, `[{p = sensitive("a")}]`, `[{p = "b"}, {p = "c"}]`, "got [{p = (sensitive value)}], want another value"},
		{Comparison{}, `sensitive({key = 1})`, `{other = 1}`, "differs (sensitive value)"},
		{lenient, `{a = "", b = [], c = [2, 1]}`, `{a = null, b = null, c = [1, 2]}`, ""},
		{lenient, `{a = false}`, `{a = null}`, "a: got false, want null"},
		{lenient, `[1, 1, 2]`, `[1, 2, 2]`, "[1]: got 1, want 2"},
		{lenient, `{routes = [{n = 1, token = null}, {n = 2, token = null}]}`, `{routes = [{n = 2, token = "x"}, {n = 1, token = "y"}]}`, ""},
		{lenient, `{token = null}`, `{token = "x"}`, `token: got null, want "x"`},
	} {
		if got := strings.Join(c.Differences(eval(t, c.got), eval(t, c.want)), "\n"); got != c.differences {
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
		lines := strings.Join(Comparison{Lenient: true}.Differences(got, want), "\n")
		if (lines == "") != slices.Equal(gots, wants) || strings.Contains(lines, "secret-") {
			t.Fatalf("%v against %v: %q", gots, wants, lines)
		}
	})
}
