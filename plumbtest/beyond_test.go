package plumbtest_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"

	pt "github.com/plumb-tf/plumb/plumbtest"
)

const savings = "bank_account.savings"

func savingsWith(arguments string) string {
	return "resource \"bank_account\" \"savings\" {\n  name = \"savings\"\n" + arguments + "\n}\n"
}

func (b *bank) stock() { must(accounts{b}.Create(context.Background(), account{Name: "savings"})) }

// atBank is a scenario on the engine alone, which fails with the parts if there are any.
func atBank(name string, run func(w *pt.Workspace, b *bank), parts ...string) scenario {
	return scenario{name: name, fails: parts, run: func(w *pt.Workspace, _ *shop) { run(w, newBank(w)) }}
}

func (s scenario) everywhere() scenario {
	s.cli = true
	return s
}

// withIdentities is everywhere for a scenario that OpenTofu 1.11 skips.
func (s scenario) withIdentities() scenario {
	s.cli, s.identities = true, true
	return s
}

func calls(name, expression string, option pt.Option, parts ...string) scenario {
	return atBank(name, func(w *pt.Workspace, _ *bank) { w.Call(expression, option) }, parts...)
}

const parse = `provider::bank::parse_iban("DE 2 1")`

var functions = []scenario{
	atBank("a call stands apart", func(w *pt.Workspace, _ *bank) {
		write(w, "needy.tf", `variable "needed" {}`)
		w.Call(`provider::bank::parse_iban(var.text)`, pt.Var("text", `${DE} "2" 1`), pt.Returns(map[string]any{"country": "${DE}", "parts": []string{"1", `"2"`}}))
		w.Plan(`output "o" { value = `+parse+`.country }`, pt.Var("needed", 1), pt.Planned("output.o", "DE"), pt.Planned(parse+".parts", []string{"2", "1"}))
	}).everywhere(),
	calls("a null result", "provider::bank::nothing() # at all", pt.Returns[*string](nil)),
	calls("two providers", `[provider::raw::greeting(), provider::terraform::encode_expr(1), `+parse+`.country]`, pt.Returns([]string{"hello", "1", "DE"})),
	calls("another result", parse+".country", pt.Returns("FR"), `Call `+parse+`.country: got "DE", want "FR"`),
	calls("an unexpected refusal", `provider::bank::parse_iban("")`, pt.Returns(1), "Invalid function argument", "is too short").everywhere(),
	calls("no refusal", parse, pt.Error("short"), `want an error with "short", got none`),
	calls("an impure function", "provider::bank::next()", pt.Option{}, "must be pure"),
	calls("a function of no provider", "provider::aws::arn()", pt.Error("aws"), `no provider named "aws"`),
	calls("a call with an object", "provider::bank::parse_iban(shop_item.hat.id)", pt.Option{}, "cannot refer to shop_item"),
	calls("a call without its variable", "provider::bank::parse_iban(var.text)", pt.Option{}, "var.text has no value"),
	calls("a call that is cut short", "1)\n}\nlocals {\na = (1", pt.Option{}, "is not an expression"),
	atBank("a refusal hides the result", func(w *pt.Workspace, _ *bank) {
		w.Call(`provider::bank::parse_iban("")`, pt.Error("short"), pt.Returns(1))
	}, "cannot be checked"),
	atBank("functions in expressions", func(w *pt.Workspace, _ *bank) {
		w.Apply(savingsWith(`owner = "DE 1"`), pt.Equal("provider::bank::parse_iban("+savings+".owner).country", "DE"))
		pt.Get[string](w, `provider::bank::parse_ibn("")`)
	}, `has no function "parse_ibn". Did you mean "parse_iban"?`),
}

const adminToken = `ephemeral "bank_token" "admin" { role = "admin" }` + "\n"

