// Package mask hides secrets in the texts that authors write: errors, warnings and log lines.
package mask

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/plumb-tf/plumb/internal/provider/schema"
)

// minLength keeps a secret such as "a" from blanking out letters of every word, which would both
// ruin the message and give the secret away. Plumb's own messages never hold a secret of any length.
const minLength = 4

// Mask replaces secrets in texts.
type Mask struct{ replacer func() *strings.Replacer }

// New returns the mask of secrets. It does no work until it is given a text.
func New(secrets []string) Mask {
	return Mask{sync.OnceValue(func() *strings.Replacer {
		var replacements []string
		for _, spelling := range spellings(secrets) {
			replacements = append(replacements, spelling, schema.Redacted)
		}
		return strings.NewReplacer(replacements...)
	})}
}

// Replace returns text without the secrets.
func (m Mask) Replace(text string) string { return m.replacer().Replace(text) }

// spellings returns the secrets as a text may spell them, the longest first.
func spellings(secrets []string) (all []string) {
	for _, secret := range slices.Compact(slices.Sorted(slices.Values(secrets))) {
		for _, form := range forms(secret) {
			if len(form) >= minLength {
				all = append(all, encodings(form)...)
			}
		}
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	return slices.Compact(all)
}

// forms returns a secret, and what a handler commonly makes of one.
func forms(secret string) []string {
	trimmed := strings.TrimSpace(secret)
	all := []string{secret, trimmed}
	if decoded, err := base64.StdEncoding.DecodeString(trimmed); err == nil && len(decoded) >= minLength {
		all = append(all, string(decoded), string(bytes.TrimSpace(decoded)), fmt.Sprintf("%d", decoded), hex.EncodeToString(decoded))
	}
	if compact, err := json.Marshal(json.RawMessage(trimmed)); err == nil {
		all = append(all, string(compact))
	}
	if address, err := url.Parse(trimmed); err == nil && address.Host != "" {
		all = append(all, urlParts(address)...)
	}
	return all
}

// urlParts leaves out the host and the user's name, which errors need, unless the name stands alone as a token does.
func urlParts(u *url.URL) []string {
	password, _ := u.User.Password()
	credential := cmp.Or(password, u.User.Username())
	return []string{u.String(), credential, url.User(credential).String(), u.Path, u.EscapedPath(), u.RawQuery}
}

func encodings(text string) []string {
	var unescaped strings.Builder
	encoder := json.NewEncoder(&unescaped)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always can be
	escaped, _ := json.Marshal(text)
	inside := func(quoted string) string { return quoted[1:strings.LastIndex(quoted, `"`)] }
	return []string{
		text, inside(strconv.Quote(text)), inside(string(escaped)), inside(unescaped.String()),
		url.QueryEscape(text), url.PathEscape(text), base64.StdEncoding.EncodeToString([]byte(text)),
	}
}
