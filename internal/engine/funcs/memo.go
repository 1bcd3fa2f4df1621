package funcs

import (
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/engine/hoist"
)

const (
	memoSmallest = 32      // elements; below this, working the answer out again is cheap
	memoElements = 300_000 // a generation ends when it holds this many elements
	memoEntries  = 16      // and at least this many answers
)

// A memo remembers work done on large collections, which it recognises by their origin, and on templates.
// An answer that goes unused for a whole generation is dropped.
type memo struct {
	mu            sync.Mutex
	recent, older map[memoKey]memoEntry
	elements      int
}

type memoKey struct {
	question string
	about    any // a hoist.Origin, an expression, or the text of a template
}

type memoEntry struct {
	answer   any
	elements int // roughly how much it holds
}

// remember returns the answer that work gave for this key before, or else does the work.
func remember[T any](m *memo, key memoKey, work func() (answer T, elements int, err error)) (T, error) {
	if entry, ok := m.find(key); ok {
		return entry.answer.(T), nil
	}
	answer, elements, err := work()
	if err == nil {
		m.store(key, memoEntry{answer, max(elements, memoSmallest)})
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
	m.elements += entry.elements
}

// isLarge reports whether v is an unmarked collection with enough elements to be worth special care.
func isLarge(v cty.Value) bool {
	return ctyvalue.IsPresent(v) && v.CanIterateElements() && v.LengthInt() >= memoSmallest
}

// keyFor identifies a large collection. Any set passes for large, since to count one is to walk it.
func (m *memo) keyFor(question string, arg argument) (memoKey, bool) {
	isSet := arg.value.Type().IsSetType() && !arg.value.IsMarked() && ctyvalue.IsPresent(arg.value)
	if !isSet && !isLarge(arg.value) {
		return memoKey{}, false
	}
	type inputs struct {
		variables []hcl.Traversal
		pure      bool
	}
	in, _ := remember(m, memoKey{"inputs", arg.expr}, func() (inputs, int, error) {
		return inputs{arg.expr.Variables(), hoist.Pure(arg.expr)}, 0, nil
	})
	return memoKey{question, hoist.OriginOf(arg.expr, in.variables, arg.scope)}, in.pure
}

// onCollection does work, which depends on the argument alone, once if that is a large collection.
func (m *memo) onCollection(question string, arg argument, work func() (cty.Value, error)) (cty.Value, error) {
	key, ok := m.keyFor(question, arg)
	if !ok {
		return work()
	}
	return remember(m, key, func() (cty.Value, int, error) {
		answer, err := work()
		return answer, arg.value.LengthInt(), err
	})
}

func (m *memo) whollyKnown(arg argument) bool {
	arg.value, _ = arg.value.Unmark()
	known, _ := m.onCollection("wholly known", arg, func() (cty.Value, error) {
		if !arg.value.Type().IsPrimitiveType() {
			budget.Of(arg.scope).Visit(arg.value)
		}
		return cty.BoolVal(arg.value.IsWhollyKnown()), nil
	})
	return known.True()
}

// position finds a string in a large sequence of known, unmarked strings, or returns -1.
// It declines anything else.
func (m *memo) position(sequence argument, wanted cty.Value) (position int, ok bool) {
	key, ok := m.keyFor("positions of strings", sequence)
	if !ok || !ctyvalue.IsSequence(sequence.value.Type()) || !ctyvalue.IsPlain(wanted, cty.String) {
		return 0, false
	}
	positions, _ := remember(m, key, func() (map[string]int, int, error) {
		budget.Of(sequence.scope).Spend(int64(sequence.value.LengthInt()), 0)
		positions := map[string]int{}
		for i, element := range sequence.value.AsValueSlice() {
			if !ctyvalue.IsPlain(element, cty.String) {
				return nil, 0, nil
			}
			if _, seen := positions[element.AsString()]; !seen {
				positions[element.AsString()] = i
			}
		}
		return positions, len(positions), nil
	})
	if position, found := positions[wanted.AsString()]; found {
		return position, true
	}
	return -1, positions != nil
}
