package engine_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// applyAfter plans, lets change happen, and applies the plan as it is or as a file holds it. It returns the errors.
func (w *world) applyAfter(source string, saved bool, change func()) string {
	w.t.Helper()
	e := w.engine(source)
	p, diags := e.Plan(w.t.Context(), w.state, engine.PlanOptions{})
	w.succeed(diags)
	if saved {
		p = reopened(w.t, p)
	}
	change()
	w.state, diags = e.Apply(w.t.Context(), p, nil, func(...state.Edit) error { return nil })
	return describe(diags)
}

func TestChangedResultReachesNothing(t *testing.T) {
	const head = "terraform {\nrequired_providers {\ntest = { source = \"hashicorp/test\" }\n}\n}\n"
	for place, around := range map[string]func(call string) string{
		"write-only argument": func(call string) string { return block("pin = " + call) },
		"try":                 func(call string) string { return block("pin = try(" + call + `, "fallback")`) },
		"shared, in try": func(call string) string {
			return block("count = 5\npin = try(try(" + call + ", count.index), count.index)")
		},
		"provider": func(call string) string { return `provider "test" { endpoint = ` + call + " }\n" + block("") },
		"output":   func(call string) string { return `output "o" { value = ` + call + " }" },
		"provisioner": func(call string) string {
			return `resource "terraform_data" "a" {` + "\n" + `provisioner "local-exec" { command = ` + call + " }\n}"
		},
	} {
		for _, saved := range []bool{false, true} {
			t.Run(place+"/saved="+strconv.FormatBool(saved), func(t *testing.T) {
				w, answer := newWorld(t), "exit 0"
				w.onCall = func(v *cty.Value) { *v = cty.StringVal(answer) }
				got := w.applyAfter(head+around(`provider::test::refuse("a", [])`), saved, func() { answer = "exit 1" })
				contains(t, got, "another result for the same arguments")
				if w.writes() != "" {
					t.Errorf("the provider was asked to %s", w.writes())
				}

				path := filepath.Join(t.TempDir(), "value")
				write := func(text string) {
					if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
						t.Fatal(err)
					}
				}
				write("exit 0")
				w.state = state.New()
				got = w.applyAfter(around("file("+strconv.Quote(path)+")"), saved, func() { write("exit 1") })
				if place == "provider" {
					if got != "" || w.writes() == "" {
						t.Errorf("a provider block must take the new content, and the apply says %q", got)
					}
					return
				}
				contains(t, got, "A file has changed since the plan")
				if w.writes() != "" {
					t.Errorf("the provider was asked to %s", w.writes())
				}
			})
		}
	}
}

func TestCallsWithEphemeralArgumentsAreHeldButNotSaved(t *testing.T) {
	const head = `terraform {
  required_providers {
    test = { source = "hashicorp/test" }
  }
}
variable "secrets" {
  ephemeral = true
  default   = ["hunter2"]
}
locals { template = "$${provider::test::refuse(secret, [])}" }
`
	for _, call := range []string{
		`provider::test::refuse(var.secrets[0], [])`,
		`[for secret in var.secrets : provider::test::refuse(upper(secret), [])][0]`,
		`templatestring(local.template, { secret = var.secrets[0] })`,
	} {
		source := head + block("pin = "+call)
		w, answer := newWorld(t), "first"
		w.onCall = func(v *cty.Value) { *v = cty.StringVal(answer) }
		if answers := reopened(t, w.plan(source)).Calls.Answers; len(answers) > 0 {
			t.Errorf("%s is saved", call)
		}
		contains(t, w.applyAfter(source, false, func() { answer = "second" }), "another result for the same arguments")
	}
}

func reopened(t *testing.T, p *plan.Plan) *plan.Plan {
	t.Helper()
	file, err := plan.Encode(plan.Saved{Plan: p})
	if err != nil {
		t.Fatal(err)
	}
	opened, err := plan.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return opened.Plan
}
