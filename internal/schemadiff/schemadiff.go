// Package schemadiff lists what changed between two schemas of a provider, and what each change breaks.
package schemadiff

import (
	"fmt"
	"slices"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Harm is what a change can break.
type Harm string

// The harms.
const (
	Configuration Harm = "configuration"
	State         Harm = "state"
)

// What a change can be in.
const (
	inProvider   = "provider"
	inMeta       = "provider_meta"
	inResource   = "resource"
	inIdentity   = "identity"
	inDataSource = "data source"
	inEphemeral  = "ephemeral resource"
	inList       = "list resource"
	inAction     = "action"
	inFunction   = "function"
)

// Change is one difference.
type Change struct {
	In      string `json:"in"`
	Name    string `json:"name"` // of the type or function; empty for the provider and provider_meta blocks
	Path    string `json:"path"` // of the attribute, without indexes
	Kind    string `json:"kind"`
	Breaks  []Harm `json:"breaks"` // empty if the change is compatible
	Message string `json:"message"`
}

// IsBreaking reports whether the change does any harm.
func (c Change) IsBreaking() bool { return len(c.Breaks) > 0 }

// Compare returns the changes from before to after, in the order of the schemas.
func Compare(before, after *client.Schema) []Change {
	var changes []Change
	at := func(in, name string) site { return site{changes: &changes, in: in, name: name} }
	at(inProvider, "").root(before.Config(), after.Config())
	at(inMeta, "").resource(meta(before), meta(after))
	for _, name := range union(before.ResourceNames(), after.ResourceNames()) {
		at(inResource, name).resource(before.Resource(name), after.Resource(name))
		if before.Resource(name) != nil && after.Resource(name) != nil {
			at(inIdentity, name).resource(before.Identity(name), after.Identity(name))
		}
	}
	for _, name := range union(before.DataSourceNames(), after.DataSourceNames()) {
		at(inDataSource, name).resource(before.DataSource(name), after.DataSource(name))
	}
	for _, name := range union(before.EphemeralNames(), after.EphemeralNames()) {
		at(inEphemeral, name).resource(before.Ephemeral(name), after.Ephemeral(name))
	}
	for _, name := range union(before.ListNames(), after.ListNames()) {
		at(inList, name).resource(before.List(name), after.List(name))
	}
	for _, name := range union(before.ActionNames(), after.ActionNames()) {
		at(inAction, name).resource(before.Action(name), after.Action(name))
	}
	for _, name := range union(before.FunctionNames(), after.FunctionNames()) {
		at(inFunction, name).function(before.Signature(name), after.Signature(name))
	}
	return changes
}

// meta returns the provider_meta block, unless it is the empty one that SDKv2 serves for every provider.
func meta(provider *client.Schema) *schema.Resource {
	if block := provider.ProviderMeta; block != nil && len(block.Fields) > 0 {
		return block
	}
	return nil
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// site is a place in both schemas.
type site struct {
	changes        *[]Change
	in, name, path string
	output         bool // no configuration sets what is here, in one schema or both
	stored         bool // states hold what is here, and no upgrade comes between
	writeOnly      bool // what is here was write-only

	heldSecret bool // the object around it had a sensitive value in every configuration

	wasSensitive, isSensitive bool // an attribute around it
	wasLegacy, isLegacy       bool // the schema as a whole
}

// isShown reports whether what is here can reach an output of the root module.
func (s site) isShown() bool { return s.in == inResource || s.in == inDataSource }

// isInput reports whether the block holds only arguments, to which no expression can refer.
func (s site) isInput() bool {
	return s.in == inProvider || s.in == inMeta || s.in == inList || s.in == inAction
}

// report records a change that breaks configurations, or nothing.
func (s site) report(breaking bool, kind, format string, args ...any) {
	s.record(harms(breaking, false), kind, fmt.Sprintf(format, args...))
}

func (s site) record(breaks []Harm, kind, message string) {
	*s.changes = append(*s.changes, Change{In: s.in, Name: s.name, Path: s.path, Kind: kind, Breaks: breaks, Message: message})
}

func harms(configuration, state bool) []Harm {
	all := []Harm{}
	if configuration {
		all = append(all, Configuration)
	}
	if state {
		all = append(all, State)
	}
	return all
}

func (s site) resource(before, after *schema.Resource) {
	hasState := s.in == inResource || s.in == inIdentity
	switch {
	case before == nil && after == nil:
		return
	case before == nil:
		s.report(false, "added", "was added")
		return
	case after == nil:
		s.record(harms(true, hasState), "removed", "was removed")
		return
	case hasState && after.Version < before.Version:
		s.record(harms(false, true), "version-lowered", fmt.Sprintf("went from version %d down to %d, so its stored states are refused", before.Version, after.Version))
	case hasState && after.Version > before.Version:
		s.report(false, "version-raised", "went from version %d to %d; test its upgrade, which a schema does not show", before.Version, after.Version)
	}
	s.stored = hasState && after.Version == before.Version
	s.deprecation(before.Docs, after.Docs)
	s.root(before.Object, after.Object)
}

func (s site) root(before, after *schema.Object) {
	s.wasLegacy, s.isLegacy = before.CouldBeLegacy(), after.CouldBeLegacy()
	s.object(before, after)
}

func (s site) deprecation(before, after schema.Docs) {
	if after.Deprecated && !before.Deprecated {
		s.report(false, "deprecated", "is now deprecated")
	}
}
