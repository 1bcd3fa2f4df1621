package private

import (
	"encoding/json"
	"maps"
	"time"
)

const (
	// chosenKey holds what the server chose for arguments that the state must show as blank until the next refresh.
	chosenKey = ".plumb.chosen"
	// sdkTimeoutsKey is where SDKv2 keeps the limits, in nanoseconds, for the calls that have no configuration.
	sdkTimeoutsKey = "e2bfb730-ecaa-11e6-8f88-34363bc7c4c0"
)

// SetChosen stores the server's choices by attribute name, or with none removes them.
func (s *State) SetChosen(texts map[string]string) {
	var text []byte
	if len(texts) > 0 {
		text, _ = json.Marshal(texts) // of strings
	}
	s.put(chosenKey, text)
}

// Chosen returns what SetChosen stored.
func (s *State) Chosen() (texts map[string]string) {
	_, _ = s.get(chosenKey, &texts) // what is unreadable is absent
	return texts
}

// SetSDKTimeouts records limits by operation, as SDKv2 does. Those that it stored for other operations stay.
func (s *State) SetSDKTimeouts(limits map[string]time.Duration) {
	if len(limits) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var all map[string]time.Duration
	if json.Unmarshal(s.current[sdkTimeoutsKey], &all) != nil || all == nil {
		all = map[string]time.Duration{}
	}
	maps.Copy(all, limits)
	s.current[sdkTimeoutsKey], _ = json.Marshal(all) // of strings and numbers
}
