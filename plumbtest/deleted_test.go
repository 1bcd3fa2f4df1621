package plumbtest_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plumb-tf/plumb"
	pt "github.com/plumb-tf/plumb/plumbtest"
)

// quota is a setting of a project, which was there before and stays.
type quota struct {
	ID      string `tf:",computed"`
	Project string
}

const quotaConfig = `resource "desk_quota" "q" { project = "blue" }`

func useQuotas(w *pt.Workspace, id func(quota) string, key func(quota) string) {
	(&drawer[quota]{key: key, stored: func(q quota) quota { q.ID = id(q); return q }}).forgetting().use(w, "desk_quota")
}

func quotaID(q quota) string      { return q.ID }
func quotaProject(q quota) string { return q.Project }

// undeleted is a scenario in which the Delete of a route does nothing.
func undeleted(name string, run func(w *pt.Workspace), parts ...string) scenario {
	return mistake(name, func(w *pt.Workspace) {
		newRoutes().forgetting().use(w, "desk_route")
		run(w)
	}, parts...)
}

func (s scenario) underCLI() scenario {
	s.cli = true
	return s
}

const stillThere = `desk_route.web id="r-1" name="Web" still exists`

var deleting = []scenario{
	undeleted("nothing deleted in cleaning up", func(w *pt.Workspace) { w.Apply(webWith(""), known) },
		"Cleaning up: "+stillThere, `Lingers("desk_route")`).underCLI(),
	undeleted("nothing deleted by Destroy", func(w *pt.Workspace) { w.Apply(webWith("")); w.Destroy() }, "Destroy: "+stillThere),
	undeleted("nothing deleted where a number is like the id", func(w *pt.Workspace) { w.Apply(webWith("timeout = 1")) }, stillThere),
	undeleted("nothing deleted with the block", func(w *pt.Workspace) { w.Apply(webWith("")); w.Apply("") }, "Apply: "+stillThere),
	undeleted("nothing deleted in a replacement", func(w *pt.Workspace) { w.Apply(webWith("")); w.Apply(webWith(`zone = "b"`)) }, "Apply: "+stillThere),
	undeleted("nothing deleted by a provider that a resource configures", func(w *pt.Workspace) {
		write(w, "m/main.tf", webWith("count = 12"))
		w.Apply(hatWith("")+`
			provider "desk" {
			  alias = "a"
			  token = shop_item.hat.id
			}
			module "m" {
			  source    = "./m"
			  providers = { desk = desk.a }
			}`, known)
	}, "module.m.desk_route.web[0] id=", "module.m.desk_route.web[11] id="),
	mistake("nothing deleted of what a name finds", func(w *pt.Workspace) {
		newPages().forgetting().use(w, "desk_page")
		w.Apply(pageWith(""))
	}, `desk_page.p name="c/d" still exists`),
	undeleted("Lingers", func(w *pt.Workspace) { w.Apply(webWith(""), pt.Lingers("desk_route")); w.Apply(webWith(`zone = "b"`)) }),
	undeleted("Disable", func(w *pt.Workspace) { w.Disable("not-deleted"); w.Apply(webWith("")); w.Apply(webWith(`zone = "b"`)) }),
	undeleted("Disable of another check", func(w *pt.Workspace) { w.Disable("perpetual-diff"); w.Apply(webWith("")) }, stillThere),
	undeleted("Disable of no check", func(w *pt.Workspace) { w.Disable("not-delted") }, `there is no check "not-delted"`, `"not-deleted"`),
	undeleted("Gone beats Disable", func(w *pt.Workspace) { w.Disable("not-deleted"); w.Apply(webWith("")); w.Destroy(pt.Gone(web)) }, stillThere),
	undeleted("Disable in a script", func(w *pt.Workspace) {
		write(w, "s.txtar", "disable-checks not-deleted unknown-value\napply a.tf\n-- a.tf --\n"+webWith(""))
		pt.RunScript(w, filepath.Join(w.Dir(), "s.txtar"))
	}),
	undeleted("Lingers of no type", func(w *pt.Workspace) { w.Apply(webWith(""), pt.Lingers(web)) }, "none of the providers' resource types"),
	undeleted("kept on request", func(w *pt.Workspace) { w.Apply(webWith("skip_destroy = true")) }),
	undeleted("not kept on request", func(w *pt.Workspace) { w.Apply(webWith("skip_destroy = false")) }, stillThere),
	mistake("forgotten with a warning", func(w *pt.Workspace) {
		routes := newRoutes()
		routes.remove = func(ctx context.Context, _ route) { plumb.Warn(ctx, "Only forgotten", "Routes cannot be deleted.") }
		routes.use(w, "desk_route")
		w.Apply(webWith(""), known)
	}).underCLI(),
	mistake("reset by Delete", func(w *pt.Workspace) {
		routes := newRoutes()
		routes.remove = func(_ context.Context, r route) { r.Timeout = 30; routes.objects.Store(r.ID, r) }
		routes.use(w, "desk_route")
		w.Apply(webWith("timeout = 5"))
	}),
	mistake("deleted in a while", func(w *pt.Workspace) {
		routes := newRoutes()
		routes.remove = func(_ context.Context, r route) {
			time.AfterFunc(100*time.Millisecond, func() { routes.objects.Delete(r.ID) })
		}
		routes.use(w, "desk_route")
		w.SetPatience(time.Minute)
		w.Apply(webWith(""))
	}),
	mistake("replaced under the same name", func(w *pt.Workspace) {
		newPages().use(w, "desk_page")
		w.Apply(pageWith(""))
		w.Apply(pageWith(`paper = "thin"`), pt.Replaces("desk_page.p"))
	}),
	mistake("a singleton", func(w *pt.Workspace) {
		only := func(quota) string { return "only" }
		useQuotas(w, only, only)
		w.Apply(quotaConfig)
	}),
	mistake("a setting with its owner's id", func(w *pt.Workspace) { useQuotas(w, quotaProject, quotaID); w.Apply(quotaConfig) }),
	mistake("a setting with its owner in its id", func(w *pt.Workspace) {
		useQuotas(w, func(q quota) string { return q.Project + "/quota" }, quotaID)
		w.Apply(quotaConfig)
	}),
	mistake("a setting that its owner finds", func(w *pt.Workspace) {
		useQuotas(w, func(quota) string { return "q-1" }, quotaProject)
		w.Apply(quotaConfig)
	}),
	mistake("Gone", func(w *pt.Workspace) { w.Apply(hatWith("")); w.Destroy(pt.Gone(hat)) }),
	mistake("Gone needs no evidence", func(w *pt.Workspace) {
		useQuotas(w, quotaProject, quotaID)
		w.Apply(quotaConfig)
		w.Destroy(pt.Gone("desk_quota.q"))
	}, `desk_quota.q id="blue" still exists`),
	fails("Gone of what is not deleted", pt.Gone(hat), "shop_item.hat is not deleted, want it gone"),
	{name: "Gone with a broken read", fails: []string{"cannot be read after its Delete", "forbidden"}, run: func(w *pt.Workspace, api *shop) {
		w.Apply(hatWith(""))
		api.intercept(func(context.Context, string, item) error {
			if len(api.items) == 0 {
				return errors.New("forbidden")
			}
			return nil
		})
		w.Destroy(pt.Gone(hat))
	}},
	{name: "gone right after the create", fails: []string{"desk_route.web: Read calls the object gone", `"r-1"`, "plumb.Wait"}, run: func(w *pt.Workspace, _ *shop) {
		routes := newRoutes()
		calls := 0
		routes.key = func(route) string { calls++; return fmt.Sprint(calls) }
		routes.use(w, "desk_route")
		w.Apply(webWith(""), known)
	}},
	undeleted("gone and lingers in a script", func(w *pt.Workspace) {
		write(w, "s.txtar", "apply a.tf\n  lingers desk_route\napply b.tf\ndestroy\n  gone desk_route.web\n-- a.tf --\n"+webWith("")+"-- b.tf --\n"+webWith(`zone = "b"`))
		pt.RunScript(w, filepath.Join(w.Dir(), "s.txtar"))
	}, `Destroy: desk_route.web id="r-2"`),
	mistake("a type that is not registered", func(w *pt.Workspace) { w.Plan(`resource "shop_box" "b" {}`) }, `The provider "shop" `).underCLI(),
}

