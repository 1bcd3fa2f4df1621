package behaviour

import (
	"testing"

	"github.com/plumb-tf/plumb"
)

type credentials struct {
	User   string
	Realm  string
	Token  string     `tf:",computed"`
	Scopes []labelled `tf:",block"`
}

type grouped struct {
	ID    string       `tf:",computed"`
	Team  string       `tf:"group,optional"`
	Login *credentials `tf:",block,group"`
}

func TestCLIGroupBlockWithARequiredField(t *testing.T) {
	each(t, func(s *plumb.Schema, m *grouped) { plumb.String(s, &m.Login.Realm).Default("main") }, func(t *testing.T, w *workspace, api *fake[grouped]) {
		api.store = func(m *grouped) {
			if m.Login != nil {
				m.Login.Token = "t"
			}
		}
		const leftOut = `{"realm": null, "scopes": [], "token": null, "user": null}`
		step(t, w, thing(`group = "g"`)).Has("login", leftOut)
		equal(t, "the block that is left out", api.objects["1"].Login, nil)
		step(t, w, thing(`login { user = <<"">> }`)).Does("update").Has("login.token", `"?"`)
		equal(t, "the block", api.objects["1"].Login, &credentials{Realm: "main", Token: "t", Scopes: []labelled{}})
		w.Write(thing("")).Apply()
		w.State().Get(it).Has("login", leftOut)
		w.Write(thing("login {}")).Validate().Fails("Missing required argument")
	})
}

func TestGroupBlocks(t *testing.T) {
	equal(t, "the nesting", schemaOf[grouped](t).Block.BlockTypes[0].Nesting.String(), "GROUP")
	type model struct {
		ID    string                        `tf:",computed"`
		Login *struct{ Realm, User string } `tf:",block,group"`
	}
	r := rigOf(t, &fake[model]{})
	r.upgrade(0, `{"id": "1"}`).ok().holds(`"login":{"realm":null`)
	r.validate(inJSON(`{"login": {"realm": "r"}}`)).failsAt("login.user", "is required")
	refused(t, tagged[credentials](",block,group"), "a pointer to a struct")
	refused(t, tagged[*struct{ N *int }](",block,group"), "remove the pointer and the group option")
}
