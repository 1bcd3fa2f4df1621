package behaviour

import (
	"fmt"
	"math/big"
	"net/netip"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

// fallback is one modifier for every type: it plans its value for an attribute that is left out.
type fallback[T any] struct{ value T }

func (fallback[T]) Description() string         { return "has a fallback" }
func (fallback[T]) MarkdownDescription() string { return "has a *fallback*" }
func (f fallback[T]) ModifyPlan(_ ctx, p *plumb.Plan[T]) error {
	if p.Config().IsNull() {
		p.Set(f.value)
	}
	return nil
}

func TestCLIOneModifierServesEveryType(t *testing.T) {
	type point struct{ X int }
	type model struct {
		ID      string         `tf:",computed"`
		Bool    *bool          `tf:",optional,computed"`
		Float   *float32       `tf:",optional,computed"`
		Int     *int64         `tf:",optional,computed"`
		Number  *big.Float     `tf:",optional,computed"`
		String  *string        `tf:",optional,computed"`
		List    []point        `tf:",optional,computed"`
		Set     []string       `tf:",optional,computed,set"`
		Map     map[string]int `tf:",optional,computed"`
		Object  *point         `tf:",optional,computed"`
		Custom  *netip.Prefix  `tf:",optional,computed"`
		Dynamic plumb.Dynamic  `tf:",optional,computed"`
	}
	describe := func(s *plumb.Schema, m *model) {
		plumb.Bool(s, m.Bool).Modify(fallback[bool]{false})
		plumb.Float(s, m.Float).Modify(fallback[float32]{0.1})
		plumb.Int(s, m.Int).Modify(fallback[int64]{0})
		plumb.Attr(s, &m.Number).Modify(fallback[*big.Float]{big.NewFloat(1.5)})
		plumb.String(s, m.String).Modify(fallback[string]{"s"})
		plumb.List(s, &m.List).Modify(fallback[[]point]{[]point{{1}}})
		plumb.List(s, &m.Set).Modify(fallback[[]string]{[]string{"b", "a"}})
		plumb.Map(s, &m.Map).Modify(fallback[map[string]int]{map[string]int{"k": 1}})
		plumb.Object(s, m.Object).Modify(fallback[point]{point{2}})
		plumb.Attr(s, m.Custom).Modify(fallback[netip.Prefix]{netip.MustParsePrefix("10.0.0.0/8")})
		plumb.Attr(s, &m.Dynamic).Modify(fallback[plumb.Dynamic]{[]any{1, "x"}})
	}
	each(t, describe, func(t *testing.T, w *workspace, _ *fake[model]) {
		step(t, w, thing("")).Has("bool", "false").Has("float", "0.1").Has("int", "0").Has("number", "1.5").Has("string", `"s"`).
			Has("list", `[{"x": 1}]`).Has("set", `["a", "b"]`).Has("map", `{"k": 1}`).Has("object.x", "2").
			Has("custom", `"10.0.0.0/8"`).Has("dynamic", `[1, "x"]`)
	})
}

func TestCLIModifiersSeeEverythingAndPassPrivateKeysOn(t *testing.T) {
	type model struct {
		ID     string `tf:",computed"`
		Name   string
		Routes []route `tf:",unordered"`
	}
	const trail = plumb.PrivateKey[[]string]("trail")
	describe := func(saw *journal) func(*plumb.Schema, *model) {
		visit := func(ctx ctx, path string) []string {
			seen, _ := trail.Get(ctx)
			trail.Set(ctx, append(seen, path))
			return seen
		}
		return func(s *plumb.Schema, m *model) {
			plumb.String(s, &m.Name).ModifyFunc("", func(ctx ctx, p *plumb.Plan[string]) error {
				trail.Set(ctx, []string{p.Path()})
				return nil
			})
			plumb.List(s, &m.Routes).ModifyFunc("", func(ctx ctx, p *plumb.Plan[[]route]) error { visit(ctx, p.Path()); return nil })
			element := plumb.Each(s, &m.Routes)
			plumb.String(s, &element.Host).Key()
			plumb.Int(s, &element.Weight).ModifyFunc("", func(ctx ctx, p *plumb.Plan[int]) error {
				host := plumb.Field(p, func(r *route) *string { return &r.Host })
				saw.add("%s of %s, %s: %s %s %s, name %s, after %v", p.Path(), p.PathExpression(), host.Planned(),
					p.Config(), p.Planned(), p.Prior(), plumb.Named[string](p, "name").Prior(), visit(ctx, p.Path()))
				return nil
			})
			plumb.Object(s, m).ModifyFunc("", func(ctx ctx, p *plumb.Plan[model]) error {
				state, _ := p.Resource().Prior().Get()
				saw.add("resource %v, after %v", state, visit(ctx, "resource"))
				return nil
			})
		}
	}
	clitest.Each(t, func(t *testing.T, w *workspace) {
		var saw journal
		w.Serve(address, provider(new(fake[model]).resource(plumb.Describe(describe(&saw)))).Server)
		w.Write(thing("name = \"old\"\nroutes = [{ host = \"a\", weight = 5 }]")).Apply()
		saw.take()
		w.Write(thing("name = \"new\"\nroutes = [{ host = \"b\", weight = <<2>> }, { host = \"a\" }]")).TryPlan().OK()
		equal(t, "what the modifiers saw", saw.take(), []string{
			`routes[0].weight of routes[*].weight, "b": (known after apply) (known after apply) null, name "old", after [name routes]`,
			`routes[1].weight of routes[*].weight, "a": null 1 5, name "old", after [name routes routes[0].weight]`,
			`resource map[id:1 name:old routes:[map[host:a id: weight:5]]], after [name routes routes[0].weight routes[1].weight]`,
		})
	})
}

func TestCLIReadyMadeModifiers(t *testing.T) {
	type model struct {
		ID     string `tf:",computed"`
		Always *string
		Size   int
		Zone   *string
		Tier   string
	}
	describe := func(tier string) func(*plumb.Schema, *model) {
		return func(s *plumb.Schema, m *model) {
			plumb.String(s, m.Always).RequiresReplace()
			plumb.Int(s, &m.Size).RequiresReplaceIf("it shrinks", func(prior, planned int) bool { return planned < prior })
			plumb.String(s, m.Zone).RequiresReplaceIfConfigured()
			plumb.String(s, &m.Tier).Default(tier).KeepPrior()
		}
	}
	each(t, describe("old"), func(_ *testing.T, w *workspace, api *fake[model]) {
		w.Write(thing("count = 7\nsize = 5\nzone = \"a\"")).Apply()
		w.Serve(address, provider(api.resource(plumb.Describe(describe("new")))).Server)
		plan := w.Write(thing(`
			count  = 8
			always = count.index == 1 ? "set" : null
			size   = [5, 5, 6, 4, <<6>>, 5, 5, 5][count.index]
			zone   = ["a", "a", "a", "a", "a", null, "b", "a"][count.index]`)).Plan()
		const replace = "delete,create"
		for i, action := range []string{"no-op", replace, "update", replace, replace, "update", replace, "create"} {
			tier := `"old"`
			if strings.HasSuffix(action, "create") {
				tier = `"new"`
			}
			plan.Get(fmt.Sprintf("%s[%d]", it, i)).Does(action).Has("tier", tier)
		}
		plan.Apply()
	})
}

func TestCLIResourcePlanHook(t *testing.T) {
	type model struct {
		ID     string `tf:",computed"`
		Name   string
		Slug   string `tf:",computed"`
		Health string `tf:",computed"`
	}
	describe := func(s *plumb.Schema, m *model) {
		plumb.Object(s, m).ModifyFunc("derives the slug", func(_ ctx, p *plumb.Plan[model]) error {
			name := plumb.Field(p, func(m *model) *string { return &m.Name })
			slug := plumb.Field(p, func(m *model) *string { return &m.Slug })
			switch planned, known := name.Planned().Get(); {
			case !known:
				slug.SetUnknown()
			case planned == "root":
				name.Error("Reserved name", "is taken.")
			case planned == "lower":
				name.Set("LOWER")
			case planned == "broken":
				return errRefused
			default:
				slug.Set(strings.ToLower(planned))
			}
			if health, _ := plumb.Named[string](p, "health").Prior().Get(); health == "dead" {
				p.Warn("Unhealthy", "It will be replaced.")
				p.RequireReplace()
			}
			return nil
		})
	}
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		step(t, w, thing(`name = "Abc"`)).Has("slug", `"abc"`).Has("health", `"?"`)
		step(t, w, thing(`name = <<"Def">>`)).Has("slug", `"?"`)
		api.drift("1", func(m *model) { m.Health = "dead" })
		w.Apply().Says("Warning: Unhealthy", "1 added, 0 changed, 1 destroyed")
		w.Write(thing("count = 3\nname = [\"root\", \"lower\", \"broken\"][count.index]")).TryPlan().
			Fails("name: is taken.", `the modifier "derives the slug" failed: it planned "LOWER" where the configuration has "lower"`, errRefused.Error())
	})
}