var ephemerals = []scenario{
	atBank("ephemeral values", func(w *pt.Workspace, b *bank) {
		config := adminToken + savingsWith("pin = ephemeral.bank_token.admin.value") + `
			ephemeral "bank_token" "late" {
			  for_each = toset(["a"])
			  role     = bank_account.savings.note
			}
			ephemeral "bank_token" "numbered" {
			  count = 2
			  role  = count.index
			}`
		w.Apply(config, known, pt.NoWarnings(), pt.Planned("ephemeral.bank_token.numbered[*].role", []string{"0", "1"}),
			pt.Unknown(`ephemeral.bank_token.late["a"].value`), pt.Equal(`ephemeral.bank_token.late["a"].role`, "note-of-savings"),
			pt.Equal("ephemeral.bank_token.admin.scopes", []string{"write", "read"}))
		require(pt.Get[string](w, "ephemeral.bank_token.admin.value") == *b.pin.Load(), "the value is not the one that the apply used")
		w.Plan(config, known, pt.NoChanges())
		require(b.open.Load() == 0, "%d tokens are open", b.open.Load())
	}).everywhere(),
	atBank("another ephemeral value", func(w *pt.Workspace, _ *bank) {
		w.Apply(adminToken, known, pt.Equal("ephemeral.bank_token.admin", 1), pt.Equal("ephemeral.bank_token.admin.value", "guess"))
	}, `role = "admin"`, "value = (sensitive value)", "ephemeral.bank_token.admin.value: differs (sensitive value)").everywhere(),
	atBank("an error that quotes a token", func(w *pt.Workspace, b *bank) {
		b.closeError = errors.New("token-of-admin-1 is stuck")
		w.Plan(adminToken)
	}, "(sensitive value) is stuck"),
	atBank("a close that fails", func(w *pt.Workspace, b *bank) {
		b.closeError = errors.New("the lease is stuck")
		w.Plan(adminToken, known)
	}, "Plan: failed", "the lease is stuck").everywhere(),
}

// leaking is a scenario in which the provider does something with an account's pin.
func leaking(name, pin string, leak func(context.Context, *account, string), parts ...string) scenario {
	return atBank(name, func(w *pt.Workspace, b *bank) {
		b.leak = leak
		w.Apply(`variable "pin" { ephemeral = true }`+"\n"+savingsWith("pin = var.pin"), known, pt.Var("pin", pin))
	}, parts...)
}

const noteLeaks = "bank_account.savings.note has the value of bank_account's pin"

