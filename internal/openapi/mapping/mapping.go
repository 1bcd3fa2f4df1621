// Package mapping is the file plumb.hcl, in which an author says which operations form which resource.
// A setting that is left out is nil, and is then decided by what was learned, or else by the document.
package mapping

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// FileName is the file's name in a provider's directory.
const FileName = "plumb.hcl"

// File is a whole mapping.
type File struct {
	Provider    Provider      `hcl:"provider,block"`
	Resources   []*Resource   `hcl:"resource,block"`
	DataSources []*DataSource `hcl:"data,block"`
}

// Provider is the provider block.
type Provider struct {
	Name     string  `hcl:"name,label"`
	Address  string  `hcl:"address"`
	Document string  `hcl:"document"`
	BasePath *string `hcl:"base_path"`
	// Descriptions is false to keep the document's sentences out of the provider.
	Descriptions *bool     `hcl:"descriptions"`
	Range        hcl.Range `hcl:",def_range"`
}

// Resource is a resource block.
type Resource struct {
	Type        string   `hcl:"type,label"`
	Description *string  `hcl:"description"`
	Serve       *bool    `hcl:"serve"`
	DataSource  *bool    `hcl:"data_source"`
	Singleton   bool     `hcl:"singleton,optional"`
	Flatten     []string `hcl:"flatten,optional"`
	Omit        []string `hcl:"omit,optional"`

	Create *Operation `hcl:"create,block"`
	Read   *Operation `hcl:"read,block"`
	Update *Operation `hcl:"update,block"`
	Delete *Operation `hcl:"delete,block"`

	Gone       []Gone       `hcl:"gone,block"`
	Attributes []*Attribute `hcl:"attribute,block"`
	Range      hcl.Range    `hcl:",def_range"`
}

// DataSource is a data block. It has one of Read and List.
type DataSource struct {
	Type        string       `hcl:"type,label"`
	Description *string      `hcl:"description"`
	Flatten     []string     `hcl:"flatten,optional"`
	Omit        []string     `hcl:"omit,optional"`
	Read        *Operation   `hcl:"read,block"`
	List        *Operation   `hcl:"list,block"`
	Attributes  []*Attribute `hcl:"attribute,block"`
	Range       hcl.Range    `hcl:",def_range"`
}

// Operation names an operation of the document by its route, whose placeholders are attributes.
type Operation struct {
	Route  string    `hcl:"route,label"`
	Wrap   string    `hcl:"wrap,optional"`
	Unwrap *string   `hcl:"unwrap"`
	Fixed  cty.Value `hcl:"fixed,optional"`
	Match  []string  `hcl:"match,optional"`
	Paging *Paging   `hcl:"paging,block"`
	Wait   *Wait     `hcl:"wait,block"`
	Range  hcl.Range `hcl:",def_range"`
}

// Paging is rest.Paging.
type Paging struct {
	Page     string `hcl:"page,optional"`
	Offset   string `hcl:"offset,optional"`
	Cursor   string `hcl:"cursor,optional"`
	Next     string `hcl:"next,optional"`
	Size     string `hcl:"size,optional"`
	PerPage  int    `hcl:"per_page,optional"`
	FromZero bool   `hcl:"from_zero,optional"`
}

// Wait is rest.Wait.
type Wait struct {
	Route  string   `hcl:"route,optional"`
	Status string   `hcl:"status,optional"`
	Done   []string `hcl:"done,optional"`
	Failed []string `hcl:"failed,optional"`
	Unwrap string   `hcl:"unwrap,optional"`
}

// Gone is rest.Gone.
type Gone struct {
	Status int    `hcl:"status"`
	Text   string `hcl:"text,optional"`
}

// Attribute is an attribute block. Its label is dotted for a nested attribute. From Type on, it has
// the words of learned.Attribute, so that the author can overrule any fact.
type Attribute struct {
	Name        string    `hcl:"name,label"`
	From        string    `hcl:"from,optional"` // the name that it would have otherwise
	Description *string   `hcl:"description"`
	Sensitive   *bool     `hcl:"sensitive"`
	WriteOnly   *bool     `hcl:"write_only"`
	Replace     *bool     `hcl:"replace"`
	Validate    *bool     `hcl:"validate"`
	Omit        *bool     `hcl:"omit"`
	Example     cty.Value `hcl:"example,optional"`
	Parent      string    `hcl:"parent,optional"`
	CreateAs    *string   `hcl:"create_as"`
	UpdateAs    *string   `hcl:"update_as"`

	Type       *string   `hcl:"type"`
	Required   *bool     `hcl:"required"`
	ReadAs     *string   `hcl:"read_as"`
	CreatedAs  *string   `hcl:"created_as"`
	Returned   *bool     `hcl:"returned"`
	ShownOnce  *bool     `hcl:"shown_once"`
	Volatile   *bool     `hcl:"volatile"`
	Unordered  *bool     `hcl:"unordered"`
	Spelling   *[]string `hcl:"spelling"`
	Additions  *bool     `hcl:"additions"`
	OnlyIf     cty.Value `hcl:"only_if,optional"`
	Default    cty.Value `hcl:"default,optional"`
	Chosen     *bool     `hcl:"chosen"`
	Clear      *string   `hcl:"clear"`
	IfChanged  *bool     `hcl:"if_changed"`
	Immutable  *bool     `hcl:"immutable"`
	UpdateOnly *bool     `hcl:"update_only"`

	Range hcl.Range `hcl:",def_range"`
}
