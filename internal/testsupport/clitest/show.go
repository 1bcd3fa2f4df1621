package clitest

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"testing"
)

// Unknown stands in a planned Object for a value that is known after apply.
const Unknown = "?"

// Object is a resource instance in a plan or a state.
type Object struct {
	// Action is a plan's: no-op, create, read, update, delete, or "delete,create" for a replacement.
	Action  string
	Tainted bool

	t       *testing.T
	address string
	values  any
}

// Objects holds the instances of a plan or a state.
type Objects struct {
	t         *testing.T
	byAddress map[string]*Object
}

// Len returns the number of instances.
func (o Objects) Len() int { return len(o.byAddress) }

// Get returns the instance at an address, which must be there.
func (o Objects) Get(address string) *Object {
	o.t.Helper()
	if o.byAddress[address] == nil {
		o.t.Fatalf("there is no %s", address)
	}
	return o.byAddress[address]
}

// Plan is a saved plan.
type Plan struct {
	Objects
	// Output is what the plan command printed.
	Output *Result

	w *Workspace
}

const planFile = "saved.tfplan"

// Plan makes and saves a plan, which must succeed.
func (w *Workspace) Plan(args ...string) Plan {
	w.t.Helper()
	plan := Plan{Objects{w.t, map[string]*Object{}}, w.TryPlan(append(args, "-out="+planFile)...).OK(), w}
	var shown struct {
		ResourceChanges []struct {
			Address string
			Change  struct {
				Actions      []string
				After        any
				AfterUnknown any `json:"after_unknown"`
			}
		} `json:"resource_changes"`
	}
	w.Run("show", "-json", planFile).Decode(&shown)
	for _, r := range shown.ResourceChanges {
		plan.byAddress[r.Address] = &Object{
			Action: strings.Join(r.Change.Actions, ","), t: w.t, address: r.Address, values: withUnknowns(r.Change.After, r.Change.AfterUnknown),
		}
	}
	return plan
}

// Apply applies the saved plan, which must succeed.
func (p Plan) Apply() *Result {
	p.t.Helper()
	return p.w.Run("apply", "-no-color", planFile).OK()
}

func withUnknowns(values, unknowns any) any {
	switch unknowns := unknowns.(type) {
	case bool:
		if unknowns {
			return Unknown
		}
	case map[string]any:
		if members, ok := values.(map[string]any); ok {
			for name, unknown := range unknowns {
				members[name] = withUnknowns(members[name], unknown)
			}
		}
	case []any:
		elements, _ := values.([]any)
		for i := range min(len(elements), len(unknowns)) {
			elements[i] = withUnknowns(elements[i], unknowns[i])
		}
	}
	return values
}

// State returns the instances of the root module.
func (w *Workspace) State() Objects {
	w.t.Helper()
	var shown struct {
		Values struct {
			RootModule struct {
				Resources []struct {
					Address string
					Tainted bool
					Values  any
				}
			} `json:"root_module"`
		}
	}
	w.Run("show", "-json").Decode(&shown)
	state := Objects{w.t, map[string]*Object{}}
	for _, r := range shown.Values.RootModule.Resources {
		state.byAddress[r.Address] = &Object{Tainted: r.Tainted, t: w.t, address: r.Address, values: r.Values}
	}
	return state
}

// Does requires the planned action.
func (o *Object) Does(action string) *Object {
	o.t.Helper()
	if o.Action != action {
		o.t.Errorf("%s: the action is %q, want %q", o.address, o.Action, action)
	}
	return o
}

// Has requires the value at a path, such as routes.0.host, to equal a JSON text. A step of * maps over a list.
func (o *Object) Has(path, wantJSON string) *Object {
	o.t.Helper()
	var want any
	decoder := json.NewDecoder(strings.NewReader(wantJSON))
	decoder.UseNumber()
	if err := decoder.Decode(&want); err != nil {
		o.t.Fatalf("%s is not JSON: %v", wantJSON, err)
	}
	if got := o.at(o.values, strings.Split(path, ".")); !reflect.DeepEqual(got, want) {
		text, _ := json.Marshal(got)
		o.t.Errorf("%s: %s is %s, want %s", o.address, path, text, wantJSON)
	}
	return o
}

// Text returns the string at a path.
func (o *Object) Text(path string) string {
	o.t.Helper()
	text, ok := o.at(o.values, strings.Split(path, ".")).(string)
	if !ok {
		o.t.Fatalf("%s: %s is not a string", o.address, path)
	}
	return text
}

func (o *Object) at(v any, steps []string) any {
	o.t.Helper()
	if len(steps) == 0 {
		return v
	}
	switch v := v.(type) {
	case map[string]any:
		if member, found := v[steps[0]]; found {
			return o.at(member, steps[1:])
		}
	case []any:
		if steps[0] == "*" {
			each := make([]any, len(v))
			for i := range v {
				each[i] = o.at(v[i], steps[1:])
			}
			return each
		}
		if i, err := strconv.Atoi(steps[0]); err == nil && i < len(v) {
			return o.at(v[i], steps[1:])
		}
	}
	o.t.Fatalf("%s: there is no %s in %v", o.address, steps[0], v)
	return nil
}
