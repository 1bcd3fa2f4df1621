package state

import (
	"bytes"
	"maps"
	"reflect"

	"github.com/go-json-experiment/json"
)

// Equal reports whether two states would be stored alike, their lineage and serial aside.
func Equal(a, b *State) bool {
	if len(a.Objects) != len(b.Objects) || !maps.EqualFunc(a.Outputs, b.Outputs, sameOutput) {
		return false
	}
	for at, x := range a.Objects {
		y := b.Objects[at]
		if x != y && (y == nil || x.Provider != y.Provider || !sameJSON(encodeInstance(at, x), encodeInstance(at, y))) {
			return false
		}
	}
	return reflect.DeepEqual(encodeChecks(a.Checks), encodeChecks(b.Checks))
}

func sameOutput(a, b Output) bool { return a.Sensitive == b.Sensitive && a.Value.RawEquals(b.Value) }

func sameJSON(a, b instanceJSON) bool {
	x, errX := json.Marshal(&a, writing)
	y, errY := json.Marshal(&b, writing)
	return errX == nil && errY == nil && bytes.Equal(x, y)
}
