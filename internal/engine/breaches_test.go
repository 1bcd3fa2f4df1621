package engine_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

func block(arguments string) string {
	return "resource \"test_thing\" \"a\" {\n" + arguments + "\n}\n"
}

// inventory lists a state's objects by id, with what is special about each.
func inventory(s *state.State) string {
	var lines []string
	for at, o := range s.Objects {
		_, id, _ := strings.Cut(string(o.Attributes), `"id":`)
		id, _, _ = strings.Cut(id, ",")
		if id = strings.Trim(id, `"`); o.Tainted {
			id += " tainted"
		}
		if at.Deposed != "" {
			id += " deposed"
		}
		lines = append(lines, id)
	}
	slices.Sort(lines)
	return strings.Join(lines, ", ")
}

// holds checks the objects in the final state, and in what was recorded on the way.
func (w *world) holds(want string) {
	w.t.Helper()
	if got := inventory(w.state); got != want {
		w.t.Errorf("the state has %q, want %q", got, want)
	}
	if w.journal != nil && !maps.Equal(w.journal.Objects, w.state.Objects) {
		w.t.Errorf("%q was recorded, but the state has %q", inventory(w.journal), inventory(w.state))
	}
}

func (w *world) applying() bool { return slices.Contains(w.calls, "--") }

// A fault makes the provider put a value in an attribute of one kind of answer.
type fault func(w *world, name string, v cty.Value, legacy bool)

func inPlan(w *world, name string, v cty.Value, legacy bool) {
	w.onPlan = func(_ client.PlanRequest, p *client.Planned) { p.Value, p.Legacy = with(p.Value, name, v), legacy }
}

func inFinalPlan(w *world, name string, v cty.Value, legacy bool) {
	w.onPlan = func(_ client.PlanRequest, p *client.Planned) {
		if p.Value, p.Legacy = with(p.Value, name, cty.StringVal("first")), legacy; w.applying() {
			p.Value = with(p.Value, name, v)
		}
	}
}

func inResult(w *world, name string, v cty.Value, legacy bool) {
	w.onApply = func(_ client.ApplyRequest, a *client.Applied) client.Diagnostics {
		a.Value, a.Legacy = with(a.Value, name, v), legacy
		return nil
	}
}

func inRead(w *world, name string, v cty.Value, _ bool) {
	w.onRead = func(o *client.Object) { o.Value = with(o.Value, name, v) }
}

func inUpgrade(w *world, name string, v cty.Value, _ bool) {
	w.onUpgrade = func(o *client.Object) { o.Value = with(o.Value, name, v) }
}

func inImport(w *world, name string, v cty.Value, _ bool) {
	w.onImport = func(o *client.Object) { o.Value = with(o.Value, name, v) }
	inRead(w, name, cty.NullVal(cty.String), false)
}

func inData(w *world, name string, v cty.Value, _ bool) {
	w.onData = func(read *cty.Value) { *read = with(*read, name, v) }
}