var writeOnly = []scenario{
	leaking("a pin that is kept nowhere", "hunter2", nil),
	leaking("a pin in an attribute", "hunter2", intoNote, "Apply: The state holds a write-only value", noteLeaks),
	leaking("a pin in private state", "hunter2\n<\"ä\">", intoMemo, "the private state of bank_account.savings has the value"),
	leaking("a pin in an identity", "hunter2", intoIdentity, "the identity of bank_account.savings has the value"),
	leaking("a pin in a URL", "hunter2 @/+", intoURL, noteLeaks),
	leaking("a pin in base64", "hunter2", intoHeader, noteLeaks),
	leaking("a short pin", "a-1", intoNote),
	leaking("a pin that is a word", "default", intoNote),
	leaking("a pin that is part of a word", "note-of-sav", nil),
	atBank("a token in a module's block", func(w *pt.Workspace, b *bank) {
		b.leak = intoNote
		write(w, "m/main.tf", adminToken+savingsWith(`card { code = "${ephemeral.bank_token.admin.value}!" }`))
		w.Apply(`module "m" { source = "./m" }`, known)
	}, "module.m.bank_account.savings.note has the value of bank_account's card[*].code").everywhere(),
	atBank("a pin in a plan", func(w *pt.Workspace, _ *bank) {
		w.Use(raw{planPrivate: func(config fields) []byte { return []byte(config["secret"].String()) }}.provider())
		w.Plan(`resource "raw_thing" "t" { secret = "hunter2" }`, known)
	}, "Plan: The plan holds a write-only value", "the private state of raw_thing.t has the value of raw_thing's secret").everywhere(),
	atBank("a pin that a later refresh brings", func(w *pt.Workspace, b *bank) {
		w.Apply(savingsWith(`pin = "hunter2"`))
		b.misread = func(a *account) { a.Note = *b.pin.Load() }
		w.Plan(savingsWith(""))
	}, "Plan: The plan holds", noteLeaks),
	atBank("a pin that the first refresh brings", func(w *pt.Workspace, b *bank) {
		b.misread = func(a *account) { a.Note = *b.pin.Load() }
		w.Apply(savingsWith(`pin = "hunter2"`))
	}, "after the apply: The plan holds", noteLeaks),
	atBank("a pin that an import brings", func(w *pt.Workspace, b *bank) {
		w.Apply(savingsWith(`pin = "hunter2"`))
		b.misread = func(a *account) { a.Memo = *b.pin.Load() }
		w.Import(savings)
	}, "Import by identity: The state holds"),
	atBank("a pin in an attribute that exposes it", func(w *pt.Workspace, b *bank) {
		b.leak = intoNote
		w.Apply(savingsWith(`pin = "hunter2"`), pt.Exposes("note"))
		w.Destroy()
	}),
	atBank("a pin in an attribute, disabled", func(w *pt.Workspace, b *bank) {
		b.leak = intoNote
		w.Disable("write-only-leak")
		w.Apply(savingsWith(`pin = "hunter2"`))
	}),
	atBank("a pin in an ignored attribute", func(w *pt.Workspace, b *bank) {
		b.leak = intoNote
		w.Apply(savingsWith(`pin = "hunter2"`), pt.Ignore("note"))
	}, noteLeaks, "name with Exposes"),
	atBank("a pin in an attribute that an import ignores", func(w *pt.Workspace, b *bank) {
		w.Apply(savingsWith(`pin = "hunter2"`))
		b.misread = func(a *account) { a.Note = *b.pin.Load() }
		w.Import(savings, pt.Ignore("note"))
	}, noteLeaks),
	leaking("a pin in basic auth inside a text", "hunter2", func(_ context.Context, a *account, pin string) {
		a.Note = "Authorization: Basic " + base64.RawURLEncoding.EncodeToString([]byte("me?:"+pin))
	}, noteLeaks),
	leaking("a pin in hex", "hunter2", func(_ context.Context, a *account, pin string) { a.Note = fmt.Sprintf("0x%X", pin) }, noteLeaks),
	atBank("a pin that is also an argument", func(w *pt.Workspace, b *bank) {
		b.leak = intoNote
		w.Apply(savingsWith("pin = \"hunter2\"\nowner = \"Mr HUNTER2\""))
		w.Apply(savingsWith("pin = \"hunter2\""))
	}),
	atBank("a pin that is also a provider's argument, in private state and an identity", func(w *pt.Workspace, b *bank) {
		b.leak = func(_ context.Context, a *account, pin string) { a.Memo, a.Branch = pin, &pin }
		w.Apply(savingsWith(`pin = "hunter2"`)+"provider \"raw\" { owner = \"hunter2\" }\nresource \"raw_thing\" \"t\" {}", known)
	}),
	atBank("a pin that a binary leaks", func(w *pt.Workspace, _ *bank) {
		w.Use(pt.Binary("bank", must(os.Executable())))
		w.Apply(savingsWith(`pin = "hunter2"`), known)
	}, noteLeaks).everywhere(),
	atBank("a pin that is also an argument on protocol 5", func(w *pt.Workspace, _ *bank) {
		w.Plan(savingsWith(`pin = "hunter2"`)+`data "old_echo" "e" { text = "hunter2" }`, known)
	}).everywhere(),
	atBank("a pin that is also terraform_data's", func(w *pt.Workspace, _ *bank) {
		w.Apply(savingsWith(`pin = "hunter2"`)+`resource "terraform_data" "d" { input = "${bank_account.savings.note} hunter2" }`, known)
	}),
	atBank("a pin that was stored before", func(w *pt.Workspace, _ *bank) {
		w.Apply(hatWith(""))
		w.Apply(hatWith("") + savingsWith(`pin = "item-1"`))
	}),
	atBank("a pin from another resource", func(w *pt.Workspace, _ *bank) {
		w.Apply(hatWith("") + savingsWith("pin = local.pin") + "locals { pin = shop_item.hat.token }")
	}),
	atBank("a pin that is read back", func(w *pt.Workspace, _ *bank) {
		w.Apply(savingsWith(`pin = "hunter2"`)+readBack, pt.Equal("data.bank_statement.s.secret", "hunter2"))
	}),
	atBank("a pin that is read back in clear", func(w *pt.Workspace, _ *bank) {
		w.Apply(savingsWith("pin = \"hunter2\"\nowner = \"careless\"") + readBack)
	}, "data.bank_statement.s.text has the value"),
}

const readBack = `data "bank_statement" "s" { name = bank_account.savings.name }`

