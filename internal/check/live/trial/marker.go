package trial

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/redact"
)

// Marker returns the text by which a write-only path's value is known again. It is in nothing else,
// and needs no escape in JSON, a URL or a shell.
func Marker(pattern string) string {
	sum := fnv.New32a()
	sum.Write([]byte(pattern))
	return fmt.Sprintf("plumb7%08xz", sum.Sum32())
}

// secret is a marker that a scenario sends.
type secret struct{ path, marker string }

func secretAt(pattern string) secret { return secret{pattern, Marker(pattern)} }

// in returns the form of the marker that a text has, or "". A hash of it is none.
func (s secret) in(text string) string { return s.inRead(redact.Read(text)) }

// inRead returns a word for grep. The ends of an encoded marker are left off, as they depend on what is around it.
func (s secret) inRead(text redact.Text) string {
	const end = 3
	form := text.Find(s.marker)
	if len(form) > len(s.marker) {
		form = form[end : len(form)-end]
	}
	words := strings.FieldsFunc(form, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+' && r != '/' })
	if len(words) == 0 {
		return ""
	}
	return slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
}

// inValue returns the path of a string or a map that has the marker, and its form there.
func (s secret) inValue(v cty.Value) (cty.Path, string) {
	for path, inner := range cty.DeepValues(v) {
		text := ctyvalue.Text(inner)
		if ctyvalue.IsPresent(inner) && ctyvalue.IsMapping(inner.Type()) {
			for key := range inner.Elements() {
				text += key.AsString() + "\n"
			}
		}
		if form := s.in(text); form != "" {
			return slices.Clone(path), form
		}
	}
	return nil, ""
}

// secretsOf returns the markers in the write-only places of a scenario.
func secretsOf(stages []Stage) (secrets []secret) {
	for _, stage := range stages {
		for path, part := range stage.Config.All() {
			if !part.IsScalar() || !stage.Config.IsWriteOnly(path) {
				continue
			}
			s := secretAt(stage.Config.Pattern(path))
			if s.in(ctyvalue.Text(part.Value())) != "" && !slices.ContainsFunc(secrets, func(other secret) bool { return other.path == s.path }) {
				secrets = append(secrets, s)
			}
		}
	}
	return secrets
}

// listener looks for markers in the lines of a provider's log, and keeps none of them.
type listener struct {
	mu      sync.Mutex
	secrets []secret
	heard   map[string]string // forms, by path
}

func (l *listener) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	read := sync.OnceValue(func() redact.Text { return redact.Read(string(line)) })
	for _, s := range l.secrets {
		if form := s.inRead(read()); form != "" {
			l.heard[s.path] = form
		}
	}
	return len(line), nil
}

// listenFor changes the markers, and returns what was heard of the last ones.
func (l *listener) listenFor(secrets []secret) map[string]string {
	l.mu.Lock()
	defer l.mu.Unlock()
	heard := l.heard
	l.secrets, l.heard = secrets, map[string]string{}
	return heard
}
