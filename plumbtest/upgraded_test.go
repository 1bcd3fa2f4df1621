package plumbtest_test

import (
	"context"

	"github.com/plumb-tf/plumb"
	pt "github.com/plumb-tf/plumb/plumbtest"
)

type routeV0 struct {
	ID, Name  string
	TimeoutMs int
}

func dividingBy(divisor int) []plumb.Option {
	return []plumb.Option{plumb.Upgrade(0, func(_ context.Context, old routeV0) (route, error) {
		return route{ID: old.ID, Name: old.Name, Timeout: old.TimeoutMs / divisor}, nil
	})}
}

// upgrades is a scenario that starts from a route of version 0, whose timeout is 30 seconds.
func upgrades(name string, registered []plumb.Option, stored string, apply func(*pt.Workspace), parts ...string) scenario {
	return mistake(name, func(w *pt.Workspace) {
		routes := newRoutes()
		must(routes.Create(context.Background(), route{Name: "web", Timeout: 30}))
		routes.use(w, "desk_route", registered...)
		w.Store(web, 0, `{"id": "r-1", "name": "Web"`+stored+`}`)
		apply(w)
	}, parts...)
}

func unchanged(w *pt.Workspace) { w.Apply(webWith(""), known, pt.NoChanges()) }

const inMilliseconds = `, "timeout_ms": 30000`

var upgrading = []scenario{
	upgrades("a right upgrade", dividingBy(1000), inMilliseconds, unchanged),
	upgrades("a wrong upgrade", dividingBy(100), inMilliseconds, unchanged, "only the refresh repairs it", "timeout: got 300, want 30", "The upgrade must").underCLI(),
	upgrades("an upgrade from a misspelt attribute", dividingBy(1000), `, "timeout_millis": 30000`, unchanged, "timeout: got 0, want 30"),
	upgrades("no upgrade for a new name", nil, inMilliseconds, unchanged, "timeout: got null, want 30", "dropped: timeout_ms", "Is the upgrade registered?"),
	upgrades("no upgrade for a new unit", nil, `, "timeout": 30000`, unchanged, "timeout: got 30000, want 30", "Is the upgrade registered?"),
	upgrades("a wrong upgrade, disabled", dividingBy(100), inMilliseconds, func(w *pt.Workspace) { w.Disable("lossy-upgrade"); unchanged(w) }),
	upgrades("an attribute that was added", nil, "", unchanged),
	upgrades("an attribute that was removed", nil, `, "timeout": 30, "colour": "red"`, unchanged),
	upgrades("an upgrade that leaves a value to Read", dividingBy(1000), "", func(w *pt.Workspace) { w.Apply(webWith(""), pt.Ignore("timeout")) }),
	upgrades("a right upgrade, and a change", dividingBy(1000), inMilliseconds, func(w *pt.Workspace) { w.Apply(webWith("timeout = 9"), pt.Updates(web)) }),
	upgrades("a wrong upgrade, and a change", dividingBy(100), inMilliseconds, func(w *pt.Workspace) { w.Plan(webWith(`tags = ["a"]`)) }, "timeout: got 300"),
	mistake("a wrong upgrade after Use", func(w *pt.Workspace) {
		routes := newRoutes()
		routes.use(w, "desk_route")
		w.Apply(webWith(""))
		routes.use(w, "desk_route", dividingBy(1000)...)
		unchanged(w)
	}, "timeout: got 0, want 30"),
}
