package decode_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/decode"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/schema"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

var scope = &hcl.EvalContext{
	Variables: map[string]cty.Value{"local": cty.ObjectVal(map[string]cty.Value{
		"unknown": cty.DynamicVal,
		"secret":  cty.TupleVal([]cty.Value{cty.StringVal("s")}).Mark(marks.Sensitive),
		"keyed":   cty.ObjectVal(map[string]cty.Value{"hunter2": cty.EmptyTupleVal}).Mark(marks.Sensitive),
	})},
	Functions: map[string]function.Function{
		"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
		"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	},
}

func isJSON(body string) bool { return strings.HasPrefix(body, `"`) }

// parse reads a body as the inside of a block whose header is line 1.
func parse(t rapid.TB, body string) hcl.Body {
	t.Helper()
	if isJSON(body) {
		file, diags := json.Parse([]byte("{\n"+body+"\n}"), "main.tf.json")
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		return file.Body
	}
	file, diags := hclsyntax.ParseConfig([]byte("x {\n"+body+"\n}"), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return file.Body.(*hclsyntax.Body).Blocks[0].Body
}

func prepare(t rapid.TB, o *schema.Object, body string) *decode.Body {
	t.Helper()
	return decode.Prepare(parse(t, body), o)
}

func located(summary string, line int) string { return fmt.Sprintf("%s@%d", summary, line) }

func summaries(diags hcl.Diagnostics) (all []string) {
	for _, d := range diags {
		all = append(all, located(d.Summary, d.Subject.Start.Line))
	}
	slices.Sort(all)
	return all
}

func TestValue(t *testing.T) {
	for _, c := range bodyCases {
		t.Run(c.name, func(t *testing.T) {
			got, diags := prepare(t, c.schema, c.body).Value(scope)
			if errors := strings.Join(summaries(diags), ", "); errors != c.errors {
				t.Fatalf("errors %q, want %q", errors, c.errors)
			}
			if errs := got.Type().TestConformance(c.schema.Type); errs != nil {
				t.Errorf("the value lacks the schema's type: %v", errs)
			}
			if got, _ = got.UnmarkDeep(); c.errors == "" && !got.RawEquals(st.Value(c.schema, c.value)) {
				t.Errorf("got %s\nwant %s", st.Expression(got), c.value)
			}
		})
	}
}

func TestAWrittenValueDecodesToItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := st.Drawing(t)
		o := g.Object()
		want := g.Config(o, true)
		got, diags := prepare(t, o, st.Body(o, want)).Value(scope)
		// Equal numbers of different precision may sort differently in a set, so compare the texts.
		if diags.HasErrors() || !got.Type().Equals(o.Type) || st.Expression(got) != st.Expression(want) {
			t.Fatalf("%s\n%s\ngot %s: %v", st.Describe(o), st.Body(o, want), st.Expression(got), diags)
		}
	})
}

func TestMarksAreKept(t *testing.T) {
	for body, want := range map[string]string{
		`s = local.secret[0]`:                                    `s`,
		`tags = { a = local.secret[0], b = 1 }`:                  `tags["a"]`,
		`names = ["a", local.secret[0]]`:                         `names`,
		`routes = [{ host = 1 }, { host = local.secret[0] }]`:    `routes[1].host`,
		`routes = [for s in local.secret : { host = s }]`:        `routes`,
		"set {\na = local.secret[0]\n}":                          `set`,
		each("list", `local.secret`, `a = 1`):                    `list[0] list[0].a`,
		each("one", `local.secret`, "inner { a = one.value }"):   `one`,
		each("list", `[1, local.secret[0]]`, `a = list.value`):   `list[1].a`,
		each("one", `[local.unknown, local.secret][0]`, `a = 1`): ``,
	} {
		v, diags := prepare(t, modern, body).Value(scope)
		_, paths := marks.Split(v, marks.Sensitive)
		var got []string
		for _, path := range paths {
			got = append(got, schema.FormatPath(path))
		}
		if diags.HasErrors() || strings.Join(got, " ") != want {
			t.Errorf("%s\nis marked at %q, want %q: %v", body, got, want, diags)
		}
	}
}

