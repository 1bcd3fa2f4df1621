package engine_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestSuggestedMovesKeepObjects(t *testing.T) {
	const module = "\n-- m/main.tf --\nvariable \"n\" {}\nresource \"test_thing\" \"a\" { zone = var.n }"
	const repeated = `{{count = 2|for_each = { y = 0, x = 1 } }}`
	for name, c := range map[string]struct{ source, want string }{
		"rename":            {`resource "test_thing" "{{a|b}}" { zone = "z" }`, "a>b"},
		"count to for_each": {block(repeated + "\nzone = {{count.index|each.value}}"), `a[0]>a["y"] a[1]>a["x"]`},
		"implied move":      {block("{{|count = 1}}"), ""},
		"look-alikes":       {block(repeated), `a[0]>a["x"] a[1]>a["y"]`},
		"awkward key":       {block(`{{count = 1|for_each = toset(["$${a}\"\n"])}}`), `a[0]>a["$${a}\"\n"]`},
		"module rename":     {"module \"{{m|n}}\" {\nsource = \"./m\"\nn = 1\n}" + module, "module.m.a>module.n.a"},
		"module keys": {
			"module \"m\" {\nsource = \"./m\"\n" + repeated + "\nn = {{count.index|each.value}}\n}" + module,
			`module.m[0].a>module.m["y"].a module.m[1].a>module.m["x"].a`,
		},
		"paired, with unknown inputs": {
			block(repeated+"\nname = {{count.index|each.value}}") + "resource \"test_thing\" \"b\" {\n" + repeated + "\nzone = test_thing.a[{{count.index|each.key}}].id\n}",
			`a[0]>a["y"] a[1]>a["x"] b[0]>b["y"] b[1]>b["x"]`,
		},
		"different objects": {`resource "test_thing" "{{a|b}}" { zone = "{{y|z}}" }`, ""},
		"different blocks":  {"resource \"test_thing\" \"{{a|b}}\" {\nrule { port = {{1|2}} }\n}", ""},
	} {
		t.Run(name, func(t *testing.T) {
			old, edited := versions(c.source)
			w := newWorld(t)
			w.apply(old)
			var pairs []string
			var blocks string
			for _, move := range w.plan(edited).Moves {
				pairs = append(pairs, strings.ReplaceAll(fmt.Sprintf("%s>%s", move.From, move.To), "test_thing.", ""))
				blocks += fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", move.From, move.To)
			}
			if got := strings.Join(pairs, " "); got != c.want {
				t.Fatalf("got %s, want %s", got, c.want)
			}
			if w.apply(blocks + edited); c.want != "" && w.writes() != "" {
				t.Errorf("with the blocks, it still calls %s", w.writes())
			}
		})
	}
}

func TestMoveToAnotherKindOfBlockIsRefused(t *testing.T) {
	for to, declared := range map[string]string{
		"data.test_thing.a":      `data "test_thing" "a" {}`,
		"data.test_thing.absent": "",
		"ephemeral.test_token.a": `ephemeral "test_token" "a" {}`,
	} {
		w := newWorld(t)
		w.apply(block("count = 2"))
		diags := w.try(declared + "\nmoved {\nfrom = test_thing.a\nto = " + to + "\n}")
		if len(diags) != 1 || len(w.state.Objects) != 2 {
			t.Fatalf("%s leaves %d objects: %s", to, len(w.state.Objects), describe(diags))
		}
		contains(t, describe(diags), "test_thing.a[0] cannot become "+to, "destroy = false")
	}
}
