package plumbtest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/plumb-tf/plumb"
	pt "github.com/plumb-tf/plumb/plumbtest"
)

const hat = "shop_item.hat"

// known spares the scenarios that are not about unknown values their time under a CLI.
var known = pt.SkipUnknowns()

func hatWith(arguments string) string {
	return "resource \"shop_item\" \"hat\" {\n  name = \"hat\"\n" + arguments + "\n}\n"
}

func write(w *pt.Workspace, name, content string) {
	path := filepath.Join(w.Dir(), name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		panic(err)
	}
}

func require(ok bool, format string, args ...any) {
	if !ok {
		panic(fmt.Sprintf(format, args...))
	}
}

func warnOf(operation string) func(context.Context, string, item) error {
	return func(ctx context.Context, called string, _ item) error {
		if called == operation {
			plumb.Warn(ctx, "Low stock", "Few are\nleft.")
		}
		return nil
	}
}

var passing = []scenario{
	{name: "life cycle", cli: true, run: func(w *pt.Workspace, api *shop) {
		config := `
			variable "name" { default = "hat" }
			variable "price" { type = number }
			resource "shop_item" "hat" {
			  name   = var.name
			  price  = var.price
			  tags   = ["wool", "red"]
			  sizes  = ["s", "m", "l"]
			  labels = {}
			  offer { code = "x" }
			}
			output "id" { value = shop_item.hat.id }
			output "none" { value = null }`
		w.Apply(config, known, pt.Var("price", int64(1)<<60+1), pt.NoWarnings(),
			pt.Creates(hat), pt.Unknown(hat+".id"), pt.Unknown("output.id"), pt.Planned(hat+".offer[0].percent", 10),
			pt.Equal(hat+".price", int64(1)<<60+1), pt.Equal(hat+".tags", []string{"wool", "red"}), pt.Null(hat+".password"), pt.Null("output.none"),
			pt.Equal(hat+".offer", []map[string]any{{"code": "x", "percent": 10}}), pt.Equal(`startswith(output.id, "item-")`, true))
		id := pt.Get[string](w, hat+".id")
		w.Apply(config, known, pt.Var("price", 5), pt.Updates(hat), pt.Planned(hat+".id", id), pt.Unknown(hat+".revision"), pt.Equal(hat+".revision", 2))
		api.edit(id, func(i *item) { i.Price = new(int64(6)) })
		w.Import(hat, pt.Equal(hat+".sizes", []string{"l", "m", "s"}), pt.Equal(hat+".price", 6))
		w.Plan(config, known, pt.Var("price", 6), pt.NoChanges(), pt.Keeps(hat))
		w.Plan(config, known, pt.Var("price", 6), pt.Var("name", "cap"), pt.Replaces(hat))
		w.Destroy(pt.Deletes(hat))
		require(len(api.ids()) == 0, "Destroy left %v", api.ids())
	}},
	{name: "errors and warnings", cli: true, run: func(w *pt.Workspace, api *shop) {
		w.Plan(hatWith("offer {\n code = \"x\"\n percent = 100\n}"), pt.Error("must be between 1 and 99"))
		w.Plan(`resource "shop_item" {`, pt.Error("Unclosed configuration block"))
		api.fail("create", errors.New("closed today"))
		w.Apply(hatWith(""), pt.Creates(hat), pt.Error("closed today"))
		api.intercept(warnOf("create"))
		w.Apply(hatWith(""), known, pt.Warning("Low stock: Few are left"))
		api.intercept(warnOf("read"))
		w.Import(hat, pt.Warning("Low stock: Few are left"))
		w.Import(hat, pt.ImportID("-missing"), pt.Error("Cannot import non-existent remote object"))
		api.fail("delete", errors.New("in use"))
		w.Destroy(pt.Error("in use"), pt.Equal(hat+".name", "hat"))
		api.intercept(nil)
	}},
	{name: "an older stored object", cli: true, run: func(w *pt.Workspace, api *shop) {
		must(api.Create(context.Background(), item{Name: "hat"}))
		w.Store(hat, 0, `{"id": "item-1", "title": "hat"}`)
		w.Apply(hatWith(""), known, pt.NoChanges(), pt.Equal(hat+".id", "item-1"))
	}},
	{name: "an older state file", cli: true, run: func(w *pt.Workspace, api *shop) {
		must(api.Create(context.Background(), item{Name: "hat"}))
		w.LoadState([]byte(`{"version": 4, "serial": 7, "lineage": "x", "resources": [{"mode": "managed", "type": "shop_item", "name": "cap",
			"provider": "provider[\"example.com/acme/shop\"]", "instances": [{"schema_version": 0, "attributes": {"id": "item-1", "title": "hat"}}]}]}`))
		w.Apply(hatWith("")+"moved {\n from = shop_item.cap\n to = shop_item.hat\n}", pt.Keeps(hat), pt.Equal(hat+".id", "item-1"))
	}},
	{name: "modules, sources, functions and protocol 5", cli: true, run: func(w *pt.Workspace, _ *shop) {
		write(w, "a module/main.tf", `
			terraform {
			  required_providers { shop = { source = "example.com/acme/shop" } }
			}
			variable "names" {}
			resource "shop_item" "each" {
			  count = length(var.names)
			  name  = var.names[count.index]
			}`)
		write(w, "name.txt", "cap")
		w.Apply(`
			variable "secret" { ephemeral = true }
			data "old_echo" "e" { text = provider::raw::greeting() }
			module "m" {
			  source   = "./a module"
			  for_each = toset(["k"])
			  names    = [data.old_echo.e.text, file("name.txt")]
			}`, pt.Var("secret", "hunter2"), pt.Creates(`module.m["k"].shop_item.each[1]`), pt.Planned("data.old_echo.e.text", "hello"),
			pt.Equal(`module.m["k"].shop_item.each[*].name`, []string{"hello", "cap"}))
		w.Import(`module.m["k"].shop_item.each[1]`)
	}},
	{name: "an import block", cli: true, run: func(w *pt.Workspace, api *shop) {
		must(api.Create(context.Background(), item{Name: "hat"}))
		w.Apply(hatWith("price = 1")+"import {\n to = shop_item.hat\n id = \"item-1\"\n}", pt.Updates(hat), pt.Equal(hat+".id", "item-1"))
	}},
	{name: "unsettled on purpose", run: func(w *pt.Workspace, _ *shop) {
		w.Apply(hatWith("labels = { at = uuid() }"), pt.Unsettled())
	}},
	{name: "a secret that an error quotes in JSON", cli: true, fails: []string{`{"(sensitive value)":"(sensitive value)"}`}, run: func(w *pt.Workspace, api *shop) {
		api.intercept(func(_ context.Context, _ string, i item) error {
			return errors.New(string(must(json.Marshal(i.Labels))))
		})
		w.Apply(`variable "labels" {
			  type      = map(string)
			  sensitive = true
			}
			`+hatWith("labels = var.labels"), known, pt.Var("labels", map[string]string{"hunter2<": "&hunter2"}))
	}},
	{name: "ignored in an import", run: func(w *pt.Workspace, _ *shop) {
		w.Apply(hatWith(`password = "hunter2"`), pt.Equal(hat+".password", "hunter2"), pt.Option{})
		w.Import(hat, pt.Ignore("password"))
		require(pt.Get[struct{ Token string }](w, hat).Token == "token-of-item-1", "Get hides a sensitive value from the test")
	}},
}