// listening is a test that tells when something is logged.
type listening struct {
	testing.TB
	hear func(string)
}

func (l listening) Log(args ...any) { l.hear(fmt.Sprint(args...)) }

func testSlowStep(t *testing.T, cli string) {
	api, logged := newShop(), make(chan string, 2)
	w := pt.NewUnder(listening{t, func(text string) { logged <- text }}, cli, api.provider())
	var text string
	api.intercept(func(_ context.Context, operation string, _ item) error {
		if operation == "create" {
			text = <-logged
		}
		return nil
	})
	first := 200 * time.Millisecond
	if cli != "" {
		first = 2 * time.Second
	}
	// A step that is still planning when the time is up has no operation to name.
	for limit := first; !strings.Contains(text, "waiting for the create of shop_item.hat"); limit *= 2 {
		if limit > 30*time.Second {
			t.Fatalf("logged %q", text)
		}
		w.SetPatience(limit)
		w.Apply(hatWith(""), known)
		w.SetPatience(time.Hour)
		w.Destroy()
	}
	if len(logged) > 0 {
		t.Errorf("also logged %q", <-logged)
	}
}

func TestSlowStepSaysWhatItWaitsFor(t *testing.T)    { t.Parallel(); testSlowStep(t, "") }
func TestCLISlowStepSaysWhatItWaitsFor(t *testing.T) { eachCLI(t, testSlowStep) }

func TestTypesWithNothingRemoteAreNotLeftOver(t *testing.T) {
	t.Parallel()
	w := pt.NewUnder(listening{t, func(text string) { t.Error(text) }}, "", published(t, "random"), published(t, "null"), published(t, "time"), published(t, "tls"))
	w.SetPatience(time.Hour)
	w.Apply(`
		resource "random_pet" "a" {}
		resource "random_integer" "a" {
		  min = 1
		  max = 9
		}
		resource "null_resource" "a" {}
		resource "terraform_data" "a" {}
		resource "time_static" "a" {}
		resource "time_rotating" "a" { rotation_days = 1 }
		resource "tls_private_key" "a" { algorithm = "ED25519" }`, known)
	w.Destroy()
}
