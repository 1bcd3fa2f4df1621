package model

import (
	"regexp"

	"github.com/plumb-tf/plumb/internal/openapi/document"
)

var (
	// secretName goes by the last words, so that token_type and password_policy are no secrets.
	secretName = regexp.MustCompile(`(^|_)(pass|pwd|pin|otp|jwt|bearer|authorization|credentials?|dsn|kubeconfig|connection_(string|ur[il])|` +
		`[a-z]*(password|passwd|passphrase|secret|token)s?|secret_id|(private|secret|api|app|application|access|account|auth|client|` +
		`encryption|signing|license|master|shared|integration|routing|service)_?keys?)(_(hash|value|data|header|pem|json|base64|b64))?$`)
	// pageToken is a position in a list.
	pageToken = regexp.MustCompile(`(page|next|continuation)_token$`)
	// In an object that is itself a secret, these hold it.
	secretObject  = regexp.MustCompile(`(^|_)(secret|token|password|credential|(api|app|application|access|secret)_key)s?(_|$)`)
	secretContent = regexp.MustCompile(`^((encrypted_|plaintext_)?value|data|key|content|sha\d*)$`)
)

// isSecret guesses whether an attribute holds a secret. within is the name of the type or attribute around it.
func isSecret(name, within string, t Type, schemas []*document.Schema) bool {
	switch kind := t.Innermost().Kind; {
	case kind != String && kind != JSON, len(t.Innermost().Enum) > 0, t.Format == "date-time":
		return false
	case isSecretName(name), secretObject.MatchString(within) && secretContent.MatchString(name):
		return true
	}
	budget := maxSecretSearch
	for _, s := range schemas {
		if s != nil && (s.WriteOnly || holdsSecret(s, &budget)) {
			return true
		}
	}
	return false
}

func isSecretName(name string) bool {
	return secretName.MatchString(name) && !pageToken.MatchString(name)
}

// maxSecretSearch bounds the schemas that are looked at for one attribute.
const maxSecretSearch = 300

// holdsSecret looks, breadth first, into a value that is one attribute however much it holds.
func holdsSecret(s *document.Schema, budget *int) bool {
	for queue := []*document.Schema{s}; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if s.Format == "password" {
			return true
		}
		for _, p := range append([]document.Property{{Schema: s.Items}, {Schema: s.Values}}, s.Properties...) {
			if p.Schema.IsZero() || *budget == 0 {
				continue
			}
			*budget--
			inner := p.Schema.Resolve()
			if inner.Kind == document.String && len(inner.Enum) == 0 && isSecretName(Snake(p.Name)) {
				return true
			}
			queue = append(queue, inner)
		}
	}
	return false
}
