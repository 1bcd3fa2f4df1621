package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/clitest"
)

const (
	policy     = "edge_policy.logs[0]"
	collection = "edge_collection.flags"
	site       = "edge_site.www"
)

func each(t *testing.T, test func(t *testing.T, w *clitest.Workspace, dir string)) {
	clitest.Each(t, func(t *testing.T, w *clitest.Workspace) {
		dir := filepath.Join(t.TempDir(), "the service")
		w.Serve(address, newProvider(dir).Server)
		test(t, w, dir)
	})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func demo() string { return string(must(os.ReadFile("demo/main.tf"))) }

func TestCLIDemoAppliesAndSettles(t *testing.T) {
	each(t, func(t *testing.T, w *clitest.Workspace, dir string) {
		w.Write(demo()).Validate().OK()
		w.Converge(demo())
		state := w.State()
		state.Get(policy).Has("order", "1").Has("applications", `{"names": ["billing", "checkout"], "rule_type": "is"}`)
		state.Get(collection).Has("objects.*.field_2", `["beta", "stable", "beta"]`)
		state.Get(site).
			Has("delivery.compression", `{"enabled": true, "gzip": "txt,js,htm,html,css", "level": 6, "mime": ["text/*"]}`).
			Has("delivery.http_methods", `{"enabled": false, "passthru": "*"}`).
			Has("delivery.static_header.*.enabled", "[true, true]").
			Has("delivery.static_header.*.http", `["X-Frame-Options: DENY", null]`)

		stored := must(os.ReadFile(filepath.Join(dir, state.Get(collection).Text("id")+".json")))
		if bytes.Index(stored, []byte("stable")) > bytes.Index(stored, []byte("beta")) {
			t.Errorf("the service did not put field_1 = true first:\n%s", stored)
		}
	})
}

func TestCLILifeCycle(t *testing.T) {
	each(t, func(t *testing.T, w *clitest.Workspace, dir string) {
		w.Write(demo()).Apply()

		updated := strings.NewReplacer(`"high"`, `"low"`, `"stable"`, `"next"`, "level = 6", "level = 9, mime = []").Replace(demo())
		plan := w.Write(updated).Plan()
		ids := map[string]string{}
		for _, address := range []string{policy, collection, site} {
			ids[address] = plan.Get(address).Does("update").Text("id")
		}
		plan.Apply()
		w.Settled()

		replaced := strings.Replace(updated, "www.example.com", "example.org", 1)
		plan = w.Write(replaced).Plan()
		plan.Get(site).Does("delete,create").Has("id", `"?"`)
		plan.Apply()

		file := filepath.Join(dir, ids[policy]+".json")
		if err := os.WriteFile(file, bytes.Replace(must(os.ReadFile(file)), []byte("billing"), []byte("search"), 1), 0o644); err != nil {
			t.Fatal(err)
		}
		if err := os.Remove(filepath.Join(dir, ids[collection]+".json")); err != nil {
			t.Fatal(err)
		}
		plan = w.Plan()
		plan.Get(policy).Does("update")
		plan.Get(collection).Does("create")
		plan.Get(site).Does("no-op")
		plan.Apply()

		state := w.State()
		w.Run("state", "rm", policy, collection, site).OK()
		for _, address := range []string{policy, collection, site} {
			w.Import(address, state.Get(address).Text("id")).OK()
		}
		// Import cannot know the configured order, so the first apply stores it, without calling the service.
		before := must(os.Stat(filepath.Join(dir, state.Get(collection).Text("id")+".json")))
		w.Converge(replaced).Says("0 added", "0 destroyed")
		if !os.SameFile(before, must(os.Stat(filepath.Join(dir, before.Name())))) {
			t.Error("the imported collection was written again")
		}

		w.Destroy()
		if left := must(filepath.Glob(filepath.Join(dir, "*.json"))); len(left) > 0 {
			t.Errorf("destroy left %v", left)
		}
	})
}

func TestCLIOmittedAndEmptyValues(t *testing.T) {
	each(t, func(t *testing.T, w *clitest.Workspace, _ string) {
		w.Converge(`
			resource "edge_site" "bare" { name = "a" }
			resource "edge_site" "empty" {
			  name = "b"
			  delivery {}
			}
			resource "edge_collection" "empty" { objects = [] }
			resource "edge_policy" "empty" {
			  name       = "p"
			  priority   = "low"
			  severities = []
			}
			data "edge_policy" "found" { id = edge_policy.empty.id }`)
		state := w.State()
		for _, address := range []string{"edge_site.bare", "edge_site.empty"} {
			state.Get(address).Has("delivery", `{
				"compression": {"enabled": true, "gzip": "txt,js,htm,html,css", "level": 1, "mime": ["text/*"]},
				"http_methods": {"enabled": false, "passthru": "*"}, "static_header": []}`)
		}
		state.Get("edge_collection.empty").Has("objects", "[]")
		state.Get("edge_policy.empty").Has("severities", "[]").Has("order", "1").Has("applications", "null")
		state.Get("data.edge_policy.found").Has("name", `"p"`)
	})
}

func TestCLIWrongConfigurationsAreRefused(t *testing.T) {
	each(t, func(_ *testing.T, w *clitest.Workspace, _ string) {
		w.Write(`
			resource "edge_policy" "p" {
			  name         = "p"
			  priority     = "urgent"
			  severities   = ["loud"]
			  applications = { names = ["a", "b"], rule_type = "includes" }
			}
			resource "edge_site" "s" {
			  name = "s"
			  delivery { compression = { level = 10 } }
			}`).Validate().Fails(
			`priority: must be one of "low", "medium", "high", but is "urgent"`,
			`severities["loud"]: must be one of`,
			"applications.names: must hold exactly one name",
			"delivery.compression.level: must be between 1 and 9, but is 10")
	})
}

func TestCLIRevertIsWarnedOf(t *testing.T) {
	each(t, func(_ *testing.T, w *clitest.Workspace, _ string) {
		const warning = "This undoes the last change"
		with := func(priority string) *clitest.Workspace {
			return w.Write(fmt.Sprintf("resource \"edge_policy\" \"p\" {\n name = \"p\"\n priority = %q\n}", priority))
		}
		with("low").Apply()
		with("high").Apply().Omits(warning)
		with("medium").TryPlan().OK().Omits(warning)
		with("low").TryPlan().OK().Says(warning, `priority: goes back from "high" to "low"`)
	})
}
