package engine_test

import (
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/engine"
)

const loop = `resource "test_thing" "a" {
  name = local.b
}
locals { b = test_thing.c.id }
resource "test_thing" "c" {
  depends_on = [test_thing.a]
}
resource "test_thing" "outside" { name = local.b }`

func TestCycleIsShownInOrder(t *testing.T) {
	got := describe(newWorld(t).engine(loop).Validate(t.Context()))
	contains(t, got, "Cycle: ", `
  local.b refers to test_thing.c (main.tf:4)
  test_thing.c has depends_on test_thing.a (main.tf:6)
  test_thing.a refers to local.b (main.tf:2)
`)
	if strings.Contains(got, "outside") {
		t.Errorf("it names a resource that is not in the cycle:\n%s", got)
	}
}

func TestGraphDrawsCyclesAndQuotesNames(t *testing.T) {
	w := newWorld(t)
	dot, diags := w.engine(loop).Graph(t.Context(), engine.GraphOptions{DrawCycles: true})
	w.succeed(diags)
	contains(t, dot, `"test_thing.a" -> "local.b" [color = "red"`, `"test_thing.outside" -> "local.b";`, `/test\"]" [shape = diamond];`)
}

func TestUnknownTypeListsTheFewThatExist(t *testing.T) {
	contains(t, describe(newWorld(t).engine(`resource "terraform_flag" "a" {}`).Validate(t.Context())), `no resource type "terraform_flag". It has terraform_data.`)
}
