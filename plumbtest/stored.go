package plumbtest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/plumbtest/internal/inspect"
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
	w.failIf("Get "+expression, err)
	return result
}

func (w *Workspace) get(expression string) ([]byte, error) {
	w.busy.Lock()
	defer w.busy.Unlock()
	expr, err := parseExpression(expression)
	if err != nil {
		return nil, err
	}
	v, err := w.eval(expr)
	if err != nil {
		return nil, err
	}
	return inspect.ToJSON(v), nil
}

// Store puts an object in the state, as a provider with that schema version would have stored it.
// attributes is a JSON object. The next step has the provider upgrade and read it, or take it over
// if there is a moved block. Its options are [StoredBy] and [StoredIdentity].
//
// That step also plans without a refresh, and fails on an argument that only the refresh gets right.
//
// The workspace does not destroy the object when the test ends, unless it has applied since.
func (w *Workspace) Store(address string, schemaVersion int64, attributes string, options ...Option) {
	w.t.Helper()
	w.runStep(storeStep, options, func(s *step) error {
		s.title += " " + address
		return s.store(address, schemaVersion, attributes)
	})
}

// StoredBy names the provider that wrote the object of a Store, by a source such as hashicorp/random.
// It need not be one of the test's. The name of one that is stands for a type which it no longer has.
func StoredBy(source string) Option {
	return Option{"StoredBy", storeStep, func(e *expectations) (err error) {
		e.storedByName = !strings.Contains(source, "/")
		e.stored.Provider.Provider, err = tfaddr.ParseProviderSource(source)
		if err != nil {
			return fmt.Errorf("%q is not a provider's source, such as hashicorp/random", source)
		}
		if e.storedByName {
			e.stored.Provider.Provider = addr.ImpliedProvider(e.stored.Provider.Provider.Type)
		}
		return nil
	}}
}

// StoredIdentity gives the object of a Store an identity: a JSON object, of that version of the identity's schema.
func StoredIdentity(version int64, identity string) Option {
	return Option{"StoredIdentity", storeStep, func(e *expectations) error {
		e.stored.IdentityVersion, e.stored.Identity = version, []byte(identity)
		return checkStored(version, identity)
	}}
}

func checkStored(version int64, attributes string) error {
	var members map[string]json.RawMessage
	switch {
	case json.Unmarshal([]byte(attributes), &members) != nil || members == nil:
		return errors.New(`the attributes are not a JSON object, such as {"id": "1"}`)
	case version < 0:
		return errors.New("the schema version is negative")
	}
	return nil
}

func (s *step) store(address string, schemaVersion int64, attributes string) error {
	at, err := addr.ParseInstance(address)
	err = cmp.Or(err, checkStored(schemaVersion, attributes))
	if err != nil {
		return err
	}
	switch {
	case at.Mode != addr.Managed:
		return errors.New("a data source or an ephemeral resource is read anew by every plan; store a resource")
	case s.state.Objects[at.Current()] != nil && !s.storedByTest[at.Current()]:
		return errors.New("the state has an object there, which would be forgotten; use another address")
	case s.stored.Identity != nil:
		if err := s.driver.Identities(); err != nil {
			return err
		}
	}
	object := s.stored
	object.SchemaVersion, object.Attributes = schemaVersion, []byte(attributes)
	s.keepsSource[&object] = !object.Provider.Provider.IsZero() && !s.storedByName
	if object.Provider.Provider.IsZero() {
		object.Provider.Provider, err = s.providerOf(at.Type)
	}
	if err != nil {
		return err
	}
	s.state.Objects[at.Current()], s.storedByTest[at.Current()] = &object, true
	return nil
}

func (w *Workspace) providerOf(typeName string) (addr.Provider, error) {
	for _, name := range slices.Sorted(maps.Keys(w.providers)) {
		provider := addr.ImpliedProvider(name)
		if schema, err := w.providers.Schema(provider); err != nil || schema.Resource(typeName) != nil {
			return provider, err
		}
	}
	return addr.Provider{}, fmt.Errorf("no provider of the test has the resource type %s; for a type that is gone or another provider's, add StoredBy", typeName)
}

// LoadState is [Workspace.Store] for all of a state file, which must come before any other object.
func (w *Workspace) LoadState(content []byte) {
	w.t.Helper()
	loaded, err := state.Decode(content)
	if err == nil && len(w.state.Objects) > 0 {
		err = errors.New("the state has objects, which would be forgotten; load it first")
	}
	w.failIf("LoadState", err)
	w.state = loaded
	for at := range loaded.Objects {
		w.storedByTest[at] = true
	}
}
