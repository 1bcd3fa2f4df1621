package plumbtest_test

import (
	"testing"

	pt "github.com/plumb-tf/plumb/plumbtest"
)

// install leaves in the workspace what an init would for a module from a repository.
func install(w *pt.Workspace) {
	write(w, ".terraform/modules/modules.json",
		`{"Modules":[{"Key":"stall","Source":"git::file:///stalls.git//hats?ref=v1","Dir":".terraform/modules/stall/hats"}]}`)
	write(w, ".terraform/modules/stall/hats/main.tf", hatWith(""))
}

var withModules = []scenario{
	{name: "installed", cli: true, run: func(w *pt.Workspace, _ *shop) {
		install(w)
		w.Apply(`module "stall" { source = "git::file:///stalls.git//hats?ref=v1" }`, pt.Creates("module.stall.shop_item.hat"), pt.Equal("module.stall.shop_item.hat.name", "hat"))
	}},
	{name: "computed from a step's variable", run: func(w *pt.Workspace, _ *shop) {
		install(w)
		w.Apply(`
			variable "ref" {}
			module "stall" { source = "git::file:///stalls.git//hats?ref=${var.ref}" }`, pt.Var("ref", "v1"), known, pt.Equal("module.stall.shop_item.hat.name", "hat"))
	}},
	{name: "stale", fails: []string{"Module source has changed"}, run: func(w *pt.Workspace, _ *shop) {
		install(w)
		w.Apply(`module "stall" { source = "git::file:///stalls.git//hats?ref=v2" }`)
	}},
	{name: "what could not be destroyed is not created", fails: []string{"remote-exec provisioner for destroy time"}, run: func(w *pt.Workspace, _ *shop) {
		w.Apply(hatWith("provisioner \"remote-exec\" {\nwhen = destroy\ninline = []\n}"))
	}},
}

func TestModules(t *testing.T) {
	t.Parallel()
	for _, s := range withModules {
		t.Run(s.name, func(t *testing.T) { s.check(t, "") })
	}
}

func TestCLIModules(t *testing.T) {
	eachCLI(t, func(t *testing.T, cli string) {
		for _, s := range withModules {
			if s.cli {
				t.Run(s.name, func(t *testing.T) { s.check(t, cli) })
			}
		}
	})
}
