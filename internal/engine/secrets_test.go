package engine_test

import (
	"context"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/client"
)

// Function is provider::test::refuse, which quotes its last argument.
func (f *fake) Function(context.Context, string) (function.Function, bool) {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "first", Type: cty.String}, {Name: "words", Type: cty.List(cty.String)}},
		Type:   function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if args[1].LengthInt() == 0 {
				return edit(f.onCall, args[0]), nil
			}
			return cty.NilVal, function.NewArgErrorf(1, "refused %#v", args[1])
		},
	}), true
}

func TestProviderFunctionDoesNotQuoteSecrets(t *testing.T) {
	const head = `
terraform {
  required_providers {
    test = { source = "hashicorp/test" }
  }
}
variable "e" {
  ephemeral = true
  default   = "SECRET2"
}
`
	got := describe(newWorld(t).try(head + `locals { a = provider::test::refuse("", ["plain", sensitive("SECRET1"), var.e]) }`))
	contains(t, got, `"words" parameter`, "plain", "(sensitive value)")
	if strings.Contains(got, "SECRET") {
		t.Errorf("it shows a secret:\n%s", got)
	}
	got = describe(newWorld(t).try(head + `output "o" { value = provider::test::refuse(sensitive("x"), []) }`))
	contains(t, got, "Output refers to sensitive values")
}

func TestResourceErrorDoesNotQuoteTheProvidersSecrets(t *testing.T) {
	w := newWorld(t)
	w.onApply = func(client.ApplyRequest, *client.Applied) client.Diagnostics {
		return client.Diagnostics{{Summary: "Refused", Detail: "by SECRET1 today"}}
	}
	contains(t, describe(w.try(`provider "test" { endpoint = sensitive("SECRET1") }`+"\n"+block(""))), "by (sensitive value) today")
}

func TestErrorsDoNotQuoteSecretKeys(t *testing.T) {
	output := func(arguments string) string { return "output \"o\" {\ntype = map(list(string))\n" + arguments + "\n}" }
	for source, want := range map[string]string{
		output(`value = { (sensitive("SECRET")) = 1 }`):                       "map(list(string))",
		output("sensitive = true\nvalue = { SECRET = 1 }"):                    "map(list(string))",
		output(`value = { plain = 1 }`):                                       `"plain"`,
		`locals { a = { for n in [1, 2] : core::sensitive("SECRET") => n } }`: "Duplicate object key",
	} {
		if got := describe(newWorld(t).try(source)); !strings.Contains(got, want) || strings.Contains(got, "SECRET") {
			t.Errorf("%s: got %s", source, got)
		}
	}
}

func TestErrorAboutAStoredObjectDoesNotQuoteSecrets(t *testing.T) {
	const provider = `provider "test" { endpoint = sensitive("SECRET1") }` + "\n"
	stored := provider + block(`keys = { a = sensitive("SECRET2"), b = "plain" }`)
	for name, next := range map[string]string{
		"upgrade": stored,
		"move":    provider + "resource \"test_other\" \"a\" {}\nmoved {\nfrom = test_thing.a\nto = test_other.a\n}",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.apply(stored)
			w.unreadable = client.Diagnostics{{Summary: "Refused", Detail: "SECRET1 cannot read SECRET2 or plain"}}
			contains(t, describe(w.try(next)), "(sensitive value) cannot read (sensitive value) or plain")
		})
	}
}

func TestErrorsDoNotQuoteElementsOfASecret(t *testing.T) {
	const head = `
variable "s" {
  sensitive = true
  default   = "SECRET,x"
}
variable "e" {
  ephemeral = true
  default   = { SECRET = 1 }
}
`
	rule := func(collection, port string) string {
		return block("dynamic \"rule\" {\nfor_each = " + collection + "\ncontent { port = " + port + " }\n}")
	}
	for source, want := range map[string]string{
		`locals { a = [for k in split(",", var.s) : file(k)] }`:                    "The call of file failed",
		`locals { a = [for k, v in var.e : upper(cidrhost(k, v))] }`:               "The call of cidrhost failed",
		`locals { a = [for k in sensitive(["SECRET"]) : file(k)] }`:                "The call of file failed",
		`locals { a = [for k in split(",", var.s) : [for j in [k] : file(j)]] }`:   "The call of file failed",
		`locals { a = try([for k in split(",", var.s) : file(k)]) }`:               "The call of file failed",
		`locals { a = [for k in split(",", var.s) : try(file(k))] }`:               "The call of try failed",
		`locals { a = "%{for k in split(",", var.s)}${file(k)}%{endfor}" }`:        "The call of file failed",
		block("count = 2\nname = [for k in sensitive([\"SECRET\"]) : file(k)][0]"): "The call of file failed",
		rule(`split(",", var.s)`, "file(rule.value)"):                              "The call of file failed",
		rule(`split(",", var.s)`, "length({ for n in [1, 2] : rule.value => n })"): "Duplicate object key",
		rule(`["plain"]`, "file(rule.value)"):                                      "plain",
		`locals { a = [for k in ["plain"] : file(k)] }`:                            "plain",
		`locals { a = [var.s, file("plain")] }`:                                    "plain",
		block("name = var.s\nrule { port = [for k in [\"plain\"] : file(k)][0] }"): "plain",
	} {
		if got := describe(newWorld(t).try(head + source)); !strings.Contains(got, want) || strings.Contains(got, "SECRET") {
			t.Errorf("%s: got %s", source, got)
		}
	}
}
