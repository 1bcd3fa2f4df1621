// Package memo remembers work that was done on large values. Thousands of instances may each hand
// the same list to a function, a conditional or a module, by whatever references and keys.
package memo

import (
	"reflect"
	"sync"
)

// Large is the number of elements from which an answer is worth remembering.
const Large = 32

// Answers are kept in two generations, and one that goes unused for a whole generation is dropped.
const (
	generationSize = 1 << 20             // elements
	mostCharged    = generationSize / 32 // for one answer, so that a few vast values leave room for each other
)

type entry struct {
	subjects []any // kept alive, so that no other value comes to have their addresses
	answer   any
	elements int
}

type table struct {
	mu            sync.Mutex
	recent, older map[string]entry
	elements      int // in recent
}

var answers table

// Do returns what work returns, which must depend on nothing but the question and the subjects. If one
// of those is or holds a large collection, a later call with the same ones skips the work.
// Subjects and answers must never change, as cty's values and types do not. An error is not remembered.
func Do[T any](question string, work func() (T, error), subjects ...any) (T, error) {
	id := identify(subjects)
	if id.longest < Large || id.incomplete {
		return work()
	}
	return remember(question+"\x00"+string(id.key), entry{subjects: subjects, elements: id.longest}, work)
}

// OnText is Do for work on a text of any length.
func OnText[T any](question, text string, work func() (T, error)) (T, error) {
	return remember("\x00"+question+"\x00"+text, entry{elements: max(len(text), Large)}, work)
}

func remember[T any](key string, e entry, work func() (T, error)) (T, error) {
	if answer, found := answers.exchange(key, nil); found {
		return answer.(T), nil
	}
	answer, err := work()
	if err != nil {
		return answer, err
	}
	e.answer = answer
	// A few elements may hold megabytes of text that nothing else keeps alive.
	text := textIn(reflect.ValueOf(e.subjects), mostSamples) + textIn(reflect.ValueOf(answer), mostSamples)
	e.elements += int(min(text/bytesPerElement, mostCharged))
	// Of several that worked at once, all go on with the first answer, so that work on it is shared too.
	first, _ := answers.exchange(key, &e)
	return first.(T), nil
}

// exchange returns the answer for a key. If there is none, it keeps the one that is offered.
func (t *table) exchange(key string, offered *entry) (answer any, found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e, found := t.recent[key]
	if found {
		return e.answer, true
	}
	if e, found = t.older[key]; !found {
		if offered == nil {
			return nil, false
		}
		e = *offered
	}
	if t.recent == nil || t.elements >= generationSize {
		t.recent, t.older, t.elements = map[string]entry{}, t.recent, 0
	}
	t.recent[key] = e
	t.elements += min(e.elements, mostCharged)
	return e.answer, true
}
