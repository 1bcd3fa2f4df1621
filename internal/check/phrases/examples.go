package phrases

import "regexp"

// What an API or a provider says when an example cannot be created.
var (
	// MissingObject may say that an object which the example names does not exist.
	MissingObject = regexp.MustCompile(`(?i)not[ _]?found|\b404\b|no such|n[o']t exist|n[o']t (?:be )?f(?:ind|ound)|\bunknown \w+|\bno \w+ (?:\w+ )?found|foreign key`)
	// Unreachable says that the provider has not reached its API, or has not been let in.
	Unreachable = regexp.MustCompile(`(?i)connection refused|no such host|network is unreachable|no route to host|dial (?:tcp|unix)|x509:|unsupported protocol scheme|authentication failed|\b401\b|unauthori[sz]ed|bad credentials|invalid (?:api )?(?:token|credentials)`)
)

// MissingOfKind is a pattern for an error in lower case, once VALUE is replaced. It captures the kind of the
// object of that name, as in: role "admin" does not exist; unknown role admin; role not found: admin.
const MissingOfKind = `(\w+):? \W{0,2}VALUE\W{0,2} (?:was |is |does |could )?not\b|(?:unknown|no such|find) (\w+):? \W{0,2}VALUE(?:\W|$)|(\w+) (?:not found|does not exist):? \W{0,2}VALUE(?:\W|$)`
