// Package redact finds secrets in texts, however they are spelled there.
//
// It does not list the spellings of a secret, of which there are too many once encodings nest. It
// decodes the text in each way that it knows, looks for the secret in the results, and traces a match
// back to the bytes that it came from.
package redact

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// Hidden stands in the place of a secret.
const Hidden = "(sensitive value)"

// Redactor hides secrets. It does no work on them until it is given a text. The zero value has no
// secrets, and all methods may be called concurrently.
type Redactor struct {
	mu      sync.Mutex
	pending []func() []string
	index   index
}

// New returns a redactor of the secrets.
func New(secrets ...string) *Redactor {
	r := &Redactor{}
	r.Add(secrets...)
	return r
}

// Add adds secrets.
func (r *Redactor) Add(secrets ...string) {
	if len(secrets) > 0 {
		r.AddLazily(func() []string { return secrets })
	}
}

// AddLazily adds the secrets that list returns. It is called at most once, when a text needs them.
func (r *Redactor) AddLazily(list func() []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending = append(r.pending, list)
}

// Hide returns the text with [Hidden] in the place of each secret, or of each group that overlaps.
func (r *Redactor) Hide(text string) string {
	spans := r.spans(text)
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	end := 0
	for i, s := range spans {
		if i == 0 || s.start > end {
			out.WriteString(text[end:s.start])
			out.WriteString(Hidden)
		}
		end = max(end, s.end)
	}
	out.WriteString(text[end:])
	return out.String()
}

// Holds reports whether the text has anything to hide.
func (r *Redactor) Holds(text string) bool { return len(r.spans(text)) > 0 }

func (r *Redactor) spans(text string) (spans []span) {
	if text == "" {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, list := range r.pending {
		for _, secret := range list() {
			r.index.add(secret)
		}
	}
	r.pending = nil
	if r.index.isEmpty() {
		return nil
	}
	for read := range readings(text) {
		spans = r.index.appendMatches(spans, read)
	}
	// A text may pass several redactors, and "value" may be a secret.
	return slices.DeleteFunc(spans, func(s span) bool {
		return strings.Contains(text[max(0, s.end-len(Hidden)):min(len(text), max(s.end, s.start+len(Hidden)))], Hidden) && s.end-s.start <= len(Hidden)
	})
}
