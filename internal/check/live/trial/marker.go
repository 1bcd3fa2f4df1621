package trial

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
)

// Marker returns the text by which a write-only path's value is known again. It is in nothing else,
// and needs no escape in JSON, a URL or a shell.
func Marker(pattern string) string {
	sum := fnv.New32a()
	sum.Write([]byte(pattern))
	return fmt.Sprintf("plumb7%08xz", sum.Sum32())
}

// secret is a marker that a scenario sends.
type secret struct {
	path  string
	forms []string
}

// secretAt spells a path's marker in each way from which it can be read back. A hash is none of them.
func secretAt(pattern string) secret {
	marker := Marker(pattern)
	s := secret{path: pattern}
	for _, text := range []string{marker, strings.ToUpper(marker)} {
		s.forms = append(s.forms, text, hex.EncodeToString([]byte(text)))
		s.forms = append(s.forms, inBase64(text)...)
	}
	// The framework encodes private state, which may hold what was encoded already.
	for _, once := range inBase64(marker) {
		s.forms = append(s.forms, inBase64(once)...)
	}
	return s
}

// inBase64 returns, for each offset, the part of an encoding that does not depend on what is around the text.
func inBase64(text string) (forms []string) {
	for skip := range 3 {
		whole := text[skip:]
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(whole[:len(whole)/3*3])))
	}
	return forms
}

// in returns the form of the marker that a text has, or "".
func (s secret) in(text string) string {
	if i := slices.IndexFunc(s.forms, func(form string) bool { return strings.Contains(text, form) }); i >= 0 {
		return s.forms[i]
	}
	return ""
}

// inValue returns the path of a string or a map that has the marker, and its form there.
func (s secret) inValue(v cty.Value) (cty.Path, string) {
	for path, inner := range cty.DeepValues(v) {
		text := values.Text(inner)
		if isPresent(inner) && (inner.Type().IsMapType() || inner.Type().IsObjectType()) {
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
			if s.in(values.Text(part.Value())) != "" && !slices.ContainsFunc(secrets, func(other secret) bool { return other.path == s.path }) {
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
	for _, s := range l.secrets {
		if form := s.in(string(line)); form != "" {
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
