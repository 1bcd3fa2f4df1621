// Package graph turns a configuration into nodes, one for each declaration whatever its instances,
// and finds what each refers to. Validate, plan and apply all walk this one graph.
package graph

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/dag"
	"github.com/plumb-tf/plumb/internal/engine/decode"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Kind is the sort of declaration that a node stands for.
type Kind uint8

// The kinds. A module call is two nodes, so that two modules can feed each other.
const (
	Variable Kind = iota
	Local
	Output
	Resource
	Provider
	Check
	Action
	Expand // decides a module's instances, before all that is in it
	Close  // follows all that is in a module
	Orphan // the stored objects of a block that a called module has lost, for its Close to follow
)

// Graph is the nodes of a configuration. It does not change once it is built.
type Graph struct {
	Config *config.Config
	Nodes  []*Node // by ID
	Needs  dag.Graph
	// Ephemeral reports whether any value can be ephemeral. Searching large values for the mark is slow.
	Ephemeral bool

	named     map[name]*Node
	resources map[addr.ConfigResource]*Node
	orphans   map[addr.ConfigResource]*Node
	providers map[addr.ProviderConfig]*Node
	removals  map[addr.ConfigResource]removal // a module has no Resource
	hints     int
	order     []*Node // each after all that it needs
}

type name struct {
	module addr.Module
	kind   Kind
	name   string
}

// Node is one declaration.
type Node struct {
	ID     int
	Kind   Kind
	Module *config.Module // for Expand and Close, the module that is called
	Name   string         // of a variable, local, output or check; the address of an action
	Range  hcl.Range
	Edges  []Edge
	// SelfEdges are the references of a block to itself. They order its instances.
	SelfEdges []Edge
	// Problems is what is wrong with the block, apart from its expressions. Validation reports it.
	Problems hcl.Diagnostics
	// PlanProblems is what is wrong with it only once it has an instance to plan.
	PlanProblems hcl.Diagnostics

	Value          *Expr // of a local or output, or the argument for a module's variable
	Count, ForEach *Expr
	Body           *Body
	Preconditions  []Condition
	Postconditions []Condition // also a variable's validations and a check's assertions

	ProviderAddr   addr.ProviderConfig // of a provider, resource or action
	ProviderSchema *client.Schema
	ProviderBlock  *config.Provider // nil if the configuration is implied

	Block          addr.ConfigResource // of a resource or orphan
	Resource       *config.Resource
	Schema         *schema.Resource // nil if the provider lacks the type
	Meta           cty.Value        // its module's provider_meta; cty.NilVal without one
	EvaluateOnly   bool             // see Options
	Provisioners   []Provisioner
	Triggers       []Trigger
	ActionTriggers []ActionTrigger
	Imports        []Import
	// Dependencies are all the resources that a resource needs, directly or not, in the order of state.
	Dependencies []addr.ConfigResource

	linked bool
}

// Edge says that a node needs another.
type Edge struct {
	To    *Node
	Range hcl.Range
	Key   addr.Key      // if only this instance of a resource is named
	Rest  hcl.Traversal // what the reference goes on to take
	Cause Cause
}

// Cause is why there is an edge.
type Cause uint8

// The causes.
const (
	Reference Cause = iota
	DependsOn
	Structure // a module around the node, or its provider
)

// Uses is what an expression or body refers to.
type Uses struct {
	Node     *Node      // whose expression it is; nil outside the graph
	Refs     []addr.Ref // the valid ones
	Problems hcl.Diagnostics
	// Broken says that the Problems are with references to objects, rather than with plain names.
	Broken bool
	// Unbound are the errors of count and each in the argument of a module that lacks them, which only a plan reports.
	Unbound hcl.Diagnostics
	// Deprecated says that a reference may lead to something deprecated. Only the value tells whether it is used.
	Deprecated bool
	Shares     bool // it has parts that its block's instances compute only once
}

// Expr is an expression and its references.
type Expr struct {
	hcl.Expression // as written
	Uses
	Evaluated hcl.Expression // its equal, with the shared parts and the charges to the budget
	Invariant bool           // the whole is the same for every instance of a repeated block
}

// Body is the arguments of a block, and their references.
type Body struct {
	*decode.Body
	Uses
}

// Condition is a test and the message for its failure.
type Condition struct {
	Test, Message *Expr
	Range         hcl.Range
}

// Trigger is one element of replace_triggered_by.
type Trigger struct {
	Address  Address
	Problems hcl.Diagnostics // which only a plan reports
	Range    hcl.Range
}

// Import is an import block, whose expressions belong to the root module.
type Import struct {
	To          Address
	ID, ForEach *Expr
	ByIdentity  bool // which ID then is
	Range       hcl.Range
}

// Resource returns the node of a block, or nil.
func (g *Graph) Resource(r addr.ConfigResource) *Node { return g.resources[r] }

// Orphan returns the node that stands for a lost block, or nil.
func (g *Graph) Orphan(r addr.ConfigResource) *Node { return g.orphans[r] }

// Provider returns the node of a provider configuration, or nil.
func (g *Graph) Provider(p addr.ProviderConfig) *Node { return g.providers[p.Canonical()] }

// Named returns the node of a variable, local, output or check, or nil. Expand and Close have no name.
func (g *Graph) Named(module addr.Module, kind Kind, label string) *Node {
	return g.named[name{module, kind, label}]
}

var prefixes = map[Kind]string{Variable: "var.", Local: "local.", Output: "output.", Check: "check."}

// LocalName returns the address of a variable, local, output, check or resource within its module.
func (n *Node) LocalName() string {
	if n.Kind == Resource {
		return n.Resource.Addr.Resource.String()
	}
	return prefixes[n.Kind] + n.Name
}

func (n *Node) String() string {
	switch n.Kind {
	case Provider:
		return n.ProviderAddr.String()
	case Orphan:
		return n.Block.String()
	case Expand:
		return string(n.Module.Path) + " (expand)"
	case Close:
		return string(n.Module.Path) + " (close)"
	}
	return n.Module.Path.Prefix() + n.LocalName()
}

func (n *Node) hasObjects() bool { return n.Kind == Resource || n.Kind == Orphan }

// IsStored reports whether the node is a resource or data source whose instances are planned and stored.
func (n *Node) IsStored() bool { return n.Kind == Resource && !n.IsEphemeral() && !n.EvaluateOnly }

// IsEphemeral reports whether the node is an ephemeral resource.
func (n *Node) IsEphemeral() bool {
	return n.Kind == Resource && n.Resource.Addr.Mode == addr.Ephemeral
}
