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

	"github.com/plumb-tf/plumb/internal/provider/reconcile"
	"github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

var rawJSON = reflect.TypeFor[json.RawMessage]()

// upgrade is an Upgrader with the models of its types. A model is nil for raw JSON, and out also for the current model.
type upgrade struct {
	Upgrader
	in, out *schema.Model
}

func (s *Server) compileUpgrades(d *Definition) ([]upgrade, error) {
	var faults []error
	compile := func(t reflect.Type, from int64) *schema.Model {
		if t == rawJSON {
			return nil
		}
		model, err := schema.Compile(t, schema.Options{Language: s.provider.Language, Purpose: schema.ForStoredState})
		faults = append(faults, prefixed(fmt.Sprintf("upgrade from version %d", from), err))
		return model
	}
	sorted := slices.SortedFunc(slices.Values(d.Upgraders), func(a, b Upgrader) int { return cmp.Compare(a.From, b.From) })
	upgrades := make([]upgrade, len(sorted))
	for i, u := range sorted {
		switch last := i == len(sorted)-1; {
		case u.From > int64(i):
			return nil, fmt.Errorf("there is an upgrade from version %d but none from version %d, whose states could not be opened; add plumb.Upgrade(%[2]d, ...)", u.From, i)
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
		switch current := int64(len(r.kind.upgrades)); {
		case req.Version > current || req.Version < 0:
			return fmt.Errorf("it has schema version %d, and this provider knows 0 to %d; use the newer provider that wrote it", req.Version, current)
		case req.RawState == nil || len(req.RawState.JSON) == 0:
			return errors.New("it is empty, or in the format of Terraform 0.11; refresh it once with the provider version that wrote it and Terraform 0.12 or later")
		}
		state, err := r.upgrade(req.RawState.JSON, r.kind.upgrades[req.Version:])
		if err != nil || r.Report.Errors() > 0 {
			return err
		}
		resp.UpgradedState, err = r.encode(state)
		return err
	})
	return resp, nil
}

// upgrade passes stored JSON along the upgrades until one returns the current model, or none is left.
func (r *request) upgrade(stored []byte, upgrades []upgrade) (value.Value, error) {
	for _, u := range upgrades {
		old, err := r.decodeOld(u, stored)
		if err != nil {
			return value.Value{}, fmt.Errorf("the stored state does not fit schema version %d: %w", u.From, err)
		}
		upgraded, err := u.Run(r.authorContext(), old)
		if err == nil && u.Out == r.kind.Model {
			return reconcile.Stored(r.model.Root, r.fromGo(reflect.ValueOf(upgraded), value.Value{})), nil
		}
		if err == nil {
			stored, err = u.encode(upgraded)
		}
		if err != nil {
			return value.Value{}, fmt.Errorf("the upgrade from schema version %d failed: %w", u.From, err)
		}
	}
	state, err := value.DecodeJSON(stored, r.model.Type())
	switch {
	case err != nil:
		return state, fmt.Errorf("the stored state does not fit the schema: %w. Restore it from a backup; if the provider changed this attribute's type, its authors must add an upgrade", err)
	case state.IsNull():
		return state, errors.New("it is null, which would make Terraform forget the object; restore it from a backup")
	}
	return reconcile.WithoutWriteOnly(r.model.Root, state), nil
}

func (r *request) decodeOld(u upgrade, stored []byte) (any, error) {
	if u.in == nil {
		if current, err := value.DecodeJSON(stored, r.model.Type()); err == nil {
			r.noteSecrets(current)
		}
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
