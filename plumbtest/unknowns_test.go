package plumbtest_test

import (
	"context"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	pt "github.com/plumb-tf/plumb/plumbtest"
)

func thing(a string) string {
	return `resource "raw_thing" "t" {
	  a       = ` + a + `
	  b       = "b"
	  trigger = "t"
	  list    = ["x", "y"]
	  rule { port = "1" }
	}
	`
}

var (
	// needsB takes an unknown b for a missing one, but only where it can see that a is set.
	needsB = raw{validate: func(config fields) string {
		if config["a"].IsKnown() && !config["a"].IsNull() && (config["b"].IsNull() || !config["b"].IsKnown()) {
			return "a needs b"
		}
		return ""
	}}
	keepsPrior = raw{plan: func(prior, planned fields) bool {
		if !planned["a"].IsKnown() {
			planned["a"] = prior["a"]
		}
		return false
	}}
	replacesLate = raw{plan: func(_, planned fields) bool { return planned["a"].IsKnown() }}
)

func refusing(when func(config fields) bool) raw {
	return raw{validate: func(config fields) string {
		if when(config) {
			return "Value Conversion Error"
		}
		return ""
	}}
}

func hasUnknownPart(v tftypes.Value) bool { return v.IsKnown() && !v.IsFullyKnown() }

// updates is a scenario that changes raw_thing.t.a under a faulty provider.
func updates(name string, cli bool, faulty raw, option pt.Option, parts ...string) scenario {
	return scenario{name: name, cli: cli, fails: parts, run: func(w *pt.Workspace, _ *shop) {
		w.Apply(thing(`"one"`), known)
		w.Use(faulty.provider())
		w.Plan(thing(`"two"`), option)
	}}
}

// inFiles is a scenario whose configuration has one more file.
func inFiles(name string, faulty raw, file, content, config string, option pt.Option, parts ...string) scenario {
	return scenario{name: name, fails: parts, run: func(w *pt.Workspace, _ *shop) {
		write(w, file, content)
		w.Use(faulty.provider())
		w.Plan(config, option)
	}}
}

