// Package naming gives the objects of a live check names that nothing else has, and lets a destroy remove them.
package naming

import (
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
)

// Placeholder stands for a marker in the configurations that are yet to be run, and in reports, which
// must not differ from run to run. It is as long as a marker and of the same characters, so a
// validator takes both or neither.
const Placeholder = "plumbmade"

const (
	runLength = 6
	// With no vowel, a marker spells no word that an error is searched for.
	alphabet = "bcdfghjklmnpqrstvwxz"
)

// Markers hands out the markers of one run. Each is the run's random letters, and then a count.
type Markers struct {
	Run     string
	count   int
	pattern *regexp.Regexp
}

// NewMarkers starts a run. The seed has no say in it, as two runs may share a seed and an account.
func NewMarkers() *Markers {
	m := &Markers{}
	for range runLength {
		m.Run += string(alphabet[rand.IntN(len(alphabet))])
	}
	m.pattern = regexp.MustCompile("(?i)" + m.Run + "[" + alphabet + "]{0,3}")
	return m
}

// Next returns a new marker.
func (m *Markers) Next() string {
	m.count++
	marker := m.Run
	for n := m.count; len(marker) < len(Placeholder); n /= len(alphabet) {
		marker += string(alphabet[n%len(alphabet)])
	}
	return marker
}

// In reports whether a text has a marker of this run, in any letter case.
func (m *Markers) In(text string) bool { return m.pattern.MatchString(text) }

// Replace puts another marker, in the same letter case, in the place of each one in a text.
func (m *Markers) Replace(text, marker string) string {
	return m.pattern.ReplaceAllStringFunc(text, func(found string) string {
		other := marker[:len(found)] // a message may have cut it short
		if found == strings.ToUpper(found) {
			return strings.ToUpper(other)
		}
		return other
	})
}

// Hide returns a text as it would be in any run.
func (m *Markers) Hide(text string) string { return m.Replace(text, Placeholder) }

// HasPlaceholder reports whether a text has the Placeholder, in any letter case.
func HasPlaceholder(text string) bool { return strings.Contains(strings.ToLower(text), Placeholder) }

// FillText puts a marker in the place of each Placeholder.
func FillText(text, marker string) string {
	text = strings.ReplaceAll(text, Placeholder, marker)
	return strings.ReplaceAll(text, strings.ToUpper(Placeholder), strings.ToUpper(marker))
}

// Fill is FillText for each string of a configuration.
func Fill(config *values.Tree, marker string) *values.Tree {
	for path, place := range config.All() {
		if text := Text(place); HasPlaceholder(text) {
			config = config.Set(path, cty.StringVal(FillText(text, marker)))
		}
	}
	return config
}
