package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

const threeLoops = "[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a + b + c]]]"

// doubled has the variables v0 to v60 of nested loops, each a pair of the one before, around body.
func doubled(body string) string {
	text := "[for v0 in range(1) : "
	for i := range 60 {
		text += fmt.Sprintf("[for v%d in [[v%d, v%[2]d]] : ", i+1, i)
	}
	return text + body + strings.Repeat("]", 61)
}

func TestWorkIsRefusedWhereverItIsWritten(t *testing.T) {
	testenv.Slow(t)
	const steps, arguments = "limit of 50000000 steps", "given to one function, comparison or conversion"
	local := func(e string) string { return "locals { a = " + e + " }\n" }
	for name, c := range map[string]struct{ source, want string }{
		"local":                       {local(threeLoops), steps},
		"output":                      {`output "o" { value = ` + threeLoops + ` }`, steps},
		"argument":                    {block("name = length(" + threeLoops + ")"), steps},
		"count":                       {block("count = length(" + threeLoops + ")"), steps},
		"shared":                      {block("count = 2\nname = length(" + threeLoops + ") + count.index"), steps},
		"try":                         {local("try(" + threeLoops + ", 1)"), steps},
		"can":                         {local("can(" + threeLoops + ")"), steps},
		"conditional":                 {local("true ? null : " + threeLoops), steps},
		"directives":                  {local(`"%{for a in range(1000)}%{for b in range(1000)}%{for c in range(1000)}${a + b + c}%{endfor}%{endfor}%{endfor}"`), steps},
		"template":                    {"locals {\nt = \"$${length(" + threeLoops + ")}\"\na = try(templatestring(local.t, {}), 1)\n}", steps},
		"JSON":                        {"-- main.tf.json --\n" + `{"locals": {"a": {"b": ["${` + threeLoops + `}"]}}}`, steps},
		"module":                      {"module \"m\" {\nsource = \"./m\"\nv = " + threeLoops + "\n}\n-- m/main.tf --\nvariable \"v\" {}", steps},
		"validation":                  {"variable \"v\" {\ndefault = 1\nvalidation {\ncondition = var.v == " + threeLoops + "\nerror_message = \"x\"\n}\n}", steps},
		"provisioner":                 {block("count = 1\nprovisioner \"local-exec\" { command = [for i in range(count.index + 1) : length(" + threeLoops + ")][0] }"), steps},
		"for_each of a dynamic block": {block("dynamic \"rule\" {\nfor_each = " + threeLoops + "\ncontent {}\n}"), steps},

		"function":    {local(doubled("jsonencode(v60)")), arguments},
		"comparison":  {local(doubled("v60 == v60")), arguments},
		"unification": {local(doubled("length(true ? v60 : v60)")), steps},
		"known":       {local(doubled("can(v60)")), arguments},
		"stored":      {`resource "terraform_data" "a" { input = ` + doubled("v60") + ` }`, "limit of 3000000 values for one block"},
		"sets":        {nested("1", "toset([[@, 1], [@, 2]])", 40), arguments},
		"concat":      {nested("[1]", "concat(@, @)", 40), "limit of 1000000 elements"},
		"replace":     {local(`replace(replace(format("%1000000s", ""), " ", "aaaaaaaaaaa"), "a", "aa")`), "limit of 10000000 matches"},
		"squares":     {nested("3", "@ * @", 40), "1e100000"},
		"split":       {local(`split("", format("%1000000[1]s%1000000[1]s%1000000[1]s%1000000[1]s%1000000[1]s%1000000[1]s", ""))`), "MiB of memory"},
		"format":      {local(`format(replace(format("%1000s", ""), " ", "%[1]v"), [format("%1000000s", "")])`), "limit of 256 MiB"},
		"dynamic blocks": {
			local(`format("%1000000s", "")`) + block("dynamic \"rule\" {\nfor_each = range(1000)\ncontent { port = local.a }\n}"),
			"limit of 128 MiB of text for one block",
		},
		"instances": {
			local(`split("", format("%10000s", ""))`) + "resource \"terraform_data\" \"a\" {\ncount = 100000\ninput = local.a\n}",
			"limit of 20000000 values",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			diags := w.try(c.source)
			contains(t, describe(diags), c.want)
			if len(diags) != 1 || diags[0].Subject == nil {
				t.Errorf("want one error, with its place:\n%s", describe(diags))
			}
			w.holds("")
		})
	}
}

func TestCostlyConstantsAreRefusedWhenParsed(t *testing.T) {
	loops := strings.Repeat("[for x in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] : ", 12) + "x" + strings.Repeat("]", 12)
	_, ofFile := config.Parse("a.tfvars", []byte("a = "+loops))
	_, ofFlag := config.ParseExpression("-var", []byte(loops))
	for _, diags := range []hcl.Diagnostics{ofFile, ofFlag} {
		contains(t, describe(diags), "Too much to evaluate")
	}
}

func TestConsoleGoesOnAfterARefusal(t *testing.T) {
	w := newWorld(t)
	evaluate, diags := w.engine("").Console(t.Context(), w.state, nil)
	w.succeed(diags)
	ask := func(text string) hcl.Diagnostics {
		expr, _ := config.ParseExpression("console", []byte(text))
		_, diags := evaluate(expr)
		return diags
	}
	contains(t, describe(ask(threeLoops)), "Too much to evaluate")
	contains(t, describe(ask(doubled("v60"))), "Value too large")
	w.succeed(ask("[for a in range(3) : a]"))
}

func TestLargeButOrdinaryWorkIsDone(t *testing.T) {
	testenv.Slow(t)
	for name, source := range map[string]string{
		"100,000 elements": `locals {
			names = split(",", replace(format("%99999s", ""), " ", "a,"))
			all = [for name in local.names : { name = name }]
		}
		output "o" { value = local.all }`,
		"one long inner loop among many": `locals {
			long = split("", format("%50000s", ""))
			a = [for i in range(1000) : [for x in [local.long, []][i == 0 ? 0 : 1] : x]]
		}`,
		"loops that are never entered": `locals { a = [for a in range(1000) : [for b in range(1000) : [for c in range(1000) : c]] if a < 0] }`,
		"a value handed on by many modules": `locals { all = split("", format("%100000s", "")) }
		module "m" {
			source = "./m"
			count = 10000
			all = local.all
		}` + "\n-- m/main.tf --\nvariable \"all\" {}\nlocals { wrapped = { all = var.all } }",
	} {
		t.Run(name, func(t *testing.T) { newWorld(t).plan(source) })
	}
}
