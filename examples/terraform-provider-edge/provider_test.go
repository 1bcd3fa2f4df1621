package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
	"github.com/plumb-tf/plumb/plumbtest"
)

// newWorkspace returns a workspace, and the directory of a service that is the test's own.
func newWorkspace(t *testing.T) (*plumbtest.Workspace, string) {
	t.Parallel()
	service := t.TempDir()
	return plumbtest.New(t, plumbtest.Protocol6("edge", newProvider(service).Server)), service
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func demo() string { return string(must(os.ReadFile("demo/main.tf"))) }

const policyConfig = `
variable "priority" {}

resource "edge_policy" "logs" {
  name       = "payment logs"
  priority   = var.priority
  severities = ["warning", "error"]
}`

func TestPolicy(t *testing.T) {
	w, _ := newWorkspace(t)

	w.Apply(policyConfig, plumbtest.Var("priority", "low"),
		plumbtest.Creates("edge_policy.logs"),
		plumbtest.Unknown("edge_policy.logs.order"),
		plumbtest.Equal("edge_policy.logs.order", 1))

	w.Apply(policyConfig, plumbtest.Var("priority", "high"),
		plumbtest.Updates("edge_policy.logs"),
		plumbtest.Planned("edge_policy.logs.order", 1))

	w.Import("edge_policy.logs")

	w.Plan(policyConfig, plumbtest.Var("priority", "urgent"),
		plumbtest.Error(`must be one of "low", "medium", "high"`))
}

func TestPolicyThatIsGoneIsMadeAgain(t *testing.T) {
	w, service := newWorkspace(t)
	low := plumbtest.Var("priority", "low")
	w.Apply(policyConfig, low)

	id := plumbtest.Get[string](w, "edge_policy.logs.id")
	if err := os.Remove(filepath.Join(service, id+".json")); err != nil {
		t.Fatal(err)
	}

	w.Apply(policyConfig, low, plumbtest.Creates("edge_policy.logs"))
}

func TestRevertIsWarnedOf(t *testing.T) {
	w, _ := newWorkspace(t)
	w.Apply(policyConfig, plumbtest.Var("priority", "low"))
	w.Apply(policyConfig, plumbtest.Var("priority", "high"), plumbtest.NoWarnings())
	w.Plan(policyConfig, plumbtest.Var("priority", "medium"), plumbtest.NoWarnings())
	w.Plan(policyConfig, plumbtest.Var("priority", "low"),
		plumbtest.Warning(`This undoes the last change: priority: goes back from "high" to "low"`))
}

func TestDemo(t *testing.T) {
	const policy, collection, site = "edge_policy.logs[0]", "edge_collection.flags", "edge_site.www"
	w, service := newWorkspace(t)
	file := func(address string) string {
		return filepath.Join(service, plumbtest.Get[string](w, address+".id")+".json")
	}

	w.Apply(demo(),
		plumbtest.Equal(policy+".applications", map[string]any{"names": []string{"billing", "checkout"}, "rule_type": "is"}),
		plumbtest.Equal(collection+".objects[*].field_2", []string{"beta", "stable", "beta"}),
		plumbtest.Equal("output.compression", Compression{Enabled: true, Gzip: "txt,js,htm,html,css", Level: 6, Mime: []string{"text/*"}}),
		plumbtest.Equal(site+".delivery.http_methods", HTTPMethods{Passthru: "*"}),
		plumbtest.Equal(site+".delivery.static_header[*].enabled", []bool{true, true}),
		plumbtest.Null(site+".delivery.static_header[1].http"))
	if stored := must(os.ReadFile(file(collection))); bytes.Index(stored, []byte("stable")) > bytes.Index(stored, []byte("beta")) {
		t.Errorf("the service did not put field_1 = true first:\n%s", stored)
	}

	updated := strings.NewReplacer(`"high"`, `"low"`, `"stable"`, `"next"`, "level = 6", "level = 9, mime = []").Replace(demo())
	w.Apply(updated, plumbtest.Updates(policy), plumbtest.Updates(collection), plumbtest.Updates(site))
	w.Plan(strings.Replace(updated, "www.example.com", "example.org", 1), plumbtest.Replaces(site), plumbtest.Unknown(site+".id"))

	if err := os.WriteFile(file(policy), bytes.Replace(must(os.ReadFile(file(policy))), []byte("billing"), []byte("search"), 1), 0o644); err != nil {
		t.Fatal(err)
	}
	w.Apply(updated, plumbtest.Updates(policy), plumbtest.Keeps(collection), plumbtest.Keeps(site))

	for _, address := range []string{policy, collection, site} {
		w.Import(address)
	}
	w.Destroy()
	if left := must(filepath.Glob(filepath.Join(service, "*.json"))); len(left) > 0 {
		t.Errorf("destroy left %v", left)
	}
}

// An import cannot know the configured order, so the first apply stores it, without calling the service.
func TestImportedOrderIsOnlyStored(t *testing.T) {
	w, service := newWorkspace(t)
	file := filepath.Join(service, "collection-1.json")
	const stored = `{"id": "collection-1", "objects": [{"field_1": true, "field_2": "a"}, {"field_1": false, "field_2": "b"}]}`
	if err := os.WriteFile(file, []byte(stored), 0o644); err != nil {
		t.Fatal(err)
	}
	w.Apply(`
		import {
		  to = edge_collection.c
		  id = "collection-1"
		}
		resource "edge_collection" "c" {
		  objects = [{ field_1 = false, field_2 = "b" }, { field_1 = true, field_2 = "a" }]
		}`, plumbtest.Updates("edge_collection.c"))
	if string(must(os.ReadFile(file))) != stored {
		t.Error("the imported collection was written again")
	}
}

func TestScripts(t *testing.T) {
	plumbtest.Scripts(t, "testdata/*.txtar", func(t *testing.T) *plumbtest.Workspace {
		w, service := newWorkspace(t)
		w.Command("remove", func(args ...string) error {
			return os.Remove(filepath.Join(service, args[0]+".json"))
		})
		return w
	})
}

func TestCheck(t *testing.T) {
	provider := plumbtest.Protocol6("edge", newProvider(t.TempDir()).Server)
	plumbtest.Check(t, provider, plumbtest.CheckOptions{})
}

func TestCLIGivesTheSameVerdicts(t *testing.T) {
	for _, cli := range []string{"terraform", "tofu"} {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^Test(Policy|ImportedOrderIsOnlyStored)$")
			cmd.Env = append(cmd.Environ(), "PLUMBTEST_CLI="+testenv.Program(t, cli))
			if output, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("--- PASS: TestPolicy")) {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
