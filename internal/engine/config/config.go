// Package config reads a directory of .tf and .tofu files, native or JSON, and the local and installed
// modules that it calls, into declarations. It reports what can be found wrong without state or provider schemas.
package config

import (
	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// Config is a root module and all that it calls.
type Config struct {
	Root    *Module
	Modules map[addr.Module]*Module
	// Files holds every file that was read, by the name that its ranges carry: its path from the
	// root directory, with slashes.
	Files map[string]*hcl.File
	// Shadowed names the .tf files that were not read, because a .tofu file takes their place.
	Shadowed []string
	// IgnoredImports has the places of the import blocks in called modules, by the resource that each names.
	IgnoredImports map[addr.ConfigResource]hcl.Range
	// StatePath and WorkspaceDir come from a backend "local" block, and are empty without one.
	StatePath, WorkspaceDir string
	// RemoteState is the error for whatever needs the state, if the configuration keeps it anywhere else or its backend block is faulty.
	RemoteState hcl.Diagnostics

	source  tree
	options Options
}

// Module is one call of a directory. Two calls of one directory are two Modules.
type Module struct {
	Path   addr.Module
	Dir    string // the value of path.module
	Parent *Module
	Call   *ModuleCall // nil for the root

	Variables    map[string]*Variable
	Locals       map[string]*Local
	Outputs      map[string]*Output
	Resources    map[addr.Resource]*Resource // with the data sources of check blocks
	Calls        map[string]*ModuleCall
	Checks       map[string]*Check
	Actions      map[string]*Action               // by address, as in action.TYPE.NAME
	Providers    map[addr.LocalProvider]*Provider // without the empty blocks that only receive a configuration
	Receivers    []*Provider                      // those empty blocks
	Requirements map[string]*Requirement          // by local name, with the implied ones
	ProviderMeta map[string]*hcl.Block            // by local name
	Moved        []*Moved
	Removed      []*Removed
	Imports      []*Import
}

// ProviderNamed returns the provider that a local name stands for.
func (m *Module) ProviderNamed(name string) addr.Provider {
	if r := m.Requirements[name]; r != nil {
		return r.Provider
	}
	return addr.ImpliedProvider(name)
}

// Condition is a validation, precondition, postcondition or assert block.
type Condition struct {
	Test, Message hcl.Expression
	Range         hcl.Range
}

// Variable is a variable block. Here and below, Range is the block's header.
type Variable struct {
	Name, Description string
	Type              cty.Type           // the constraint, with its optional attributes; cty.DynamicPseudoType if none
	TypeDefaults      *typeexpr.Defaults // nil if optional() gives none
	Default           cty.Value          // converted to Type; cty.NilVal if the variable is required
	ParsesAsHCL       bool               // whether -var and the environment give an expression rather than a string
	Nullable          bool
	Const             bool // its value is known while modules are read, and so may decide their sources
	Sensitive         bool
	Ephemeral         bool
	Deprecated        string
	Validations       []*Condition
	Range             hcl.Range
}

// Local is one argument of a locals block.
type Local struct {
	Name  string
	Expr  hcl.Expression
	Range hcl.Range
}

// Output is an output block.
type Output struct {
	Name, Description string
	Expr              hcl.Expression
	Type              cty.Type // cty.DynamicPseudoType if none
	TypeDefaults      *typeexpr.Defaults
	Sensitive         bool
	Ephemeral         bool
	Deprecated        string
	DependsOn         []hcl.Traversal
	Preconditions     []*Condition
	Range             hcl.Range
}

// Repetition is count or for_each; at most one is not nil.
type Repetition struct {
	Count, ForEach hcl.Expression
}

// KeyKind returns the kind of key that the instances have.
func (r Repetition) KeyKind() addr.KeyKind {
	switch {
	case r.Count != nil:
		return addr.Numbered
	case r.ForEach != nil:
		return addr.Named
	}
	return addr.Single
}

// Resource is a resource or data block.
type Resource struct {
	Addr addr.ConfigResource
	Repetition
	Body          hcl.Body            // without the meta-arguments
	Provider      addr.ProviderConfig // resolved through inheritance and providers maps
	LocalProvider addr.LocalProvider  // as the block names it, or as its type implies
	DependsOn     []hcl.Traversal
	Check         *Check // the check block that holds this data source, if any

	CreateBeforeDestroy bool
	PreventDestroy      bool
	IgnoreAll           bool
	IgnoreChanges       []hcl.Traversal // relative
	ReplaceTriggeredBy  []hcl.Expression
	Preconditions       []*Condition
	Postconditions      []*Condition
	ActionTriggers      []*ActionTrigger
	Connection          hcl.Body // nil without the block
	Provisioners        []*Provisioner

	Range, TypeRange hcl.Range
}

// Provisioner is a provisioner block.
type Provisioner struct {
	Type              string
	Body              hcl.Body // without when, on_failure and connection
	Connection        hcl.Body // with what it inherits from its resource; nil if neither has the block
	AtDestroy         bool
	ContinueOnFailure bool
	Range             hcl.Range
}

// ModuleCall is a module block.
type ModuleCall struct {
	Name, Source string
	Computed     bool                                      // the source or the version is more than a literal
	Version      string                                    // the constraint, as written
	Passed       map[addr.LocalProvider]addr.LocalProvider // the providers argument, by the name in the called module
	Repetition
	Arguments hcl.Attributes // without the meta-arguments
	DependsOn []hcl.Traversal
	Module    *Module
	Range     hcl.Range

	IgnoreNestedDeprecations bool
}

// Check is a check block.
type Check struct {
	Name    string
	Data    *Resource // nil if it has none
	Asserts []*Condition
	Range   hcl.Range
}

// Provider is a provider block.
type Provider struct {
	Local addr.LocalProvider
	Addr  addr.ProviderConfig
	Body  hcl.Body // without alias and version
	Range hcl.Range
}

// Requirement says which provider a local name stands for.
type Requirement struct {
	Provider addr.Provider
	Versions version.Constraints
	Declared bool                        // in required_providers, which provider-defined functions need
	Aliases  map[addr.LocalProvider]bool // configuration_aliases
	Range    hcl.Range
}

// Moved is a moved block. Its addresses are relative to its module.
type Moved struct {
	From, To addr.Target
	Range    hcl.Range
}

// Removed is a removed block. Its address is relative to its module, and has no keys.
type Removed struct {
	From         addr.Target
	Destroy      bool
	Explicit     bool // the block sets destroy itself
	Provisioners []*Provisioner
	Range        hcl.Range
}

// Import is an import block.
type Import struct {
	To         hcl.Expression // native syntax even in a JSON file; its keys may be expressions
	Resource   addr.ConfigResource
	ID         hcl.Expression // the identity, if ByIdentity
	ByIdentity bool
	ForEach    hcl.Expression
	Range      hcl.Range
}
