package server

import (
	"strings"
	"time"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// withholdChosen returns the state as planned wherever a blank argument left the choice to the server,
// since Terraform accepts nothing else. Top-level choices wait in private state: one may name the object.
func (r *request) withholdChosen(planned, answered value.Value) value.Value {
	root := r.model.Root
	if !root.Holds(attrtree.SDKBlankIsUnset) {
		return answered
	}
	state := root.ReplaceBlanks(r.Root.Config, answered, planned, func(_ *attrtree.Node, _, planned value.Value) value.Value { return planned })
	chosen := map[string]string{}
	for i, field := range root.Fields {
		if field.Is(attrtree.SDKBlankIsUnset) && state.At(i).IsBlank() && !answered.At(i).IsBlank() {
			chosen[field.Name] = answered.At(i).Text()
		}
	}
	r.Private.SetChosen(chosen)
	return state
}

// withChosen gives an object what withholdChosen kept from it.
func (r *request) withChosen(object value.Value, keys *private.State) value.Value {
	if !r.model.Root.Holds(attrtree.SDKBlankIsUnset) || keys == nil {
		return object
	}
	chosen := keys.Chosen()
	object = object.Rebuild(func(i int, part value.Value) value.Value {
		if text, found := chosen[r.model.Root.Fields[i].Name]; found && part.IsBlank() {
			return value.NewString(text)
		}
		return part
	})
	r.noteSecrets(object)
	return object
}

// storeSDKTimeouts stores an object's limits where SDKv2 looks for them, should the release be rolled back.
func (r *request) storeSDKTimeouts(state value.Value) {
	if !r.model.FromSDK || !state.IsPresent() {
		return
	}
	limits := map[string]time.Duration{}
	for _, operation := range []string{"Create", "Read", "Update", "Delete"} {
		if limit, _ := r.model.Timeout(state, operation); limit > 0 {
			limits[strings.ToLower(operation)] = limit
		}
	}
	r.Private.SetSDKTimeouts(limits)
}
