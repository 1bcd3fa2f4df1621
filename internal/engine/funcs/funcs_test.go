package funcs

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"golang.org/x/crypto/bcrypt"

	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/memo"
)

func valueOf(t testing.TB, scope *hcl.EvalContext, src string) cty.Value {
	t.Helper()
	v, diags := parse(src).Value(scope)
	if diags.HasErrors() {
		t.Fatalf("%s: %s", src, diags)
	}
	return v
}

func failureOf(scope *hcl.EvalContext, src string) string {
	_, diags := parse(src).Value(scope)
	return fmt.Sprint(diags.Errs())
}

func TestResultsDuringApply(t *testing.T) {
	planned := time.Date(2020, 1, 2, 3, 4, 5, 6, time.FixedZone("", 3600))
	scope := newScope(Options{PlanTime: planned})
	if got := valueOf(t, scope, "plantimestamp()").AsString(); got != "2020-01-02T02:04:05Z" {
		t.Errorf("plantimestamp is %s", got)
	}
	if got := must(time.Parse(time.RFC3339, valueOf(t, scope, "timestamp()").AsString())); time.Since(got).Abs() > time.Minute {
		t.Errorf("timestamp is %s", got)
	}
	first, second := valueOf(t, scope, "uuid()").AsString(), valueOf(t, scope, "uuid()").AsString()
	if first == second || !regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`).MatchString(first) {
		t.Errorf("uuid gave %s and %s", first, second)
	}
	if err := bcrypt.CompareHashAndPassword([]byte(valueOf(t, scope, `bcrypt("a", 4)`).AsString()), []byte("a")); err != nil {
		t.Error(err)
	}
}

func TestPlanTimeIsUnknownDuringValidation(t *testing.T) {
	if got := valueOf(t, newScope(Options{Pure: true}), "plantimestamp()"); got.IsKnown() {
		t.Errorf("got %#v", got)
	}
}

func TestTypeInTheConsole(t *testing.T) {
	got := valueOf(t, newScope(Options{Console: true}), `type([sensitive(1), local.untyped])`)
	bare, _ := got.Unmark()
	if want := cty.Tuple([]cty.Type{cty.Number, cty.DynamicPseudoType}); !marks.Has(got, marks.Type) || !typeexpr.TypeConstraintFromVal(bare).Equals(want) {
		t.Errorf("got %#v", got)
	}
}

func TestLimits(t *testing.T) {
	dir := workDir(t)
	if err := must(os.Create(filepath.Join(dir, "huge"))).Close(); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(filepath.Join(dir, "huge"), maxText+1); err != nil {
		t.Fatal(err)
	}
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8))
	}
	scope := newScope(Options{BaseDir: dir})
	for name, s := range map[string]string{
		"bomb":       bomb,
		"long":       strings.Repeat("1\n", 50_000),
		"brackets":   strings.Repeat("[", 5000),
		"dashes":     strings.Repeat("- ", 5000),
		"directives": strings.Repeat("%{if true}", 5000),
		"negations":  "${(" + strings.Repeat("!\n", 5000) + "true)}",
		"sums":       "${{for k in [] : k => 1" + strings.Repeat("+\n1", 5000) + "}}",
		"spaced":     strings.Repeat("%{\nif true}", 5000),
		"wide":       strings.Repeat("%{if true}${[1][0] + 1}%{endif}", 2000),
	} {
		scope.Variables[name] = cty.StringVal(s)
	}
	for _, src := range []string{
		`setproduct(range(1000), range(1000), range(2))`,
		`format("%9999999999s", "")`, `format("%.99999999999999999999999f", 1)`, `formatlist("%999999s", range(1000))`,
		`format("%d", 1e99999999)`, `format("%d", "1e99999999")`, `formatlist("%d", ["1e99999999"])`,
		`indent(1e12, "a")`, `indent(100000, long)`,
		`join(long, split("", long))`, `replace(long, "", long)`, `replace(long, "/./", long)`,
		`tostring(1e99999999)`, `upper(1e-99999999)`, `ceil("1e99999999")`, `jsonencode({a = [1e99999999]})`,
		`sum(["1e99999999", 1])`, `tolist([1e99999999, "a"])`, `parseint(long, 10)`,
		`distinct([1e99999999, "a"])`, `tonumber("1e99999999")`, `jsondecode("[1e99999999]")`,
		`cidrhost("10.0.0.0/8", 1e99999999)`, `bcrypt("a", 31)`, `file("huge")`,
		`jsondecode(brackets)`, `yamldecode(brackets)`, `yamldecode(dashes)`, `yamldecode(bomb)`,
		`provider::terraform::decode_tfvars("a = ${brackets}")`, `templatestring(directives, {})`, `templatestring(negations, {})`,
		`templatestring(sums, {})`, `templatestring(spaced, {})`,
	} {
		if got := failureOf(scope, src); !strings.Contains(got, " limit") {
			t.Errorf("%s: got %.200s", src, got)
		}
	}
	for _, src := range []string{
		`templatestring(wide, {})`, `jsondecode(jsonencode(brackets))`, `yamldecode(replace(long, "1", "- [a]"))`,
		`replace(long, "/x/", long)`, `tostring(1e9999)`,
	} {
		valueOf(t, scope, src)
	}
}

func TestErrorsHideSecrets(t *testing.T) {
	scope := newScope(Options{BaseDir: workDir(t)})
	for _, mark := range []any{marks.Sensitive, marks.Ephemeral} {
		scope.Variables["s"] = cty.StringVal("hunter2(").Mark(mark)
		scope.Variables["t"] = cty.StringVal("${hunter2}").Mark(mark)
		scope.Variables["reads"] = cty.StringVal("${regex(v, v)}")
		for _, src := range []string{
			`regex(s, "")`, `file(s)`, `filemd5(s)`, `lookup({}, s)`, `uuidv5(s, "")`, `timeadd("2020-01-01T00:00:00Z", s)`,
			`parseint(s, 10)`, `yamldecode("*${s}")`, `transpose({(s) = 1})`, `tomap({(s) = 1, b = []})`, `convert({(s) = []}, map(string))`,
			`templatefile(s, {})`, `templatestring(t, {})`, `templatestring(reads, {v = s})`, `templatefile("only.tpl", {(s) = 1})`,
			`try({for k in [s, s] : k => 1})`, `try(regex(s, ""))`, `provider::terraform::encode_tfvars({(s) = 1})`,
			`try(true ? {(s) = [1]} : {b = {}, c = 1})`,
		} {
			if got := failureOf(scope, src); got == "[]" || strings.Contains(got, "hunter2") {
				t.Errorf("%s: got %s", src, got)
			}
		}
	}
}

func TestErrorsExplain(t *testing.T) {
	scope := newScope(Options{BaseDir: workDir(t)})
	for src, want := range map[string]string{
		`lookup({}, "key")`:                                  `no attribute "key"`,
		`file("latin1.txt")`:                                 `"latin1.txt" is not UTF-8`,
		`tonumber(sensitive("x"))`:                           "not a decimal number",
		`templatefile("hello.tpl", {other = sensitive(1)})`:  `no key "name", which is used at hello.tpl:1`,
		`templatefile("hello.tpl", {name = sensitive([])})`:  "Invalid template interpolation value at hello.tpl:1",
		`templatefile("missing", {password = sensitive(1)})`: `no file at "missing"`,
		`templatefile("self.tpl", {})`:                       "cannot be used in this template",
		`cidrsubnet("10.0.0.0/16", 8, -1)`:                   "-1",
	} {
		if got := failureOf(scope, src); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", src, got, want)
		}
	}
}

func TestNestedTryEvaluatesOnce(t *testing.T) {
	scope, calls := newScope(Options{}), 0
	scope.Functions["counted"] = define(cty.Bool, func([]cty.Value) (cty.Value, error) { calls++; return cty.True, nil })
	if valueOf(t, scope, "try(try(try(counted())))"); calls != 1 {
		t.Errorf("%d calls", calls)
	}
}

func largeValues(n int) map[string]cty.Value {
	names, table := make([]cty.Value, n), map[string]cty.Value{}
	for i := range n {
		names[i] = cty.StringVal(fmt.Sprint("n", i))
		table[names[i].AsString()] = names[i]
	}
	return map[string]cty.Value{
		"list": cty.ListVal(names), "tuple": cty.TupleVal(names), "set": cty.SetVal(names),
		"map": cty.MapVal(table), "object": cty.ObjectVal(table),
	}
}

var perInstanceCalls = []string{
	`length(list)`, `length(set)`, `length(object)`, `element(tuple, 7)`, `lookup(map, "n7", "")`, `lookup(object, "x", "")`,
	`keys(object)`, `values(map)`, `toset(tuple)`, `tolist(set)`, `sort(tuple)`, `contains(list, "x")`, `contains(set, "x")`,
	`contains(keys(map), "x")`, `index(list, "n999")`, `try(map, {})`, `can(list)`,
}

// Walking a collection allocates for each element, so allocations show it without a clock.
func TestRepeatedCallsDoNotWalkLargeArguments(t *testing.T) {
	scope := &hcl.EvalContext{Functions: Table(Options{}), Variables: largeValues(1000)}
	for _, src := range perInstanceCalls {
		expr := parse(src)
		valueOf(t, scope, src)
		if allocations := testing.AllocsPerRun(3, func() { _, _ = expr.Value(scope) }); allocations > 100 {
			t.Errorf("%s allocates %v times", src, allocations)
		}
	}
}

// Each call is written once, and meets many collections of one length.
func TestRememberedAnswersBelongToTheirArguments(t *testing.T) {
	scope := newScope(Options{})
	for _, src := range []string{
		`[for i in range(3) : contains([for n in range(40) : "n${n + i}"], "n1")] == [true, true, false]`,
		`[for all in [range(40), range(1, 41)] : [for _ in [0, 1] : sum(all)]] == [[780, 780], [820, 820]]`,
		`[for k in ["a", "b", "a"] : sum({a = range(40), b = range(1, 41)}[k])] == [780, 820, 780]`,
		`[for k in [0.25, 0.5] : sum([for _ in range(40) : k])] == [10, 20]`,
		`[for k in [sensitive(1), sensitive(2)] : sum([for _ in range(40) : nonsensitive(k)])] == [40, 80]`,
		`[for n in [1, 2] : length(toset(range(n)))] == [1, 2]`,
		`length(distinct([for _ in range(3) : sort([for _ in range(40) : uuid()])[0]])) == 3`,
	} {
		if got := valueOf(t, scope, src); !got.RawEquals(cty.True) {
			t.Errorf("%s is %#v", src, got)
		}
	}
}

func TestConcurrentCallsKeepCollectionsApart(t *testing.T) {
	functions := Table(Options{})
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			for i := range 50 {
				n := memo.Large + (worker+i)%3
				scope := &hcl.EvalContext{Functions: functions, Variables: largeValues(n)}
				got, _ := parse(fmt.Sprintf(`length(keys(map)) == %d && contains(list, "n%d") && !contains(set, "n%[1]d")`, n, n-1)).Value(scope)
				if !got.RawEquals(cty.True) {
					t.Errorf("%d elements: got %#v", n, got)
				}
			}
		})
	}
	group.Wait()
}

// BenchmarkLargeArguments repeats calls on 10,000 elements, beside cty's own function.
func BenchmarkLargeArguments(b *testing.B) {
	variables := largeValues(10_000)
	peer := map[string]function.Function{
		"length": stdlib.LengthFunc, "element": stdlib.ElementFunc, "lookup": stdlib.LookupFunc, "keys": stdlib.KeysFunc,
		"values": stdlib.ValuesFunc, "contains": stdlib.ContainsFunc, "sort": stdlib.SortFunc,
		"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), "tolist": stdlib.MakeToFunc(anyList),
	}
	for _, src := range perInstanceCalls {
		for name, functions := range map[string]map[string]function.Function{"plumb": Table(Options{}), "cty": peer} {
			b.Run(src+"/"+name, func(b *testing.B) {
				scope, expr := &hcl.EvalContext{Functions: functions, Variables: variables}, parse(src)
				if _, diags := expr.Value(scope); diags.HasErrors() {
					b.Skip(diags)
				}
				for b.Loop() {
					_, _ = expr.Value(scope)
				}
			})
		}
	}
}
