package vary

import (
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/schema"
)

func attribute(name string, v cty.Value) *values.Tree {
	return values.From(values.Root(schema.NewObject(&schema.Field{Name: name, Type: v.Type(), Optional: true})).Child(name), v)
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
		if got := Others(attribute("x", cty.StringVal(text)))[0].AsString(); got != want {
			t.Errorf("%s becomes %s, want %s", text, got, want)
		}
	}
}

func TestFilesStayInTheirDirectory(t *testing.T) {
	const name = "/srv/build7/out.txt"
	file := attribute("filename", cty.StringVal(name))
	variations := slices.Concat(Others(file), Respellings(file), Hinted(file.Shape, "must be an absolute path"))
	for _, v := range variations {
		if path.Dir(v.AsString()) != path.Dir(name) {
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

func TestRearranged(t *testing.T) {
	a, b := cty.StringVal("a"), cty.StringVal("b")
	for want, v := range map[string]cty.Value{
		"0b1a 0a1b2b 0b 0a": cty.ListVal([]cty.Value{a, b}),
		"0a1b 0b 0a":        cty.SetVal([]cty.Value{a, b}),
		"ka kakey2a Ka":     cty.MapVal(map[string]cty.Value{"k": a}),
	} {
		var got []string
		for _, variation := range Rearranged(attribute("x", v)) {
			text := ""
			for key, element := range values.From(variation.Shape, variation.Value()).Parts() {
				text += key + element.Value().AsString()
			}
			got = append(got, text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
