package config

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestConvert(t *testing.T) {
	const service = `object({ name = string, tls = optional(object({ on = optional(bool, true) }), {}) })`
	for _, test := range []struct{ constraint, given, want, wantIfSensitive string }{
		{service, `{ name = 1, dropped = 1 }`, `{"name":"1","tls":{"on":true}}`, ""},
		{service, `null`, `null`, ""},
		{`list`, `[1, "a"]`, `["1","a"]`, ""},
		{`number`, `"hunter2"`, "a number is required", "a value of type number is required"},
		{`bool`, `"TRUE"`, `a bool is required; to convert from string, use lowercase "true"`, "a value of type bool is required"},
		{`map(list(number))`, `{ hunter2 = [1, "x"] }`, `var.v["hunter2"][1]: a number is required`, "var.v[...][1]: a value of type number is required"},
		{`tuple([any, object({ n = number })])`, `[1, { n = "x" }]`, `var.v[1].n: a number is required`, "var.v[1].n: a value of type number is required"},
		{`map(number)`, `{ hunter2 = [] }`, `element "hunter2": number required, but have tuple`, "a value of type map(number) is required"},
	} {
		v := mustLoad(t, `variable "v" { type = `+test.constraint+` }`).Root.Variables["v"]
		expr, _ := ParseExpression("given", []byte(test.given))
		given, _ := expr.Value(nil)
		outcome := func(given cty.Value) string {
			converted, err := v.Convert(given)
			if err != nil {
				return err.Error()
			}
			return asJSON(converted)
		}
		equal(t, test.given, outcome(given), test.want)
		if test.wantIfSensitive != "" {
			equal(t, "marked "+test.given, outcome(given.Mark("sensitive")), test.wantIfSensitive)
			v.Sensitive = true
			equal(t, "sensitive "+test.given, outcome(given), test.wantIfSensitive)
		}
	}
}
