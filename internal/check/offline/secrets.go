package offline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
)

// secretsIn returns the places of the strings that the schema calls sensitive or write-only.
func secretsIn(t *values.Tree) []values.Path {
	return slices.DeleteFunc(everywhere(t), func(path values.Path) bool {
		if sub := t.Get(path); sub.Type != cty.String || !isConcrete(sub.Value()) || sub.Value().AsString() == "" {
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

// noteSecret has redact hide a string, as it is and as %q spells it.
func (x *explorer) noteSecret(secret string) {
	quoted := strconv.Quote(secret)
	x.secrets = append(x.secrets, secret, quoted[1:len(quoted)-1])
}

// redact hides the examples' secrets in a text.
func (x *explorer) redact(text string) string {
	var hidden strings.Builder
	for text != "" {
		if n := x.leadingSecret(text); n > 0 {
			hidden.WriteString("(sensitive)")
			text = text[n:]
		} else {
			hidden.WriteByte(text[0])
			text = text[1:]
		}
	}
	return hidden.String()
}

// shortestFragment is how many of a secret's first bytes identify it in a message that cuts it short.
const shortestFragment = 16

// leadingSecret returns the length of the longest secret or fragment that a text starts with, or zero.
func (x *explorer) leadingSecret(text string) (longest int) {
	for _, secret := range x.secrets {
		n := 0
		for n < min(len(text), len(secret)) && text[n] == secret[n] {
			n++
		}
		if n >= min(len(secret), shortestFragment) {
			longest = max(longest, n)
		}
	}
	return longest
}

// withoutSecrets replaces each secret of the examples that a reproducer can do without.
func (x *explorer) withoutSecrets(t *values.Tree, holds func(*values.Tree) bool) *values.Tree {
	for _, path := range secretsIn(t) {
		if secret := t.Get(path).Value().AsString(); x.redact(secret) != secret {
			if plain := t.Set(path, cty.StringVal(strings.Repeat("x", len(secret)))); holds(plain) {
				t = plain
			}
		}
	}
	return t
}
