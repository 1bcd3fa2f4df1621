package contract_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/schema"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

func verdict(breaches []contract.Breach) string {
	var paths []string
	for _, b := range breaches {
		paths = append(paths, cmp.Or(schema.FormatPath(b.Path), "."))
	}
	return strings.Join(paths, " ")
}

func wantVerdict(t *testing.T, name string, breaches []contract.Breach, want string) {
	t.Helper()
	if got := verdict(breaches); got != want {
		t.Errorf("%s: breaches at %q, want %q", name, got, want)
	}
	for _, b := range breaches {
		if b.Problem == "" || b.Fix == "" {
			t.Errorf("%s: a breach lacks its problem or its fix: %s", name, b.Describe(nil))
		}
	}
}

func wantValue(t *testing.T, name string, got, want cty.Value) {
	t.Helper()
	if !got.RawEquals(want) {
		t.Errorf("%s:\ngot  %s\nwant %s", name, st.Expression(got), st.Expression(want))
	}
}

func TestPropose(t *testing.T) {
	for _, c := range proposeCases {
		wantValue(t, c.name, contract.Propose(everything, value(c.prior), value(c.config)), value(c.want))
	}
	wantValue(t, "a destroy", contract.Propose(everything, value(`id = "1"`), value(`null`)), value(`null`))
}

func TestProposeKeepsOneTypeForDynamicChildren(t *testing.T) {
	o := schema.NewObject(st.Nested("list", schema.List, "o", st.Attr("v", cty.DynamicPseudoType, "oc")))
	got := contract.Propose(o, st.Value(o, `{list = [{v = "x"}]}`), st.Value(o, `{list = [{}, {}]}`))
	wantValue(t, "a grown list", got, st.Value(o, `{list = [{v = "x"}, {}]}`))
}

func TestProposeRead(t *testing.T) {
	got := contract.ProposeRead(everything, value(`both = "c", list = [{port = 1}], b_map = {k = {}}, set = [{}]`))
	wantValue(t, "a deferred read", got, value(`both = "c", id = unknown, any = unknown, single = unknown, b_group = {port = unknown, id = unknown},
		list = [{port = 1, id = unknown}], b_map = {k = {port = unknown, id = unknown}}, set = [{}]`))
}

func TestJudgePlan(t *testing.T) {
	for _, c := range planCases {
		wantVerdict(t, c.name, contract.JudgePlan(everything, value(c.prior), value(c.config), value(c.planned)), c.want)
	}
	wantVerdict(t, "a destroy", contract.JudgePlan(everything, value(``), value(`null`), value(`null`)), valid)
	wantVerdict(t, "a refused destroy", contract.JudgePlan(everything, value(``), value(`null`), value(``)), ".")
	wantVerdict(t, "ignored null blocks", contract.JudgePlan(everything, value(``), value(`b_list = null`), value(``)), valid)
}

func TestJudgePlanStrictly(t *testing.T) {
	for _, c := range []struct{ name, prior, config, planned, want string }{
		{"computed children", `null`, `SET = [{name = "a"}, {name = "b", port = 1}]`, `SET = [{name = "a", port = 2, id = unknown}, {name = "b", port = 1, id = unknown}]`, valid},
		{"unknown children", `null`, `SET = [{name = unknown}, {name = unknown}]`, `SET = [{name = unknown, id = unknown}, {name = unknown, id = unknown}]`, valid},
		{"a prior spelling", `SET = [{name = "a", id = "1"}, {name = "z"}]`, `SET = [{name = "A"}, {name = "b"}]`, `SET = [{name = "a", id = "1"}, {name = "b"}]`, valid},
		{"a new spelling", `SET = [{name = "z"}]`, `SET = [{name = "A"}]`, `SET = [{name = "a"}]`, "SET"},
		{"a default that is not computed", `null`, `SET = [{}]`, `SET = [{name = "d"}]`, "SET"},
		{"a neighbour's value", `null`, `SET = [{name = "a", port = 1}, {name = "b", port = 2}]`, `SET = [{name = "a", port = 2}, {name = "b", port = 1}]`, "SET"},
		{"an extra element", `null`, `SET = [{}]`, `SET = [{id = unknown}, {id = unknown}]`, "SET"},
		{"a default that merges two", `null`, `SET = [{}, {port = 1}]`, `SET = [{port = 1}]`, "SET"},
		{"elements for an unknown set", `null`, `SET = unknown`, `SET = []`, "SET"},
	} {
		for _, field := range []string{"set", "b_set"} {
			in := strings.NewReplacer("SET", field).Replace
			wantVerdict(t, field+": "+c.name, contract.JudgePlanStrictly(everything, value(in(c.prior)), value(in(c.config)), value(in(c.planned))), in(c.want))
		}
	}
	config, planned := value(`b_set = [{inner = [{name = "a"}]}]`), value(`b_set = [{inner = [{name = "b"}]}]`)
	wantVerdict(t, "deep in a set", contract.JudgePlanStrictly(everything, value(`null`), config, planned), "b_set")
}

func TestJudgeResult(t *testing.T) {
	for _, c := range resultCases {
		wantVerdict(t, c.name, contract.JudgeResult(everything, value(c.planned), value(c.actual)), c.want)
	}
	for _, c := range []struct{ name, planned, actual, want string }{
		{"an object after a delete", `null`, ``, "."},
		{"a second plan with unknowns", `id = unknown, members = ["a", unknown], b_list = unknown`, `id = unknown, members = ["a", unknown], b_list = unknown`, valid},
		{"a second plan that forgets", `id = "1", strings = ["a"]`, `id = unknown, strings = unknown`, "id strings"},
		{"one that forgets in a set", `members = ["a"]`, `members = [unknown]`, "members"},
	} {
		wantVerdict(t, c.name, contract.JudgeResult(everything, value(c.planned), value(c.actual)), c.want)
	}
}