var identities = []scenario{
	atBank("an identity", func(w *pt.Workspace, _ *bank) {
		w.Apply(savingsWith(""), known)
		w.Import(savings, pt.Equal("identity."+savings, map[string]string{"name": "savings", "branch": "main"}))
		w.Apply(savingsWith("")+"import {\n to = bank_account.savings\n identity = { name = \"savings\" }\n}", known)
		w.Import(savings)
		w.Import(savings, pt.ImportIdentity(map[string]string{"name": "${none}"}), pt.Error("Cannot import non-existent remote object"))
	}).withIdentities(),
	atBank("an import of another identity", func(w *pt.Workspace, _ *bank) {
		w.Apply(savingsWith("")+`resource "bank_account" "other" { name = "other" }`, known)
		w.Import(savings, pt.ImportIdentity(map[string]string{"name": "other"}))
	}, "Import by identity: bank_account.savings is imported otherwise", `in the identity, name: got "other", want "savings"`).withIdentities(),
	atBank("another identity", func(w *pt.Workspace, _ *bank) {
		w.Apply(savingsWith(""), known, pt.Equal("identity."+savings+".branch", "side"))
	}, `got "main", want "side"`),
	atBank("a skip hides no failure", func(w *pt.Workspace, _ *bank) {
		w.Apply(savingsWith(""), known, pt.Equal("identity."+savings+".branch", "main"), pt.Equal(savings+".name", "other"))
	}, `got "savings", want "other"`).everywhere(),
	atBank("an older identity", func(w *pt.Workspace, b *bank) {
		b.stock()
		w.Store(savings, 0, `{"name": "savings"}`, pt.StoredIdentity(0, `{}`))
		w.Plan(savingsWith(""))
	}, "the old identity has no title").withIdentities(),
	atBank("an identity in a plan", func(w *pt.Workspace, _ *bank) {
		w.Plan(savingsWith(""), pt.Planned("identity."+savings, 1))
	}, "only a state has identities"),
	atBank("an identity that is no object", func(w *pt.Workspace, _ *bank) {
		w.Apply(savingsWith(""))
		w.Import(savings, pt.ImportIdentity("savings"))
	}, "the identity is not an object"),
	mistake("an identity that is no JSON", func(w *pt.Workspace) { w.Store(hat, 0, "{}", pt.StoredIdentity(0, "1")) }, "StoredIdentity: the attributes are not"),
}

func moved(from string) string { return "moved {\n from = " + from + "\n to = bank_account.savings\n}" }

// moving is a scenario in which the account takes over an object that a provider stored.
func moving(name, source, from string, parts ...string) scenario {
	return atBank(name, func(w *pt.Workspace, b *bank) {
		b.stock()
		w.Store(from, 0, `{"title": "savings"}`, pt.StoredBy(source))
		w.Apply(savingsWith("")+moved(from), known, pt.Moves(from, savings), pt.Equal(savings+".note", "note-of-savings"))
	}, parts...)
}

var moves = []scenario{
	moving("a move from a type that is gone", "bank", "bank_deposit.d").everywhere(),
	moving("a move from a fork", "rival/bank", "bank_savings.s"),
	moving("a move that the provider refuses", "acme/other", "piggy_bank.p", "Apply: failed", "piggy_bank"),
	moving("a move from no source", "a/b/c/d", "piggy_bank.p", `"a/b/c/d" is not a provider's source`),
	atBank("a move with a change", func(w *pt.Workspace, b *bank) {
		b.stock()
		w.Apply(`resource "raw_thing" "t" { a = "savings" }`, known)
		config, move := savingsWith(`owner = "me"`)+moved("raw_thing.t"), pt.Moves("raw_thing.t", savings)
		w.Plan(config, known, pt.Updates(savings), move)
		w.Plan(config, known, move)
	}, "bank_account.savings is updated, want it kept", "moved from raw_thing.t").everywhere(),
	atBank("a move from elsewhere", func(w *pt.Workspace, _ *bank) {
		w.Apply(`resource "bank_account" "old" { name = "savings" }`)
		w.Plan(savingsWith("")+moved("bank_account.old"), pt.Moves("bank_account.older", savings))
	}, "is moved from bank_account.old, want it moved from bank_account.older"),
	fails("no move", pt.Moves("shop_item.cap", hat), "shop_item.hat is not moved, want it moved from shop_item.cap"),
	fails("a move to nowhere", pt.Moves(hat, "shop_item.cap"), "shop_item.cap is not in the plan"),
	fails("a move in place", pt.Moves(hat, hat), "use Keeps"),
}
