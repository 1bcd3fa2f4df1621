package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/suggest"
	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
)

// Build merges a document, its mapping and what was learned. The errors are the mapping's.
func Build(d *document.Document, m *mapping.File, facts *learned.File) (*Provider, hcl.Diagnostics) {
	describe := description
	if !or(m.Provider.Descriptions, true) {
		describe = func(string) string { return "" }
	}
	p := &Provider{
		Name: m.Provider.Name, Address: m.Provider.Address, Title: description(d.Title), BasePath: or(m.Provider.BasePath, d.BasePath),
		EnvPrefix: gosource.EnvPrefix(m.Provider.Name), Credentials: credentials(d.Schemes, describe), Unusable: map[string]error{},
	}
	var diags hcl.Diagnostics
	isUsable := func(b *builder) bool {
		if b.flaw != nil {
			p.Unusable[b.name] = b.flaw
			return false
		}
		b.checkAllUsed()
		diags, p.Notes = append(diags, b.diags...), append(p.Notes, b.notes...)
		return b.diags == nil
	}
	for _, block := range m.Resources {
		b := newBuilder(d, describe, block.Type, block.Range, block.Attributes, block.Flatten, block.Omit)
		b.facts = cmp.Or(facts.Resources[block.Type], b.facts)
		if r := b.resource(block); isUsable(b) {
			p.Resources = append(p.Resources, r)
		}
	}
	envelope := commonEnvelope(facts)
	for _, block := range m.DataSources {
		b := newBuilder(d, describe, block.Type, block.Range, block.Attributes, block.Flatten, block.Omit)
		if r := p.Resource(block.Type); r != nil && r.HasDataSource {
			b.fail(block.Range, "The resource %s has a data source of this name. Rename this one, or set data_source = false there.", r.Type)
		}
		if source := b.dataSource(block, envelope); isUsable(b) {
			p.DataSources = append(p.DataSources, source)
		}
	}
	p.findParents()
	p.findListed()
	return p, diags
}

// commonEnvelope returns the envelope that the server was seen to put around every answer, if there is one.
// No data source is tried against the server, so this is all that is known of theirs.
func commonEnvelope(facts *learned.File) string {
	var seen []string
	for _, r := range facts.Resources {
		if r != nil && r.Verified {
			outermost, _, _ := strings.Cut(r.Unwrap.Or(""), ".")
			seen = append(seen, outermost)
		}
	}
	if len(seen) < 2 || len(slices.Compact(seen)) > 1 {
		return ""
	}
	return seen[0]
}

// builder makes one resource or data source.
type builder struct {
	document *document.Document
	name     string
	at       hcl.Range
	// description returns what the provider takes of a text of the document.
	description func(string) string

	authored      []*mapping.Attribute
	facts         *learned.Resource
	flatten, omit []string
	flattenAt     string // the prefix of the object to which flatten applies
	placeholders  []string
	canUpdate     bool
	// sharesDefinition is whether one schema describes the create's body and the answer, and so has outputs among its inputs.
	sharesDefinition bool

	seen         map[string]bool   // the dotted names of all attributes, omitted ones too
	learnedTypes map[string]Type   // of the outputs that the document lacks
	leftOut      map[string]string // as in Resource

	diags hcl.Diagnostics
	flaw  error // in a part of the document that the type cannot do without
	notes []string
}

func newBuilder(d *document.Document, describe func(string) string, name string, at hcl.Range, authored []*mapping.Attribute, flatten, omit []string) *builder {
	return &builder{
		document: d, description: describe, name: name, at: at, authored: authored, flatten: flatten, omit: omit,
		facts: &learned.Resource{}, seen: map[string]bool{}, learnedTypes: map[string]Type{}, leftOut: map[string]string{},
	}
}

func (b *builder) fail(at hcl.Range, format string, args ...any) {
	problem := mapping.Problem(at, format, args...)
	if !slices.ContainsFunc(b.diags, func(d *hcl.Diagnostic) bool { return d.Error() == problem.Error() }) {
		b.diags = append(b.diags, problem)
	}
}

// checkAllUsed reports what the author says of attributes that do not exist, which would otherwise do nothing.
func (b *builder) checkAllUsed() {
	if b.diags != nil {
		return // the attributes may not have been made
	}
	check := func(name string, at hcl.Range) {
		// An attribute around it may have been left out since the block was written.
		if outer, _, isNested := strings.Cut(name, "."); b.seen[name] || isNested && or(b.settingsIfSeen(outer).Omit, false) {
			return
		}
		advice := cmp.Or(suggest.Closest(name, slices.Sorted(maps.Keys(b.seen))), " To add a field that the document lacks, give its attribute block a type.")
		b.fail(at, "%s has no attribute %q.%s", b.name, name, advice)
	}
	for _, a := range b.authored {
		check(a.Name, a.Range)
	}
	for _, name := range b.omit {
		check(name, b.at)
	}
}

func (b *builder) settingsIfSeen(name string) settings {
	if !b.seen[name] {
		return settings{}
	}
	return b.settings("", name)
}
