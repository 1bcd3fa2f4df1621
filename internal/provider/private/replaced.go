package private

import "encoding/json"

// replacedKey is in the plan of a new object. It holds the private state of each object that the new
// one may replace because it is tainted, by the fingerprint of that object's attributes.
const replacedKey = ".plumb.replaced"

// AnyObject stands among the fingerprints when no object of the type has private state.
const AnyObject = 0

// NewObjectBytes returns the private state to send with the plan of an object that has no prior state.
func (s *State) NewObjectBytes(mayReplace func() map[uint64][]byte) []byte {
	if s.planned {
		// This is the second plan of a replacement, and the first has passed the stored keys on.
		return s.PlannedBytes()
	}
	planned := s.snapshot()
	text, _ := json.Marshal(mayReplace()) // of numbers and bytes
	planned[replacedKey] = wrap(text)
	return planned.bytes()
}

// OfDeleted opens the private state that a delete is sent. If it comes from the plan of a new object,
// it returns that of the tainted object with this fingerprint, or else one that is Lost.
func OfDeleted(data []byte, fingerprint func() uint64) (*State, error) {
	s, err := Planned(data)
	if err != nil {
		return nil, err
	}
	if !s.ofNewObject {
		return s.BeforePlan(), nil
	}
	stored, found := s.mayReplace[fingerprint()]
	_, noneHasAny := s.mayReplace[AnyObject]
	s, err = Stored(stored)
	if err == nil {
		s.lost = !found && !noneHasAny
	}
	return s, err
}

// Lost reports whether the object may have private state that did not reach this request.
func (s *State) Lost() bool { return s.lost }
