package model

import (
	"regexp"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/redact"
)

var (
	// apiSecret has the names that APIs use for a secret, beyond those of arguments and environment variables.
	apiSecret = regexp.MustCompile(`(^|_)(pwd|otp|jwt|bearer|authorization|dsn|kubeconfig|connection_(string|ur[il])|secret_id|` +
		`(app|application|account|auth|client|encryption|signing|master|shared|integration|routing|service)_?keys?)$`)
	// encoding follows the name of a secret, as in password_hash. Other words, as in token_type, make it something else.
	encoding = regexp.MustCompile(`_(hash|value|data|header|json|base64|b64)$`)
	// pageToken is a position in a list.
	pageToken = regexp.MustCompile(`(page|next|continuation)_token$`)
	// In an object that is itself a secret, these hold it.
	secretObject  = regexp.MustCompile(`(^|_)(secret|token|password|credential|(api|app|application|access|secret)_key)s?(_|$)`)
	secretContent = regexp.MustCompile(`^((encrypted_|plaintext_)?value|data|key|content|sha\d*)$`)
	// secretText is the start of a description that calls such a field a secret, as in "The Base64 encoded secret key".
	secretText = regexp.MustCompile(`(?i)^([\w-]+ ){0,4}(secret|private key|password)\b`)
)

// isSecret guesses whether an attribute holds a secret. within is the name of the type or attribute around it.
func isSecret(name, within string, t Type, schemas []*document.Schema) bool {
	switch kind := t.Innermost().Kind; {
	case kind != String && kind != JSON, len(t.Innermost().Enum) > 0, t.Format == "date-time":
		return false
	case IsSecretName(name), secretObject.MatchString(within) && secretContent.MatchString(name):
		return true
	}
	budget := maxSecretSearch
	for _, s := range schemas {
		if s != nil && (s.WriteOnly || secretContent.MatchString(name) && secretText.MatchString(s.Description) || holdsSecret(s, &budget)) {
			return true
		}
	}
	return false
}

// IsSecretName reports whether a name, in snake case, is one that APIs give to a secret.
func IsSecretName(name string) bool {
	name = encoding.ReplaceAllString(name, "")
	return (redact.IsCredentialName(name) || apiSecret.MatchString(name)) && !pageToken.MatchString(name)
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
			if inner.Kind == document.String && len(inner.Enum) == 0 && IsSecretName(Snake(p.Name)) {
				return true
			}
			queue = append(queue, inner)
		}
	}
	return false
}
