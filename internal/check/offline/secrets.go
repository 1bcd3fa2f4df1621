package offline

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// secretsIn returns the places of the strings that the schema calls sensitive or write-only.
func secretsIn(t *values.Tree) []values.Path {
	return slices.DeleteFunc(everywhere(t), func(path values.Path) bool {
		if sub := t.Get(path); sub.Type != cty.String || !ctyvalue.IsPresent(sub.Value()) || sub.Value().AsString() == "" {
			return true
		}
		for ; len(path) > 0; path = path.Parent() {
			if f := t.At(path).Field; f.Sensitive || f.WriteOnly {
				return false
			}
		}
		return true
	})
}

// noteSecret has redact hide a string.
func (x *explorer) noteSecret(secret string) { x.secrets.Add(secret) }

// redact hides the examples' secrets in a text.
func (x *explorer) redact(text string) string { return x.secrets.Hide(text) }

// withoutSecrets replaces each secret of the examples that a reproducer can do without.
func (x *explorer) withoutSecrets(t *values.Tree, holds func(*values.Tree) bool) *values.Tree {
	for _, path := range secretsIn(t) {
		if secret := t.Get(path).Value().AsString(); x.secrets.Holds(secret) {
			if plain := t.Set(path, cty.StringVal(strings.Repeat("x", len(secret)))); holds(plain) {
				t = plain
			}
		}
	}
	return t
}
