package plumbtest_test

import (
	"github.com/plumb-tf/plumb"
	pt "github.com/plumb-tf/plumb/plumbtest"
)

const respelt = `
	policy = jsonencode({ b = 1 })
	tags   = ["Urgent", "Home"]
	hosts  = [{ name = "Zed" }, { name = "abe" }]`

// imports is a scenario that imports a route. misread spoils what Read makes of an import's stub.
func imports(name, arguments string, misread func(*route), parts ...string) scenario {
	return mistake(name, func(w *pt.Workspace) {
		routes := newRoutes()
		routes.answered = func(have, found route) route {
			if have.Name == "" && misread != nil {
				misread(&found)
			}
			return found
		}
		routes.use(w, "desk_route")
		w.Apply(webWith(arguments), known)
		w.Import(web)
	}, parts...)
}

// label has an id, and is imported by its name.
type label struct {
	ID   string `tf:",computed"`
	Name string
}

func (l *label) Describe(s *plumb.Schema) { s.ImportBy(plumb.Attr(s, &l.Name)) }

type preferences struct{ Theme string }

func (*preferences) Describe(s *plumb.Schema) { s.ImportBy() }

var importing = []scenario{
	imports("an import in the API's spelling", respelt, nil).underCLI(),
	imports("an import of a wrong value", respelt, func(r *route) { r.Name = "wet" }, "applied\n  name: got \"wet\", want \"Web\"\nHave Read set"),
	imports("an import of a wrong element", respelt, func(r *route) { r.Tags = []string{"home", "urgently"} }, `"urgently"`),
	imports("an import of a wrong nested value", respelt, func(r *route) { r.Hosts = []host{{Name: "zed"}, {Name: "abc"}} }, "hosts[*].name: "),
	imports("an import of a wrong computed value", respelt, func(r *route) { r.Region = new("us") }, "applied\n  region: got \"us\", want \"eu\"\nHave"),
	imports("an import of a wrong default", respelt, func(r *route) { r.Timeout = 1 }, "timeout: got 1, want 30"),
	imports("an import without a value", respelt, func(r *route) { r.Policy = "" }, "policy: got null", `add Ignore("policy")`),
	imports("an import of a wrong value that plans ignore", "lifecycle { ignore_changes = [name] }", func(r *route) { r.Name = "wet" }, `name: got "wet"`),
	mistake("an import of a list that Read sets only once", func(w *pt.Workspace) {
		routes := newRoutes()
		routes.answered = func(have, found route) route {
			if found.Tags = have.Tags; have.Tags == nil {
				found.Tags = []string{"a", "b"}
			}
			return found
		}
		routes.use(w, "desk_route")
		w.Apply(webWith(respelt), known)
		w.Import(web)
	}, "tags[*]: got"),
	imports("an import without its secrets", "secret = \"hunter2\"\nhosts = [{ name = \"Zed\", token = \"hunter2\" }]", nil,
		"never returns", `add Ignore("hosts.token")`, `add Ignore("secret")`),
	mistake("an import in the API's spelling, but for its secrets", func(w *pt.Workspace) {
		newRoutes().use(w, "desk_route")
		w.Apply(webWith("secret = \"hunter2\""+respelt), known)
		w.Import(web, pt.Ignore("secret"))
	}),
	mistake("an import by id of what has an identity and a secret", func(w *pt.Workspace) {
		type badge struct {
			ID     string `tf:",computed,identity"`
			Secret string `tf:",optional,sensitive,noread"`
		}
		(&drawer[badge]{key: func(b badge) string { return b.ID }, stored: func(badge) badge { return badge{ID: "b-1"} }}).use(w, "desk_badge")
		w.Apply(`resource "desk_badge" "b" { secret = "hunter2" }`, known)
		w.Import("desk_badge.b", pt.ImportID("b-1"), pt.Ignore("secret"))
	}).underCLI(),
	mistake("an import by several attributes", func(w *pt.Workspace) {
		newPages().use(w, "desk_page")
		w.Apply(pageWith(""), known)
		w.Import("desk_page.p")
	}).underCLI(),
	mistake("an import by another attribute than the id", func(w *pt.Workspace) {
		(&drawer[label]{key: func(l label) string { return l.Name }, stored: func(l label) label { l.ID = "l-1"; return l }}).use(w, "desk_label")
		w.Apply(`resource "desk_label" "l" { name = "a/b" }`)
		w.Import("desk_label.l")
	}),
	mistake("an import of a singleton", func(w *pt.Workspace) {
		(&drawer[preferences]{key: func(preferences) string { return "only" }}).use(w, "desk_preferences")
		w.Apply(`resource "desk_preferences" "p" { theme = "dark" }`)
		w.Import("desk_preferences.p")
	}),
	mistake("an import of what has no identifier", func(w *pt.Workspace) {
		type scrap struct{ Text string }
		(&drawer[scrap]{key: func(s scrap) string { return s.Text }}).use(w, "desk_scrap")
		w.Apply(`resource "desk_scrap" "s" { text = "a" }`)
		w.Import("desk_scrap.s")
	}, "give its identifier with ImportID"),
}
