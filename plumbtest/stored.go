package plumbtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/plumbtest/internal/values"
)

// Get returns the value of an expression in the state, such as an id with which to call the API.
// T is whatever encoding/json can read it into.
func Get[T any](w *Workspace, expression string) T {
	w.t.Helper()
	var result T
	encoded, err := w.get(expression)
	if err == nil {
		err = json.Unmarshal(encoded, &result)
	}
	w.end("Get "+expression, err)
	return result
}

func (w *Workspace) get(expression string) ([]byte, error) {
	expr, err := parseExpression(expression)
	if err != nil {
		return nil, err
	}
	v, err := w.eval(expr)
	if err != nil {
		return nil, err
	}
	return values.ToJSON(v), nil
}

// Store puts an object in the state, as a provider with that schema version would have stored it.
// attributes is a JSON object. The next step has the provider upgrade and read it.
//
// The workspace does not destroy the object when the test ends, unless it has applied since.
func (w *Workspace) Store(address string, schemaVersion int64, attributes string) {
	w.t.Helper()
	w.end("Store "+address, w.store(address, schemaVersion, attributes))
}

func (w *Workspace) store(address string, schemaVersion int64, attributes string) error {
	at, err := addr.ParseInstance(address)
	if err != nil {
		return err
	}
	var members map[string]json.RawMessage
	switch {
	case json.Unmarshal([]byte(attributes), &members) != nil || members == nil:
		return errors.New(`the attributes are not a JSON object, such as {"id": "1"}`)
	case schemaVersion < 0:
		return errors.New("the schema version is negative")
	case at.Mode == addr.Data:
		return errors.New("a data source is read anew by every plan; store a resource")
	case w.state.Objects[at.Current()] != nil && !w.given[at.Current()]:
		return errors.New("the state has an object there, which would be forgotten; use another address")
	}
	for _, name := range slices.Sorted(maps.Keys(w.providers)) {
		provider := addr.ImpliedProvider(name)
		schema, err := w.schemas(provider)
		if err != nil {
			return err
		}
		if schema.Resource(at.Type) != nil {
			w.state.Objects[at.Current()] = &state.Object{Provider: addr.ProviderConfig{Provider: provider}, SchemaVersion: schemaVersion, Attributes: []byte(attributes)}
			w.given[at.Current()] = true
			return nil
		}
	}
	return fmt.Errorf("no provider of the test has the resource type %s; for a type that is gone, use LoadState", at.Type)
}

// LoadState is [Workspace.Store] for all of a state file, which must come before any other object.
func (w *Workspace) LoadState(content []byte) {
	w.t.Helper()
	loaded, err := state.Decode(content)
	if err == nil && len(w.state.Objects) > 0 {
		err = errors.New("the state has objects, which would be forgotten; load it first")
	}
	w.end("LoadState", err)
	w.state = loaded
	for at := range loaded.Objects {
		w.given[at] = true
	}
}
