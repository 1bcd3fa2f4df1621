// Package plan holds the changes that planning decides on, and saves them to a file.
package plan

import (
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/calls"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Mode is what a plan aims at.
type Mode uint8

// The modes.
const (
	Normal Mode = iota
	Destroy
	RefreshOnly
)

// Plan is all that apply needs besides the configuration. Its values carry no marks.
type Plan struct {
	Mode      Mode
	Time      time.Time
	Workspace string
	Variables map[string]cty.Value // of the root module, as given or defaulted, without the ephemeral ones
	Withheld  []string             // the ephemeral variables that were given a value, which the apply needs again
	Targets   []addr.Target
	Errored   bool // planning failed, and the changes are only those found before

	// Prior is the state after moves, imports and refresh, with the data sources that were read.
	// It has the lineage and serial of the stored state that it was made from.
	Prior *state.State

	// UpdatesMetadata says that a refresh-only plan changes what is stored beside an object's attributes,
	// such as its identity.
	UpdatesMetadata bool

	Changes []*Change // sorted by address; no-ops included, but not data sources that were read
	Drift   []*Change // what refresh found changed, gone or (in a refresh-only plan) moved
	Outputs []*OutputChange
	Checks  []state.Check

	// Relevant lists the attributes that the changes refer to. Outside a refresh-only plan, people
	// are shown only the drift in these.
	Relevant []Attribute
	// Moves are the moved blocks that would keep an object which the plan destroys and creates again.
	Moves []Move
	// FromImportIDs are the values of the attributes that hold a sensitive import identifier, to be kept from view.
	FromImportIDs []string

	// Calls is what the functions that read files, and those of providers, returned. Calls with ephemeral arguments are not saved.
	Calls calls.Record
}

// Attribute is a place in a resource instance. NoKey and an empty path stand for all.
type Attribute struct {
	Instance addr.Instance
	Path     cty.Path
}

// Move is a moved block for the root module.
type Move struct {
	From, To addr.Instance
}

// Action is what happens to an object or an output.
type Action uint8

// The actions.
const (
	NoOp Action = iota
	Create
	Read
	Update
	DeleteThenCreate
	CreateThenDelete
	Delete
	Forget

	// Only events have these, of ephemeral resources.
	Open
	Renew
	Close
)

// IsReplace reports whether the action both deletes and creates.
func (a Action) IsReplace() bool { return a == DeleteThenCreate || a == CreateThenDelete }

// Destroys reports whether the action deletes the object, alone or as part of a replacement.
func (a Action) Destroys() bool { return a == Delete || a.IsReplace() }

// Reason says why an action was chosen, as JSON output spells it. Most changes have none.
type Reason string

// The reasons.
const (
	ReplaceTainted       Reason = "replace_because_tainted"
	ReplaceRequested     Reason = "replace_by_request"
	ReplaceTriggered     Reason = "replace_by_triggers"
	ReplaceCannotUpdate  Reason = "replace_because_cannot_update"
	DeleteNoConfig       Reason = "delete_because_no_resource_config"
	DeleteNoModule       Reason = "delete_because_no_module"
	DeleteNoMoveTarget   Reason = "delete_because_no_move_target"
	DeleteWrongKind      Reason = "delete_because_wrong_repetition"
	DeleteCountIndex     Reason = "delete_because_count_index"
	DeleteEachKey        Reason = "delete_because_each_key"
	ReadConfigUnknown    Reason = "read_because_config_unknown"
	ReadDependencyChange Reason = "read_because_dependency_pending"
	ReadInCheck          Reason = "read_because_check_nested"
)

// Diff is a value before and after an action. A side that does not exist is null.
type Diff struct {
	Action                          Action
	Before, After                   cty.Value
	BeforeSensitive, AfterSensitive []cty.Path
}

// Change is the action for one object.
type Change struct {
	Addr     addr.Object
	Previous addr.Instance // where it was stored; Addr.Instance unless it has moved
	Provider addr.ProviderConfig
	Diff
	Reason         Reason
	ReplacePaths   []cty.Path
	Private        []byte
	ImportID       string // not empty if the object is imported; an identity is spelled for people
	ImportIdentity []byte // as JSON
	// FromImportID is where the object has its sensitive import identifier. Views hide it, and expressions see no mark.
	FromImportID []cty.Path
	// AfterIdentity is the planned identity as JSON, if there is one and it is known.
	AfterIdentity   []byte
	IdentityVersion int64
}

// Moved reports whether the object has a new address.
func (c *Change) Moved() bool { return c.Previous != c.Addr.Instance }

// OutputChange is the action for one root output. A sensitive side has the empty path.
type OutputChange struct {
	Name string
	Diff
}

// Change returns the change of an instance's current object, or nil.
func (p *Plan) Change(at addr.Instance) *Change {
	i, found := slices.BinarySearchFunc(p.Changes, at.Current(), func(c *Change, at addr.Object) int { return c.Addr.Compare(at) })
	if !found {
		return nil
	}
	return p.Changes[i]
}

// Empty reports whether applying would neither act on, move nor import an object, nor change an output.
func (p *Plan) Empty() bool {
	for _, c := range p.Changes {
		if c.Action != NoOp || c.Moved() || c.ImportID != "" {
			return false
		}
	}
	for _, o := range p.Outputs {
		if o.Action != NoOp {
			return false
		}
	}
	return p.Mode != RefreshOnly || !slices.ContainsFunc(p.Drift, func(c *Change) bool { return c.Action != NoOp })
}

// OnlyLosesOutputs reports whether all that a refresh would do is to store null over outputs that it cannot compute.
func (p *Plan) OnlyLosesOutputs() bool {
	known := *p
	known.Outputs = slices.DeleteFunc(slices.Clone(p.Outputs), func(o *OutputChange) bool { return !o.After.IsWhollyKnown() })
	return p.Mode == RefreshOnly && !p.Empty() && known.Empty() && len(p.Drift) == 0
}