var withUnknowns = []scenario{
	updates("a correct provider", false, raw{}, pt.Updates("raw_thing.t")),
	updates("unknown beside a known sibling", false, needsB, pt.Option{}, "with raw_thing.t.b unknown until apply, the plan fails", "a needs b"),
	updates("a lost change", true, keepsPrior, pt.Option{}, "with raw_thing.t.a unknown", "inconsistent final plan", `"one"`, `"two"`),
	updates("a late replacement", true, replacesLate, pt.Option{}, "with raw_thing.t.a unknown", "planned to stay, and then to be replaced"),
	updates("an unknown element", false, refusing(func(c fields) bool { return hasUnknownPart(c["list"]) }), pt.Option{}, "with raw_thing.t.list[0] unknown"),
	updates("an unknown in a block", false, refusing(func(c fields) bool { return hasUnknownPart(c["rule"]) }), pt.Option{}, "with raw_thing.t.rule[0].port unknown"),
	updates("unknown blocks", true, refusing(func(c fields) bool { return !c["rule"].IsKnown() }), pt.Option{}, "with raw_thing.t.rule unknown"),
	updates("two unknowns", false, refusing(func(c fields) bool { return !c["a"].IsKnown() && !c["b"].IsKnown() }), pt.Option{}, "raw_thing.t.a and raw_thing.t.b"),
	updates("all skipped", false, needsB, pt.SkipUnknowns()),
	updates("one skipped", false, needsB, pt.SkipUnknowns("raw_thing.t.b")),
	updates("a resource skipped", false, needsB, pt.SkipUnknowns("raw_thing.t")),
	updates("another skipped", false, needsB, pt.SkipUnknowns("raw_thing.t.list"), "a needs b"),
	{name: "what must be known stays so", cli: true, run: func(w *pt.Workspace, api *shop) {
		w.Apply(hatWith(`tags = ["a"]`) + `
			data "old_echo" "e" { text = "b" }
			locals { keys = setunion(shop_item.hat.tags, [data.old_echo.e.text]) }
			resource "shop_item" "each" {
			  for_each = local.keys
			  name     = each.key
			}`)
		require(api.created == 3, "the trial created objects: %d in all", api.created)
	}},
	inFiles("a fault in a module", needsB, "m/main.tf", thing(`"a"`), `module "m" { source = "./m" }`, pt.Option{}, "with module.m.raw_thing.t.b unknown").everywhere(),
	inFiles("a module skipped", needsB, "m/main.tf", thing(`"a"`), `module "m" { source = "./m" }`, pt.SkipUnknowns("module.m")),
	inFiles("a fault behind a module's argument", needsB, "m/main.tf", `variable "v" {}`, thing(`"a"`)+`module "m" {
		  source = "./m"
		  v      = raw_thing.t.a
		}`, pt.Option{}, "with raw_thing.t.b unknown"),
	inFiles("a fault in JSON", needsB, "t.tf.json", `{"resource": {"raw_thing": {"t": {"a": "a", "b": "${1}"}}}}`, "", pt.Option{}, "with raw_thing.t.b unknown"),
	inFiles("a fault in a block in JSON", refusing(func(c fields) bool { return hasUnknownPart(c["rule"]) }),
		"t.tf.json", `{"resource": {"raw_thing": {"t": {"rule": [{"port": 1}]}}}}`, "", pt.Option{}, "with raw_thing.t.rule[0].port unknown"),
	inFiles("unknown blocks in JSON", refusing(func(c fields) bool { return !c["rule"].IsKnown() }),
		"t.tf.json", `{"resource": {"raw_thing": {"t": {"rule": [{"port": 1}, {"port": 2}]}}}}`, "", pt.Option{}, "with raw_thing.t.rule unknown", "Value Conversion").everywhere(),
	inFiles("a fault in a dynamic block in JSON", refusing(func(c fields) bool { return hasUnknownPart(c["rule"]) }),
		"t.tf.json", `{"resource": {"raw_thing": {"t": {"dynamic": {"rule": {"for_each": [1], "content": {"port": "${rule.value}"}}}}}}}`, "", pt.Option{}, "with raw_thing.t.rule[0].port unknown"),
	inFiles("correct blocks in JSON", raw{}, "t.tf.json",
		`{"resource": {"raw_thing": {"t": [{"rule": {"port": 1}}], "u": {"dynamic": {"rule": {"for_each": [1], "content": {"port": "${rule.value}"}}}}}}}`, "", pt.Creates("raw_thing.u")),
	inFiles("a fault in a block that JSON refers to", needsB, "t.tf.json", `{"output": {"o": {"value": "${raw_thing.t.a}"}}}`, thing(`"a"`), pt.Option{}, "with raw_thing.t.b unknown"),
	inFiles("what JSON must know stays so", raw{}, "t.tf.json",
		`{"resource": {"raw_thing": {"u": [{"a": "${raw_thing.t.a}"}], "v": {"count": "${length(raw_thing.u.a)}"}}}}`, thing(`"a"`), pt.Creates("raw_thing.v[0]")),
	{name: "a fault in a module elsewhere", cli: true, fails: []string{"with module.m.raw_thing.t.b unknown"}, run: func(w *pt.Workspace, _ *shop) {
		write(w, "../elsewhere/main.tf", thing(`"a"`))
		w.Use(needsB.provider())
		w.Plan(`module "m" { source = "../elsewhere" }`)
	}},
	{name: "a lost change in a module", fails: []string{"with module.m.raw_thing.t.a unknown", `module.m[0].raw_thing.t: `}, run: func(w *pt.Workspace, _ *shop) {
		const call = "module \"m\" {\n source = \"./m\"\n count = 1\n}"
		write(w, "m/main.tf", thing(`"one"`))
		w.Apply(call)
		write(w, "m/main.tf", thing(`"two"`))
		w.Use(keepsPrior.provider())
		w.Plan(call)
	}},
	{name: "what must be known across modules stays so", run: func(w *pt.Workspace, _ *shop) {
		write(w, "m/main.tf", `
			variable "name" {}
			variable "keys" { default = [] }
			resource "shop_item" "named" { name = var.name }
			resource "raw_thing" "each" {
			  for_each = toset(var.keys)
			  a        = each.key
			}
			output "name" { value = shop_item.named.name }`)
		write(w, "free/main.tf.json", `{"resource": {"raw_thing": {"t": {"a": "a"}}}}`)
		w.Plan(hatWith(`tags = ["a"]`) + `
			module "first" {
			  source = "./m"
			  name   = "first"
			  keys   = shop_item.hat.tags
			}
			module "second" {
			  source   = "./m"
			  for_each = toset([module.first.name])
			  name     = "second"
			}
			module "free" { source = "./free" }`)
	}},
	{name: "what an import needs stays known", run: func(w *pt.Workspace, _ *shop) {
		w.Apply(hatWith(""))
		w.Plan(hatWith("") + `
			resource "raw_thing" "t" { a = "item-1" }
			resource "shop_item" "twin" { name = "hat" }
			import {
			  to = shop_item.twin
			  id = raw_thing.t.a
			}`)
	}},
	inFiles("a fault in one of two calls of a module", needsB, "m/main.tf", thing(`"a"`),
		`module "m" { source = "./m" }`+"\n"+`module "n" { source = "./m" }`, pt.SkipUnknowns("module.m"), "with module.n.raw_thing.t.b unknown"),
	{name: "an unknown trigger is no fault", run: func(w *pt.Workspace, api *shop) {
		config := `
			variable "price" {}
			resource "shop_item" "hat" {
			  name  = "hat"
			  price = var.price
			  lifecycle { ignore_changes = [price] }
			}
			resource "raw_thing" "t" {
			  a = shop_item.hat.price
			  b = plantimestamp()
			  lifecycle { ignore_changes = [b] }
			}`
		w.Apply(config, pt.Var("price", 1))
		// A replaced hat would have the new price.
		w.Apply(config, pt.Var("price", 2), pt.NoChanges())
		w.Plan(hatWith("price = 1\nlifecycle { prevent_destroy = true }"), pt.Keeps(hat))
		require(api.created == 1, "the trial created objects: %d in all", api.created)
	}},
	{name: "a remote value that never rests", run: func(w *pt.Workspace, api *shop) {
		w.Apply(hatWith(""))
		api.intercept(func(_ context.Context, _ string, i item) error {
			if ticking, exists := api.items[i.ID]; exists {
				ticking.Revision++
				api.items[i.ID] = ticking
			}
			return nil
		})
		w.Plan(hatWith("") + `
			data "shop_item" "now" { id = "item-1" }
			resource "raw_thing" "t" {
			  a = data.shop_item.now.revision
			  b = "b"
			}`)
	}},
	{name: "every way to write a value", run: func(w *pt.Workspace, _ *shop) {
		config := hatWith(`
			price    = (1 + 2)
			password = <<-EOT
			  päß
			EOT
			labels = {
			  "a b" = <<EOT
			x
			EOT
			  (lower("K")) = "${1}x", c = true ? "y" : "z" # a comment
			}
			tags  = [for t in ["a"] : t]
			sizes = [{ s = "s" }][*].s
			dynamic "offer" {
			  for_each = ["p", "q"]
			  content { code = offer.value }
			}
			offer { code = "r" }`)
		w.Apply(config)
		w.Apply("\ufeff" + strings.ReplaceAll(config, "\n", "\r\n"))
		write(w, "more.tf.json", `{"resource": {"raw_thing": {"t": {"count": "${shop_item.hat.price}"}}}}`)
		w.Plan(config, pt.Creates("raw_thing.t[2]"))
	}},
}

// The trial makes no second plan of its own, so Terraform must agree that what it finds is real.
func TestCLIConfirmsWhatTheTrialFinds(t *testing.T) {
	eachCLI(t, func(t *testing.T, cli string) {
		w := pt.NewUnder(t, cli, raw{}.provider())
		late := func(name string) string {
			return thing("terraform_data."+name+".output") + `resource "terraform_data" "` + name + `" { input = "two" }`
		}
		w.Apply(thing(`"one"`), known)
		w.Use(replacesLate.provider())
		w.Apply(late("first"), pt.Error("Provider produced inconsistent final plan"))
		w.Use(keepsPrior.provider())
		w.Apply(late("second"), known, pt.Equal("raw_thing.t.a", "one"), pt.Unsettled())
	})
}