// fails is a scenario that applies one item.
func fails(name string, option pt.Option, parts ...string) scenario {
	return scenario{name: name, fails: parts, run: func(w *pt.Workspace, _ *shop) {
		w.Apply(hatWith("price = 1\ntags = [\"a\", \"b\"]\nsizes = [\"s\", \"m\"]\nlabels = { k = \"v\" }\npassword = \"hunter2\""), option)
	}}
}

// quoting is a scenario whose provider, which masks nothing itself, spells a secret in the detail of an error.
func quoting(name, secret string, spell func(string) string) scenario {
	return scenario{name: name, fails: []string{"Refused", "(sensitive value)"}, run: func(w *pt.Workspace, _ *shop) {
		w.Use(raw{validate: func(fields) string { return "Refused\n\nThe API got " + spell(secret) }}.provider())
		w.Plan(fmt.Sprintf(`resource "raw_thing" "t" { secret = %q }`, secret))
	}}
}

var failing = []scenario{
	fails("Updates", pt.Updates(hat), "Apply: shop_item.hat is created, want it updated", `+ name     = "hat"`, "+ password = (sensitive value)"),
	fails("Replaces", pt.Replaces(hat), "want it replaced"),
	fails("Deletes", pt.Deletes(hat), "want it deleted"),
	fails("Keeps", pt.Keeps(hat), "want it kept"),
	fails("Creates", pt.Creates("shop_item.hta"), `shop_item.hta is not in the plan, want it created. Did you mean "shop_item.hat"?`),
	fails("NoChanges", pt.NoChanges(), "the plan has changes, want none"),
	fails("Unknown", pt.Unknown(hat+".name"), `shop_item.hat.name: got "hat", want (known after apply)`),
	fails("Planned", pt.Planned(hat+".id", "item-1"), `got (known after apply), want "item-1"`),
	fails("Equal", pt.Equal(hat+".price", "1"), `shop_item.hat.price: got 1, want "1"`),
	fails("Equal on a set", pt.Equal(hat+".tags", []string{"c", "a"}), `lacks "c"`, `has the unexpected "b"`),
	fails("Equal on a list", pt.Equal(hat+".sizes", []string{"m", "s"}), `got ["s", "m"], want ["m", "s"]`),
	fails("Equal on a map", pt.Equal(hat+".labels", map[string]string{"j": "v"}), "j: is missing", `k: is unexpected: "v"`),
	fails("Equal on a secret", pt.Equal(hat+".password", "hunter22"), "shop_item.hat.password: differs (sensitive value)"),
	fails("Equal around a secret", pt.Equal(hat, 1), "password = (sensitive value)"),
	fails("Equal on no attribute", pt.Equal(hat+".prize", 1), `"prize"`),
	fails("Null", pt.Null(hat+".offer"), "got [], want null"),
	fails("Null on no resource", pt.Null("shop_itme.hat.id"), `there is no shop_itme. Did you mean "shop_item"?`),
	fails("Error", pt.Error("sold out"), `want an error with "sold out", got none`),
	fails("Warning", pt.Warning("stock"), `want a warning with "stock", got none`),
	fails("Unsettled", pt.Unsettled(), "is empty, and Unsettled expects changes"),
	{name: "NoWarnings", cli: true, fails: []string{"want no warnings", "Warning: Low stock"}, run: func(w *pt.Workspace, api *shop) {
		api.intercept(warnOf("create"))
		w.Apply(hatWith(""), known, pt.NoWarnings())
	}},
	{name: "a wrong plan is not applied", fails: []string{"is replaced, want it updated"}, run: func(w *pt.Workspace, api *shop) {
		w.Apply(hatWith(""))
		api.intercept(func(_ context.Context, operation string, _ item) error {
			if operation == "create" {
				api.items["applied"] = item{} // which would be left
			}
			return nil
		})
		w.Apply(`resource "shop_item" "hat" { name = "cap" }`, pt.Updates(hat))
	}},
	{name: "another error", fails: []string{`want an error with "sold out", got:`, `"name" is required`}, run: func(w *pt.Workspace, _ *shop) {
		w.Plan(`resource "shop_item" "hat" {}`, pt.Error("sold out"))
	}},
	{name: "an error hides the plan", fails: []string{"cannot be checked"}, run: func(w *pt.Workspace, _ *shop) {
		w.Plan(`resource "shop_item" "hat" {}`, pt.Error("required"), pt.Creates(hat))
	}},
	{
		name: "an error that quotes a secret", cli: true,
		fails: []string{"Apply: failed:", "with shop_item.hat", `on step.tf line 1: resource "shop_item" "hat" { …`, "(sensitive value) is too weak"},
		run: func(w *pt.Workspace, api *shop) {
			api.fail("create", errors.New("hunter2 is too weak"))
			w.Apply(hatWith(`password = "hunter2"`), known)
		},
	},
	{name: "a secret in a plan that fails", fails: []string{"(sensitive value) is refused"}, run: func(w *pt.Workspace, api *shop) {
		w.Apply(hatWith(""))
		api.fail("read", errors.New("hunter2 is refused"))
		w.Plan(hatWith(`password = "hunter2"`))
	}},
	quoting("a secret of several lines", "BEGIN\n\nhunter2\nEND\n", func(secret string) string { return secret }),
	quoting("a secret in JSON", "hunter2&co", func(secret string) string { return string(must(json.Marshal(secret))) }),
	quoting("a secret in a URL", "hunter2&co", url.QueryEscape),
	{name: "a perpetual diff", cli: true, fails: []string{"the plan after the apply is not empty", `~ a      = "HAT" -> "hat"`}, run: func(w *pt.Workspace, _ *shop) {
		w.Use(raw{read: func(have fields) { have["a"] = text("HAT") }}.provider())
		w.Apply(`resource "raw_thing" "t" { a = "hat" }`, known)
	}},
	{name: "a broken read", fails: []string{"the plan after the apply fails", "down"}, run: func(w *pt.Workspace, api *shop) {
		api.fail("read", errors.New("down"))
		w.Apply(hatWith(""))
	}},
	{name: "an import with gaps", cli: true, fails: []string{"is imported otherwise", "password: got null, want (sensitive value)"}, run: func(w *pt.Workspace, _ *shop) {
		w.Apply(hatWith(`password = "hunter2"`), known)
		w.Import(hat)
	}},
	{name: "an import of another object", fails: []string{`name: got "cap", want "hat"`}, run: func(w *pt.Workspace, _ *shop) {
		w.Apply(hatWith("") + `resource "shop_item" "cap" { name = "cap" }`)
		w.Import(hat, pt.ImportID(pt.Get[string](w, "shop_item.cap.id")))
	}},
	{name: "a panic in the provider", cli: true, fails: []string{"panic: no rule", "raw_test.go"}, run: func(w *pt.Workspace, _ *shop) {
		w.Apply(hatWith(""), known)
		w.Use(raw{validate: func(fields) string { panic("no rule") }}.provider())
		w.Apply(hatWith("") + `resource "raw_thing" "t" {}`)
	}},
}

