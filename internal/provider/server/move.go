package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/private"
)

// source is a resource type at one schema version. Its provider has no host, which differs between the CLIs.
type source struct {
	provider, name string
	version        int64
}

func (s source) String() string {
	return fmt.Sprintf("%s (provider %s, schema version %d)", s.name, s.provider, s.version)
}

func sourceOf(address, name string, version int64) (source, error) {
	parsed, err := tfaddr.ParseProviderSource(address)
	if err != nil || !parsed.HasKnownNamespace() {
		return source{address, name, version}, fmt.Errorf("the provider %q is not valid; give it as namespace/name", address)
	}
	return source{parsed.Namespace + "/" + parsed.Type, name, version}, nil
}

type move struct {
	upgrade
	from source
	own  bool // the source is a type of this provider
}

func (s *Server) compileMoves(d *Definition, current *attrtree.Model) (moves []move, err error) {
	var faults []error
	for _, m := range d.Movers {
		from, err := sourceOf(cmp.Or(m.Provider, s.provider.Address), m.Type, m.From)
		in := current
		switch {
		case err != nil:
		case m.Type == "" || m.From < 0:
			err = errors.New("the source needs a Type, and a Version that is not below zero")
		case m.Run == nil:
			err = errors.New("the function is nil; pass one")
		case m.Out != d.Model:
			err = fmt.Errorf("the function returns %s; return %s", m.Out, d.Model)
		case slices.ContainsFunc(moves, func(other move) bool { return other.from == from }):
			err = errors.New("it is declared twice; remove one")
		case m.In != d.Model:
			in, err = s.compileStored(m.In)
		}
		faults = append(faults, prefixed("plumb.MoveFrom "+from.String(), err))
		moves = append(moves, move{upgrade{Upgrader: m.Upgrader, in: in}, from, m.Provider == ""})
	}
	return moves, errors.Join(faults...)
}

// MoveResourceState turns the stored state of another resource type into this one's.
func (s *Server) MoveResourceState(ctx context.Context, req *tfprotov6.MoveResourceStateRequest) (*tfprotov6.MoveResourceStateResponse, error) {
	resp := &tfprotov6.MoveResourceStateResponse{}
	resp.Diagnostics = s.serveType(ctx, s.resources, req.TargetTypeName, "move the object to", func(r *request) error {
		from, _ := sourceOf(req.SourceProviderAddress, req.SourceTypeName, req.SourceSchemaVersion)
		m, err := r.kind.moveFrom(from)
		if err != nil {
			return err
		}
		if req.SourceState == nil || len(req.SourceState.JSON) == 0 {
			return errNoJSON
		}
		old, err := r.decodeOld(m.upgrade, req.SourceState.JSON)
		if err != nil {
			r.model = m.in // the error's path is one of the source's
			return fmt.Errorf("the stored state does not fit %s: %w", from, err)
		}
		r.Private, err = private.Stored(req.SourcePrivate)
		if err != nil {
			r.Private = private.New() // another provider's private state may have any format
		}
		moved, err := m.Run(r.authorContext(), old)
		if err != nil {
			return err
		}
		r.Private.DiscardUnwritten()
		r.keepPrivate(nil, reflect.ValueOf(moved))
		state, err := r.current(reflect.ValueOf(moved), nil)
		if err != nil || r.Report.Errors() > 0 {
			return err
		}
		r.markAdopted(private.MovedStub)
		resp.TargetPrivate, resp.TargetIdentity = r.Private.Bytes(), r.identityOf(state)
		resp.TargetState, err = r.encode(state)
		return err
	})
	return resp, nil
}

func (c *compiled) moveFrom(from source) (move, error) {
	accepted := make([]string, len(c.moves))
	for i, m := range c.moves {
		// OpenTofu 1.11 sends the provider's local name in place of its address.
		if m.from == from || !strings.Contains(from.provider, "/") && m.from.name == from.name && m.from.version == from.version {
			return m, nil
		}
		accepted[i] = m.from.String()
	}
	// A private registry or a test harness gives this provider another namespace than it knows of.
	for _, m := range c.moves {
		if m.own && path.Base(m.from.provider) == path.Base(from.provider) && m.from.name == from.name && m.from.version == from.version {
			return m, nil
		}
	}
	return move{}, fmt.Errorf("the source is %s, and this type takes objects from %s. Use a removed block and an import block instead",
		from, cmp.Or(strings.Join(accepted, ", "), "no other"))
}
