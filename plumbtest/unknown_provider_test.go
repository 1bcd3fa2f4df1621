package plumbtest_test

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/plumb-tf/plumb"
	pt "github.com/plumb-tf/plumb/plumbtest"
)

const rawProviderBlock = `provider "raw" {
	  base    = "http://127.0.0.1:1"
	  owner   = "team"
	  retries = 3
	  token   = "hunter2"
	}
	`

func anyUnknown(block fields) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(block)), func(v tftypes.Value) bool { return !v.IsKnown() })
}

// owning plans the provider's owner as each thing's trigger. It behaves as unready says while any argument is unknown.
func owning(unready func(block fields) (raw, string)) raw {
	return raw{configure: func(block fields) (raw, string) {
		require(block["base"].IsKnown(), "the trial hid the address of the API")
		if anyUnknown(block) {
			return unready(block)
		}
		return raw{trigger: new(block["owner"])}, ""
	}}
}

var (
	usesWhatIsKnown = owning(func(block fields) (raw, string) { return raw{trigger: new(block["owner"])}, "" })
	forgetsOwner    = owning(func(fields) (raw, string) {
		return raw{trigger: new(tftypes.NewValue(tftypes.String, tftypes.UnknownValue))}, ""
	})
)

// configured is a scenario that plans an existing thing under a provider.
func configured(name string, provider raw, file, block string, option pt.Option, parts ...string) scenario {
	return scenario{name: name, fails: parts, run: func(w *pt.Workspace, _ *shop) {
		write(w, file, block)
		w.Use(provider.provider())
		w.Apply(`resource "raw_thing" "t" {}`, known)
		w.Plan(`resource "raw_thing" "t" {}`, option)
	}}
}

func natively(name string, provider raw, option pt.Option, parts ...string) scenario {
	return configured(name, provider, "provider.tf", rawProviderBlock, option, parts...)
}

var withUnknownProvider = []scenario{
	natively("a provider that plans from its known arguments", usesWhatIsKnown, pt.Option{}).everywhere(),
	natively("a provider that refuses an unknown argument", owning(func(fields) (raw, string) { return raw{}, "Unknown token" }), pt.Option{}),
	natively("a replacement for an unrelated provider argument", forgetsOwner, pt.Option{},
		"with provider.raw.retries unknown", "no bearing", "raw_thing.t, because of trigger").everywhere(),
	natively("a replacement for an unknown token", forgetsOwner, pt.SkipUnknowns("provider.raw.retries"), "with provider.raw.token unknown"),
	natively("a provider block skipped", forgetsOwner, pt.SkipUnknowns("provider.raw")),
	configured("an address that comes from a local", usesWhatIsKnown, "provider.tf", `locals { api = "http://127.0.0.1:1" }
		provider "raw" {
		  base  = local.api
		  owner = "team"
		}`, pt.Option{}),
	configured("a provider block in JSON", forgetsOwner, "p.tf.json", `{"provider": {"raw": {"owner": "team", "token": "hunter2"}}}`, pt.Option{},
		"with provider.raw.token unknown"),
	natively("a provider that takes no other token", raw{configure: func(block fields) (raw, string) {
		if block["token"].IsKnown() && !block["token"].Equal(text("hunter2")) {
			return raw{}, "Unauthorized"
		}
		return forgetsOwner.configure(block)
	}}, pt.SkipUnknowns("provider.raw.retries"), "with provider.raw.token unknown"),
	natively("a plan that needs a client", owning(func(fields) (raw, string) { return raw{planError: "No client"}, "" }), pt.Option{},
		"with provider.raw.retries unknown until apply, the plan fails", "No client"),
	natively("a refresh that crashes without a client", owning(func(block fields) (raw, string) {
		return raw{trigger: new(block["owner"]), read: func(fields) { panic("no client") }}, ""
	}), pt.Option{}, "with provider.raw.owner unknown until apply, the provider crashes", "no client").everywhere(),
	{name: "a plan that takes an unknown owner for a default", fails: []string{"with provider.raw.owner unknown", "inconsistent final plan"}, run: func(w *pt.Workspace, _ *shop) {
		w.Use(owning(func(fields) (raw, string) { return raw{trigger: new(text("nobody"))}, "" }).provider())
		w.Plan(rawProviderBlock + `resource "raw_thing" "t" {}`)
	}},
	{name: "aliases of a provider", cli: true, run: func(w *pt.Workspace, _ *shop) {
		const one = rawProviderBlock + `resource "raw_thing" "t" {}` + "\n"
		w.Use(usesWhatIsKnown.provider())
		w.Apply(one, known)
		w.Apply(one+`provider "raw" {
			  alias = "west"
			  owner = "west"
			}
			resource "raw_thing" "west" { provider = raw.west }`, pt.Equal("raw_thing.t.trigger", "team"), pt.Equal("raw_thing.west.trigger", "west"))
		w.Destroy()
		w.Apply(one, known)
	}},
	{name: "a provider on Plumb with a data source", cli: true, run: func(w *pt.Workspace, api *shop) {
		type block struct {
			Token string `tf:",sensitive"`
		}
		itself := func(s *shop) *shop { return s }
		w.Use(pt.Protocol6("shop", plumb.NewProvider("example.com/acme/shop", func(context.Context, block) (*shop, error) { return api, nil },
			plumb.Resource("shop_item", itself), plumb.DataSource("shop_item", itself)).Server))
		write(w, "provider.tf", `provider "shop" { token = "hunter2" }`)
		w.Apply(hatWith(""))
		w.Plan(hatWith(""), pt.NoChanges())
		w.Plan(hatWith("") + `data "shop_item" "d" { id = "item-1" }`)
		w.Plan(hatWith("") + `resource "shop_item" "twin" { name = "hat" }
			import {
			  to = shop_item.twin
			  id = "item-1"
			}
			resource "shop_item" "each" {
			  count = shop_item.hat.revision
			  name  = "each"
			}`)
	}},
}