func TestBreachesAreReported(t *testing.T) {
	var (
		named    = block("name = \"x\"\ntoken = \"SECRET1\"\nzone = sensitive(\"SECRET2\")\npin = \"SECRET3\"")
		imported = block("") + "import {\nto = test_thing.a\nid = \"i\"\n}"
		other    = cty.StringVal("other")
		secret   = cty.StringVal("SECRET4")
		unknown  = cty.UnknownVal(cty.String)
	)
	const plan, final, result = "invalid plan", "inconsistent final plan", "inconsistent result after apply"
	for name, c := range map[string]struct {
		before, source string
		fault          fault
		attribute      string
		value          cty.Value
		legacy         bool
		want           []string // nil if it is tolerated
		left           string
	}{
		"plan":                    {"", named, inPlan, "name", other, false, []string{plan, `"x"`, `"other"`}, ""},
		"plan, unknown":           {"", named, inPlan, "name", unknown, false, []string{plan, `"x"`, "known after apply"}, ""},
		"plan, not computed":      {"", block(""), inPlan, "name", other, false, []string{plan, `"other"`, "Computed"}, ""},
		"plan, sensitive":         {"", named, inPlan, "token", secret, false, []string{plan, "(sensitive value)"}, ""},
		"plan, marked":            {"", named, inPlan, "zone", secret, false, []string{plan, "(sensitive value)"}, ""},
		"plan, write-only":        {"", named, inPlan, "pin", secret, false, []string{plan, "write-only"}, ""},
		"plan, legacy":            {"", named, inPlan, "name", other, true, nil, "id-other"},
		"final plan":              {"", named, inFinalPlan, "id", other, false, []string{final, `"first"`, `"other"`}, ""},
		"final plan, legacy":      {"", named, inFinalPlan, "token", secret, true, []string{final, "(sensitive value)"}, ""},
		"result":                  {"", named, inResult, "name", other, false, []string{result, `"x"`, `"other"`, "Return the planned value"}, "id-x tainted"},
		"result of an update":     {block(""), block(`name = "x"`), inResult, "name", other, false, []string{result, `"x"`, `"other"`}, "id"},
		"result, marked":          {"", named, inResult, "zone", secret, false, []string{result, "(sensitive value)"}, "id-x tainted"},
		"result, unknown":         {"", named, inResult, "revision", unknown, false, []string{"invalid result object"}, "id-x tainted"},
		"result, write-only":      {"", named, inResult, "pin", secret, false, []string{"write-only"}, "id-x tainted"},
		"result, legacy":          {"", named, inResult, "name", other, true, nil, "id-x"},
		"result, legacy, unknown": {"", named, inResult, "revision", unknown, true, []string{"invalid result object"}, "id-x tainted"},
		"read, unknown":           {named, named, inRead, "name", unknown, false, []string{"invalid object"}, "id-x"},
		"read, write-only":        {named, named, inRead, "pin", secret, false, []string{"write-only"}, "id-x"},
		"upgrade, unknown":        {named, named, inUpgrade, "name", unknown, false, []string{"state upgrade"}, "id-x"},
		"upgrade, write-only":     {named, named, inUpgrade, "pin", secret, false, []string{"write-only"}, "id-x"},
		"import, write-only":      {"", imported, inImport, "pin", secret, false, []string{"write-only"}, ""},
		"data, unknown":           {"", `data "test_thing" "a" {}`, inData, "name", unknown, false, []string{"invalid object"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.apply(c.before + "\n")
			c.fault(w, c.attribute, c.value, c.legacy)
			diags := w.try(c.source)
			if c.want == nil {
				w.succeed(diags)
			} else {
				contains(t, describe(diags), append(c.want, "test_thing.a", "\n"+c.attribute+" ", "bug in the provider")...)
			}
			if strings.Contains(describe(diags), "SECRET") {
				t.Errorf("a secret is shown:\n%s", describe(diags))
			}
			w.holds(c.left)
		})
	}
}

func TestReplacementPathsAreJudged(t *testing.T) {
	w := newWorld(t)
	w.apply(block(""))
	w.onPlan = func(_ client.PlanRequest, p *client.Planned) {
		p.RequiresReplace = []cty.Path{cty.GetAttrPath("rule").IndexInt(3)}
	}
	contains(t, describe(w.try(block(`name = "x"`))), "invalid plan", "rule[3]")

	w.onPlan = func(_ client.PlanRequest, p *client.Planned) {
		if w.applying() {
			p.RequiresReplace = []cty.Path{cty.GetAttrPath("name")}
		}
	}
	contains(t, describe(w.try(block(`name = "x"`))), "inconsistent final plan", "replacement")
	w.holds("id")
}