func TestDetailsShowTheFix(t *testing.T) {
	for body, want := range map[string]string{
		`list = []`:               "list {\n    ...\n  }\n\nRepeat the block",
		`map = {}`:                `map "key" {`,
		`routes {}`:               "routes = [\n    { ... },",
		`owner {}`:                "owner = {\n",
		`names {}`:                "names = [...]",
		`s {}`:                    "s = ...",
		each("routes", `[]`, ``):  "routes = [\n",
		each("lisst", `[]`, ``):   `Did you mean "list"?`,
		`tagss = {}`:              `Did you mean "tags"?`,
		`n = "x"`:                 `"n": a number is required.`,
		`routes = [{ tls = {} }]`: `attribute "host" is required`,
		`tags = local.keyed`:      "takes a value of type map of string",
	} {
		_, diags := prepare(t, modern, body).Value(scope)
		if len(diags) != 1 || !strings.Contains(diags[0].Detail, want) || strings.Contains(diags[0].Detail, "hunter2") {
			t.Errorf("%s\ngives %v, want a detail with %q", body, diags, want)
		}
	}
}

// Terraform crashes on such a schema.
func TestABlockTypeNamedDynamic(t *testing.T) {
	named := schema.NewObject(st.Block("dynamic", schema.List, text("a")))
	if got, diags := prepare(t, named, each("dynamic", `[1]`, ``)).Value(nil); !got.RawEquals(st.Value(named, `{dynamic = [{}]}`)) {
		t.Errorf("got %s: %v", st.Expression(got), diags)
	}
	if _, diags := prepare(t, named, `dynamic {}`).Value(nil); !slices.Equal(summaries(diags), []string{"Missing type for dynamic@2"}) {
		t.Errorf("got %v", diags)
	}
}

func TestEmptyAndMergedBodies(t *testing.T) {
	if got, diags := decode.Prepare(hcl.EmptyBody(), modern).Value(nil); diags.HasErrors() || !got.RawEquals(modern.Empty()) {
		t.Errorf("got %s: %v", st.Expression(got), diags)
	}
	if _, diags := decode.Prepare(hcl.EmptyBody(), modern.Field("owner").Object).Value(nil); len(diags) != 1 || diags[0].Summary != "Missing required argument" {
		t.Errorf("got %v", diags)
	}
	merged := hcl.MergeBodies([]hcl.Body{parse(t, "s = 1\nlist {}"), parse(t, `"list": {"a": 2}`)})
	if got, diags := decode.Prepare(merged, modern).Value(nil); diags.HasErrors() || !got.RawEquals(st.Value(modern, `{s = 1, list = [{}, {a = 2}]}`)) {
		t.Errorf("got %s: %v", st.Expression(got), diags)
	}
}

func TestEvaluationsShareNothing(t *testing.T) {
	body := prepare(t, modern, "nope = 1\n"+each("list", "[i]", "a = list.value"))
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			got, diags := body.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"i": cty.NumberIntVal(int64(i))}})
			if !got.RawEquals(st.Value(modern, fmt.Sprintf(`{list = [{a = %d}]}`, i))) || diags[0].Summary != "Unsupported argument" {
				t.Errorf("got %s: %v", st.Expression(got), diags)
			}
			diags[0].Summary = "edited"
		})
	}
	group.Wait()
}

func BenchmarkValue(b *testing.B) {
	small := schema.NewObject(text("a"), text("b"), text("c"), st.Attr("any", cty.DynamicPseudoType, "o"))
	run := func(name string, o *schema.Object, source string) {
		b.Run(name, func(b *testing.B) {
			body := prepare(b, o, source)
			for b.Loop() {
				if _, diags := body.Value(scope); diags.HasErrors() {
					b.Fatal(diags)
				}
			}
		})
	}
	run("small", small, "a = \"x\"\nany = local.unknown")
	for _, n := range []int{1000, 10000} {
		numbers := make([]cty.Value, n)
		for i := range numbers {
			numbers[i] = cty.StringVal(fmt.Sprint(i))
		}
		scope.Variables["numbers"] = cty.ListVal(numbers)
		run(fmt.Sprint("attributes/", n), modern, `routes = [for i in numbers : { host = i }]`)
		run(fmt.Sprint("blocks/", n), modern, each("set", "numbers", "a = set.value"))
	}
}
