package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/schema"
)

func TestDifferences(t *testing.T) {
	text := func(name string) *schema.Field { return &schema.Field{Name: name, Type: cty.String, Optional: true} }
	p := &Pass{Schema: schema.NewObject(
		text("text"),
		&schema.Field{Name: "list", Type: cty.List(cty.String), Optional: true},
		&schema.Field{Name: "rules", Nesting: schema.Set, Optional: true, Object: schema.NewObject(text("a"), text("b"))},
		&schema.Field{Name: "login", Nesting: schema.Single, Optional: true, Sensitive: true, Object: schema.NewObject(text("user"))},
	)}
	for _, c := range []struct{ before, after, exact, loose, semantic string }{
		{`{"text": null}`, `{"text": ""}`, "text", "", ""},
		{`{"text": "Web."}`, `{"text": "web"}`, "text", "text", ""},
		{`{"text": "60m"}`, `{"text": "1h"}`, "text", "text", ""},
		{`{"text": "{\"a\":1,\"b\":2}"}`, `{"text": "{\"b\":2,\"a\":1}"}`, "text", "text", ""},
		{`{"text": "web"}`, `{"text": "www"}`, "text", "text", "text"},
		{`{"list": ["a", "b"]}`, `{"list": ["b", "a"]}`, "list", "list", ""},
		{`{"list": ["a", "b"]}`, `{"list": ["a", "c"]}`, "list[*]", "list[*]", "list[*]"},
		{`{"list": ["a", "a"]}`, `{"list": ["a"]}`, "list", "list", "list"},
		{`{"rules": [{"a": "1", "b": "x"}, {"a": "2", "b": "y"}]}`, `{"rules": [{"a": "3", "b": "x"}, {"a": "2", "b": "y"}]}`, "rules[*].a", "rules[*].a", "rules[*].a"},
		{`{"login": {"user": "hidden1"}}`, `{"login": {"user": "hidden2"}}`, "login.user", "login.user", "login.user"},
	} {
		var got []string
		for _, how := range []compare.Comparison{compare.Exact, compare.Loose, compare.Semantic} {
			before, _ := ctyjson.Unmarshal([]byte(c.before), p.Schema.Type)
			after, _ := ctyjson.Unmarshal([]byte(c.after), p.Schema.Type)
			paths := ""
			for _, d := range p.differences(how, before, after) {
				if paths += d.path; strings.Contains(d.describe("a", "b"), "hidden") {
					t.Errorf("a sensitive value is shown: %s", d.describe("a", "b"))
				}
			}
			got = append(got, paths)
		}
		if want := []string{c.exact, c.loose, c.semantic}; !slices.Equal(got, want) {
			t.Errorf("%s and %s differ at %q, want %q", c.before, c.after, got, want)
		}
	}
}

func TestImportHintNamesNoKeyOfASensitiveMap(t *testing.T) {
	p := &Pass{Schema: schema.NewObject(&schema.Field{Name: "tokens", Type: cty.Map(cty.String), Optional: true, Sensitive: true})}
	with := func(token string) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"tokens": cty.MapVal(map[string]cty.Value{"hidden": cty.StringVal(token)})})
	}
	if hint := importHint(p.differences(compare.Lenient, with("a"), with(""))[0]); !strings.Contains(hint, `Ignore("tokens")`) || strings.Contains(hint, "hidden") {
		t.Error(hint)
	}
}