func with(v cty.Value, name string, attribute cty.Value) cty.Value {
	attributes := v.AsValueMap()
	attributes[name] = attribute
	return cty.ObjectVal(attributes)
}

var refinementCases = []struct {
	field        string
	refined      cty.Value
	within, past string
}{
	{"opt", cty.UnknownVal(cty.String).RefineNotNull(), `""`, `null`},
	{"opt", cty.UnknownVal(cty.String).Refine().StringPrefixFull("id-").NewValue(), `"id-1"`, `"1"`},
	{"number", cty.UnknownVal(cty.Number).Refine().NumberRangeUpperBound(cty.NumberIntVal(5), false).NewValue(), `4`, `5`},
	{"strings", cty.UnknownVal(cty.List(cty.String)).Refine().CollectionLengthLowerBound(1).NewValue(), `["a"]`, `[]`},
}

func TestRefinementsBindTheResultButNotThePlan(t *testing.T) {
	for _, c := range refinementCases {
		refined, plain := with(value(``), c.field, c.refined), value(c.field+" = unknown")
		wantVerdict(t, c.within, contract.JudgeResult(everything, refined, value(c.field+" = "+c.within)), valid)
		wantVerdict(t, c.past, contract.JudgeResult(everything, refined, value(c.field+" = "+c.past)), c.field)
		wantVerdict(t, "dropped in the second plan", contract.JudgeResult(everything, refined, plain), valid)
		wantVerdict(t, "dropped in the plan", contract.JudgePlan(everything, value(`null`), refined, plain), valid)
	}
}

func TestJudgeKnown(t *testing.T) {
	for _, c := range knownCases {
		wantVerdict(t, c.name, contract.JudgeKnown(everything, value(c.value)), c.want)
	}
	wantVerdict(t, "no object", contract.JudgeKnown(everything, value(`null`)), valid)
	wantVerdict(t, "an unknown object", contract.JudgeKnown(everything, cty.UnknownVal(everything.Type)), ".")
	wantVerdict(t, "write-only alone", contract.JudgeWriteOnly(everything, value(`id = unknown, once = unknown`)), "once")
}

func TestAVerdictIsBounded(t *testing.T) {
	var planned, actual string
	for i := range 100 {
		planned, actual = planned+fmt.Sprintf(`"a%d",`, i), actual+fmt.Sprintf(`"A%d",`, i)
	}
	if n := len(contract.JudgeResult(everything, value("strings = ["+planned+"]"), value("strings = ["+actual+"]"))); n != 20 {
		t.Errorf("got %d breaches", n)
	}
}

func TestNormalizeLegacy(t *testing.T) {
	const stub = `name = unknown, port = unknown, id = unknown`
	for given, want := range map[string]string{
		`null`: `null`,
		`b_list = null, b_set = null, b_group = null, b_single = null`: ``,
		`b_set = [{name = "a", inner = null}]`:                         `b_set = [{name = "a"}]`,
		`b_list = unknown, b_single = unknown`:                         `b_list = [{` + stub + `}], b_single = {` + stub + `}`,
		`b_set = unknown`:                                              `b_set = [{` + stub + `, zones = unknown, inner = [{` + stub + `}]}]`,
		`b_map = null, b_tuple = null, list = null, set = unknown`:     `b_map = null, b_tuple = null, set = unknown`,
	} {
		wantValue(t, given, contract.NormalizeLegacy(everything, value(given)), value(want))
	}
}

func TestSame(t *testing.T) {
	number, text := cty.MustParseNumberVal, cty.StringVal
	set := func(elements ...cty.Value) cty.Value { return cty.SetVal(elements) }
	holding := func(v cty.Value) cty.Value { return cty.TupleVal([]cty.Value{v}) }
	for _, c := range []struct {
		a, b cty.Value
		want bool
	}{
		{number("0.1"), cty.NumberFloatVal(0.1), true},
		{number("0.1"), cty.NumberFloatVal(float64(float32(0.1))), false},
		{number("9007199254740993"), cty.NumberFloatVal(9007199254740992), false},
		{set(number("0.1"), number("1e30")), set(number("1000000000000000000000000000000"), cty.NumberFloatVal(0.1)), true},
		{set(number("1.00000000001"), number("1.00000000002")), set(number("1.00000000002"), number("1.00000000001")), true},
		{set(cty.PositiveInfinity), set(cty.NegativeInfinity), false},
		{set(text("a"), text("bc")), set(text("ab"), text("c")), false},
		{set(cty.UnknownVal(cty.String)), set(cty.UnknownVal(cty.String)), false},
		{cty.DynamicVal, cty.DynamicVal, false},
		{cty.NullVal(cty.String), cty.NullVal(cty.Number), true},
		{holding(cty.NullVal(cty.String)), holding(cty.NullVal(cty.Number)), false},
		{holding(text("a")), cty.ListVal([]cty.Value{text("a")}), false},
		{text("1"), number("1"), false},
	} {
		if contract.Same(c.a, c.b) != c.want || contract.Same(c.b, c.a) != c.want {
			t.Errorf("Same(%#v, %#v) is not %t", c.a, c.b, c.want)
		}
	}
}
