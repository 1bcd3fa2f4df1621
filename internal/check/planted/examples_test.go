package planted

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/check"
)

func TestBadInputIsExplained(t *testing.T) {
	t.Parallel()
	thing := func(body string) map[string]string {
		return map[string]string{"x_thing": "# An example.\nresource \"x_thing\" \"example\" {\n" + body + "\n}\n"}
	}
	for name, c := range map[string]struct {
		examples map[string]string
		budget   string
		want     string
	}{
		"syntax":           {examples: thing(`name = "open`), want: "resource.tf:3"},
		"unknown argument": {examples: thing("name = \"a\"\nsise = 1"), want: "resource.tf:4"},
		"no such block":    {examples: map[string]string{"x_thing": "locals {}"}, want: `no block that begins: resource "x_thing"`},
		"refused by API":   {examples: thing(`name = "forbidden"`), want: "the name is reserved"},
		"unconfigurable":   {examples: map[string]string{"x_thing": thingExample, "provider": `provider "x" { region = "nowhere" }`}, want: "no such region"},
		"budget":           {examples: thing(`name = "a"`), budget: "lots", want: "-budget=lots is neither"},
	} {
		t.Run(name, func(t *testing.T) {
			x := &things{}
			if _, err := x.check(t, c.examples, check.Options{Budget: c.budget}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			if len(x.objects) > 0 {
				t.Errorf("the API has %v", x.objects)
			}
		})
	}
}

func TestExampleAsPeopleWriteIt(t *testing.T) {
	t.Parallel()
	example := "\ufeff" + strings.ReplaceAll(`
terraform {
  required_providers {
    x = { source = "elsewhere/x" }
  }
}

locals {
  names = {
    "größe" = "in-${x_thing.parent.id}"
  }
}

resource "x_thing" "test" {
  provider = x.west
  for_each = local.names

  name = each.value
  size = 5

  lifecycle {
    prevent_destroy = true
  }
}

resource "x_thing" "parent" { name = "parent" }

output "unrelated" {
  value = module.missing.value
}
`, "\n", "\r\n")
	x, out := &things{loses: true, namesIDInError: true}, t.TempDir()
	report, err := x.check(t, map[string]string{"x_thing": example, "provider": "provider \"x\" {\nalias = \"west\"\nregion = \"west\"\n}"}, check.Options{Out: out, Source: "example.com/acme/cloud"})
	if err != nil || len(x.objects) > 0 {
		t.Fatalf("%v; the API has %v", err, x.objects)
	}
	expectFindings(t, report, "lost-on-failure x_thing")
	text := string(must(os.ReadFile(filepath.Join(report.Findings[0].Reproducer, "main.tf"))))
	for _, want := range []string{`provider "cloud" {`, `= cloud.west`, `"in-${x_thing.parent.id}plumbmade"`, `depends_on = [x_thing.parent]`} {
		if !strings.Contains(text, want) || strings.Count(text, "provider ") != 3 {
			t.Errorf("the reproducer lacks %s, or names a provider too often:\n%s", want, text)
		}
	}
}
