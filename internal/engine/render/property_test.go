package render_test

import (
	"bytes"
	"flag"
	"strings"
	"testing"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/jsonout"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/testsupport/rendertest"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func init() { _ = flag.Set("rapid.checks", "1000") }

// No two of these start a template, which is shown as it is.
var awkward = []string{"a", "b", " ", "$a", "%a", "{", "}", `"`, `\`, "<", "\t", "\r", "\x1b", "\u009b", "\u202e", "é", "😀", "EOT", "[1]", `{"a":"\u001b"}`}

func drawText(t *rapid.T, pieces []string) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4).Draw(t, "text"), "")
}

// drawValue draws a value, and lets finish replace each part of it.
func drawValue(t *rapid.T, depth int, pieces []string, finish func(cty.Value) cty.Value) cty.Value {
	v := cty.NullVal(cty.DynamicPseudoType)
	switch kind := rapid.IntRange(0, min(7, 3+4*depth)).Draw(t, "kind"); kind {
	case 0, 1:
		v = cty.StringVal(drawText(t, pieces))
	case 2:
		v = rapid.SampledFrom([]cty.Value{v, cty.True, cty.Zero, cty.MustParseNumberVal("-0.1"), cty.MustParseNumberVal("1e40")}).Draw(t, "constant")
	case 3:
		v = cty.SetVal([]cty.Value{cty.StringVal(drawText(t, pieces)), cty.StringVal("a")})
	default:
		var elements []cty.Value
		attributes := map[string]cty.Value{}
		for range rapid.IntRange(0, 4).Draw(t, "length") {
			element := drawValue(t, depth-1, pieces, finish)
			elements, attributes[cty.NormalizeString(drawText(t, pieces))] = append(elements, element), element
		}
		if v = cty.TupleVal(elements); kind > 5 {
			v = cty.ObjectVal(attributes)
		}
	}
	return finish(v)
}

func TestPlansKeepSecretsAndStayText(t *testing.T) {
	const secret = "hunter2"
	rapid.Check(t, func(t *rapid.T) {
		disguise := func(v cty.Value) cty.Value {
			switch rapid.IntRange(0, 9).Draw(t, "disguise") {
			case 7:
				return cty.TupleVal([]cty.Value{v, cty.StringVal(secret)}).Mark(marks.Sensitive)
			case 8:
				return cty.StringVal(secret + "\n").Mark(marks.Sensitive)
			}
			return v
		}
		late := func(v cty.Value) cty.Value {
			if rapid.IntRange(0, 9).Draw(t, "unknown") == 9 {
				v = cty.UnknownVal(v.Type())
			}
			return disguise(v)
		}
		pieces := append([]string{"\n"}, awkward...)
		before, after := drawValue(t, 3, pieces, disguise), drawValue(t, 3, pieces, late)
		change := rendertest.Change(rendertest.Address("a", addr.StringKey(drawText(t, pieces))), plan.Update,
			rendertest.Attributes{"input": before, "password": cty.StringVal(secret)}, rendertest.Attributes{"input": after})
		change.Before, change.BeforeSensitive = marks.Split(change.Before, marks.Sensitive)
		change.After, change.AfterSensitive = marks.Split(change.After, marks.Sensitive)
		p := &plan.Plan{Changes: []*plan.Change{change}}

		text := planText(t, p, render.Options{}) + render.Value(before) + render.Value(after)
		obeyed := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u202e' }
		if strings.Contains(text, secret) || strings.ContainsFunc(text, obeyed) {
			t.Fatalf("unsafe text: %q", text)
		}
		var document bytes.Buffer
		if err := jsonout.Plan(&document, p, nil, rendertest.Schemas); err != nil {
			t.Fatal(err)
		}
		if err := new(tfjson.Plan).UnmarshalJSON(document.Bytes()); err != nil {
			t.Fatalf("%v in %s", err, &document)
		}
	})
}

func parse(t *rapid.T, text string) cty.Value {
	expr, diags := hclsyntax.ParseExpression([]byte(text+"\n"), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%v in %s", diags, text)
	}
	value, diags := expr.Value(&hcl.EvalContext{Functions: map[string]function.Function{"toset": stdlib.MakeToFunc(cty.Set(cty.String))}})
	if diags.HasErrors() {
		t.Fatalf("%v in %s", diags, text)
	}
	return value
}

func TestValuesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := drawValue(t, 3, awkward, func(v cty.Value) cty.Value { return v })
		if text := render.Value(value); !parse(t, text).RawEquals(value) {
			t.Fatalf("%s is not %#v", text, value)
		}
		var got bytes.Buffer
		want, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
		if err := jsonout.Value(&got, value); err != nil || got.String() != string(want)+"\n" {
			t.Fatalf("got %s, want %s: %v", &got, want, err)
		}
	})
}

// As in Terraform, a heredoc reads back with one more newline at its end.
func TestHeredocsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := drawText(t, awkward) + "\n" + drawText(t, awkward)
		text := render.Value(cty.StringVal(want))
		if strings.HasPrefix(text, "<<") {
			want += "\n"
		}
		if got := parse(t, text).AsString(); got != want {
			t.Fatalf("%s reads as %q, not %q", text, got, want)
		}
	})
}
