package example

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/lifecycle"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Fixture is an example whose dependencies exist. The block itself has been evaluated, but the
// provider has not seen it.
type Fixture struct {
	*Example
	Config   *values.Tree // the block's arguments; of its last instance, if it has several
	Provider cty.Value    // the configuration of its provider

	renamed    []source.Declaration // what the example needs, with the names that its objects have
	ledger     *ledger.Ledger
	workspace  *workspace.Workspace
	references map[reference]string
	depends    []string

	final        cty.Value // the arguments at apply
	unknown      []string  // the paths of those that were unknown at a plan
	unconfigured bool
	objection    string // of the ledger, to the create of a dependency
	objectSeen   bool
	refusedType  string // of the last create that the API refused
}

// ErrUnconfigured means that the provider refused its configuration, so that no type can be checked.
var ErrUnconfigured = errors.New("the provider cannot be configured; see to provider/provider.tf and to its environment")

// ErrDependency means that the provider or its API failed before the block itself was tried.
var ErrDependency = errors.New("what its example depends on cannot be created")

// Needs reports whether the example depends on a resource of a type.
func (e *Example) Needs(typeName string) bool {
	return slices.ContainsFunc(e.needed, func(d source.Declaration) bool { return strings.HasPrefix(d.Address, typeName+".") })
}

// address returns that of the block itself.
func (e *Example) address() addr.ConfigResource {
	block := addr.Resource{Mode: addr.Managed, Type: e.Type, Name: e.Name}
	if e.Kind == finding.Ephemeral {
		block.Mode = addr.Ephemeral
	}
	return addr.ConfigResource{Resource: block}
}

// SetUp creates what the example depends on. Call TearDown even after an error: some of that may exist.
func (e *Example) SetUp(ctx context.Context, run *ledger.Run) (*Fixture, error) {
	s := &Fixture{Example: e, ledger: run.NewLedger()}
	e.noteSecretValues()
	options := workspace.Options{Intercept: s.intercept}
	options.Dir, options.EvaluateOnly, options.Evaluated = filepath.Dir(e.target.File), e.address(), s.noteEvaluated
	s.workspace = e.NewWorkspace(options, func() (client.Provider, error) { return s.ledger.Start(ctx, client.StartOptions{}) })
	planned, trace := s.workspace.PlanFiles(ctx, files(append(slices.Clone(e.needed), e.target)))
	diags := trace.Diagnostics
	switch {
	case s.unconfigured:
		return s, errors.Join(ErrUnconfigured, errors.New(e.describe(diags)))
	case diags.HasErrors() && !slices.ContainsFunc(diags, workspace.IsProviderFault):
		return s, errors.New(e.describe(diags))
	case diags.HasErrors():
		return s, fmt.Errorf("%w: %s", ErrDependency, e.describe(diags))
	}
	if err := s.create(ctx, planned); err != nil {
		return s, err
	}
	if s.final.Type() == cty.NilType {
		return s, Unusable("its example has no instance")
	}
	s.Config = values.From(values.Root(e.job.Object(e.Subject)), s.final)
	s.findReferences(planned)
	return s, nil
}

// create applies the example with new names for its dependencies. When the API refuses one, it tries
// names of the next style for that type.
func (s *Fixture) create(ctx context.Context, written *plan.Plan) error {
	r := renamer{Fixture: s, planned: written, marker: s.ledger.Markers.Next(), styles: map[string]naming.Style{}}
	if len(written.Changes) > 0 {
		guard, err := s.ledger.Start(ctx, client.StartOptions{})
		if err != nil {
			return fmt.Errorf("%w: %w", ErrDependency, err)
		}
		defer guard.Close()
		r.provider = guard
	}
	var tried []source.Declaration
	var refusals []string
	for ; r.styles[s.refusedType] <= naming.AsWritten && ctx.Err() == nil; r.styles[s.refusedType]++ {
		renamed := r.declarations(ctx)
		if slices.EqualFunc(renamed, tried, func(a, b source.Declaration) bool { return a.Text == b.Text }) {
			continue
		}
		tried, s.renamed, s.refusedType = renamed, renamed[:len(s.needed)], ""
		planned, trace := s.workspace.PlanFiles(ctx, files(renamed))
		if !trace.Diagnostics.HasErrors() {
			trace = s.workspace.Apply(ctx, planned)
		}
		if !trace.Diagnostics.HasErrors() {
			return nil
		}
		if s.objection != "" && (s.objectSeen || len(refusals) == 0) {
			return Unusable("it is skipped, as its example needs another type. " + s.objection)
		}
		refusals = append(refusals, s.describe(trace.Diagnostics))
		if s.objection != "" || s.refusedType == "" {
			break
		}
	}
	if len(refusals) == 0 {
		return context.Cause(ctx)
	}
	return fmt.Errorf("%w: %s", ErrDependency, strings.TrimSpace(refusals[0]+"\n"+s.objection))
}

