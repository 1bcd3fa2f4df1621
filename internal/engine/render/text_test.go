package render_test

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/testsupport/rendertest"
)

type failer interface{ Fatal(...any) }

func planText(t failer, p *plan.Plan, options render.Options) string {
	var out strings.Builder
	if err := render.NewText(&out, &out, options).Plan(p, rendertest.Schemas); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestPlan(t *testing.T) {
	plain := planText(t, rendertest.Plan(), render.Options{})
	rendertest.Golden(t, "plan.txt", plain)
	colored := planText(t, rendertest.Plan(), render.Options{Color: true})
	if colored == plain || regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(colored, "") != plain {
		t.Errorf("colour must add escapes and nothing else:\n%s", colored)
	}
}

func TestPlanEndings(t *testing.T) {
	full := rendertest.Plan()
	for want, p := range map[string]*plan.Plan{
		"No changes. Your infrastructure matches":       {Drift: full.Drift},
		"No changes. Your infrastructure still matches": {Mode: plan.RefreshOnly},
		"No changes. No objects need":                   {Mode: plan.Destroy},
		`~ id = "irrelevant" -> "p"`:                    {Mode: plan.RefreshOnly, Drift: full.Drift},
		"Planning failed. Plumb":                        {Errored: true},
		"but then encountered a problem":                {Errored: true, Changes: full.Changes},
		"cannot be applied":                             {Errored: true, Outputs: full.Outputs},
		"saves these output values":                     {Outputs: full.Outputs},
	} {
		if got := planText(t, p, render.Options{}); !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func TestObjectThatDoesNotFitItsSchema(t *testing.T) {
	for want, object := range map[string]*state.Object{
		"schema version 7": {SchemaVersion: 7, Attributes: []byte(`{}`)},
		"does not fit":     {Attributes: []byte(`{"extra":1}`)},
	} {
		var out strings.Builder
		err := render.NewText(&out, &out, render.Options{}).Object(rendertest.Address("a", addr.NoKey), object, rendertest.Schemas)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "test_thing.a") || out.Len() > 0 {
			t.Errorf("want only an error with %q, got %v and %q", want, err, out.String())
		}
	}
}

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		view := render.NewText(&out, &out, render.Options{})
		slow, secret := rendertest.Address("slow", addr.NoKey), rendertest.Address("secret", addr.NoKey)
		named := rendertest.Value(rendertest.Attributes{"id": cty.StringVal("a\x1b\nb")})
		hidden := rendertest.Value(rendertest.Attributes{"id": cty.StringVal("hunter2").Mark(marks.Sensitive)})
		view.Event(plan.Event{Addr: slow, Action: plan.Update, Value: named})
		view.Event(plan.Event{Addr: secret, Action: plan.Delete, Value: hidden})
		view.Event(plan.Event{Addr: secret, Phase: plan.Provisioning, Status: plan.Printed, Text: "\x1b[31mred\r"})
		view.Event(plan.Event{Addr: secret, Action: plan.Delete, Status: plan.Failed})
		time.Sleep(time.Second)
		view.Print(func(held *bufio.Writer) {
			if held.Buffered() > 0 {
				t.Error("progress was still held back after a second")
			}
		})
		time.Sleep(24 * time.Second)
		view.Event(plan.Event{Addr: slow, Action: plan.Update, Status: plan.Finished, Value: named, Elapsed: 25 * time.Second})
		time.Sleep(time.Minute)
		view.Applied(&plan.Plan{}, map[string]state.Output{"a": {Value: cty.True}, "b": {Value: cty.True, Sensitive: true}}, false)
		if err := view.Close(); err != nil {
			t.Fatal(err)
		}
		rendertest.Golden(t, "progress.txt", out.String())
	})
}

func TestCloseReportsAFailedWrite(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	view := render.NewText(writer, writer, render.Options{})
	view.Message("lost")
	if err := view.Close(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestValue(t *testing.T) {
	pair := cty.Object(map[string]cty.Type{"a": cty.List(cty.String), "b": cty.Tuple([]cty.Type{cty.Bool})})
	for want, value := range map[string]cty.Value{
		"tolist(null) /* of string */":   cty.NullVal(cty.List(cty.String)),
		"null /* object */":              cty.NullVal(pair),
		"(known after apply)":            cty.DynamicVal,
		"(ephemeral value)":              cty.True.Mark(marks.Ephemeral),
		"[\n  (sensitive value),\n]":     cty.TupleVal([]cty.Value{cty.True.Mark(marks.Sensitive)}),
		"<<EOT_\nEOT\n${a}\nEOT_":        cty.StringVal("EOT\n${a}"),
		`"a\r\nb"`:                       cty.StringVal("a\r\nb"),
		"100000000000000000000000000000": cty.MustParseNumberVal("1e29"),
		"object({\n    a: list(string),\n    b: tuple([\n        bool,\n    ]),\n})": typeexpr.TypeConstraintVal(pair).Mark(marks.Type),
	} {
		if got := render.Value(value); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRaw(t *testing.T) {
	if got, diags := render.Raw("a", cty.StringVal("${x}\n")); got != "${x}\n" || diags != nil {
		t.Errorf("got %q, %v", got, diags)
	}
	for _, value := range []cty.Value{cty.NullVal(cty.String), cty.EmptyTupleVal} {
		if _, diags := render.Raw("a", value); !diags.HasErrors() {
			t.Errorf("%#v has no raw form", value)
		}
	}
}

func BenchmarkPlan(b *testing.B) {
	rendertest.Sizes(b, func(p *plan.Plan) error {
		return render.NewText(io.Discard, io.Discard, render.Options{}).Plan(p, rendertest.Schemas)
	})
}