func TestCLISettingAStructLeavesItsComputedFieldsAsPlanned(t *testing.T) {
	type model struct {
		ID      string `tf:",computed"`
		Primary route
		Routes  []route
		Spares  []route `tf:",optional,computed,unordered"`
	}
	describe := func(s *plumb.Schema, m *model) {
		plumb.Object(s, m).ModifyFunc("weighs by length", func(_ ctx, p *plumb.Plan[model]) error {
			if edited, known := p.Config().Get(); known {
				edited.Primary.Weight = len(edited.Primary.Host)
				for i := range edited.Routes {
					edited.Routes[i].Weight = len(edited.Routes[i].Host)
				}
				edited.Spares = []route{{Host: edited.Primary.Host}, {Host: "z"}}
				p.Set(edited)
			}
			return nil
		})
	}
	const body = "primary = { host = %q }\nroutes = [{ host = \"abc\" }]"
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		api.store = func(m *model) { m.Primary.ID = "p"; numberRoutes(m.Routes, 1); numberRoutes(m.Spares, 1) }
		step(t, w, thing(body, "ab")).Has("id", `"?"`).Has("primary.id", `"?"`).Has("primary.weight", "2").Has("routes.0.weight", "3")
		step(t, w, thing(body, "abcd")).Has("id", `"1"`).Has("primary.id", `"p"`).Has("primary.weight", "4").Has("routes.0.id", `"abc1"`).
			Has("spares.*.id", `["?", "z1"]`)
	})
}

