package behaviour

import (
	"testing"
	"time"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

func TestCLIFaultElementsKeepTheirOwnIDAndDefault(t *testing.T) {
	type model struct {
		ID     string  `tf:",computed"`
		List   []route `tf:",unordered"`
		Set    []route `tf:",set"`
		Keyed  []route `tf:",unordered"`
		Blocks []route `tf:"block,block,set"`
	}
	describe := func(s *plumb.Schema, m *model) { plumb.String(s, &plumb.Each(s, &m.Keyed).Host).Key() }
	const body = `
		list  = %[1]s
		set   = %[1]s
		keyed = %[1]s
		dynamic "block" {
		  for_each = %[1]s
		  content {
		    host   = block.value.host
		    weight = try(block.value.weight, null)
		  }
		}`
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		generation := 0
		api.store = func(m *model) {
			generation++
			for _, routes := range [][]route{m.List, m.Set, m.Keyed, m.Blocks} {
				numberRoutes(routes, generation)
			}
		}
		w.Converge(thing(body, `[{ host = "a", weight = 5 }, { host = "b" }, { host = "c", weight = 7 }]`))
		step(t, w, thing(body, `[{ host = "new" }, { host = "c", weight = 8 }, { host = "b" }]`)).
			Has("list.*.id", `["?", "?", "b1"]`).Has("list.*.weight", "[1, 8, 1]").Has("keyed.*.id", `["?", "c1", "b1"]`)
		w.State().Get(it).Has("set.*.id", `["b1", "c2", "new2"]`).Has("block.*.id", `["b1", "c2", "new2"]`).Has("block.*.weight", "[1, 8, 1]")
	})
}

func TestCLIFaultNestedDefaultsApplyAtAnyDepth(t *testing.T) {
	type leaf struct{ Level int }
	type middle struct {
		Name string `tf:",optional"`
		Leaf leaf   `tf:",optional"`
	}
	type model struct {
		ID      string   `tf:",computed"`
		Omitted middle   `tf:",optional"`
		Set     []middle `tf:",set"`
		Map     map[string]middle
		Group   middle `tf:",block"`
	}
	describe := func(s *plumb.Schema, m *model) {
		for _, each := range []*middle{&m.Omitted, plumb.Each(s, &m.Set), plumb.EachValue(s, &m.Map), &m.Group} {
			plumb.Int(s, &each.Leaf.Level).Default(3)
		}
	}
	const body = "set = [{ name = \"a\" }, { name = \"b\", leaf = { level = 0 } }]\nmap = { k = { leaf = {} } }\n"
	each(t, describe, func(t *testing.T, w *workspace, _ *fake[model]) {
		step(t, w, thing(body+"omitted = { leaf = { level = 9 } }")).
			Has("set.*.leaf.level", "[0, 3]").Has("map.k.leaf.level", "3").Has("group.leaf.level", "3")
		step(t, w, thing(body)).Does("update").Has("omitted", `{"name": null, "leaf": {"level": 3}}`)
	})
}

func TestCLIFaultNoNeedlessKnownAfterApply(t *testing.T) {
	type model struct {
		ID         string `tf:",computed"`
		Name, Note string
		Link       string
		URL        string
		Revision   int `tf:",volatile"`
	}
	describe := func(s *plumb.Schema, m *model) {
		plumb.String(s, &m.Link).ChangesWith(plumb.Attr(s, &m.URL))
		plumb.String(s, &m.URL).ChangesWith(plumb.Attr(s, &m.Name))
	}
	const body = "name = %s\nnote = %q"
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		revision := 0
		api.store = func(m *model) { revision++; m.Revision, m.URL, m.Link = revision, "/"+m.Name, "</"+m.Name }
		w.Converge(thing(body, `"a"`, "x"))
		step(t, w, thing(body, `"a"`, "y")).Has("id", `"1"`).Has("url", `"/a"`).Has("link", `"</a"`).Has("revision", `"?"`)
		step(t, w, thing(body, `"b"`, "y")).Has("id", `"1"`).Has("url", `"?"`).Has("link", `"?"`)
		step(t, w, thing(body, `<<"b">>`, "y")).Has("url", `"?"`)
		api.wrote(t, "create", "update", "update")
	})
}

