package state

import (
	"bytes"
	"maps"
	"reflect"

	"github.com/go-json-experiment/json"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// Equal reports whether two states would be stored alike, their lineage and serial aside.
func Equal(a, b *State) bool {
	if len(a.Objects) != len(b.Objects) || !maps.EqualFunc(a.Outputs, b.Outputs, sameOutput) {
		return false
	}
	for at, x := range a.Objects {
		if !sameObject(at, x, b.Objects[at]) {
			return false
		}
	}
	return reflect.DeepEqual(encodeChecks(a.Checks), encodeChecks(b.Checks))
}

func sameObject(at addr.Object, x, y *Object) bool {
	return x == y || y != nil && x.Provider == y.Provider && sameJSON(encodeInstance(at, x), encodeInstance(at, y))
}

// shareObjects replaces the objects of s that other has too.
func (s *State) shareObjects(other *State) {
	for at, o := range s.Objects {
		if theirs := other.Objects[at]; sameObject(at, o, theirs) && o.Foreign == theirs.Foreign {
			s.Objects[at] = theirs
		}
	}
}

func sameOutput(a, b Output) bool { return a.Sensitive == b.Sensitive && a.Value.RawEquals(b.Value) }

func sameJSON(a, b instanceJSON) bool {
	x, errX := json.Marshal(&a, writing)
	y, errY := json.Marshal(&b, writing)
	return errX == nil && errY == nil && bytes.Equal(x, y)
}
