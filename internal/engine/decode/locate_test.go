package decode_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/decode"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

func TestRange(t *testing.T) {
	body := prepare(t, modern, locatedBody)
	for source, want := range locatedLines {
		got := 1
		if at, ok := body.Range(st.Path(source)); ok {
			got = at.Start.Line
		}
		if got != want {
			t.Errorf("%s is at line %d, want %d", source, got, want)
		}
	}
	if at, ok := body.Range(nil); ok {
		t.Errorf("the empty path is at %s, want the header", at)
	}
}

func roots(traversals []hcl.Traversal) string {
	var names []string
	for _, traversal := range traversals {
		names = append(names, traversal.RootName())
	}
	return strings.Join(names, " ")
}

func TestTraversalsOmitIterators(t *testing.T) {
	for body, want := range map[string]string{
		"s = \"${a}${b.c}\"\nnames = [for x in d : x]":                                   "d a b",
		each("list", `a`, `a = [list.value, b]`):                                         "a b",
		each("list", `list`, `a = list.value`):                                           "list",
		each("list", "a\niterator = it", `a = [it.value, list]`):                         "a list",
		each("list", `a`, each("inner", `[list.value, inner]`, `a = [list, inner, b]`)):  "a inner b",
		each("list", `a`, ``) + "list {\na = list\n}":                                    "a list",
		labelled(`a`, `["${map.key}${b}"]`):                                              "a b",
		`"dynamic": {"list": {"for_each": "${a}", "content": {"a": "${list.key}${b}"}}}`: "a b",
	} {
		if got := roots(prepare(t, modern, body).Traversals()); got != want {
			t.Errorf("%s\nrefers to %q, want %q", body, got, want)
		}
	}
	if got := roots(prepare(t, legacy, each("rule", `a`, `sub { b = [rule, b] }`)).Traversals()); got != "a b" {
		t.Errorf("an attribute written as blocks refers to %q", got)
	}
}

func TestExpressions(t *testing.T) {
	body := prepare(t, modern, `
		s = a
		tags = { k = b, l = c }
		names = [d, e]
		routes = [{ host = f }, g]
		one {
			a = h
			b = i
			inner { a = j }
			inner { a = k }
		}
		map "x" { a = l }
		map "y" { a = m }
		set { a = n }
		set { a = o }
		list { a = p }
	`+each("list", `q`, "a = [list.value, r]\ninner { a = s }"))
	for source, want := range map[string]string{
		``: "p q r s l m d e h i j k f g a n o b c", `s`: "a", `n`: "", `nope`: "",
		`tags["k"]`: "b", `tags["other"]`: "b c", `names[0]`: "d e", `routes[0].host`: "f", `routes[1].host`: "g",
		`one`: "h i j k", `one.b`: "i", `one.inner[1].a`: "k", `one.inner[2]`: "",
		`map["y"].a`: "m", `set[0].a`: "n o", `list[1].a`: "p q r",
	} {
		var traversals []hcl.Traversal
		for _, expr := range body.Expressions(st.Path(source)) {
			traversals = append(traversals, expr.Variables()...)
		}
		if got := roots(traversals); got != want {
			t.Errorf("%s comes from %q, want %q", source, got, want)
		}
	}
}

func TestATemplateEvaluatesWithUnknownIterators(t *testing.T) {
	exprs := prepare(t, modern, each("list", `[1]`, `a = list.value`)).Expressions(st.Path(`list[0].a`))
	if v, diags := exprs[1].Value(scope); diags.HasErrors() || !v.RawEquals(cty.DynamicVal) {
		t.Errorf("got %#v: %v", v, diags)
	}
}

func TestCheckTraversal(t *testing.T) {
	for source, want := range traversalErrors {
		var got string
		for _, d := range decode.CheckTraversal(modern, st.Traversal(source)) {
			got += d.Summary
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", source, got, want)
		}
	}
	for source, want := range map[string]string{`tagss`: `Did you mean "tags"?`, `one["a"]`: "write .a instead", `list.a`: "list[0], or all with list[*]"} {
		if diags := decode.CheckTraversal(modern, st.Traversal(source)); !strings.Contains(diags.Error(), want) {
			t.Errorf("%s gives %v, want %q", source, diags, want)
		}
	}
}
