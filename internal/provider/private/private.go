// Package private reads and writes a resource's private state.
//
// The format is terraform-plugin-framework's, so that a resource can move between the two: a JSON
// object whose values are the base64 of JSON texts. Entries of any other form are kept as they are.
package private

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
)

// Plumb's own keys start with a full stop, as an author's cannot.
const (
	importedKey = ".plumb.imported"
	// stubKey marks an object that has not been read since it was imported or moved.
	stubKey = ".plumb.stub"
	// objectKey holds an ephemeral resource's object, since Renew and Close are sent nothing else.
	objectKey = ".plumb.object"
	// priorKey holds the stored private state inside a planned one. Apply is sent only the
	// planned, yet a failed update and the deletion of a replaced object need the stored.
	priorKey = ".plumb.prior"
)

type entries map[string]json.RawMessage

// State is the private state during one request. An author's goroutines may share it.
type State struct {
	mu      sync.Mutex
	current entries
	stored  entries
	written map[string]bool

	planned     bool // it was opened from the plan of an existing object
	ofNewObject bool // it was opened from the plan of a new one
	mayReplace  map[uint64][]byte
	lost        bool
}

// New returns an empty private state.
func New() *State { return &State{current: entries{}, stored: entries{}, written: map[string]bool{}} }

// Planned opens the private state that a plan wrote.
func Planned(data []byte) (*State, error) {
	s := New()
	if len(data) > 0 && json.Unmarshal(data, &s.current) != nil {
		return nil, errors.New("the private state is not a JSON object; restore the state from a backup, or remove the resource from it and import it again")
	}
	if s.current == nil {
		s.current = entries{}
	}
	var priorErr, replacedErr error
	s.planned, priorErr = s.get(priorKey, &s.stored)
	s.ofNewObject, replacedErr = s.get(replacedKey, &s.mayReplace)
	delete(s.current, priorKey)
	delete(s.current, replacedKey)
	if !s.planned && !s.ofNewObject || s.stored == nil {
		s.stored = maps.Clone(s.current)
	}
	return s, errors.Join(priorErr, replacedErr)
}

// Stored opens private state as it was before any plan.
func Stored(data []byte) (*State, error) {
	s, err := Planned(data)
	if err != nil {
		return nil, err
	}
	return s.BeforePlan(), nil
}

// Get decodes a key's value, and reports whether it is there.
func (s *State) Get(key string, into any) (bool, error) {
	if err := checkKey(key); err != nil {
		return false, err
	}
	return s.get(key, into)
}

func (s *State) get(key string, into any) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	wrapped, found := s.current[key]
	if !found {
		return false, nil
	}
	var text []byte
	if json.Unmarshal(wrapped, &text) != nil || json.Unmarshal(text, into) != nil {
		return false, fmt.Errorf("the private state under %q does not fit the Go type %s; a new type needs a new key", key, strings.TrimPrefix(fmt.Sprintf("%T", into), "*"))
	}
	return true, nil
}

// Set stores v under key.
func (s *State) Set(key string, v any) error {
	if err := checkKey(key); err != nil {
		return err
	}
	text, err := json.Marshal(v)
	if err != nil {
		return fmt.Errorf("the private state under %q cannot be written as JSON: %w", key, err)
	}
	s.put(key, text)
	return nil
}

// Delete removes key.
func (s *State) Delete(key string) error {
	err := checkKey(key)
	if err == nil {
		s.put(key, nil)
	}
	return err
}

func (s *State) put(key string, text []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written[key] = true
	if text == nil {
		delete(s.current, key)
	} else {
		s.current[key] = wrap(text)
	}
}

func checkKey(key string) error {
	if key == "" || strings.HasPrefix(key, ".") {
		return fmt.Errorf("the private key %q is empty or starts with a full stop, which is reserved; choose another", key)
	}
	return nil
}

// MarkImported records that the object came by import, and that no apply has touched it since.
func (s *State) MarkImported() { s.put(importedKey, []byte("true")) }

// MarkApplied removes the mark of MarkImported.
func (s *State) MarkApplied() { s.put(importedKey, nil) }

// Imported reports whether the mark of MarkImported is there.
func (s *State) Imported() bool { return s.snapshot()[importedKey] != nil }

// Stub says how an object came that has not been read yet. It is the JSON that is stored.
type Stub string

// The kinds of stub.
const (
	NoStub       Stub = ""
	ImportedStub Stub = "true"
	MovedStub    Stub = `"moved"`
)

// MarkStub records that the object has yet to be read, so that a null in it says nothing and its identity may still change.
func (s *State) MarkStub(kind Stub) { s.put(stubKey, []byte(kind)) }

// TakeStub removes the mark of MarkStub, and returns it.
func (s *State) TakeStub() Stub {
	var kind json.RawMessage
	_, _ = s.get(stubKey, &kind) // what is unreadable is absent
	s.put(stubKey, nil)
	return Stub(kind)
}

// Opened is an object of an ephemeral resource.
type Opened struct {
	ID      string // the same from Open to Close
	Encoded []byte
}

// SetOpened stores the object.
func (s *State) SetOpened(object Opened) {
	text, _ := json.Marshal(object) // of a string and bytes
	s.put(objectKey, text)
}

// Opened returns what SetOpened stored, and whether it did.
func (s *State) Opened() (object Opened, found bool) {
	found, _ = s.get(objectKey, &object)
	return object, found
}

// DiscardUnwritten drops the keys that this request did not write, which belong to another resource type.
func (s *State) DiscardUnwritten() {
	s.stored = entries{}
	s.DiscardPlanned()
}

// Clear drops every key, for the plan of a new object: those that are there belong to the one it replaces.
func (s *State) Clear() { s.current = entries{} }

// Bytes returns the private state to store.
func (s *State) Bytes() []byte { return s.snapshot().bytes() }

// Clone returns a copy that can be written without changing s.
func (s *State) Clone() *State {
	return &State{current: s.snapshot(), stored: s.stored, written: map[string]bool{}, lost: s.lost}
}

// BeforePlan returns the private state as it was stored.
func (s *State) BeforePlan() *State {
	return &State{current: maps.Clone(s.stored), stored: s.stored, written: map[string]bool{}, planned: s.planned, lost: s.lost}
}

// PlannedBytes returns the private state to send with the plan of an existing object.
func (s *State) PlannedBytes() []byte {
	planned := s.snapshot()
	text, _ := json.Marshal(s.stored)
	planned[priorKey] = wrap(text)
	return planned.bytes()
}

// DiscardPlanned undoes what the plan wrote and keeps what the handler did, for an update that failed halfway.
func (s *State) DiscardPlanned() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.current, func(key string, _ json.RawMessage) bool { return !s.written[key] })
	for key, wrapped := range s.stored {
		if !s.written[key] {
			s.current[key] = wrapped
		}
	}
}

func (s *State) snapshot() entries {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.current)
}

func wrap(text []byte) json.RawMessage {
	wrapped, _ := json.Marshal(text)
	return wrapped
}

func (e entries) bytes() []byte {
	if len(e) == 0 {
		return nil
	}
	data, _ := json.Marshal(e) // every value is JSON that was parsed or made here
	return data
}
