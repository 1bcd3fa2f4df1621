package identifier

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

func TestBoolIdentifiesNothing(t *testing.T) {
	o := schema.NewObject(&schema.Field{Name: "name", Type: cty.String, Required: true}, &schema.Field{Name: "valid", Type: cty.Bool, Computed: true})
	if got := Attribute(o); got != "name" {
		t.Errorf("got %q, want name", got)
	}
}

func TestHasWord(t *testing.T) {
	for _, c := range []struct {
		text, word string
		want       bool
	}{
		{"blue/quota", "blue", true}, {"a-BLUE", "blue", true}, {"blues blue", "blue", true}, {"a.b", "a.b", true},
		{"blues", "blue", false}, {"user-12", "user-1", false}, {"éblue", "blue", false}, {"a/b", "", false}, {"a/\xff", "\xff", true},
	} {
		if got := HasWord(c.text, c.word); got != c.want {
			t.Errorf("%q in %q: got %v", c.word, c.text, got)
		}
	}
}

func TestFormatQuotesOnlyWhatWouldBeSplit(t *testing.T) {
	for want, parts := range map[string][2]string{`a/b`: {"a", "b"}, `"a/b"/c/d`: {"a/b", "c/d"}, `a/"""b"`: {"a", `"b`}, `a`: {"a", ""}} {
		object := cty.ObjectVal(map[string]cty.Value{"x": cty.StringVal(parts[0]), "y": cty.StringVal(parts[1])})
		if got := (Format{[]string{"x", "y"}, "/"}).Of(object); got != want {
			t.Errorf("%q: got %s, want %s", parts, got, want)
		}
	}
}
