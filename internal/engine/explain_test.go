package engine_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

var update = flag.Bool("update", false, "rewrite the traces in testdata/explain")

// explain answers a command line: an address, then any of -var=NAME=VALUE and -replace=ADDRESS.
func (w *world) explain(source, command string) string {
	w.t.Helper()
	words := strings.Fields(command)
	options := engine.PlanOptions{Inputs: map[string]config.Input{}}
	for _, word := range words[1:] {
		if assignment, found := strings.CutPrefix(word, "-var="); found {
			name, value, _ := strings.Cut(assignment, "=")
			options.Inputs[name] = config.Input{Value: cty.StringVal(value), Source: "the -var flag"}
			continue
		}
		at, err := addr.ParseInstance(strings.TrimPrefix(word, "-replace="))
		if err != nil {
			w.t.Fatal(err)
		}
		options.Replace = append(options.Replace, at)
	}
	text, diags := w.engine(source).Explain(w.t.Context(), w.state, options, words[0])
	return strings.TrimSpace(text+"\n"+describe(diags)) + "\n"
}

const prompt = "$ plumb explain "

// transcript answers the commands in an earlier transcript.
func (w *world) transcript(source, earlier string) (text string) {
	w.t.Helper()
	for line := range strings.Lines(earlier) {
		if command, found := strings.CutPrefix(line, prompt); found {
			text += line + w.explain(source, command)
		}
	}
	return text
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// Each file is a configuration and a transcript. If the configuration has {{old|new}} in it, the old one is applied first.
func TestExplain(t *testing.T) {
	names, _ := filepath.Glob("testdata/explain/*.txt")
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			source, want, _ := strings.Cut(readFile(t, name), "====\n")
			w := newWorld(t)
			old, edited := versions(source)
			if old != edited {
				w.apply(old)
			}
			got := w.transcript(edited, want)
			if strings.Contains(got, "SECRET") {
				t.Errorf("a secret is shown:\n%s", got)
			}
			if *update {
				if err := os.WriteFile(name, []byte(source+"====\n"+got), 0o600); err != nil {
					t.Fatal(err)
				}
			} else if got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func versions(source string) (old, edited string) {
	for {
		same, rest, found := strings.Cut(source, "{{")
		if !found {
			return old + same, edited + same
		}
		choice, rest, _ := strings.Cut(rest, "}}")
		a, b, _ := strings.Cut(choice, "|")
		old, edited, source = old+same+a, edited+same+b, rest
	}
}

func TestExplainManual(t *testing.T) {
	page := readFile(t, "../../docs/guides/explain.md")
	fenced := func(language string) string {
		_, block, _ := strings.Cut(page, "```"+language+"\n")
		block, _, _ = strings.Cut(block, "```")
		return block
	}
	w := newWorld(t)
	config := readFile(t, "testdata/manual.tf")
	w.apply(config)
	randomID := regexp.MustCompile(`[0-9a-f-]{36}`)
	if got := randomID.ReplaceAllString(w.transcript(config, fenced("console")), "ID"); got == "" || got != fenced("console") {
		t.Errorf("the page should show:\n%s", got)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestExplainTaintAndDrift(t *testing.T) {
	const source = `resource "test_thing" "a" { zone = "east" }`
	w := newWorld(t)
	w.apply(source)
	w.onRead = func(o *client.Object) { o.Value = with(o.Value, "zone", cty.StringVal("west")) }
	contains(t, w.explain(source, "test_thing.a"), `zone forces replacement: "west" -> "east"`, `changed outside Plumb, from "east"`)
	w.onRead = func(o *client.Object) { o.Value = cty.NullVal(thing.Type) }
	contains(t, w.explain(source, "test_thing.a.id"), "is created", "no longer exists")

	w = newWorld(t)
	w.onApply = failAfterwards
	contains(t, describe(w.try(source)), "The API refused")
	contains(t, w.explain(source, "test_thing.a.id"), "is replaced", "it is tainted")
}

func failAfterwards(client.ApplyRequest, *client.Applied) client.Diagnostics {
	return client.Diagnostics{{Summary: "The API refused"}}
}

func TestExplainStaysShort(t *testing.T) {
	testenv.Slow(t)
	diamonds := "resource \"test_thing\" \"a\" {}\nlocals {\nl0 = test_thing.a.id\nr0 = test_thing.a.id\n"
	for i := range 300 {
		diamonds += fmt.Sprintf("l%[1]d = min(local.l%[2]d, local.r%[2]d)\nr%[1]d = max(local.l%[2]d, local.r%[2]d)\n", i+1, i)
	}
	const wide = `
resource "test_thing" "a" { count = 10000 }
resource "test_thing" "b" {
  count = 10000
  name  = test_thing.a[count.index].id
}
locals {
  names = { for i, b in test_thing.b : "k${i}" => b.name }
  all   = [for name in local.names : name]
}`
	for _, c := range []struct{ source, address, want string }{
		{diamonds + "}", "local.l300", "test_thing.a.id is computed"},
		{wide, "local.all", "9999 more instances"},
	} {
		got := newWorld(t).explain(c.source, c.address)
		if contains(t, got, c.want, "is created"); strings.Count(got, "\n") > 60 {
			t.Errorf("too long:\n%s", got)
		}
	}
}