func TestProviderMessagesHideSecrets(t *testing.T) {
	w := newWorld(t)
	w.apply(block(""))
	w.apply(block(`name = sensitive("SECRET1")`))
	w.onApply = func(r client.ApplyRequest, _ *client.Applied) client.Diagnostics {
		return client.Diagnostics{{Summary: "Refused", Detail: r.Prior.GetAttr("name").AsString() + " to " + r.Config.GetAttr("name").AsString()}}
	}
	contains(t, describe(w.try(block(`name = sensitive("SECRET2")`))), "(sensitive value) to (sensitive value)")
}

func TestNoObjectIsForgotten(t *testing.T) {
	const createFirst = "\nlifecycle { create_before_destroy = true }"
	old, renamed, moved := block(`name = "old"`), block(`name = "new"`), "name = \"new\"\nzone = \"z\""
	for name, c := range map[string]struct {
		before, source  string
		deletes         bool // it is the delete that goes wrong
		answer          string
		silent          bool
		want, remaining string
	}{
		"create, partial":             {source: old, answer: "planned", remaining: "id-old tainted"},
		"create, null":                {source: old, answer: "null"},
		"create, null and no error":   {source: old, answer: "null", silent: true},
		"update, partial":             {before: old, source: renamed, answer: "planned", want: `"new"`, remaining: "id-old"},
		"update, null":                {before: old, source: renamed, answer: "null", want: `"old"`, remaining: "id-old"},
		"update, null and no error":   {before: old, source: renamed, answer: "null", silent: true, remaining: "id-old"},
		"delete, null":                {before: old, deletes: true, answer: "null", remaining: "id-old"},
		"delete, object":              {before: old, deletes: true, answer: "prior", remaining: "id-old"},
		"delete, object and no error": {before: old, deletes: true, answer: "prior", silent: true, remaining: "id-old"},
		"replace, delete":             {before: old, source: block(moved), deletes: true, answer: "null", remaining: "id-old"},
		"replace, create":             {before: old, source: block(moved), answer: "planned", remaining: "id-new tainted"},
		"create first, null":          {before: old, source: block(moved + createFirst), answer: "null", remaining: "id-old"},
		"create first, partial":       {before: old, source: block(moved + createFirst), answer: "planned", remaining: "id-new tainted, id-old deposed"},
		"create first, delete":        {before: old, source: block(moved + createFirst), deletes: true, answer: "prior", remaining: "id-new, id-old deposed"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.apply(c.before + "\n")
			w.onApply = func(r client.ApplyRequest, a *client.Applied) client.Diagnostics {
				if r.Planned.Value.IsNull() != c.deletes {
					return nil
				}
				if a.Value = map[string]cty.Value{"planned": a.Value, "prior": r.Prior, "null": cty.NullVal(thing.Type)}[c.answer]; c.silent {
					return nil
				}
				return failAfterwards(r, a)
			}
			if !w.try(c.source + "\n").HasErrors() {
				t.Error("no error")
			}
			w.holds(c.remaining)
			for _, o := range w.state.Objects {
				contains(t, string(o.Attributes), c.want)
			}
		})
	}
}

func TestFunctionThatChangesItsResultIsBlamed(t *testing.T) {
	const head = "terraform {\nrequired_providers {\ntest = { source = \"hashicorp/test\" }\n}\n}\n"
	const call, blame = `provider::test::refuse("a", [])`, "another result for the same arguments"
	newWorld(t).apply(head + `locals { a = [` + call + `, provider::test::refuse("b", []), ` + call + `] }`)

	impure := func() *world {
		w, calls := newWorld(t), new(atomic.Int64)
		w.onCall = func(v *cty.Value) { *v = cty.StringVal(strconv.FormatInt(calls.Add(1), 10)) }
		return w
	}
	contains(t, describe(impure().engine(head+`locals { a = [`+call+`, `+call+`] }`).Validate(t.Context())), blame)
	w := impure()
	contains(t, describe(w.try(head+block("pin = "+call))), blame)
	if !slices.Contains(w.calls, "--") || len(w.state.Objects) > 0 {
		t.Errorf("it should plan, and then create nothing: %q", w.calls)
	}
}
