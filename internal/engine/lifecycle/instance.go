package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/providers"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Instance is one object of a resource or data source, with its provider.
type Instance struct {
	Addr     addr.Object
	Provider addr.ProviderConfig
	Node     *graph.Node // nil if the block is gone
	Scope    *eval.Scope // nil if the configuration does not have the instance
	Bindings eval.Bindings
	// CreatesFirst is create_before_destroy, be it declared or inherited.
	CreatesFirst bool

	run    *Run
	client client.Provider
	schema *schema.Resource
}

// Object is the value of an instance, without marks, and what is kept beside it.
type Object struct {
	client.Object
	Sensitive []cty.Path
	Tainted   bool
}

// Exists reports whether there is an object.
func (o Object) Exists() bool { return !o.Value.IsNull() }

// marked returns the value as expressions see it.
func (o Object) marked() cty.Value { return marks.Apply(o.Value, marks.Sensitive, o.Sensitive) }

// Instances declares a resource's instances, in every instance of its module.
func (r *Run) Instances(n *graph.Node) (instances []*Instance, diags hcl.Diagnostics) {
	r.ExpectChecks(n)
	for _, s := range r.Scopes(n.Module) {
		expanded, known, failures := s.Expand(n)
		if diags = append(diags, failures...); failures.HasErrors() {
			return nil, diags
		}
		if known {
			s.Declare(n, expanded)
		}
		for _, b := range expanded {
			instances = append(instances, r.Declared(n, s, b))
		}
	}
	return instances, diags
}

// Declared returns an instance that the configuration has.
func (r *Run) Declared(n *graph.Node, s *eval.Scope, b eval.Bindings) *Instance {
	at := addr.AbsResource{Module: s.Addr, Resource: n.Resource.Addr.Resource}.Instance(b.Key)
	return &Instance{Addr: at.Current(), Provider: n.ProviderAddr, Node: n, Scope: s, Bindings: b, run: r, client: r.setup.Pool.Configured(n.ProviderAddr), schema: n.Schema}
}

// Undeclared returns an object that only the state has. Its block's provider, if it still has a
// block, takes the place of the stored one.
func (r *Run) Undeclared(at addr.Object, stored addr.ProviderConfig) (*Instance, hcl.Diagnostics) {
	n := r.Graph.Resource(at.Config())
	if n != nil {
		stored = n.ProviderAddr
	}
	return r.servedBy(stored, at, n)
}

// servedBy returns an instance with this provider. n may be nil.
func (r *Run) servedBy(provider addr.ProviderConfig, at addr.Object, n *graph.Node) (*Instance, hcl.Diagnostics) {
	i := &Instance{Addr: at, Provider: provider, Node: n, run: r}
	i.client, i.schema = r.setup.Pool.Configured(i.Provider), r.Graph.Provider(i.Provider).ProviderSchema.Resource(at.Type)
	if i.schema == nil {
		return nil, problem.Error("Unsupported resource type in state", nil,
			"The state holds %s, but the provider %s has no resource type %q. Use a version that has it, or forget the object with `plumb state rm`.", at, i.Provider.Provider.ForDisplay(), at.Type)
	}
	return i, nil
}

// meta returns the provider_meta of the instance's module, or cty.NilVal.
func (i *Instance) meta() cty.Value {
	if i.Node == nil {
		return cty.NilVal
	}
	return i.Node.Meta
}

// None returns the absence of an object.
func (i *Instance) None() Object {
	return Object{Object: client.Object{Value: cty.NullVal(i.schema.Type)}}
}

// object adds what the schema calls sensitive to the paths given, and keeps those that exist.
func (i *Instance) object(o client.Object, sensitive []cty.Path) Object {
	i.note(o.Value, sensitive)
	return Object{Object: o, Sensitive: sensitivePaths(i.schema.Object, o.Value, sensitive)}
}

func sensitivePaths(o *schema.Object, v cty.Value, given []cty.Path) []cty.Path {
	if v.IsNull() {
		return nil
	}
	paths := slices.Concat(given, o.SensitivePaths(v))
	if len(paths) > 0 {
		_, paths = marks.Split(marks.Apply(v, marks.Sensitive, paths), marks.Sensitive)
	}
	return paths
}

// Publish lets expressions see the instance with this value.
func (i *Instance) Publish(o Object) {
	i.Bindings.Self = o.marked()
	i.Scope.SetResource(i.Addr.Resource, i.Addr.Key, i.Bindings.Self)
}

// Conditions tests the instance's preconditions or postconditions.
func (i *Instance) Conditions(when eval.When) hcl.Diagnostics {
	return i.Scope.Conditions(i.Node, when, i.Bindings)
}

// block returns the place of the instance's block, or nil.
func (i *Instance) block() *hcl.Range {
	if i.Node == nil {
		return nil
	}
	return &i.Node.Range
}

// place puts a provider's diagnostics in the configuration, without the secrets of the run and of an object of the call.
func (i *Instance) place(reported client.Diagnostics, object cty.Value, secret []cty.Path) hcl.Diagnostics {
	if len(reported) == 0 {
		return nil
	}
	i.note(object, secret)
	var locate func(cty.Path) (hcl.Range, bool)
	if i.Node != nil {
		locate = i.Node.Body.Range
	}
	block := i.block()
	if i.Provider.Provider == addr.Builtin && len(reported[0].Path) == 0 {
		block = nil // as in Terraform, where it is no plugin
	}
	return problem.About(i.Addr, providers.Place(i.run.redact(reported), locate, block))
}

const mostBreachesShown = 10

// blame reports a provider's breaches of the contract. did completes "The provider".
func (i *Instance) blame(summary, did string, breaches []contract.Breach, secret ...[]cty.Path) hcl.Diagnostics {
	if len(breaches) == 0 {
		return nil
	}
	var list strings.Builder
	for _, breach := range breaches[:min(len(breaches), mostBreachesShown)] {
		list.WriteString("\n\n" + breach.Describe(slices.Concat(secret...)))
	}
	if more := len(breaches) - mostBreachesShown; more > 0 {
		fmt.Fprintf(&list, "\n\nThere are %d more.", more)
	}
	return i.fault(summary, "%s. This is a bug in the provider.%s", did, i.run.Secrets.Hide(list.String()))
}

// fault reports what a provider did wrong. Like Terraform's, the error has no place, as the configuration is not to blame.
func (i *Instance) fault(summary, format string, args ...any) hcl.Diagnostics {
	diags := problem.Error(summary, nil, "For %s, the provider %s %s", i.Addr, i.Provider.Provider.ForDisplay(), fmt.Sprintf(format, args...))
	return problem.About(i.Addr, providers.WithCause(cmp.Or(client.BreachNamed(summary), client.OtherBreach), diags))
}

// announce tells of some work, and returns the function that tells of its end.
func (i *Instance) announce(event plan.Event, before Object) func(after Object, diags hcl.Diagnostics) {
	event.Addr, event.Status, event.Value, event.Secrets = i.Addr, plan.Started, before.marked(), i.run.Secrets
	i.run.observe(event)
	start := time.Now()
	return func(after Object, diags hcl.Diagnostics) {
		event.Status, event.Value, event.Elapsed = plan.Finished, after.marked(), time.Since(start)
		if diags.HasErrors() {
			event.Status = plan.Failed
		}
		i.run.observe(event)
	}
}
