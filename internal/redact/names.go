package redact

import (
	"regexp"
	"sync"
)

// A short word such as "pin" counts only by itself. The others may end a longer one, as in PGPASSWORD and authToken.
var credentialName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)((^|_)(pass|pin)|pass(word|wd|phrase)|secret|token|credential|(api|access|private|secret|license)_?key)s?(_wo|_pem)?$`)
})

// IsCredentialName reports whether an argument or an environment variable of this name is likely to hold a credential.
func IsCredentialName(name string) bool { return credentialName().MatchString(name) }
