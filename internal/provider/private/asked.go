package private

import "encoding/json"

// askedKey holds fingerprints of what the last apply asked for, at the places whose plan depends on that.
const askedKey = ".plumb.asked"

// SetAsked stores the fingerprints by place, or with none removes them.
func (s *State) SetAsked(fingerprints map[uint64]uint64) {
	var text []byte
	if len(fingerprints) > 0 {
		text, _ = json.Marshal(fingerprints) // of numbers
	}
	s.put(askedKey, text)
}

// Asked returns what SetAsked stored.
func (s *State) Asked() (fingerprints map[uint64]uint64) {
	_, _ = s.get(askedKey, &fingerprints) // what is unreadable is absent
	return fingerprints
}