// files gives each declaration a file of its own, by whose name describe finds it again.
func files(declarations []source.Declaration) map[string]string {
	all := map[string]string{}
	for i, d := range declarations {
		all[fmt.Sprint(i, ".tf")] = d.Text + "\n"
	}
	return all
}

// describe words errors with the places at which the example was written.
func (e *Example) describe(diags hcl.Diagnostics) string {
	for _, diag := range diags {
		for i, d := range append(slices.Clone(e.needed), e.target) {
			if diag.Subject != nil && diag.Subject.Filename == fmt.Sprint(i, ".tf") {
				diag.Subject = &hcl.Range{Filename: d.File, Start: hcl.Pos{Line: d.Line + diag.Subject.Start.Line - 1}}
			}
		}
	}
	return workspace.Describe(diags)
}

// TearDown destroys what SetUp created, and returns what it could not.
func (s *Fixture) TearDown(ctx context.Context) []finding.Leftover {
	return slices.Concat(Destroy(ctx, s.workspace), s.ledger.Left)
}

// Ledger returns a new one for the objects of the block itself.
func (s *Fixture) Ledger() *ledger.Ledger { return s.ledger.Inner() }

// Objects returns those that the example depends on.
func (s *Fixture) Objects() []finding.Leftover { return leftovers(s.workspace, "") }

// Owns reports whether one of the objects that the example depends on has this identifier.
func (s *Fixture) Owns(id string) bool {
	return slices.ContainsFunc(s.Objects(), func(o finding.Leftover) bool { return o.ID == id })
}

// noteEvaluated keeps what the engine made of the block itself.
func (s *Fixture) noteEvaluated(block lifecycle.Evaluated) {
	s.noteSecrets(s.Subject, block.Arguments)
	switch block.Phase {
	case eval.Planning:
		for path, v := range cty.DeepValues(block.Arguments) {
			if !v.IsKnown() {
				s.unknown = append(s.unknown, ctyvalue.Pattern(path))
			}
		}
	case eval.Applying:
		s.final, s.Provider = block.Arguments, block.Provider
	}
}

// intercept notes the secrets and the refusals in the calls for the provider block and the dependencies.
func (s *Fixture) intercept(ctx context.Context, call *client.Call, next client.Provider) {
	switch call.Method {
	case client.ValidateConfig, client.Configure:
		s.noteSecrets(finding.ProviderBlock, call.Config)
	case client.ValidateResource:
		s.noteSecrets(finding.Subject{Kind: finding.Resource, Type: call.TypeName}, call.Config)
	case client.ValidateDataSource:
		s.noteSecrets(finding.Subject{Kind: finding.DataSource, Type: call.TypeName}, call.Config)
	}
	if (call.Method == client.ValidateConfig || call.Method == client.ValidateResource) && !call.Config.IsWhollyKnown() {
		return // how a provider validates unknown values is for the offline half to judge
	}
	call.Send(ctx, next)
	switch call.Method {
	case client.ValidateConfig, client.Configure:
		s.unconfigured = s.unconfigured || call.Diagnostics.HasErrors()
	case client.Apply:
		s.noteApplied(call)
	}
}

func (s *Fixture) noteSecrets(subject finding.Subject, config cty.Value) {
	s.job.Secrets.AddBlock(subject, s.job.Object(subject), config)
}

func (s *Fixture) noteApplied(call *client.Call) {
	if reason, seen := s.ledger.Objection(); reason != "" && s.objection == "" {
		s.objection, s.objectSeen = reason, seen
	}
	switch {
	case !call.Prior.Value.IsNull() || !call.Diagnostics.HasErrors():
	case call.Diagnostics.Has(client.Crashed, client.TimedOut):
		s.ledger.Left = append(s.ledger.Left, finding.Leftover{Type: call.TypeName, Reason: ledger.Unanswered})
	default:
		s.refusedType = call.TypeName
	}
}
