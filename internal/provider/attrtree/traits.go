package attrtree

// Trait is a set of facts about a node. They come in three groups, which share one word because a
// walk or a comparison names what it looks for, or looks past, across all three.
type Trait uint64

// The first bit of each group.
const (
	firstDeclared = 0
	firstDerived  = 29
	firstSDK      = 61
)

// What the author declares, with a tag or a builder. Settling a model also fills in Required,
// Optional and Computed where they follow from the Go type.
const (
	Required Trait = 1 << (firstDeclared + iota)
	Optional
	Computed
	Volatile
	Sensitive
	NoRead
	WriteOnly
	Unordered // also of every set
	Block
	Key
	OptionalKey
	KeepPrior
	Replace // a change may force replacement
	Identity
	Local  // a setting of the provider's, which the API never sees
	NoWait // an argument of the provider's that configure does not wait for
	ResetsWhenRemoved
	Variant    // one of several fields, of which one is set
	Supplied   // when left out, it comes from the environment or the provider block
	Locking    // its value names a lock
	DropsNulls // a collection in which a null element is no element
	asObject
	asList
	asSet
	asTuple // of a struct, and of the collections around it within one field
	asGroup
	private
	ignored
	alternative // an optional argument that a data source can be looked up by
)

// What follows from the declarations, the Go type and the node's place in the model.
const (
	// ReadOnly is computed and not optional, so that users cannot set it.
	ReadOnly Trait = 1 << (firstDerived + iota)
	// InReadOnly is at or under a ReadOnly node.
	InReadOnly
	// OptionalComputed can be set. Left out, it has the value that the server chose, or the stored one.
	OptionalComputed
	// Mandatory is required, but optional to Terraform, since it may be Supplied or may not apply.
	Mandatory
	// FilledFromDefaults is an optional struct that is no pointer. Left out, it is made from its fields' defaults.
	FilledFromDefaults
	// ZeroIsNull has a Go type that cannot tell null from empty.
	ZeroIsNull
	// InPlainValue lies inside an attribute that Terraform plans as one value.
	InPlainValue
	// ChangesInUpdates is Volatile, or declared with ChangesWith.
	ChangesInUpdates
	// Timeouts is the timeouts object, which the API never sees.
	Timeouts
	HasModifiers
	HasDestroyChecks
	HasCanonicalForm
	// InReplace is at or under a Replace node.
	InReplace
	// NeverReplaces is neither InReplace nor above a Replace node.
	NeverReplaces
	// NotKey is a field of a keyed element that is no part of the key.
	NotKey
	// Dynamic has the type that the configuration gives it.
	Dynamic
	// OneElementType is a collection of dynamic values, which Terraform converts to one type.
	OneElementType
	// Fractional may hold a number that is not whole.
	Fractional
	// Secret is at or under a Sensitive or WriteOnly node.
	Secret
	// HasNoReadIf is declared with NoReadIf, and Conditional with OnlyIf.
	HasNoReadIf
	Conditional
	// DependsOnOtherFields has a default or a stored value that does not count while an exclusive field is set, or its OnlyIf is false.
	DependsOnOtherFields
	// Accepted may be answered with a value that differs from it, so no hash can stand for it.
	Accepted
	// Remembered has a fingerprint in private state of how it was last configured.
	Remembered
	// TooDeep is the field that would lead past the last level of a recursive type.
	TooDeep
	// demoted is declared a block where Terraform has none.
	demoted
)

// How SDKv2 compared values, for a model that declares ZeroIsNull.
const (
	// SDKZeroIsUnset takes false and 0 for left out too, and keeps a stored zero when it is left out.
	SDKZeroIsUnset Trait = 1 << (firstSDK + iota)
	// SDKZeroEqualsNull compares null and zero as the same, whatever leaving the field out means.
	SDKZeroEqualsNull
	// SDKBlankIsUnset is an OptionalComputed string that "" leaves to the server too.
	SDKBlankIsUnset
)

// These do not compile if a group has grown into the next.
const (
	_ = 1<<firstDerived - 1 - alternative
	_ = 1<<firstSDK - 1 - demoted
)
