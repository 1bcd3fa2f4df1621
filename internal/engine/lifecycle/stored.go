package lifecycle

import (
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

// Open has the provider bring a stored object to its current schema. storedType is the type that it
// was stored as, which a moved block may have changed.
func (i *Instance) Open(stored *state.Object, storedType string) (Object, hcl.Diagnostics) {
	raw := client.Stored{Version: stored.SchemaVersion, JSON: stored.Attributes, Flat: stored.FlatAttributes, Private: stored.Private, Identity: IdentityOf(stored)}
	var opened client.Object
	var reported client.Diagnostics
	switch {
	case storedType != i.Addr.Type:
		opened, reported = i.client.Move(i.run.calls, i.Addr.Type, client.MoveSource{Provider: stored.Provider.Provider.String(), TypeName: storedType, Stored: raw})
		if reported.HasErrors() {
			return i.None(), problem.About(i.Addr, providers.Place(reported, nil, nil))
		}
	case stored.SchemaVersion > i.schema.Version:
		return i.None(), problem.Error("Resource instance managed by newer provider version", nil,
			"%s was stored with schema version %d, and this release of %s has only version %d. Use a newer release.",
			i.Addr, stored.SchemaVersion, i.Provider.Provider.ForDisplay(), i.schema.Version)
	default:
		opened, reported = i.client.Upgrade(i.run.calls, i.Addr.Type, raw)
		opened.Private = stored.Private
	}
	diags := i.place(reported, opened.Value, nil)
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

// Recall walks the selected nodes with every resource as it is stored. It configures only the
// provider given, if any.
func (r *Run) Recall(s *state.State, selected graph.Selection, provider *graph.Node) {
	r.Walk(r.Graph.Needs, func(id int) bool {
		n := r.Graph.Nodes[id]
		if !selected[id] || n.Kind == graph.Provider && n != provider {
			return true
		}
		if n.Kind != graph.Resource {
			return r.Compute(n)
		}
		return r.Try(n, func() hcl.Diagnostics {
			if n.Schema == nil {
				return n.Problems
			}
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
	read, reported := i.client.Read(i.run.calls, i.Addr.Type, prior.Object)
	if diags = i.place(reported, prior.Value, prior.Sensitive); diags.HasErrors() {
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

// ShownID returns an import identifier, a string that may be sensitive, as plans and messages have it.
func ShownID(id cty.Value) string {
	if id.IsMarked() {
		return hidden
	}
	return id.AsString()
}

// Import finds an existing object by its identifier, and reads it.
func (i *Instance) Import(id cty.Value) (Object, hcl.Diagnostics) {
	done := i.announce(plan.Event{Phase: plan.Importing, Text: ShownID(id)}, i.None())
	stub, diags := i.stub(id)
	if done(stub, diags); diags.HasErrors() {
		return i.None(), diags
	}
	o, more := i.Refresh(stub)
	if diags = append(diags, more...); !diags.HasErrors() && !o.Exists() {
		diags = append(diags, problem.Error("Cannot import non-existent remote object", nil,
			"The provider found no object with the identifier %q for %s. Check the identifier, and the provider's account or region.", ShownID(id), i.Addr)...)
	}
	return o, diags
}

func (i *Instance) stub(marked cty.Value) (Object, hcl.Diagnostics) {
	text, secret := unmark(marked)
	found, reported := i.client.Import(i.run.calls, i.Addr.Type, text.AsString())
	id, diags := ShownID(marked), problem.About(i.Addr, providers.Place(redact(reported, text, secret.all()), nil, nil))
	switch {
	case diags.HasErrors():
	case len(found) == 0:
		diags = append(diags, i.fault("Import returned no resources", "returned no object for the identifier %q.", id)...)
	case len(found) > 1 || found[0].TypeName != i.Addr.Type:
		diags = append(diags, i.fault("Multiple import states not supported", "returned objects other than this one for the identifier %q. Import them with Terraform or OpenTofu.", id)...)
	case found[0].Value.IsNull():
		diags = append(diags, i.fault("Import returned null resource", "returned null for the identifier %q.", id)...)
	default:
		return i.object(found[0].Object, nil), diags
	}
	return i.None(), diags
}
