// Package secrets keeps what an example may hold of credentials out of reports and reproducers.
package secrets

import (
	"net/url"
	"regexp"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/redact"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Set is the secrets of one check's examples. The zero value is empty, and it is safe for concurrent use.
type Set struct {
	mu       sync.Mutex
	names    map[string][]string // of the arguments that had each secret
	public   []string
	redactor redact.Redactor
}

// A URL may have a credential before its host, and anywhere after it.
var harmlessText = regexp.MustCompile(`^(?:(?:\w+://)?[\w.-]{0,63}(?::\d+)?/?|\.{0,2}/[\w./ -]*)$`)

// IsSecret reports whether the schema or the name of an argument says that it is one.
func IsSecret(f *schema.Field) bool {
	return f.Sensitive || f.WriteOnly || f.Type != cty.Bool && redact.IsCredentialName(f.Name)
}

// IsHarmless reports whether a value of an argument of the provider block is known to be no credential.
func IsHarmless(f *schema.Field, v cty.Value) bool {
	if IsSecret(f) {
		return false
	}
	return v.Type() != cty.String || phrases.HarmlessName.MatchString(f.Name) && harmlessText.MatchString(ctyvalue.Text(v))
}

// shortestUnmarked keeps a setting of the provider, such as "false", readable in messages.
const shortestUnmarked = 6

// AddBlock adds the secrets in the arguments of a block, at any depth.
func (s *Set) AddBlock(subject finding.Subject, o *schema.Object, arguments cty.Value) {
	config := values.From(values.Root(o), arguments)
	for path, place := range config.All() {
		if !place.IsScalar() {
			continue
		}
		secret := false
		for n := range path {
			secret = secret || IsSecret(config.At(path[:n+1]).Field)
		}
		for _, v := range cty.DeepValues(place.Value()) { // a value of dynamic type may have parts
			text := ctyvalue.Text(v)
			unmarked := subject.Kind == finding.Provider && !IsHarmless(place.Field, v) && len(text) >= shortestUnmarked
			if (secret || unmarked) && v.Type() != cty.Bool {
				s.Add(place.Field.Name, text)
			}
			s.Add(place.Field.Name, passwordIn(text))
		}
	}
}

func passwordIn(text string) string {
	address, err := url.Parse(text)
	if err != nil {
		return ""
	}
	password, _ := address.User.Password()
	return password
}

// Add adds the value of an argument or a variable.
func (s *Set) Add(name, secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if secret == "" || secret == MadeUp || slices.Contains(s.public, secret) || slices.Contains(s.names[secret], name) {
		return
	}
	if s.names == nil {
		s.names = map[string][]string{}
	}
	s.names[secret] = append(s.names[secret], name)
	s.redactor.Add(secret)
}

// MadeUp stands for a secret that an example takes from elsewhere. It passes the usual rules for a password.
const MadeUp = "Plumb-example-4711"

// Publish says that the check has made a value up, so that reproducers may show it.
func (s *Set) Publish(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.public = append(s.public, value)
}

// IsPublic reports whether the check has made a value up.
func (s *Set) IsPublic(value string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return value == MadeUp || slices.Contains(s.public, value)
}

// Hide returns a message without the secrets.
func (s *Set) Hide(text string) string { return s.redactor.Hide(text) }
