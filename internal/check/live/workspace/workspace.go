// Package workspace runs the engine for the live check, on configurations and state in memory.
package workspace

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Workspace is one state, and the configuration that was last planned for it.
type Workspace struct {
	source addr.Provider
	dir    string
	start  client.Factory
	files  map[string]string
	engine *engine.Engine
	state  *state.State
}

// New returns an empty workspace. Functions such as file read from dir.
func New(source addr.Provider, dir string, start client.Factory) *Workspace {
	return &Workspace{source: source, dir: dir, start: start, state: state.New()}
}

// Load makes the files the configuration. They have no terraform block.
func (w *Workspace) Load(files map[string]string) hcl.Diagnostics {
	if w.engine != nil && maps.Equal(files, w.files) {
		return nil
	}
	snapshot := map[string][]byte{"requirements.tf": []byte(repro.Requirements(w.source))}
	for name, text := range files {
		snapshot[name] = []byte(text)
	}
	loaded, diags := config.LoadSnapshot(snapshot)
	if diags.HasErrors() {
		return diags
	}
	w.files, w.engine = files, engine.New(loaded, engine.Options{
		Dir: w.dir, Parallelism: 1,
		Providers: func(_ context.Context, provider addr.Provider) (client.Factory, error) {
			if addr.Canonical(provider) != addr.Canonical(w.source) {
				return nil, fmt.Errorf("the check runs no provider but %s, and this needs %s", w.source.ForDisplay(), provider.ForDisplay())
			}
			return w.start, nil
		},
	})
	return nil
}

// Plan refreshes and plans.
func (w *Workspace) Plan(ctx context.Context, files map[string]string) (*plan.Plan, hcl.Diagnostics) {
	if diags := w.Load(files); diags.HasErrors() {
		return nil, diags
	}
	return w.engine.Plan(ctx, w.state, engine.PlanOptions{})
}

// Apply carries out the last plan.
func (w *Workspace) Apply(ctx context.Context, p *plan.Plan) (diags hcl.Diagnostics) {
	w.state, diags = w.engine.Apply(ctx, p, nil, func(...state.Edit) error { return nil })
	return diags
}

// Import returns a second workspace, in which an object of this one has been imported.
func (w *Workspace) Import(ctx context.Context, to addr.Instance, id string) (*Workspace, hcl.Diagnostics) {
	twin := *w
	var diags hcl.Diagnostics
	twin.state, diags = w.engine.Import(ctx, state.New(), nil, to, id)
	return &twin, diags
}

// Delete makes one attempt to destroy everything, even if ctx has ended.
func (w *Workspace) Delete(ctx context.Context, refresh bool) hcl.Diagnostics {
	if len(w.Objects()) == 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	p, diags := w.engine.Plan(ctx, w.state, engine.PlanOptions{Mode: plan.Destroy, SkipRefresh: !refresh})
	if diags.HasErrors() {
		return diags
	}
	return w.Apply(ctx, p)
}

// Destroy destroys everything, and returns what it could not. It first does without Read, which may be the broken part.
func (w *Workspace) Destroy(ctx context.Context) []finding.Leftover {
	diags := w.Delete(ctx, false)
	if diags.HasErrors() {
		_ = w.Delete(ctx, true) // the first attempt's errors say more
	}
	left := w.Objects()
	for i := range left {
		left[i].Reason = "it could not be destroyed: " + Describe(diags)
	}
	return left
}

// Objects returns the provider's objects that the state holds.
func (w *Workspace) Objects() (objects []finding.Leftover) {
	for _, at := range w.state.Addresses() {
		if object := w.state.Objects[at]; at.Mode == addr.Managed && object.Provider.Provider != addr.Builtin {
			objects = append(objects, finding.Leftover{Type: at.Type, ID: identifier(object)})
		}
	}
	return objects
}

// identifier returns what a person would look for an object by.
func identifier(object *state.Object) string {
	var attributes map[string]json.RawMessage
	_ = json.Unmarshal(object.Attributes, &attributes)
	for _, name := range []string{"id", "name"} {
		var text string
		if json.Unmarshal(attributes[name], &text) != nil {
			text = string(attributes[name]) // a number
		}
		if text != "" && !slices.ContainsFunc(object.Sensitive, cty.GetAttrPath(name).Equals) {
			return text
		}
	}
	return ""
}

// Value returns a stored object, or null. planned is its type as a plan had it.
func (w *Workspace) Value(at addr.Object, planned cty.Type) cty.Value {
	object := w.state.Objects[at]
	if object == nil {
		return cty.NullVal(planned)
	}
	if v, err := ctyjson.Unmarshal(object.Attributes, planned); err == nil {
		return v
	}
	// Dynamic attributes are stored with their types, which a planned value's type does not foresee.
	var untyped ctyjson.SimpleJSONValue
	if untyped.UnmarshalJSON(object.Attributes) != nil {
		return cty.NullVal(planned)
	}
	attributes := untyped.AsValueMap()
	for name, v := range attributes {
		if v.Type().IsObjectType() && v.Type().HasAttribute("type") && v.Type().HasAttribute("value") {
			attributes[name] = v.GetAttr("value")
		}
	}
	return cty.ObjectVal(attributes)
}

// MoveSource returns a stored object as a move to another type would send it.
func (w *Workspace) MoveSource(at addr.Object) client.MoveSource {
	object := w.state.Objects[at]
	return client.MoveSource{Provider: object.Provider.Provider.String(), TypeName: at.Type, Stored: client.Stored{
		Version: object.SchemaVersion, JSON: object.Attributes, Private: object.Private, Identity: lifecycle.IdentityOf(object),
	}}
}

// Forget takes objects out of the state.
func (w *Workspace) Forget(which func(addr.Object) bool) {
	maps.DeleteFunc(w.state.Objects, func(at addr.Object, _ *state.Object) bool { return which(at) })
}
