// Package plumb makes a Terraform and OpenTofu provider from plain Go structs and CRUD functions.
//
// A resource is a struct, its model, and a [ResourceHandler] that calls the API. Plumb derives the
// schema from the struct, validates and plans, and reconciles each answer of the API with what was
// planned. Handlers never meet an unknown value.
//
// A provider may also have a [DataSource], an [Ephemeral] resource, a [ListResource], an [Action]
// and a [Function].
//
// # Tags
//
// A field's attribute is named in snake case, and is required unless the field is a pointer or has a
// default. A tag of the form tf:"name,option,option" says otherwise; the name may be left out.
//
//	optional           may be left out
//	required           must be set, even if a pointer or a block
//	computed           set by the API; keeps its value across updates
//	optional,computed  nil asks the server to choose; once stored, left out keeps the value
//	volatile           computed, and changes with every update
//	replace            a change replaces the resource
//	set                a slice that is a Terraform set
//	unordered          a list whose order the API does not keep
//	key                identifies its element within a list or set
//	block              written as a block, not with =
//	block,list         a struct that Terraform sees as a list of at most one block; likewise block,set
//	block,group        a pointer to a struct with a required field, which Terraform sees as a block that is never null
//	tuple              a struct whose fields are the elements of a tuple, in order
//	object             a struct, or a collection of them, as one value of an object type, not as nested attributes
//	identity           part of the resource's identity, by which it can be imported and listed
//	local              a setting such as force_destroy: stored, and changed without calling the API
//	sensitive          hidden in plans, messages and logs
//	noread             the API never returns it; the state keeps what was sent
//	writeonly          sent to the API, and never stored
//	nowait             an argument of the provider block that configure does not wait for while it is unknown
//	depth=N            a field through which a struct contains itself, to N levels in all
//	private            no attribute: kept in the resource's private state
//
// A name that is also an option looks like a forgotten comma, so unless it is the field's own name,
// its singular, group or tuple, end the tag with a comma: tf:"key,sensitive,".
//
// A field tagged tf:"-" is ignored. Everything else is declared in a Describe method: see [Describer].
package plumb
