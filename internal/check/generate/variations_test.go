package generate

import (
	"encoding/json"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/schema"
)

// only returns a configuration with one attribute, its path, and a generator to which everything is valid.
func only(name string, v cty.Value) (*Generator, *values.Tree, values.Path) {
	root := values.Root(schema.NewObject(&schema.Field{Name: name, Type: v.Type(), Optional: true}))
	g := New(root, func(*values.Tree) Problems { return nil })
	g.Real = true
	return g, values.Empty(root).Set(values.Path{name}, v), values.Path{name}
}

func TestAnotherValueKeepsTheForm(t *testing.T) {
	for text, want := range map[string]string{
		"web":                     "webplumb",
		"HOT":                     "HOTPLUMB",
		"node-09":                 "node-10",
		"30s":                     "31s",
		"www.example.com":         "plumb.www.example.com",
		"ada@example.com":         "plumbada@example.com",
		"https://example.com:8/a": "https://example.com:8/a/plumb",
		`{"a":1}`:                 `{"a":1,"plumb":1}`,
	} {
		g, config, at := only("x", cty.StringVal(text))
		if got := g.Changes(config, at)[0].Get(at).Value().AsString(); got != want {
			t.Errorf("%s becomes %s, want %s", text, got, want)
		}
	}
}

func TestFilesStayInTheirDirectory(t *testing.T) {
	const name = "/srv/build7/out.txt"
	g, config, at := only("filename", cty.StringVal(name))
	variations := append(g.Changes(config, at), g.Fixes(config, Problem{Summary: "must be an absolute path", Path: at}, Goal{})...)
	for _, v := range g.Variations(config, at) {
		if v.Kind == Invented {
			variations = append(variations, v.Config)
		}
	}
	for _, variation := range variations {
		if v := variation.Get(at).Value(); path.Dir(v.AsString()) != path.Dir(name) {
			t.Errorf("%s becomes %s", name, v.AsString())
		}
	}
	if len(variations) == 0 {
		t.Error("the name is not varied")
	}
}

func TestLayoutsOfJSONMeanTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOfN(rapid.String(), rapid.SliceOf(rapid.Int()), 1, 4).Draw(t, "document")
		text, _ := json.Marshal(want)
		all := layouts(string(text))
		for _, layout := range all {
			var got map[string][]int
			if err := json.Unmarshal([]byte(layout), &got); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s becomes %s", text, layout)
			}
		}
		if !slices.ContainsFunc(all, func(layout string) bool { return layout != string(text) }) {
			t.Fatalf("%s has no other layout", text)
		}
	})
}

func TestCollectionsAreRearranged(t *testing.T) {
	a, b := cty.StringVal("a"), cty.StringVal("b")
	for want, v := range map[string]cty.Value{
		"0b1a 0b 0a 0a1b2b": cty.ListVal([]cty.Value{a, b}),
		"0b 0a":             cty.SetVal([]cty.Value{a, b}),
		"kakey2a Ka":        cty.MapVal(map[string]cty.Value{"k": a}),
	} {
		g, config, at := only("x", v)
		var got []string
		for _, variation := range g.Variations(config, at) {
			if changed := variation.Config.Get(at); changed != nil && variation.Kind <= Invented {
				text := ""
				for key, element := range values.From(changed.Shape, changed.Value()).Parts() {
					text += key + element.Value().AsString()
				}
				got = append(got, text)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestMatching(t *testing.T) {
	for _, pattern := range []string{`^$|^[A-Z]{3}-\d+$`, `^#[0-9A-F]{6}(?:[0-9A-F]{2})?$`, `^arn:[\w-]+:s3:::.*$`, `^[^a-z]{2,4}$`} {
		matches := matching(pattern)
		if len(matches) == 0 || matches[0] == "" || !regexp.MustCompile(pattern).MatchString(matches[0]) {
			t.Errorf("%s: got %q", pattern, matches)
		}
	}
	for _, pattern := range []string{`(`, `a^b`} {
		if matches := matching(pattern); matches != nil {
			t.Errorf("%s: got %q", pattern, matches)
		}
	}
}

func TestNoVariationIsAnotherHostOrDirectory(t *testing.T) {
	for name, text := range map[string]string{"x": "example.com", "y": "https://example.com/a", "z": "/srv/a b", "host": "db.corp", "server": "db", "filename": "out"} {
		g, config, at := only(name, cty.StringVal(text))
		if separated := g.Separated(config, at); separated != nil {
			t.Errorf("%s = %s becomes %#v", name, text, separated[0].Value())
		}
		for _, other := range g.respellings(config, at) {
			if strings.TrimRight(other, "./") != text {
				t.Errorf("%s = %s becomes %s", name, text, other)
			}
		}
	}
}
