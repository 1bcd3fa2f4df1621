package engine_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/jsonout"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// printed plans and applies, and returns all that the text and JSON views print of that and of the state.
func (w *world) printed(source string) string {
	w.t.Helper()
	var text, log strings.Builder
	textView := render.NewText(&text, &text, render.Options{})
	views, c, ctx := []render.View{textView, jsonout.NewLog(&log, "")}, w.load(source), w.t.Context()
	e := engine.New(c, engine.Options{
		Dir: w.t.TempDir(),
		Providers: func(context.Context, addr.Provider) (client.Factory, error) {
			return func(context.Context, client.StartOptions) (client.Provider, error) { return &fake{world: w}, nil }, nil
		},
		Observe: func(event plan.Event) { views[0].Event(event); views[1].Event(event) },
	})
	schemas := func(provider addr.Provider) (*client.Schema, error) { return e.Schema(ctx, provider) }
	p, diags := e.Plan(ctx, w.state, engine.PlanOptions{})
	if !diags.HasErrors() {
		for _, view := range views {
			if err := view.Plan(p, schemas); err != nil {
				w.t.Fatal(err)
			}
		}
		w.state, diags = e.Apply(ctx, p, nil, func(...state.Edit) error { return nil })
	}
	for _, view := range views {
		view.Diagnostics(diags, c.Files)
		if err := view.Close(); err != nil {
			w.t.Fatal(err)
		}
	}
	return text.String() + log.String()
}

// The configurations spell no secret, as an error shows their source.
const (
	secretHead = `variable "s" {
  sensitive = true
  default   = "SECRET<&>\"1"
}
`
	secretName = `sensitive(upper("secret-1"))`
)

func lacksSecret(t *testing.T, got string, parts ...string) {
	t.Helper()
	if contains(t, got, parts...); strings.Contains(got, "SECRET") {
		t.Errorf("it shows a secret:\n%s", got)
	}
}

func TestProvidersErrorHidesEverySecretOfTheRun(t *testing.T) {
	asJSON := func(text string) string { encoded, _ := json.Marshal(text); return string(encoded) }
	const value = `SECRET<&>"1`
	for name, c := range map[string]struct{ before, source, quote, want string }{
		"JSON":         {"", secretHead + block("name = var.s"), asJSON(value), `"(sensitive value)"`},
		"JSON in JSON": {"", secretHead + block("name = var.s"), asJSON(asJSON(value)), `"\"(sensitive value)\""`},
		"basic auth":   {"", secretHead + block("name = var.s"), base64.StdEncoding.EncodeToString([]byte("me:" + value)), "bWU6(sensitive value)"},
		"map key":      {"", block(`keys = { (` + secretName + `) = "v" }`), "SECRET-1", "(sensitive value)"},
		"number":       {"", block("name = sensitive(48151623)"), fmt.Sprint(48151623.0), "(sensitive value)"},
		"write-only":   {"", block(`pin = upper("secret-1")`), "SECRET-1", "(sensitive value)"},
		"other block":  {"", block("") + `data "test_thing" "d" { name = ` + secretName + ` }`, "SECRET-1", "(sensitive value)"},
		"state":        {`resource "test_thing" "old" { token = "SECRET-1" }`, block(""), "SECRET-1", "(sensitive value)"},
		"field names":  {"", block(`dynamic "rule" {` + "\nfor_each = sensitive([1])\n" + `content { port = "22" }` + "\n}"), "port", "port"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.apply(c.before)
			w.onApply = func(client.ApplyRequest, *client.Applied) client.Diagnostics {
				return client.Diagnostics{{Summary: "Refused", Detail: "got " + c.quote + "."}}
			}
			lacksSecret(t, w.printed(c.source), "got "+c.want+".")
		})
	}
}

func TestErrorHidesASecretThatComesWithIt(t *testing.T) {
	w := newWorld(t)
	w.onApply = func(_ client.ApplyRequest, applied *client.Applied) client.Diagnostics {
		applied.Value = with(applied.Value, "token", cty.StringVal("SECRET-1"))
		return client.Diagnostics{{Summary: "Refused", Detail: "made SECRET-1."}}
	}
	lacksSecret(t, w.printed(block("")), "made (sensitive value).")
}

func TestIDMadeFromASecretIsShownNowhere(t *testing.T) {
	w, named := newWorld(t), "name = "+secretName+"\n"
	lacksSecret(t, w.printed(block(named+`provisioner "local-exec" { command = "echo got ${self.id}" }`)), "Creation complete", "got id-(sensitive value)")
	lacksSecret(t, w.printed(block(named+`rule {}`)), "Refreshing state...\n", "Modifying...\n")
	lacksSecret(t, w.explain(block(named+`rule {}`), "test_thing.a.id"), "id-(sensitive value)")
	lacksSecret(t, w.printed(block(named+"lifecycle {\npostcondition {\ncondition = self.id == \"\"\nerror_message = \"It is ${self.id}.\"\n}\n}")),
		"It is id-(sensitive value).", `self.id is "id-(sensitive value)"`)
	lacksSecret(t, w.printed(""), "Destroying...\n", "= (sensitive value) -> null")
	contains(t, w.printed(secretHead+block(`name = "plain"`)), "[id=id-plain]")
}

func TestAttributeWithOnlyAPartOfASecretIsShown(t *testing.T) {
	w := newWorld(t)
	w.onApply = func(_ client.ApplyRequest, applied *client.Applied) client.Diagnostics {
		applied.Value = with(applied.Value, "revision", cty.StringVal("public-0123456789abcdef"))
		return nil
	}
	w.apply(block(`token = "SECRET-1\npublic-0123456789abcdef"`))
	w.onApply = nil
	lacksSecret(t, w.printed(""), `"public-0123456789abcdef" -> null`)
}

func TestSensitiveImportIDIsShownNowhere(t *testing.T) {
	for name, id := range map[string]string{"whole": "SECRET-1", "part": "zone/SECRET-1"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.onImport = func(o *client.Object) { o.Value = with(o.Value, "id", cty.StringVal("SECRET-1")) }
			head := fmt.Sprintf("import {\nto = test_thing.a\nid = sensitive(%q)\n}\n", id) + `resource "test_thing" "user" { count = test_thing.a.id == "" ? 1 : 0 }` + "\n"
			lacksSecret(t, w.printed(head+block(`name = "new"`)), "Refreshing state...\n", "Modifications complete")
			lacksSecret(t, w.printed(head+block(`name = "newer"`)), "Refreshing state... [name=new]", "Modifications complete")
			lacksSecret(t, w.explain(head+block(`name = "newer"`), "test_thing.a.id"), "(sensitive value)")
			if p := w.plan(block(`name = "newer"`)); !p.Empty() {
				t.Error("the object changes once the import block is gone")
			}
		})
	}
}
