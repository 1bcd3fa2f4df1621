package reconcile

import (
	"encoding/json"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Held is what the API really has where the state has an equivalent request, such as 7.2 for 7. It
// goes by the node and the stored value. An entry is null if two such places hold different values.
type Held map[uint64]json.RawMessage

const ambiguous = "null"

func heldKey(n *attrtree.Node, stored value.Value) uint64 {
	return attrtree.Chain(n.Fingerprint(stored, attrtree.Computed), n.Path().String())
}

func (h Held) add(n *attrtree.Node, stored, got value.Value) {
	text, err := n.EncodeJSON(got)
	key := heldKey(n, stored)
	if earlier, found := h[key]; err != nil || found && string(earlier) != string(text) {
		text = []byte(ambiguous)
	}
	h[key] = text
}

// remoteValue returns what the API has for a stored value of n.
func (h Held) remoteValue(n *attrtree.Node, stored value.Value) value.Value {
	if len(h) == 0 || len(n.Equivalences) == 0 {
		return stored
	}
	// What does not decode was written for an earlier form of the model.
	held, err := n.DecodeJSON(h[heldKey(n, stored)])
	if err != nil || held.IsNull() {
		return stored
	}
	return held
}

// remoteValues is remoteValue for every part of a stored value.
func (h Held) remoteValues(n *attrtree.Node, stored value.Value) value.Value {
	if len(h) == 0 || !n.Holds(attrtree.Accepted) {
		return stored
	}
	stored = h.remoteValue(n, stored)
	if n.IsLeaf() {
		return stored
	}
	return stored.Rebuild(func(i int, part value.Value) value.Value { return h.remoteValues(n.Part(i), part) })
}
