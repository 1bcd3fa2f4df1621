package phrases

import "regexp"

// What an API or a provider says when an example cannot be created.
var (
	// MissingObject may say that an object which the example names does not exist.
	MissingObject = regexp.MustCompile(`(?i)not[ _]?found|\b404\b|no such|n[o']t exist|n[o']t (?:be )?f(?:ind|ound)|\bunknown \w+|\bno \w+ (?:\w+ )?found|foreign key`)
	// Unreachable says that the provider has not reached its API, or has not been let in.
	Unreachable = regexp.MustCompile(`(?i)connection refused|no such host|network is unreachable|no route to host|dial (?:tcp|unix)|x509:|unsupported protocol scheme|authentication failed|\b401\b|unauthori[sz]ed|bad credentials|invalid (?:api )?(?:token|credentials)`)
)
