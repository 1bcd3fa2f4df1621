// Package trial takes configurations of one resource type through their lifecycle, and judges the provider.
package trial

import (
	"cmp"
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/live/example"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Lab makes the trials of one example, one at a time. Each leaves nothing behind, or adds to Leftovers.
type Lab struct {
	*example.Fixture
	Leftovers []finding.Leftover
	Warnings  []string

	job      job.Job
	root     values.Shape
	address  addr.Instance
	provider *session
	ledger   *ledger.Ledger
	written  *values.Tree // the example before it was renamed
	log      *listener    // nil if the type has nothing write-only
	key      string       // the attribute that identifies an object; may be empty

	names  []values.Path     // make an object the check's own, so every variation keeps them or their marker
	marked []values.Path     // other strings that have a marker
	pinned map[string]string // why an argument is not varied
	marker string            // of the lifecycle that is under way

	// What trials have shown so far.
	control           *values.Tree    // can be created again and again
	latest            client.Object   // the last object that was created
	ids               map[string]bool // of all that were created
	listed            []string        // what data sources showed while none of them existed
	importID          *importID       // nil until it has been looked for
	ordinary          map[string]bool // values, with their paths, that the API is meant to store
	deletes           deletes
	detectsGone       bool
	logical           bool
	controlWorks      bool   // nothing has been created since control was
	unsure            bool   // a failed create may have left an object that cannot be told from those of others
	left              string // what the lifecycle has left behind
	leavingVariations int
	losses            int // how often something was left behind
	waited            map[plan.Action]bool
}

// New returns a lab, which must be closed.
func New(ctx context.Context, j job.Job, fixture *example.Fixture) *Lab {
	l := &Lab{
		Fixture: fixture, job: j, root: fixture.Config.Shape, ids: map[string]bool{}, waited: map[plan.Action]bool{}, ordinary: map[string]bool{},
		address:  addr.AbsResource{Resource: addr.Resource{Type: fixture.Type, Name: fixture.Label()}}.Instance(addr.NoKey),
		provider: &session{job: j, kind: fixture.Kind, interrupt: ctx, config: fixture.Provider, validated: map[string]client.Diagnostics{}},
		logical:  fixture.Kind == finding.Ephemeral,
	}
	l.ledger, l.written, l.pinned, l.key = fixture.Ledger(), fixture.Config, map[string]string{}, ledger.Key(l.root.Object)
	l.provider.ledger, l.provider.Handler = l.ledger, l.provider.handle
	l.noteOrdinary(fixture.Config)
	if l.root.Object.Contains(schema.WriteOnlyField) {
		l.log = &listener{}
		l.provider.options.TraceLog = l.log
	}
	return l
}

// Close ends the provider, and completes Leftovers.
func (l *Lab) Close() {
	l.provider.end()
	l.leave(l.ledger.Left...)
}

// MayLoseObjects reports whether a create that fails might leave an object which the check cannot delete.
func (l *Lab) MayLoseObjects() bool { return l.unsure }

// begin starts a lifecycle, whose objects have a marker in their names.
func (l *Lab) begin(marker string) {
	l.marker = marker
	l.ledger.Begin(l.named(l.Config), l.names)
}

// named returns a configuration with the names of the lifecycle that is under way.
func (l *Lab) named(config *values.Tree) *values.Tree { return naming.Fill(config, l.marker) }

// Trouble says why no more trials can be made, if that is so.
func (l *Lab) Trouble() string { return l.provider.trouble }

// Trust names a configuration that has been created and destroyed, of a type whose objects can be
// created again. If it cannot be created after a failure, something was left behind.
func (l *Lab) Trust(ctx context.Context, control *values.Tree) {
	if l.Kind == finding.Resource {
		l.control, l.listed = control, append(l.listed, l.searchDataSources(ctx, control)...)
		l.pinIdentifier()
	}
}

// Validate returns the provider's objections to a configuration. A crash is none: a trial will show it.
func (l *Lab) Validate(ctx context.Context, config *values.Tree) client.Diagnostics {
	diags := slices.Clone(l.provider.ValidateResource(ctx, l.Type, config.Value()))
	return slices.DeleteFunc(diags, func(d client.Diagnostic) bool { return d.Warning || isCrash(d) })
}

// Objections is Validate in words that hold no secret.
func (l *Lab) Objections(ctx context.Context, config *values.Tree) string {
	if len(l.Validate(ctx, config)) == 0 {
		return ""
	}
	_, trace := l.newWorkspace().PlanFiles(ctx, l.files(Stage{Config: config}))
	return workspace.Describe(trace.Diagnostics)
}

// IsLogical reports whether nothing remote can be seen behind the resource.
func (l *Lab) IsLogical() bool { return l.logical }

// IsFresh reports whether every command gets a new process, because this provider needs that.
func (l *Lab) IsFresh() bool { return l.provider.fresh }

func (l *Lab) newWorkspace() *workspace.Workspace {
	return l.NewWorkspace(workspace.Options{Intercept: l.provider.interceptLeases}, func() (client.Provider, error) { return l.provider, nil })
}

func (l *Lab) files(s Stage) map[string]string {
	return map[string]string{workspace.TrialFile: naming.FillText(l.Block(s.Config, s.Late), cmp.Or(l.marker, naming.Placeholder))}
}

// change returns what a plan does to the object under trial.
func (l *Lab) change(p *plan.Plan) *plan.Change {
	return p.Changes[slices.IndexFunc(p.Changes, func(c *plan.Change) bool { return c.Addr == l.address.Current() })]
}

// id returns an object's identifier, if it has one.
func (l *Lab) id(object cty.Value) string {
	if l.key == "" || object.Type() == cty.NilType || object.IsNull() {
		return ""
	}
	return ctyvalue.Text(object.GetAttr(l.key))
}

// leave records something that was or may have been left behind.
func (l *Lab) leave(left ...finding.Leftover) {
	for _, object := range left {
		l.losses++
		if !slices.Contains(l.Leftovers, object) {
			l.Leftovers = append(l.Leftovers, object)
		}
	}
}

// converge plans and applies a configuration without judging. It returns the errors if the API refused it.
func (l *Lab) converge(ctx context.Context, w *workspace.Workspace, config *values.Tree) string {
	p, calls, diags := planFiles(ctx, w, l.files(Stage{Config: config}))
	if !diags.HasErrors() {
		calls, diags = unpack(w.Apply(ctx, p))
	}
	l.noteCreated(calls)
	if c, sent := last(calls, client.Apply); sent && c.refused() && !c.withheld() {
		return workspace.Describe(diags)
	}
	return ""
}

// collidesWithItself reports whether a configuration can be created now, and not a second time.
func (l *Lab) collidesWithItself(ctx context.Context, config *values.Tree) bool {
	first, second := l.newWorkspace(), l.newWorkspace()
	defer l.destroy(ctx, first)
	defer l.destroy(ctx, second)
	return l.converge(ctx, first, config) == "" && phrases.NameTaken.MatchString(l.converge(ctx, second, config))
}

func (l *Lab) noteCreated(calls []call) {
	if c, found := last(calls, client.Apply); found && !c.refused() && !c.Result.Value.IsNull() {
		l.latest, l.ids[l.id(c.Result.Value)] = c.Result, true
		l.controlWorks = false
	}
}

// destroy empties a workspace, and returns the crash, if any, of its first attempt.
func (l *Lab) destroy(ctx context.Context, w *workspace.Workspace) []Fault {
	if len(w.Objects()) == 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	_ = w.Load(nil) // the configuration may be what the provider fails on
	faults := crashes(unpack(w.Destroy(ctx, false)))
	if left := example.Destroy(ctx, w); len(left) > 0 {
		l.leave(left...)
		l.left = "an object could not be destroyed"
	}
	return faults
}

// remove deletes an object that no workspace holds, or behind the back of the one that does.
func (l *Lab) remove(ctx context.Context, object client.Object) client.Diagnostics {
	defer l.provider.Close()
	none := cty.NullVal(l.root.Type)
	_, diags := l.provider.Apply(ctx, l.Type, client.ApplyRequest{
		Prior: cty.UnknownAsNull(object.Value), Config: none, Planned: client.Object{Value: none, Private: object.Private, Identity: object.Identity},
	})
	return diags
}
