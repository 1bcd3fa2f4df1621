// Package trial takes configurations of one resource type through their lifecycle on real objects, and gives each
// command to package rules. It also cleans up after creates that fail and deletes that do nothing.
package trial

import (
	"cmp"
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/identifier"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/live/example"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Runner plays the scenarios of one example, one at a time. Each leaves nothing behind, or adds to Leftovers.
type Runner struct {
	*example.Fixture
	Leftovers []finding.Leftover
	Warnings  []string

	interrupt context.Context // of the check; what cleans up goes on after it
	job       job.Job
	root      values.Shape
	address   addr.Instance
	provider  *session
	ledger    *ledger.Ledger
	written   *values.Tree // the example before it was renamed
	log       logFilter
	key       string // the attribute that identifies an object; may be empty

	names  []values.Path     // make an object the check's own, so every variation keeps them or their marker
	marked []values.Path     // other strings that have a marker
	pinned map[string]string // why an argument is not varied
	marker string            // of the lifecycle that is under way

	// What lifecycles have shown so far.
	control           *values.Tree       // a configuration that can be created again and again
	controlWorks      bool               // nothing has been created since control was
	latest            client.Object      // the last object that was created
	ids               map[string]bool    // of all that were created
	listed            []string           // what data sources showed while none of them existed
	importFormat      *identifier.Format // nil if the type has no import
	importSought      bool
	ordinary          map[string]bool // values, with their paths, that the API is meant to store
	tolerated         []Fault
	updates           updates
	deletes           deletes
	detectsGone       bool   // Read says so when an object has been deleted
	logical           bool   // nothing remote can be seen behind the type
	unsure            bool   // a failed create may have left an object that cannot be told from those of others
	stopped           string // why no more lifecycles are safe
	left              string // what the lifecycle has left behind
	leavingLifecycles int
	uses              map[string]argumentUse // by argument
	losses            int                    // how often something was left behind
	waited            map[plan.Action]bool
}

// New returns a runner, which must be closed.
func New(ctx context.Context, j job.Job, fixture *example.Fixture) *Runner {
	r := &Runner{
		Fixture: fixture, job: j, root: fixture.Config.Shape, ledger: fixture.Ledger(), written: fixture.Config,
		address: addr.AbsResource{Resource: addr.Resource{Type: fixture.Type, Name: fixture.Label()}}.Instance(addr.NoKey),
		key:     identifier.Attribute(fixture.Config.Object), logical: fixture.Kind == finding.Ephemeral,
		ids: map[string]bool{}, waited: map[plan.Action]bool{}, ordinary: map[string]bool{}, pinned: map[string]string{},
		uses: map[string]argumentUse{}, interrupt: ctx,
	}
	var options client.StartOptions
	if r.root.Object.Contains(schema.WriteOnlyField) {
		options.TraceLog = &r.log
	}
	r.provider = &session{guard: r.ledger.NewGuard(ctx, options, r.Provider), job: j, kind: r.Kind, validated: map[string]client.Diagnostics{}}
	r.provider.Handler = r.provider.handle
	r.noteOrdinary(fixture.Config)
	return r
}

// Close ends the provider, and completes Leftovers.
func (r *Runner) Close() {
	r.provider.end()
	r.leave(r.ledger.Left...)
}

// MayLoseObjects reports whether a create that fails might leave an object which the check cannot delete.
func (r *Runner) MayLoseObjects() bool { return r.unsure }

// begin starts a lifecycle, whose objects have a marker in their names.
func (r *Runner) begin(marker string) {
	r.marker = marker
	r.ledger.Begin(r.named(r.Config), r.names)
}

// named returns a configuration with the names of the lifecycle that is under way.
func (r *Runner) named(config *values.Tree) *values.Tree { return naming.Fill(config, r.marker) }

// Latest returns the last object that was created, or cty.NilVal.
func (r *Runner) Latest() cty.Value { return r.latest.Value }

// Trouble says why no more trials can be made, if that is so.
func (r *Runner) Trouble() string { return cmp.Or(r.ledger.Trouble, r.stopped) }

// Trust names a configuration that has been created and destroyed, of a type whose objects can be
// created again. If it cannot be created after a failure, something was left behind.
func (r *Runner) Trust(ctx context.Context, control *values.Tree) {
	if r.Kind == finding.Resource {
		r.control, r.listed = control, append(r.listed, r.searchDataSources(ctx, control)...)
		r.pinIdentifier()
	}
}

// Validate returns the provider's objections to a configuration. A crash is none: a trial will show it.
func (r *Runner) Validate(ctx context.Context, config *values.Tree) client.Diagnostics {
	diags := slices.Clone(r.provider.ValidateResource(ctx, r.Type, config.Value()))
	return slices.DeleteFunc(diags, func(d client.Diagnostic) bool { return d.Warning || d.IsPanic() })
}

// IsValid reports whether Validate has no objection.
func (r *Runner) IsValid(ctx context.Context, config *values.Tree) bool {
	return len(r.Validate(ctx, config)) == 0
}

// Objections is Validate in words that hold no secret.
func (r *Runner) Objections(ctx context.Context, config *values.Tree) string {
	if r.IsValid(ctx, config) {
		return ""
	}
	_, trace := r.newWorkspace().PlanFiles(ctx, r.files(Stage{Config: config}))
	return workspace.Describe(trace.Diagnostics)
}

// IsLogical reports whether nothing remote can be seen behind the resource.
func (r *Runner) IsLogical() bool { return r.logical }

// IsFresh reports whether every command gets a new process, because this provider needs that.
func (r *Runner) IsFresh() bool { return r.provider.fresh }

func (r *Runner) newWorkspace() *workspace.Workspace {
	return r.NewWorkspace(workspace.Options{Intercept: r.provider.interceptLeases}, func() client.Provider { return r.provider })
}

func (r *Runner) files(s Stage) map[string]string {
	return map[string]string{workspace.TrialFile: naming.FillText(r.Block(s.Config, s.Late), cmp.Or(r.marker, naming.Placeholder))}
}

// id returns an object's identifier, if it has one.
func (r *Runner) id(object cty.Value) string { return identifier.Of(r.root.Object, object) }

// leave records something that was or may have been left behind.
func (r *Runner) leave(left ...finding.Leftover) {
	for _, object := range left {
		r.losses++
		if !slices.Contains(r.Leftovers, object) {
			r.Leftovers = append(r.Leftovers, object)
		}
	}
}

// converge plans and applies a configuration without judging. It returns the errors if the API refused it.
func (r *Runner) converge(ctx context.Context, w *workspace.Workspace, config *values.Tree) string {
	p, trace := w.PlanFiles(ctx, r.files(Stage{Config: config}))
	if trace.Diagnostics.HasErrors() {
		return ""
	}
	applied := r.describe(p, w.Apply(ctx, p))
	r.noteCreated(applied)
	if c, _ := applied.Last(client.Apply); c.Refused() && !c.Diagnostics.Has(client.Withheld) {
		return workspace.Describe(applied.Diagnostics)
	}
	return ""
}

// collidesWithItself reports whether a configuration can be created now, and not a second time.
func (r *Runner) collidesWithItself(ctx context.Context, config *values.Tree) bool {
	first, second := r.newWorkspace(), r.newWorkspace()
	defer r.destroy(ctx, first)
	defer r.destroy(ctx, second)
	return r.converge(ctx, first, config) == "" && phrases.NameTaken.MatchString(r.converge(ctx, second, config))
}

func (r *Runner) noteCreated(applied *rules.Pass) {
	if c, found := applied.Last(client.Apply); found && !c.Refused() && !c.Result.Value.IsNull() {
		r.latest, r.ids[r.id(c.Result.Value)] = c.Result, true
		r.controlWorks = false
	}
}

// destroy empties a workspace, and returns the trace of its first attempt.
func (r *Runner) destroy(ctx context.Context, w *workspace.Workspace) workspace.Trace {
	if len(w.Objects()) == 0 {
		return workspace.Trace{}
	}
	ctx = context.WithoutCancel(ctx)
	_ = w.Load(nil) // the configuration may be what the provider fails on
	trace := w.Destroy(ctx, false)
	if left := example.Destroy(ctx, w); len(left) > 0 {
		r.leave(left...)
		r.left = "an object could not be destroyed"
	}
	return trace
}

// remove deletes an object that no workspace holds, or behind the back of the one that does.
func (r *Runner) remove(ctx context.Context, object client.Object) client.Diagnostics {
	defer r.provider.Close()
	return r.provider.call(ctx, ledger.Deletion(r.Type, object)).Diagnostics
}
