package naming

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/schema"
)

func TestMarkedKeepsTheFormAndThePlace(t *testing.T) {
	shape := values.Shape{Type: cty.String, Field: &schema.Field{Name: "name", Type: cty.String}}
	for text, want := range map[string]string{
		"web": "webplumbmade", "TOKEN": "TOKENPLUMBMADE", "größe": "größeplumbmade",
		"../out/file.txt": "../out/fileplumbmade.txt", "dir/": "dirplumbmade/", "./.env": "./.envplumbmade", "README.md": "READMEplumbmade.md",
		"ada@example.com": "adaplumbmade@example.com", "www.example.com": "wwwplumbmade.example.com", "example.com": "plumbmade.example.com",
		"10.0.0.0/16": "", "https://example.com": "", `{"a":1}`: "", "30s": "",
	} {
		got := ""
		if all := Marked(values.From(shape, cty.StringVal(text))); len(all) > 0 {
			got = all[0].AsString()
		}
		if got != want {
			t.Errorf("%q is marked as %q, want %q", text, got, want)
		}
	}
}

func TestEachMarkerIsNewAndIsHidden(t *testing.T) {
	markers, other, seen := NewMarkers(), NewMarkers(), map[string]bool{}
	const text = "a" + Placeholder + "b"
	for range 2000 {
		marker := markers.Next()
		lower, upper := FillText(text, marker), FillText(strings.ToUpper(text), marker)
		if seen[marker] || !markers.In(upper) || other.In(lower) || markers.Hide(lower) != text || markers.Hide(upper) != strings.ToUpper(text) {
			t.Fatalf("%s gives %s and %s", marker, markers.Hide(lower), markers.Hide(upper))
		}
		seen[marker] = true
	}
}
