package plan

import "time"

// The types below are format 1 of a saved plan. A field may be added; none may change its meaning.

type document struct {
	Mode      string                 `msgpack:"mode"`
	Time      time.Time              `msgpack:"time"`
	Workspace string                 `msgpack:"workspace"`
	Errored   bool                   `msgpack:"errored"`
	Files     map[string][]byte      `msgpack:"files"`
	Types     [][]byte               `msgpack:"types"` // as cty spells them in JSON
	Variables map[string]storedValue `msgpack:"variables"`
	Withheld  []string               `msgpack:"withheld,omitempty"`
	Targets   []string               `msgpack:"targets"`
	Prior     []byte                 `msgpack:"prior"` // a state file
	Changes   []storedChange         `msgpack:"changes"`
	Drift     []storedChange         `msgpack:"drift"`
	Outputs   []storedOutput         `msgpack:"outputs"`
	Checks    []storedCheck          `msgpack:"checks"`
	Relevant  []storedAttribute      `msgpack:"relevant"`
	Moves     [][2]storedInstance    `msgpack:"moves"`
	Calls     *storedCalls           `msgpack:"calls,omitempty"`

	FromImportIDs   []string `msgpack:"from_import_ids,omitempty"`
	UpdatesMetadata bool     `msgpack:"updates_metadata,omitempty"`
}

var (
	modeNames   = []string{Normal: "normal", Destroy: "destroy", RefreshOnly: "refresh-only"}
	actionNames = []string{
		NoOp: "no-op", Create: "create", Read: "read", Update: "update", DeleteThenCreate: "delete-create",
		CreateThenDelete: "create-delete", Delete: "delete", Forget: "forget",
	}
)

type storedValue struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // read by the codec
	Type     int      // counts from 1 in the document's types; 0 for no value at all
	Data     []byte
}

type storedInstance struct {
	_msgpack   struct{} `msgpack:",as_array"` //nolint:unused // read by the codec
	Module     string
	Data       bool
	Type, Name string
	Index      *int
	Key        *string
}

type storedStep struct {
	Name string       `msgpack:"name,omitempty"`
	Key  *storedValue `msgpack:"key,omitempty"`
}

type storedDiff struct {
	Action          string         `msgpack:"action"`
	Before          storedValue    `msgpack:"before"`
	After           *storedValue   `msgpack:"after,omitempty"` // absent if it is the same as before
	BeforeSensitive [][]storedStep `msgpack:"before_sensitive,omitempty"`
	AfterSensitive  [][]storedStep `msgpack:"after_sensitive,omitempty"`
}

type storedChange struct {
	Instance     storedInstance  `msgpack:"instance"`
	Deposed      string          `msgpack:"deposed,omitempty"`
	Previous     *storedInstance `msgpack:"previous,omitempty"`
	Provider     string          `msgpack:"provider"`
	Diff         storedDiff      `msgpack:"diff"`
	Reason       string          `msgpack:"reason,omitempty"`
	ReplacePaths [][]storedStep  `msgpack:"replace_paths,omitempty"`
	Private      []byte          `msgpack:"private,omitempty"`
	FromImportID [][]storedStep  `msgpack:"from_import_id,omitempty"`
	ImportID     string          `msgpack:"import_id,omitempty"`
	Identity     []byte          `msgpack:"import_identity,omitempty"`

	AfterIdentity   []byte `msgpack:"after_identity,omitempty"`
	IdentityVersion int64  `msgpack:"identity_version,omitempty"`
}

type storedOutput struct {
	Name string     `msgpack:"name"`
	Diff storedDiff `msgpack:"diff"`
}

type storedCheck struct {
	Kind      string          `msgpack:"kind"`
	Block     string          `msgpack:"block"`
	Status    string          `msgpack:"status"`
	Instances []storedOutcome `msgpack:"instances"`
}

type storedOutcome struct {
	Address  string   `msgpack:"address"`
	Status   string   `msgpack:"status"`
	Failures []string `msgpack:"failures,omitempty"`
}

type storedAttribute struct {
	Instance  storedInstance `msgpack:"instance"`
	Path      []storedStep   `msgpack:"path"`
	Ephemeral bool           `msgpack:"ephemeral,omitempty"`
}

func convert[From, To any](items []From, f func(From) To) []To {
	if len(items) == 0 {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}
