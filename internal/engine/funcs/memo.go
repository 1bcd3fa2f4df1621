package funcs

import (
	"reflect"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/budget"
)

const (
	memoSmallest = 32      // elements; below this, working the answer out again is cheap
	memoElements = 300_000 // a generation ends when it holds this many elements
	memoEntries  = 16      // and at least this many answers
)

// A memo remembers work done on large collections, which it recognises by their storage, and
// on templates. Values are immutable, so an answer never goes stale.
// An answer that goes unused for a whole generation is dropped.
type memo struct {
	mu            sync.Mutex
	recent, older map[memoKey]memoEntry
	elements      int
}

type memoKey struct {
	question string
	text     string
	storage  uintptr
	length   int
}

type memoEntry struct {
	subject cty.Value // kept alive, so that no other value gets its address
	answer  any
}

func remember[T any](m *memo, key memoKey, subject cty.Value, work func() (T, error)) (T, error) {
	if entry, ok := m.find(key); ok {
		return entry.answer.(T), nil
	}
	answer, err := work()
	if err == nil {
		m.store(key, memoEntry{subject, answer})
	}
	return answer, err
}

func (m *memo) store(key memoKey, entry memoEntry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.keep(key, entry)
}

func (m *memo) find(key memoKey) (memoEntry, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	entry, ok := m.recent[key]
	if !ok {
		if entry, ok = m.older[key]; ok {
			m.keep(key, entry)
		}
	}
	return entry, ok
}

func (m *memo) keep(key memoKey, entry memoEntry) {
	if m.recent == nil || m.elements >= memoElements && len(m.recent) >= memoEntries {
		m.recent, m.older, m.elements = map[memoKey]memoEntry{}, m.recent, 0
	}
	m.recent[key] = entry
	m.elements += key.length + len(key.text)
}

// isLarge reports whether v is an unmarked collection with enough elements to be worth special care.
func isLarge(v cty.Value) bool {
	return present(v) && v.CanIterateElements() && v.LengthInt() >= memoSmallest
}

// keyFor identifies a large collection.
func keyFor(question string, v cty.Value) (memoKey, bool) {
	key, ok := identify(question, v)
	return key, ok && key.length >= memoSmallest
}

// identify names a collection. cty cannot tell whether two values are one
// without comparing their elements, so this reads the address of the slice or map inside.
// Should cty lay values out otherwise, nothing is remembered, and a test says so.
func identify(question string, v cty.Value) (memoKey, bool) {
	if !present(v) || !v.CanIterateElements() {
		return memoKey{}, false
	}
	storage := reflect.ValueOf(v).FieldByName("v")
	if storage.Kind() == reflect.Interface {
		storage = storage.Elem()
	}
	if storage.Kind() == reflect.Struct { // a set, whose buckets stand for its length, which takes a count
		storage = storage.FieldByName("vals")
	}
	if storage.Kind() != reflect.Slice && storage.Kind() != reflect.Map {
		return memoKey{}, false
	}
	return memoKey{question: question, storage: storage.Pointer(), length: storage.Len()}, true
}

// onCollection does work, which depends on v alone, once if v is a large collection.
func (m *memo) onCollection(question string, v cty.Value, work func() (cty.Value, error)) (cty.Value, error) {
	if key, ok := keyFor(question, v); ok {
		return remember(m, key, v, work)
	}
	return work()
}

func (m *memo) whollyKnown(v cty.Value, scope *hcl.EvalContext) bool {
	v, _ = v.Unmark()
	known, _ := m.onCollection("wholly known", v, func() (cty.Value, error) {
		if !v.Type().IsPrimitiveType() {
			budget.Of(scope).Visit(v)
		}
		return cty.BoolVal(v.IsWhollyKnown()), nil
	})
	return known.True()
}

// position finds a string in a large sequence of known, unmarked strings, or returns -1.
// It declines anything else.
func (m *memo) position(sequence, wanted cty.Value) (position int, ok bool) {
	key, ok := keyFor("positions of strings", sequence)
	if !ok || !isSequence(sequence.Type()) || !isPlainString(wanted) {
		return 0, false
	}
	positions, _ := remember(m, key, sequence, func() (map[string]int, error) {
		positions := map[string]int{}
		for i, element := range sequence.AsValueSlice() {
			if !isPlainString(element) {
				return nil, nil
			}
			if _, seen := positions[element.AsString()]; !seen {
				positions[element.AsString()] = i
			}
		}
		return positions, nil
	})
	if position, found := positions[wanted.AsString()]; found {
		return position, true
	}
	return -1, positions != nil
}

func isPlainString(v cty.Value) bool {
	return v.Type() == cty.String && present(v) && !v.IsMarked()
}
