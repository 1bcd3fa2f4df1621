package contract_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/contract"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

func describe(breaches []contract.Breach, sensitive ...string) (text string) {
	var paths []cty.Path
	for _, path := range sensitive {
		paths = append(paths, st.Path(path))
	}
	for _, b := range breaches {
		text += b.Describe(paths)
	}
	return text
}

func ofResult(planned, actual string, sensitive ...string) string {
	return describe(contract.JudgeResult(everything, value(planned), value(actual)), sensitive...)
}

func ofPlan(config, planned string) string {
	return describe(contract.JudgePlan(everything, value(`null`), value(config), value(planned)))
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in:\n%s", part, got)
		}
	}
}

func TestDescribeGivesPathValuesAndFix(t *testing.T) {
	want := `list[0].name differs from the plan.
  planned:  "Edge"
  returned: "edge"
The values differ only in letter case. When the API's answer means the same, return the planned spelling, and the prior one when reading.`
	if got := ofResult(`list = [{name = "Edge"}]`, `list = [{name = "edge"}]`); got != want {
		t.Errorf("got:\n%s", got)
	}
	wantText(t, ofPlan(`tags = {"a b" = "$${x}\n", k = unknown}`, `tags = {}`), `configured: { "a b" = "$${x}\n", k = (known after apply) }`, "planned:    {}")
	wantText(t, ofResult(``, `null`), "the object was planned, but is absent")
	wantText(t, describe(contract.JudgeKnown(everything, value(`id = unknown`))), "id is still unknown.\nOnly a plan")
}

func TestFixesNameTheLikelyCause(t *testing.T) {
	for _, c := range []struct{ planned, actual, want string }{
		{`strings = ["a", "b"]`, `strings = ["b", "a"]`, "reordered"},
		{`opt = "{\"a\": 1, \"b\": 2}"`, `opt = "{\"b\":2,\"a\":1}"`, "layout of their JSON"},
		{`opt = "key\n"`, `opt = "key"`, "white space"},
		{`opt = "2030-01-01T01:00:00+01:00"`, `opt = "2030-01-01T00:00:00Z"`, "one instant"},
		{`opt = "example.test"`, `opt = "example.test."`, "final dot"},
		{`number = 0.1`, `number = 0.10000000149011612`, "precision"},
		{`number = 16777217`, `number = 16777216`, "stored something else"},
		{`tags = {k = "v"}`, `tags = {K = "v"}`, "letter case"},
		{`strings = []`, ``, "not the same as an empty"},
		{``, `number = 0`, "not the same as an empty"},
		{``, `opt = "standard"`, "its default"},
		{`opt = "a"`, ``, "does not send this value back"},
		{`tags = {}`, `tags = {owner = "api"}`, "that the API adds"},
		{`members = ["a"]`, `members = ["a", "b"]`, `returned: "b"`},
		{`strings = ["a", "a"]`, `strings = ["a"]`, "dropped or merged"},
		{`members = ["a", "b"]`, `members = ["a"]`, `planned:  "b"`},
		{`members = ["B", "c", "x"]`, `members = ["a", "b", "x"]`, "returned: \"b\"\nThe values differ only in letter case"},
		{`id = "1"`, `id = unknown`, "must stay known"},
	} {
		wantText(t, ofResult(c.planned, c.actual), c.want)
	}
	for _, c := range []struct{ config, planned, want string }{
		{``, `opt = "standard"`, "with a default"},
		{``, `opt = unknown`, "Only a Computed attribute"},
		{``, `strings = []`, "not the same as an empty"},
		{`strings = []`, ``, "not the same as null"},
		{`opt = "a"`, ``, "write-only"},
		{`both = "a"`, `both = unknown`, "cannot become unknown"},
		{`opt = unknown`, `opt = ""`, "Leave a value unknown"},
		{`strings = ["A"]`, `strings = ["a"]`, "letter case. Do not normalise"},
		{`strings = ["b", "a"]`, `strings = ["a", "b"]`, "configured order"},
		{`b_list = [{name = "b"}, {name = "a"}]`, `b_list = [{name = "a"}, {name = "b"}]`, "configured order"},
		{`tags = {}`, `tags = {k = "v"}`, "all of the configured value"},
		{`opt = "a"`, `opt = "b"`, "derived value"},
	} {
		wantText(t, ofPlan(c.config, c.planned), c.want)
	}
}

func TestLongValuesAreShownWhereTheyDiffer(t *testing.T) {
	long := strings.Repeat("é", 5000)
	var many string
	for i := range 500 {
		many += fmt.Sprintf(`"n%03d",`, i)
	}
	for got, want := range map[string]string{
		ofResult(`opt = "`+long+`x"`, `opt = "`+long+`y"`):           `éy"`,
		ofResult(`opt = "x`+long+`"`, `opt = "yy`+long+`"`):          "é...\n",
		ofPlan(`strings = [`+many+`"x"]`, `strings = [`+many+`"y"]`): "in strings[500]:\n  configured: \"x\"",
		ofResult(`strings = [`+many+`]`, `strings = [`+many+`"y"]`):  `returned: "y"`,
		ofPlan(`members = [`+many+`"x"]`, `members = [`+many+`"y"]`): `planned:    ["y"]`,
	} {
		if wantText(t, got, want); len(got) > 800 || !utf8.ValidString(got) {
			t.Errorf("too long, or cut inside a character:\n%s", got)
		}
	}
}

func TestDescribeHidesWhatIsSensitive(t *testing.T) {
	for name, got := range map[string]string{
		"at":                ofResult(`opt = "hunter1"`, `opt = "hunter2"`, `opt`),
		"under":             ofResult(`tags = {hunter = "hunter1"}`, `tags = {hunter = "hunter2"}`, `tags`),
		"around":            ofResult(`tags = {k = "hunter"}`, `tags = {}`, `tags["k"]`),
		"spelt otherwise":   ofResult(`tags = {k = "hunter1"}`, `tags = {k = "hunter2"}`, `tags.k`),
		"the whole object":  ofResult(`tags = {hunter = "1"}`, `tags = {hunter = "2"}`, ``),
		"in a set":          ofResult(`members = ["hunter1"]`, `members = ["hunter2"]`, `members["hunter1"]`),
		"by the schema":     ofResult(`secret = {hunter = "hunter1"}`, `secret = {hunter = "hunter2"}`),
		"inside, by schema": ofPlan(`logins = [{password = "hunter"}]`, `logins = []`),
		"write-only":        ofPlan(`once = "hunter"`, `once = "hunter"`) + ofPlan(`logins = [{once = "hunter"}]`, `logins = []`),
		"a dynamic type":    ofResult(`any = {hunter1 = 1}`, `any = {hunter2 = 1}`, `any`),
	} {
		if strings.Contains(got, "hunter") || !strings.Contains(got, "(sensitive value)") {
			t.Errorf("%s:\n%s", name, got)
		}
	}
	wantText(t, ofResult(`tags = {k = "a", l = "b"}`, `tags = {k = "a", l = "c"}`, `tags["k"]`, `opt`), `tags["l"] differs`, `returned: "c"`)
	wantText(t, ofResult(`secret = {k = "a"}`, `secret = {k = "b"}`), "a value inside secret differs")
}
