package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

var rawJSON = reflect.TypeFor[json.RawMessage]()

// upgrade is an Upgrader with the models of its types. A model is nil for raw JSON, and out also for the current model.
type upgrade struct {
	Upgrader
	in, out *attrtree.Model
}

// compileStored returns the model of a struct that a stored object is decoded into, or nil for raw JSON.
func (s *Server) compileStored(t reflect.Type) (*attrtree.Model, error) {
	if t == rawJSON {
		return nil, nil
	}
	return attrtree.Compile(t, attrtree.Options{Language: s.provider.Language, Purpose: attrtree.ForStoredState})
}

// compileUpgrades checks that the upgraders form a chain. option is the function that declares one.
func (s *Server) compileUpgrades(d *Definition, upgraders []Upgrader, option string) ([]upgrade, error) {
	if len(upgraders) == 0 {
		return nil, nil
	}
	var faults []error
	compile := func(t reflect.Type, from int64) *attrtree.Model {
		model, err := s.compileStored(t)
		faults = append(faults, prefixed(fmt.Sprintf("upgrade from version %d", from), err))
		return model
	}
	sorted := slices.SortedFunc(slices.Values(upgraders), func(a, b Upgrader) int { return cmp.Compare(a.From, b.From) })
	upgrades := make([]upgrade, len(sorted))
	for i, u := range sorted {
		switch last := i == len(sorted)-1; {
		case u.Run == nil:
			return nil, fmt.Errorf("plumb.%s(%d, ...) was given nil; pass a function", option, u.From)
		case u.From > int64(i):
			return nil, fmt.Errorf("there is an upgrade from version %d but none from version %d, whose states could not be opened; add plumb.%s(%[2]d, ...)", u.From, i, option)
		case u.From < int64(i):
			return nil, fmt.Errorf("the upgrade from version %d is a second one, or below zero; give each version from 0 one", u.From)
		case u.Out == d.Model && !last && sorted[i+1].In == d.Model:
			return nil, fmt.Errorf("the upgrade from version %d returns the current model, which ends the upgrade, yet the next takes it and would be skipped; give version %d a type of its own, such as type v%[2]d %s", u.From, u.From+1, d.Model.Name())
		case u.Out == d.Model || u.Out == rawJSON:
		case last:
			return nil, fmt.Errorf("the upgrade from version %d is the last and returns %s; return %s or json.RawMessage", u.From, u.Out, d.Model)
		case sorted[i+1].In != u.Out && sorted[i+1].In != rawJSON:
			return nil, fmt.Errorf("the upgrade from version %d returns %s, but the next takes %s; return that, or %s", u.From, u.Out, sorted[i+1].In, d.Model)
		}
		upgrades[i] = upgrade{Upgrader: u, in: compile(u.In, u.From)}
		if u.Out != d.Model {
			upgrades[i].out = compile(u.Out, u.From)
		}
	}
	return upgrades, errors.Join(faults...)
}

// UpgradeResourceState reads a stored object, which Terraform asks for even at the current version.
func (s *Server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	resp := &tfprotov6.UpgradeResourceStateResponse{}
	resp.Diagnostics = s.serveType(ctx, s.resources, req.TypeName, "open the stored state of", func(r *request) error {
		object, stored, err := r.upgrade(req.RawState, req.Version, r.kind.upgrades)
		if err != nil {
			return err
		}
		state, err := r.current(object, stored)
		if err != nil || r.Report.Errors() > 0 {
			return err
		}
		resp.UpgradedState, err = r.encode(r.model.Root.WithEmpties(state))
		return err
	})
	return resp, nil
}

var errNoJSON = errors.New("it is empty, or in the format of Terraform 0.11; refresh it once with the provider version that wrote it and Terraform 0.12 or later")

// upgrade passes a stored object along the upgrades from its version on. It returns the current
// model if one of them does, and else the JSON that is left after the last.
func (r *request) upgrade(raw *tfprotov6.RawState, version int64, upgrades []upgrade) (object reflect.Value, stored []byte, err error) {
	switch current := int64(len(upgrades)); {
	case version > current || version < 0:
		return object, nil, fmt.Errorf("it has schema version %d, and this provider knows 0 to %d; use the newer provider that wrote it", version, current)
	case raw == nil || len(raw.JSON) == 0:
		return object, nil, errNoJSON
	}
	stored = raw.JSON
	for _, u := range upgrades[version:] {
		old, err := r.decodeOld(u, stored)
		if err != nil {
			r.model = u.in // the error's path is one of that version's
			return object, nil, fmt.Errorf("the stored state does not fit schema version %d: %w", u.From, err)
		}
		upgraded, err := u.Run(r.authorContext(), old)
		if err == nil && u.Out == r.kind.Model {
			return reflect.ValueOf(upgraded), nil, nil
		}
		if err == nil {
			stored, err = u.encode(upgraded)
		}
		if err != nil {
			return object, nil, fmt.Errorf("the upgrade from schema version %d failed: %w", u.From, err)
		}
	}
	return object, stored, nil
}

func isAbsent(_ *attrtree.Node, v value.Value) bool { return v.IsNull() }

// current returns the state for the author's struct if there is one, and else for JSON in the current schema.
func (r *request) current(object reflect.Value, stored []byte) (value.Value, error) {
	if object.IsValid() {
		return r.model.WithLocalDefaults(reconcile.Stored(r.model.Root, r.fromGo(object, value.Value{})), isAbsent), nil
	}
	state, err := value.DecodeJSON(stored, r.model.Type())
	switch {
	case err != nil:
		return state, fmt.Errorf("the stored state does not fit the schema: %w. Restore it from a backup; if the provider changed this attribute's type, its authors must add an upgrade", err)
	case state.IsNull():
		return state, errors.New("it is null, which would make Terraform forget the object; restore it from a backup")
	}
	return r.model.WithLocalDefaults(reconcile.WithoutWriteOnly(r.model.Root, state), isAbsent), nil
}

func (r *request) decodeOld(u upgrade, stored []byte) (any, error) {
	// The old version may not say what is sensitive.
	if current, err := value.DecodeJSON(stored, r.model.Type()); err == nil {
		r.noteSecrets(current)
	}
	if u.in == nil {
		return json.RawMessage(stored), nil
	}
	state, err := value.DecodeJSON(stored, u.in.Type())
	if err != nil {
		return nil, err
	}
	r.secrets = u.in.Root.AppendSecrets(r.secrets, state)
	old := reflect.New(u.In).Elem()
	err = u.in.Root.Decode(state, old)
	return old.Interface(), err
}

func (u upgrade) encode(upgraded any) ([]byte, error) {
	if raw, isRaw := upgraded.(json.RawMessage); isRaw {
		return raw, nil
	}
	state, err := u.out.Root.Encode(reflect.ValueOf(upgraded))
	if err != nil {
		return nil, err
	}
	return value.EncodeJSON(state, u.out.Type())
}
