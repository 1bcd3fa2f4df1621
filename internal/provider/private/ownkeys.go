package private

import "encoding/json"

// OwnKey is one of Plumb's own keys, whose value has the type T.
type OwnKey[T any] string

const (
	// Asked holds fingerprints of what the last apply asked for, at the places whose plan depends on that.
	Asked OwnKey[map[uint64]uint64] = ".plumb.asked"
	// Held holds what the API has where the state has an equivalent.
	Held OwnKey[map[uint64]json.RawMessage] = ".plumb.held"
)

// ownedKey holds, for the replacement of an object that was just imported, that object without the API's additions.
const ownedKey = ".plumb.owned"

// Set stores v, or removes the key if v is empty.
func (k OwnKey[T]) Set(s *State, v T) {
	text, _ := json.Marshal(v) // of numbers, and of what was JSON
	if string(text) == "{}" || string(text) == "null" {
		text = nil
	}
	s.put(string(k), text)
}

// Get returns what Set stored.
func (k OwnKey[T]) Get(s *State) (v T) {
	_, _ = s.get(string(k), &v) // what is unreadable is absent
	return v
}

// PassToDelete adds an object to the stored keys, which the delete of a replacement is given.
func (s *State) PassToDelete(object json.RawMessage) { s.stored[ownedKey] = wrap(object) }

// TakePassed removes and returns what PassToDelete added, if anything.
func (s *State) TakePassed() (object json.RawMessage) {
	_, _ = s.get(ownedKey, &object) // what is unreadable is absent
	delete(s.current, ownedKey)
	delete(s.stored, ownedKey)
	return object
}
