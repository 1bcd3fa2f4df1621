// Package model merges what is said about an API into the resources and data sources of a provider.
// The author's mapping wins over what was learned from the server, and that over the document.
package model

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/rest"
)

// Provider is all that is generated.
type Provider struct {
	Name, Address string
	Title         string // of the API
	EnvPrefix     string // as in GITEA_ENDPOINT
	BasePath      string // for an endpoint that has no path
	Credentials   []Credential
	Resources     []*Resource // also those that are not served
	DataSources   []*DataSource
	// Unusable has the types of the mapping that need a flawed part of the document, with the flaw.
	Unusable map[string]error
	// Notes says which attributes are JSON text because their schemas are flawed.
	Notes []string
}

// Resource returns the resource of this type, or nil.
func (p *Provider) Resource(name string) *Resource {
	if i := slices.IndexFunc(p.Resources, func(r *Resource) bool { return r.Type == name }); i >= 0 {
		return p.Resources[i]
	}
	return nil
}

// Credential is a security scheme, and the arguments of the provider block that it takes.
type Credential struct {
	document.Scheme
	// Arguments has the key or token; the user name and password; or the token URL, client ID and secret.
	// The last is the secret. Each is also read from EnvPrefix, an underscore and its name in upper case.
	Arguments []string
}

// Resource is a resource type.
type Resource struct {
	Type, Description string
	Deprecated        bool
	API               rest.API
	Attributes        Attributes
	// Identifier has the attributes that a read needs, in the order of an import identifier.
	Identifier []string
	// Singleton is whether the object exists before it is created, as settings do.
	Singleton bool
	// HasDataSource is whether a data source of the same name looks one up.
	HasDataSource bool
	// Waits is whether the API goes on working after it has answered a write.
	Waits bool

	Served, Verified bool
	Reason           string // why it is not verified, if it has been tried
	// LeftOut says, by their dotted names, why attributes are not served that the mapping does not omit.
	LeftOut map[string]string
}

// DataSource is a data source that shares no model with a resource.
type DataSource struct {
	Type, Description string
	Deprecated        bool
	Read              rest.Op
	// IsList is whether Read gives a list, which is then the last of the attributes.
	IsList     bool
	Attributes Attributes
}

// Attributes are those of one object.
type Attributes []*Attribute

// Named returns the attribute of this name, or nil.
func (all Attributes) Named(name string) *Attribute {
	if i := slices.IndexFunc(all, func(a *Attribute) bool { return a.Name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// Attribute is one attribute, and its places in the API.
type Attribute struct {
	Name, Description string
	Type              Type

	// Create, Update and Read are its paths in the bodies of requests and in answers, written as in the api
	// tag of package rest: dotted, or ?name for a query parameter. Each is empty where it has no place.
	Create, Update, Read string
	// Created is the path of an output in the answer to a create, if that is not Read.
	Created string
	// InRoute is whether a route has it as a placeholder.
	InRoute bool
	// Parent is the "type.attribute" that it names, if that is known.
	Parent string
	// ListedBy is the list of the objects that it may name, if a route passes through one and no resource makes those.
	ListedBy *rest.Op
	// IsParentAuthored is whether the mapping says so, and not only the routes.
	IsParentAuthored bool

	// With neither Required nor Computed it is optional. With Optional and Computed, the server chooses.
	Required, Optional, Computed bool
	Volatile                     bool
	NoRead, WriteOnly            bool
	Sensitive, Deprecated        bool
	// A change of an argument that no update makes either replaces the object, or is refused.
	Replace, Refuse bool

	// Default is what the provider plans for it when it is left out. It is as encoding/json decodes, with json.Number.
	Default any
	// Sample is a value that the author knows the server to take.
	Sample any
	// Example and DocumentedDefault are the document's, and nothing says that they are right.
	Example, DocumentedDefault any

	Unordered, Additions bool
	Spelling             []string
	Clear                string
	IfChanged            bool
	// Added has the only elements or keys that are ignored if the server adds them, where Additions ignores all.
	Added  []string
	OnlyIf []Condition
	// NeededIf says which variants of its object the document requires it in. Only plumb learn goes by that.
	NeededIf Condition
	// Implies has the elements that the server adds for an element of a list.
	Implies map[string][]string
	// Keeps has some of the words that a server keeps which drops others in silence.
	Keeps []string
}

// IsArgument reports whether users can set the attribute.
func (a *Attribute) IsArgument() bool { return a.Required || a.Optional }

// Kind is the type of an attribute, short of what it holds.
type Kind string

// The kinds.
const (
	String  Kind = "string"
	Integer Kind = "integer"
	Number  Kind = "number"
	Boolean Kind = "boolean"
	List    Kind = "list"
	Map     Kind = "map"
	Object  Kind = "object"
	JSON    Kind = "json" // any value, which users write as JSON text
)

// IsScalar reports whether the kind is a string, a number or a boolean.
func (k Kind) IsScalar() bool { return k == String || k == Integer || k == Number || k == Boolean }

// Type is the type of an attribute or of an element.
type Type struct {
	Kind       Kind
	Element    *Type      // of a List or Map
	Attributes Attributes // of an Object
	Name       string     // of an Object, if the document gives it one
	Nullable   bool
	Format     string // as the document has it, such as email or date-time
	// Limits has only what fits the kind, and only a pattern that Go can compile.
	document.Limits
}

// Innermost returns the type within all lists and maps.
func (t *Type) Innermost() *Type {
	for t.Element != nil {
		t = t.Element
	}
	return t
}
