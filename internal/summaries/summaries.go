// Package summaries has the summaries of the library's errors that the checker tells apart. Only text
// crosses the protocol, so both sides take it from here.
package summaries

// The library reports these faults of a provider before Terraform would.
const (
	DifferentValue       = "The API returned a different value"
	NoIdentifier         = "The API returned no identifier"
	ChangedIdentity      = "The object's identity has changed"
	Panicked             = "The provider panicked"
	FaultyModifier       = "Faulty plan modifier"
	WrongUseOf           = "Wrong use of plumb." // the function's name follows
	UnrepresentableValue = "The API returned a value that Terraform cannot hold"
	CannotStorePrivate   = "Cannot store private state"
	CannotStoreIdentity  = "Cannot store the identity"
	CannotStoreAnswer    = "Cannot store the API's answer"
)

// SometimesUnread ends the sentence that NoReadIf adds to an attribute's description. An import may lack such a value.
const SometimesUnread = "a change made outside Terraform is not noticed."

// ProviderOnly is the sentence that the tag local adds to a description.
const ProviderOnly = "It is not sent to the API, so an import does not set it."
