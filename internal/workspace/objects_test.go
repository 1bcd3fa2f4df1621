package workspace

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/engine/state"
)

func TestIdentifierIsAsTheProviderWroteIt(t *testing.T) {
	for _, c := range []struct {
		id   cty.Value
		want string
	}{
		{cty.StringVal(`R&D\<"ops">`), `R&D\<"ops">`},
		{cty.MustParseNumberVal("9007199254740993"), "9007199254740993"},
		{cty.NullVal(cty.String), "fallback"},
		{cty.StringVal(""), "fallback"},
	} {
		object := cty.ObjectVal(map[string]cty.Value{"id": c.id, "name": cty.StringVal("fallback")})
		stored, err := ctyjson.Marshal(object, object.Type())
		if got := identifier(&state.Object{Attributes: stored}); err != nil || got != c.want {
			t.Errorf("got %q and %v, want %q", got, err, c.want)
		}
	}
}