func TestCLIModifierReplacesKeepsAndWalksMaps(t *testing.T) {
	type status struct {
		Created string
		Phase   string
	}
	type model struct {
		ID     string `tf:",computed"`
		Name   string
		Routes map[string]route
		Status status `tf:",volatile"`
	}
	describe := func(s *plumb.Schema, m *model) {
		plumb.String(s, &m.Status.Created).KeepPrior()
		plumb.String(s, &m.Name).ModifyFunc("ignores a trailing dot", func(_ ctx, p *plumb.Plan[string]) error {
			if prior, _ := p.Prior().Get(); !p.Creating() && p.Planned().String() == fmt.Sprintf("%q", prior+".") {
				p.KeepPrior()
			}
			return nil
		})
		plumb.Map(s, &m.Routes).ModifyFunc("pins the main route", func(_ ctx, p *plumb.Plan[map[string]route]) error {
			if main := plumb.Entries(p)["main"]; main != nil && main.Changed() || p.Config().IsUnknown() {
				p.RequireReplace()
			}
			return nil
		})
	}
	const body = "name = %q\nroutes = { main = { host = %s }, spare = { host = %q } }"
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		api.store = func(m *model) { m.Status = status{"then", "up"} }
		w.Write(thing(body, "a", `"m"`, "s")).Apply()
		w.Write(thing(body, "a.", `"m"`, "s")).Settled()
		step(t, w, thing(body, "a.", `"m"`, "t")).Does("update").Has("name", `"a"`).Has("status", `{"created": "then", "phase": "?"}`)
		step(t, w, thing(body, "a", `<<"m">>`, "t")).Does("delete,create")
	})
}

func TestModifierOfAnUnknownCollectionsElementsCanReplace(t *testing.T) {
	type model struct {
		ID     string `tf:",computed"`
		Routes []route
	}
	r := rigOf(t, &fake[model]{}, plumb.Describe(func(s *plumb.Schema, m *model) {
		plumb.String(s, &plumb.Each(s, &m.Routes).Host).ModifyFunc("", func(_ ctx, p *plumb.Plan[string]) error {
			p.Warn("Seen", p.Planned().String())
			p.RequireReplace()
			return nil
		})
	}))
	unknown := cty.ObjectVal(map[string]cty.Value{"id": cty.NullVal(cty.String), "routes": cty.UnknownVal(r.typ.AttributeType("routes"))})
	resp := must(r.server.PlanResourceChange(r.ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: typeName, PriorState: inJSON(`{"id": "1", "routes": [{"host": "a"}]}`), Config: &wire{MsgPack: must(ctymsgpack.Marshal(unknown, r.typ))}}))
	equal(t, "the paths that replace", fmt.Sprint(resp.RequiresReplace), `[AttributeName("routes")]`)
	equal(t, "the warning", resp.Diagnostics[0].Detail, "routes[*].host: (known after apply)")
}

func TestFailedUpdateDropsWhatThePlanWroteToPrivateState(t *testing.T) {
	const planned, handled, doomed = plumb.PrivateKey[string]("planned"), plumb.PrivateKey[string]("handled"), plumb.PrivateKey[string]("doomed")
	var saw journal
	api := &fake[named]{}
	api.create = func(c ctx, want named) (named, error) { doomed.Set(c, "d"); return api.post(want), nil }
	api.read = func(c ctx, have named) (named, error) {
		for _, key := range []plumb.PrivateKey[string]{planned, handled, doomed} {
			if v, found := key.Get(c); found {
				saw.add("%s=%s", key, v)
			}
		}
		return have, nil
	}
	made := rigOf(t, api, plumb.Describe(func(s *plumb.Schema, m *named) {
		plumb.String(s, &m.Name).ModifyFunc("", func(c ctx, p *plumb.Plan[string]) error {
			name, _ := p.Planned().Get()
			planned.Set(c, name)
			return nil
		})
	})).create(inJSON(`{"name": "a"}`)).ok()
	for failure, want := range map[error][]string{
		nil:                       {"planned=b", "handled=h"},
		plumb.Partial(errRefused): {"planned=a", "handled=h"},
		errRefused:                {"planned=a", "doomed=d"},
	} {
		api.update = func(c ctx, _, want named) (named, error) { handled.Set(c, "h"); doomed.Delete(c); return want, failure }
		made.change(inJSON(`{"name": "b"}`)).read().ok()
		equal(t, fmt.Sprintf("the private state after an update that returned %#v", failure), saw.take(), want)
	}
}