var cleaningUp = []scenario{
	{name: "after a panic", fails: []string{"the test panicked"}, run: func(w *pt.Workspace, _ *shop) {
		w.Apply(hatWith(""))
		panic("oops")
	}},
	{name: "after half an apply", cli: true, fails: []string{"the name hat is taken"}, run: func(w *pt.Workspace, _ *shop) {
		w.Apply(hatWith("")+`resource "shop_item" "twin" { name = shop_item.hat.name }`, known)
	}},
	{name: "after a configuration that does not load", cli: true, fails: []string{"Unclosed"}, run: func(w *pt.Workspace, _ *shop) {
		w.Apply(`variable "v" {}`+"\n"+hatWith("price = var.v"), known, pt.Var("v", 1))
		w.Apply("locals {")
	}},
	{name: "with a broken read", cli: true, run: func(w *pt.Workspace, api *shop) {
		w.Apply(hatWith(""), known)
		api.fail("read", errors.New("down"))
	}},
	{
		name: "leftovers", cli: true, left: 1,
		fails: []string{"could not be destroyed", `shop_item.hat id="item-1" name="hat"`, "(sensitive value) holds it"},
		run: func(w *pt.Workspace, api *shop) {
			w.Apply(hatWith(""), known)
			api.fail("delete", errors.New("token-of-item-1 holds it"))
		},
	},
	{name: "a stored object that was never applied", left: 1, run: func(w *pt.Workspace, api *shop) {
		must(api.Create(context.Background(), item{Name: "hat"}))
		w.Store(hat, 0, `{"id": "item-1"}`)
		w.Apply(hatWith(""), pt.Error("the title is missing"))
	}},
}

