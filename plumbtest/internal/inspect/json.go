package inspect

import (
	"encoding/json"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/engine/render/tree"
)

// FromGo returns the value that a Go value's JSON implies.
func FromGo(v any) (cty.Value, error) {
	encoded, err := json.Marshal(v)
	if err != nil {
		return cty.NilVal, err
	}
	var implied ctyjson.SimpleJSONValue
	err = implied.UnmarshalJSON(encoded)
	return implied.Value, err
}

// ToJSON returns a value without its type and its marks.
func ToJSON(v cty.Value) []byte { return tree.New(v, nil).AppendJSON(nil) }
