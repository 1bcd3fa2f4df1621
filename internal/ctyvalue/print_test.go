package ctyvalue

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestPrinter(t *testing.T) {
	null := cty.NullVal(cty.String)
	v := cty.ObjectVal(map[string]cty.Value{
		"a b":   cty.TupleVal([]cty.Value{cty.Zero, cty.DynamicVal, cty.StringVal("x").Mark("secret"), cty.EmptyObjectVal}),
		"map":   cty.MapVal(map[string]cty.Value{"k": null, "l": cty.StringVal("\x1b\n")}),
		"unset": null,
	})
	const tuple = `"a b" = [0, (known after apply), (sensitive value), {}]`
	for printer, want := range map[Printer]string{
		{}:                    `{` + tuple + `, map = {k = null, l = "\u001b\n"}, unset = null}`,
		{Padded: true}:        `{ ` + tuple + `, map = { k = null, l = "\u001b\n" }, unset = null }`,
		{OmitNullAttrs: true}: `{` + tuple + `, map = {k = null, l = "\u001b\n"}}`,
		{StopAfter: 10}:       `{"a b" = [0]}`,
	} {
		if got := printer.Print(v); got != want {
			t.Errorf("%+v:\n got %s\nwant %s", printer, got, want)
		}
	}
}