func mistake(name string, run func(w *pt.Workspace), parts ...string) scenario {
	return scenario{name: name, fails: parts, run: func(w *pt.Workspace, _ *shop) { run(w) }}
}

var mistakes = []scenario{
	fails("an option of another step", pt.ImportID("x"), "ImportID is not for this step, but for Import"),
	fails("an undeclared variable", pt.Var("x", 1), `declares no variable "x"`),
	fails("a value that JSON cannot hold", pt.Equal(hat+".id", make(chan int)), "unsupported type"),
	fails("a flat-map path", pt.Equal(hat+".tags.%", 2), "write length(...)"),
	fails("an empty error", pt.Error(" "), "the text is empty"),
	fails("an index in a place", pt.SkipUnknowns(hat+".sizes[0]"), "has an index"),
	fails("a bad address", pt.Creates("hat"), "Creates: "),
	mistake("Equal in a plan", func(w *pt.Workspace) { w.Plan("", pt.Equal("1", 1)) }, "Equal is not for this step"),
	mistake("a missing provider", func(w *pt.Workspace) { w.Plan(`resource "aws_vpc" "v" {}`, pt.Error("aws")) }, `no provider named "aws"`),
	mistake("an address for a name", func(w *pt.Workspace) { w.Use(pt.Binary("acme/shop", "x")) }, "only the last part"),
	mistake("a missing binary", func(w *pt.Workspace) { w.Use(pt.Binary("shop", "nowhere")) }, "nowhere"),
	mistake("an empty provider", func(w *pt.Workspace) { w.Use(pt.Provider{}) }, "the Provider is empty"),
	mistake("a nil server", func(w *pt.Workspace) { w.Use(pt.Protocol6("shop", nil)); w.Plan(hatWith("")) }, "while it started"),
	mistake("import first", func(w *pt.Workspace) { w.Import(hat) }, "call Apply first"),
	mistake("import of a block", func(w *pt.Workspace) { w.Apply(hatWith("count = 1")); w.Import(hat) }, "such as shop_item.hat[0]"),
	mistake("Get of another type", func(w *pt.Workspace) { w.Apply(hatWith("")); pt.Get[int](w, hat+".id") }, "Get shop_item.hat.id: ", "int"),
	mistake("Get before an upgrade", func(w *pt.Workspace) { w.Store(hat, 0, "{}"); pt.Get[string](w, hat+".id") }, "apply first"),
	mistake("Store of no JSON", func(w *pt.Workspace) { w.Store(hat, 0, "id = 1") }, "not a JSON object"),
	mistake("Store of no type", func(w *pt.Workspace) { w.Store("shop_box.b", 0, "{}") }, "resource type shop_box"),
	mistake("Store over an object", func(w *pt.Workspace) { w.Apply(hatWith("")); w.Store(hat, 0, "{}") }, "would be forgotten"),
	mistake("LoadState over an object", func(w *pt.Workspace) { w.Apply(hatWith("")); w.LoadState(nil) }, "would be forgotten"),
}
