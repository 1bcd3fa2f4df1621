// Package state holds what the engine knows of remote objects, and keeps it on disk in Terraform's format 4.
package state

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// State is one snapshot. It is not safe for concurrent use.
type State struct {
	Lineage string // empty until it is first saved
	Serial  uint64
	Objects map[addr.Object]*Object
	Outputs map[string]Output // of the root module
	Checks  []Check
}

// Object is one remote object as stored. It is never changed once it is in a State, so snapshots share it.
type Object struct {
	Provider            addr.ProviderConfig
	SchemaVersion       int64
	Attributes          json.RawMessage
	FlatAttributes      map[string]string // in place of Attributes, from before Terraform 0.12
	Sensitive           []cty.Path
	Private             []byte
	Identity            json.RawMessage
	IdentityVersion     int64
	Dependencies        []addr.ConfigResource
	Tainted             bool
	CreateBeforeDestroy bool
	Foreign
}

// Output is the value of a root output, without marks.
type Output struct {
	Value     cty.Value
	Sensitive bool
}

// Status is the outcome of conditions, as state and JSON output spell it.
type Status string

// The statuses.
const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Error   Status = "error"
	Unknown Status = "unknown"
)

// Check is the outcome of the conditions of one block.
type Check struct {
	Kind      string // resource, output, check or var
	Block     string // its address in the configuration
	Status    Status
	Instances []CheckInstance
}

// CheckInstance is the outcome for one instance of a block.
type CheckInstance struct {
	Address  string
	Status   Status
	Failures []string
}

// Edit puts an object at an address, or removes what is there if Object is nil.
type Edit struct {
	Addr   addr.Object
	Object *Object
}

// New returns an empty state.
func New() *State {
	return &State{Objects: map[addr.Object]*Object{}, Outputs: map[string]Output{}}
}

// Clone returns a snapshot that can be edited without changing s.
func (s *State) Clone() *State {
	return &State{s.Lineage, s.Serial, maps.Clone(s.Objects), maps.Clone(s.Outputs), s.Checks}
}

// Apply makes the edits in order.
func (s *State) Apply(edits ...Edit) {
	for _, edit := range edits {
		if edit.Object == nil {
			delete(s.Objects, edit.Addr)
		} else {
			s.Objects[edit.Addr] = edit.Object
		}
	}
}

// Addresses returns the address of every object, in the order in which Terraform lists them.
func (s *State) Addresses() []addr.Object {
	return slices.SortedFunc(maps.Keys(s.Objects), addr.Object.Compare)
}