func TestCLIFaultNoUnknownIsLeftAfterApply(t *testing.T) {
	type status struct {
		Phase string
		Since time.Time
	}
	type model struct {
		ID      string        `tf:",computed"`
		Status  status        `tf:",computed"`
		Maybe   *status       `tf:",computed"`
		History []status      `tf:",computed"`
		Extra   plumb.Dynamic `tf:",computed"`
		Zone    *string       `tf:",optional,computed"`
	}
	each(t, nil, func(t *testing.T, w *workspace, _ *fake[model]) {
		step(t, w, thing("")).Has("status", `"?"`).Has("zone", `"?"`)
		w.State().Get(it).Has("status", `{"phase": "", "since": null}`).Has("maybe", "null").Has("history", "[]").Has("zone", "null")
	})
}

func TestCLIFaultRemovedFieldIsSeenAsChanged(t *testing.T) {
	type model struct {
		ID     string `tf:",computed"`
		Name   string
		Note   *string
		Routes []route `tf:",unordered"`
	}
	describe := func(s *plumb.Schema, m *model) { plumb.String(s, &plumb.Each(s, &m.Routes).Host).Key() }
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		var saw journal
		api.update = func(ctx ctx, have, want model) (model, error) {
			saw.add("had %s, wants %v", *have.Note, want.Note)
			saw.add("name %t, note %t", plumb.Changed(ctx, &want, &want.Name), plumb.Changed(ctx, &want, &want.Note))
			for i := range want.Routes {
				saw.add("%s %t", want.Routes[i].Host, plumb.Changed(ctx, &want, &want.Routes[i].Weight))
			}
			return api.put(want), nil
		}
		w.Write(thing(`name = "n"` + "\n" + `note = "old"` + "\n" + `routes = [{ host = "a" }, { host = "b", weight = 2 }]`)).Apply()
		w.Converge(thing(`name = "n"` + "\n" + `routes = [{ host = "b", weight = 2 }, { host = "a", weight = 2 }]`))
		equal(t, "what Update saw", saw.take(), []string{"had old, wants <nil>", "name false, note true", "b false", "a true"})
	})
}

func TestCLIFaultSecretIsNotEchoed(t *testing.T) {
	type model struct {
		ID         string `tf:",computed"`
		Password   string `tf:",noread,sensitive"`
		Key        string `tf:",writeonly"`
		KeyVersion int    `tf:",noread"`
		Token      string `tf:",computed,noread,sensitive"`
	}
	const body = "password = \"hunter22\"\nkey = %q\nkey_version = %d"
	each(t, nil, func(t *testing.T, w *workspace, api *fake[model]) {
		var sent journal
		api.store = func(m *model) { sent.add("%s %s", m.Password, m.Key); *m = model{ID: m.ID, Password: "***"} }
		api.create = func(_ ctx, want model) (model, error) {
			got := api.post(want)
			got.Token = "shown once"
			return got, nil
		}
		w.Converge(thing(body, "first key", 1)).Omits("hunter22")
		w.Write(thing(body, "second key", 1)).Settled()
		w.Converge(thing(body, "second key", 2))
		equal(t, "what was sent", sent.take(), []string{"hunter22 first key", "hunter22 second key"})
		w.State().Get(it).Has("password", `"hunter22"`).Has("key", "null").Has("key_version", "2").Has("token", `"shown once"`)
	})
}

func TestCLIFaultBigSetsPlanAndApply(t *testing.T) {
	type model struct {
		ID   string  `tf:",computed"`
		Set  []route `tf:",set"`
		List []route `tf:",unordered"`
	}
	// The CLIs' own checks of a set are quadratic, which is what bounds it here.
	const body = `set = [for i in range(%[1]d, 100) : { host = "h${i}" }]` + "\n" + `list = [for i in range(%[1]d, 1000) : { host = "h${i}" }]`
	clitest.Each(t, func(t *testing.T, w *workspace) {
		api := &fake[model]{store: func(m *model) { numberRoutes(m.Set, 0); numberRoutes(m.List, 0) }}
		w.Serve(address, provider(api.resource()).Server)
		w.Write(thing(body, 0)).Apply()
		w.Converge(thing(body, 1)).Omits("(known after apply)")
		equal(t, "the last route", api.objects["1"].List[0], route{"h9990", "h999", 1})
	})
}
