package lifecycle

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/providers"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Open has the provider bring a stored object to its current schema. from is where it was stored;
// a moved block may have changed its type or its provider.
func (i *Instance) Open(stored *state.Object, from addr.Instance) (Object, hcl.Diagnostics) {
	raw := client.Stored{Version: stored.SchemaVersion, JSON: stored.Attributes, Flat: stored.FlatAttributes, Private: stored.Private, Identity: IdentityOf(stored)}
	var opened client.Object
	var reported client.Diagnostics
	switch {
	case from.Type != i.Addr.Type || from.Config() != i.Addr.Config() && addr.Canonical(stored.Provider.Provider) != addr.Canonical(i.Provider.Provider):
		opened, reported = i.client.Move(i.context(), i.Addr.Type, client.MoveSource{Provider: stored.Provider.Provider.String(), TypeName: from.Type, Stored: raw})
		if reported.HasErrors() {
			return i.None(), problem.About(i.Addr, providers.Place(i.run.redact(reported), nil, nil))
		}
	case stored.SchemaVersion > i.schema.Version:
		return i.None(), problem.Error("Resource instance managed by newer provider version", nil,
			"%s was stored with schema version %d, and this release of %s has only version %d. Use a newer release.",
			i.Addr, stored.SchemaVersion, i.Provider.Provider.ForDisplay(), i.schema.Version)
	default:
		opened, reported = i.client.Upgrade(i.context(), i.Addr.Type, raw)
		opened.Private = stored.Private
	}
	diags := i.place(reported, opened.Value, stored.Sensitive)
	if diags.HasErrors() {
		return i.None(), diags
	}
	if opened.Value.IsNull() {
		return i.None(), append(diags, i.fault("Invalid resource state upgrade", "turned the stored object into null, which would forget it. This is a bug in the provider.")...)
	}
	o := i.object(opened, stored.Sensitive)
	o.Tainted = stored.Tainted
	return o, append(diags, i.blame("Invalid resource state upgrade", "upgraded the stored object to one that cannot be stored", contract.JudgeKnown(i.schema.Object, o.Value), o.Sensitive)...)
}

// OpenStored is Open by the provider that an object is stored with, whatever its block may say.
func (r *Run) OpenStored(at addr.Object, stored *state.Object) (Object, hcl.Diagnostics) {
	i, diags := r.servedBy(stored.Provider, at, nil)
	if diags.HasErrors() {
		return Object{}, diags
	}
	return i.Open(stored, at.Instance)
}

// IdentityOf returns the identity of a stored object.
func IdentityOf(stored *state.Object) client.Identity {
	return client.Identity{Version: stored.IdentityVersion, JSON: stored.Identity}
}

// Recall lets expressions see the instance as it is stored, without its provider. It has no value
// if it is not stored, or needs an upgrade.
func (i *Instance) Recall(s *state.State) {
	if stored := s.Objects[i.Addr]; stored != nil {
		if v, err := ctyjson.Unmarshal(stored.Attributes, i.schema.Type); err == nil {
			i.Publish(i.object(client.Object{Value: v}, stored.Sensitive))
		}
	}
}

// Linger lets expressions see a stored object that this run leaves alone, even if its block no longer declares it.
func (r *Run) Linger(n *graph.Node, at addr.Object, s *state.State) {
	if scope := r.Scope(at.Module); scope != nil && at.Deposed == "" {
		r.Declared(n, scope, eval.Bindings{Key: at.Key}).Recall(s)
	}
}

// Recall walks the selected nodes with every resource as it is stored. Only if online does it configure
// providers and open ephemeral resources, which the caller then closes.
func (r *Run) Recall(s *state.State, selected graph.Selection, online bool) {
	r.keepOpen = true
	r.NoteState(s)
	r.Walk(r.Graph.Needs, func(id int) bool {
		n := r.Graph.Nodes[id]
		if !selected[id] || !online && (n.Kind == graph.Provider || n.IsEphemeral()) {
			return true
		}
		if n.Kind == graph.Resource && n.Schema == nil {
			return r.Problems.Add(n.Problems)
		}
		if !n.IsStored() {
			return r.Compute(n)
		}
		return r.Try(n, func() hcl.Diagnostics {
			instances, diags := r.Instances(n)
			for _, i := range instances {
				i.Recall(s)
			}
			return diags
		})
	})
}

// Store returns an object as the state holds it, with what the configuration says of its order, or
// nil if there is none. It returns an object even with errors, so that none is forgotten.
func (i *Instance) Store(o Object) (*state.Object, hcl.Diagnostics) {
	if !o.Exists() {
		return nil, nil
	}
	stored := &state.Object{
		Provider: i.Provider, SchemaVersion: i.schema.Version, Sensitive: o.Sensitive, Private: o.Private,
		Identity: o.Identity.JSON, IdentityVersion: o.Identity.Version, Tainted: o.Tainted,
	}
	if i.Node != nil && i.Addr.Mode == addr.Managed {
		stored.Dependencies, stored.CreateBeforeDestroy = i.Node.Dependencies, i.CreatesFirst
	}
	var err error
	if stored.Attributes, err = ctyjson.Marshal(o.Value, i.schema.Type); err == nil {
		stored.Attributes = bytes.Clone(stored.Attributes) // without the buffer's spare room
		return stored, nil
	}
	finite, _ := cty.Transform(o.Value, func(_ cty.Path, v cty.Value) (cty.Value, error) {
		if v.RawEquals(cty.PositiveInfinity) || v.RawEquals(cty.NegativeInfinity) {
			return cty.NullVal(cty.Number), nil
		}
		return v, nil
	})
	stored.Attributes, _ = ctyjson.Marshal(finite, i.schema.Type)
	return stored, problem.Error("Failed to encode state", i.block(), "%s has a value that JSON cannot hold (%s). It is stored as null.", i.Addr, err)
}

// Refresh asks the provider what has become of an object.
func (i *Instance) Refresh(prior Object) (o Object, diags hcl.Diagnostics) {
	done := i.announce(plan.Event{Phase: plan.Refreshing}, prior)
	defer func() { done(o, diags) }()
	read, reported := i.client.Read(i.context(), i.Addr.Type, client.ReadRequest{Prior: prior.Object, Meta: i.meta()})
	if diags = i.place(reported, read.Value, prior.Sensitive); diags.HasErrors() {
		return prior, diags
	}
	if read.Value.IsNull() {
		return i.None(), diags
	}
	read.Value = contract.NormalizeLegacy(i.schema.Object, read.Value)
	o = i.object(read, prior.Sensitive)
	o.Tainted = prior.Tainted
	return o, append(diags, i.blame("Provider produced invalid object", "read an object that cannot be stored", contract.JudgeKnown(i.schema.Object, o.Value), o.Sensitive)...)
}
