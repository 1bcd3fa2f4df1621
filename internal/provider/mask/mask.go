// Package mask hides secrets in the texts that authors write: errors, warnings and log lines.
package mask

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/plumb-tf/plumb/internal/redact"
)

// Mask replaces secrets in texts.
type Mask struct{ redactor *redact.Redactor }

// New returns the mask of some secrets, and of those in the environment. It does no work until it is given a text.
func New(secrets []string) Mask {
	r := redact.New(secrets...)
	r.AddLazily(func() []string { return scanEnvironment().secrets })
	return Mask{r}
}

// Replace returns text without the secrets.
func (m Mask) Replace(text string) string { return m.redactor.Hide(text) }

// environment has what a provider may take from the environment in place of a sensitive argument.
// Which variables it reads is not known, least of all when another server configures it.
type environment struct{ variables, secrets []string }

var lastScan atomic.Pointer[environment]

// scanEnvironment returns the same pointer until a variable changes, as it does if the provider loads a .env file.
func scanEnvironment() *environment {
	scan := &environment{variables: os.Environ()}
	if last := lastScan.Load(); last != nil && slices.Equal(last.variables, scan.variables) {
		return last
	}
	for _, variable := range scan.variables {
		name, value, _ := strings.Cut(variable, "=")
		if address, err := url.Parse(value); err == nil && address.User != nil {
			value, _ = address.User.Password()
		} else if !redact.IsCredentialName(name) {
			continue
		}
		if !isOrdinary(value) {
			scan.secrets = append(scan.secrets, value)
		}
	}
	lastScan.Store(scan)
	return scan
}

// isOrdinary is true for what messages need for their own sake: a word such as "postgres", a number, or a file's path.
func isOrdinary(value string) bool {
	const shortest, longestWord = 6, 11
	mixed := strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(value) < shortest || len(value) <= longestWord && !mixed {
		return true
	}
	_, err := os.Stat(value)
	return err == nil && filepath.Base(value) != value
}
