package example

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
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

	final       cty.Value // the arguments at apply
	unknown     []string  // the paths of those that were unknown at a plan
	badConfig   bool      // the provider refused its configuration
	objection   string    // of the ledger, to the create of a dependency
	objectSeen  bool
	refusedType string // of the last create that the API refused
	refused     []refusal
	outside     string // what a call would have reached, had it been sent
	ownHosts    hostSet
}

// refusal is an error of the provider for a block that the example depends on.
type refusal struct {
	block source.Declaration
	text  string
}

// ErrDependency means that the provider or its API failed before the block itself was tried.
var ErrDependency = errors.New("what its example depends on cannot be created")

// OwnNameFailed starts the reason to skip a type whose create the API refused.
const OwnNameFailed = "With a name of the check's own, its create failed: "

// Skipped joins the API's refusal of the check's own name, if there was one, and the ledger's objection to the name
// as it is written. The refusal comes first: it is often not about the name, and then -take-over would not help.
func Skipped(refusal, objection string) string {
	if refusal == "" {
		return objection
	}
	return OwnNameFailed + refusal + "\nThe example's name was not tried, as " + objection
}

// address returns that of the block itself.
func (e *Example) address() addr.ConfigResource {
	block := addr.Resource{Mode: addr.Managed, Type: e.Type, Name: e.Name}
	if e.Kind == finding.Ephemeral {
		block.Mode = addr.Ephemeral
	}
	return addr.ConfigResource{Resource: block}
}

func (e *Example) newFixture(ctx context.Context, run *ledger.Run) *Fixture {
	s := &Fixture{Example: e, ledger: run.NewLedger(), ownHosts: hostSet{}}
	e.noteSecretValues()
	options := workspace.Options{Intercept: s.intercept}
	options.Dir, options.EvaluateOnly, options.Evaluated = e.dir, e.address(), s.noteEvaluated
	s.workspace = e.NewWorkspace(options, func() client.Provider { return s.ledger.NewGuard(ctx, client.StartOptions{}, cty.NilVal) })
	return s
}

// SetUp creates what the example depends on. Call TearDown even after an error: some of that may exist.
func (e *Example) SetUp(ctx context.Context, run *ledger.Run) (*Fixture, error) {
	s := e.newFixture(ctx, run)
	for _, d := range e.needed {
		if known, found := e.failed[d.Arguments()]; found && d.Type == "resource" && !e.IsMain() {
			s.refused = []refusal{{d, known.refusal}}
			return s, known.err
		}
	}
	err := s.setUp(ctx)
	if s.outside != "" {
		return s, Unusable(s.outside)
	}
	if err == nil || len(s.refused) == 0 || ctx.Err() != nil || phrases.Transient.MatchString(err.Error()) {
		return s, err
	}
	// The blocks before the last were refused only for a name, and then created with another.
	last := s.refused[len(s.refused)-1].block
	s.refused = slices.DeleteFunc(s.refused, func(r refusal) bool { return r.block != last })
	if len(source.References(last.Block)) == 0 {
		e.failed[last.Arguments()] = failedBlock{err, s.refused[0].text, len(s.DependencyVariants(ctx)) == 0}
	}
	return s, err
}

// failedBlock is a dependency that could not be created.
type failedBlock struct {
	err     error
	refusal string
	isFinal bool // there is no variant of it to try
}

func (s *Fixture) setUp(ctx context.Context) error {
	planned, trace := s.workspace.PlanFiles(ctx, files(s.declarations()))
	diags := trace.Diagnostics
	s.noteRefusals(diags)
	switch {
	case s.badConfig:
		return s.unconfigured(s.describe(diags))
	case diags.HasErrors() && !slices.ContainsFunc(diags, workspace.IsProviderFault):
		return errors.New(s.describe(diags))
	case diags.HasErrors():
		return fmt.Errorf("%w: %s", ErrDependency, s.describe(diags))
	}
	if err := s.create(ctx, planned); err != nil {
		return err
	}
	if s.final.Type() == cty.NilType {
		return Unusable("its example has no instance")
	}
	s.Config = s.withoutExcluded(values.From(values.Root(s.job.Object(s.Subject)), s.final))
	s.findReferences(planned)
	return nil
}

// create applies the example with new names for its dependencies. When the API refuses one, it tries
// names of the next style for that type.
func (s *Fixture) create(ctx context.Context, written *plan.Plan) error {
	r := renamer{Fixture: s, planned: written, marker: s.ledger.Markers.Next(), styles: map[string]naming.Style{}}
	r.provider = s.ledger.NewGuard(ctx, client.StartOptions{}, cty.NilVal)
	defer r.provider.Close()
	var tried []source.Declaration
	var refusals []string
	for ; r.styles[s.refusedType] <= naming.AsWritten && ctx.Err() == nil; r.styles[s.refusedType]++ {
		renamed := r.renamedDeclarations(ctx)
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
		s.noteRefusals(trace.Diagnostics)
		if s.objection != "" && (s.objectSeen || len(refusals) == 0) {
			return Unusable("it is skipped, as its example needs another type. " + Skipped(cmp.Or(refusals...), s.objection))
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

// declarationAt returns the one that an error is about.
func (e *Example) declarationAt(diag *hcl.Diagnostic) (source.Declaration, bool) {
	for i, d := range e.declarations() {
		if diag.Subject != nil && diag.Subject.Filename == fmt.Sprint(i, ".tf") {
			return d, true
		}
	}
	return source.Declaration{}, false
}

// describe words errors with the places at which the example was written.
func (e *Example) describe(diags hcl.Diagnostics) string {
	for _, diag := range diags {
		if d, found := e.declarationAt(diag); found {
			diag.Subject = &hcl.Range{Filename: cmp.Or(d.File, workspace.TrialFile), Start: hcl.Pos{Line: d.Line + diag.Subject.Start.Line - 1}}
		}
	}
	return workspace.Describe(diags)
}

func (s *Fixture) noteRefusals(diags hcl.Diagnostics) {
	for _, diag := range diags {
		if d, found := s.declarationAt(diag); found && diag.Severity == hcl.DiagError && d != s.target && s.job.Object(subjectOf(d)) != nil {
			s.refused = append(s.refused, refusal{d, diag.Summary + ": " + diag.Detail})
		}
	}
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
	s.job.Secrets.AddBlock(s.Subject, s.job.Object(s.Subject), block.Arguments)
	s.Provider = block.Provider
	switch block.Phase {
	case eval.Planning:
		for path, v := range cty.DeepValues(block.Arguments) {
			if !v.IsKnown() {
				s.unknown = append(s.unknown, ctyvalue.Pattern(path))
			}
		}
	case eval.Applying:
		s.final, s.outside = block.Arguments, cmp.Or(s.outside, s.reachOutside(block.Arguments))
	}
}

// intercept sees the calls for the provider block and the dependencies. It notes their secrets and refusals,
// and holds back those that would reach past the provider's API.
func (s *Fixture) intercept(ctx context.Context, call *client.Call, next client.Provider) {
	s.noteSecrets(call)
	if (call.Method == client.ValidateConfig || call.Method == client.ValidateResource) && !call.Config.IsWhollyKnown() {
		return // how a provider validates unknown values is for the offline half to judge
	}
	creates := (call.Method == client.Plan || call.Method == client.Apply) && call.Prior.Value.IsNull()
	if creates || call.Method == client.ReadDataSource {
		if reason := s.reachOutside(call.Config); reason != "" {
			s.outside, call.Result = "in "+call.TypeName+", "+reason, call.Prior
			call.Diagnostics = client.Diagnostics{{Summary: s.outside, Cause: client.Withheld}}
			return
		}
	}
	call.Send(ctx, next)
	switch call.Method {
	case client.ValidateConfig, client.Configure:
		s.badConfig = s.badConfig || call.Diagnostics.HasErrors()
		s.noteHosts(call.Config)
	case client.Apply:
		s.noteApplied(call)
		s.noteHosts(call.Result.Value)
	case client.Plan, client.ReadDataSource:
		s.noteHosts(call.Result.Value)
	}
}

func (s *Fixture) noteHosts(answer cty.Value) {
	if answer != cty.NilVal {
		for _, v := range cty.DeepValues(answer) {
			s.ownHosts.add(naming.FillText(s.ledger.Markers.Hide(ctyvalue.Text(v)), ""))
		}
	}
}

// noteSecrets has reports hide the secrets in a block that is validated.
func (e *Example) noteSecrets(call *client.Call) {
	subject, validates := map[client.Method]finding.Subject{
		client.ValidateConfig:     finding.ProviderBlock,
		client.Configure:          finding.ProviderBlock,
		client.ValidateResource:   {Kind: finding.Resource, Type: call.TypeName},
		client.ValidateDataSource: {Kind: finding.DataSource, Type: call.TypeName},
		client.ValidateEphemeral:  {Kind: finding.Ephemeral, Type: call.TypeName},
	}[call.Method]
	if validates {
		e.job.Secrets.AddBlock(subject, e.job.Object(subject), call.Config)
	}
}

func (s *Fixture) noteApplied(call *client.Call) {
	if reason, seen := s.ledger.Objection(); reason != "" && s.objection == "" {
		s.objection, s.objectSeen = reason, seen
	}
	switch {
	case !call.Prior.Value.IsNull() || !call.Diagnostics.HasErrors() && !call.Result.Value.IsNull():
	case !call.Diagnostics.HasErrors():
		s.ledger.Left = append(s.ledger.Left, finding.Leftover{Type: call.TypeName, Reason: ledger.Unreturned})
	case call.Diagnostics.Has(client.Crashed, client.TimedOut):
		s.ledger.Left = append(s.ledger.Left, finding.Leftover{Type: call.TypeName, Reason: ledger.Unanswered})
	default:
		s.refusedType = call.TypeName
	}
}
