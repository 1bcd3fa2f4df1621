package example

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/live/workspace"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Stage is an example whose dependencies exist. The block itself has been evaluated, but the
// provider has not seen it.
type Stage struct {
	*Example
	Config   *values.Tree // the block's arguments; of its last instance, if it has several
	Provider cty.Value    // the configuration of its provider

	ledger     *ledger.Ledger
	workspace  *workspace.Workspace
	references map[reference]string
	depends    []string

	mu           sync.Mutex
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
	return slices.ContainsFunc(e.needed, func(d declaration) bool { return strings.HasPrefix(d.address, typeName+".") })
}

// Set creates what the example depends on. The Stage must be struck even if there is an error.
func (e *Example) Set(ctx context.Context, run *ledger.Run) (*Stage, error) {
	s := &Stage{Example: e, ledger: run.NewLedger()}
	e.withhold() // so that messages hide its secret variables
	s.workspace = workspace.New(e.job.Source, e.dir, func(context.Context) (client.Provider, error) {
		guard, err := s.ledger.Start(ctx)
		if err != nil {
			return nil, err
		}
		return &standIn{Provider: guard, stage: s}, nil
	})
	planned, diags := s.workspace.Plan(ctx, e.snapshot())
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
func (s *Stage) create(ctx context.Context, written *plan.Plan) error {
	r := renamer{Stage: s, planned: written, marker: s.ledger.Markers.Next(), styles: map[string]naming.Style{}}
	if len(written.Changes) > 1 {
		guard, err := s.ledger.Start(ctx)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrDependency, err)
		}
		defer guard.Close()
		r.provider = guard
	}
	var tried map[string]string
	var refusals []string
	for ; r.styles[s.refusedType] <= naming.AsWritten && ctx.Err() == nil; r.styles[s.refusedType]++ {
		s.edits = r.edits(ctx)
		files := s.snapshot()
		if maps.Equal(files, tried) {
			continue
		}
		tried, s.refusedType = files, ""
		planned, diags := s.workspace.Plan(ctx, files)
		if !diags.HasErrors() {
			diags = s.workspace.Apply(ctx, planned)
		}
		if !diags.HasErrors() {
			return nil
		}
		if s.objection != "" && (s.objectSeen || len(refusals) == 0) {
			return Unusable("it is skipped, as its example needs another type. " + s.objection)
		}
		refusals = append(refusals, s.describe(diags))
		if s.objection != "" || s.refusedType == "" {
			break
		}
	}
	if len(refusals) == 0 {
		return context.Cause(ctx)
	}
	return fmt.Errorf("%w: %s", ErrDependency, strings.TrimSpace(refusals[0]+"\n"+s.objection))
}

// describe words errors in terms of the files as they were written.
func (e *Example) describe(diags hcl.Diagnostics) string {
	for _, d := range diags {
		for path := range e.files {
			if d.Subject != nil && d.Subject.Filename == filepath.Base(path) {
				d.Subject = &hcl.Range{Filename: path, Start: d.Subject.Start}
			}
		}
	}
	return strings.ReplaceAll(workspace.Describe(diags), standInSuffix, "")
}

// Strike destroys what Set created, and returns what it could not.
func (s *Stage) Strike(ctx context.Context) []finding.Leftover {
	s.workspace.Forget(func(at addr.Object) bool { return strings.HasSuffix(at.Type, standInSuffix) })
	return slices.Concat(s.workspace.Destroy(ctx), s.ledger.Left)
}

// Ledger returns a new one for the objects of the block itself.
func (s *Stage) Ledger() *ledger.Ledger { return s.ledger.Inner() }

// Objects returns those that the example depends on.
func (s *Stage) Objects() []finding.Leftover {
	return slices.DeleteFunc(s.workspace.Objects(), func(o finding.Leftover) bool { return strings.HasSuffix(o.Type, standInSuffix) })
}

// Owns reports whether one of the objects that the example depends on has this identifier.
func (s *Stage) Owns(id string) bool {
	return slices.ContainsFunc(s.Objects(), func(o finding.Leftover) bool { return o.ID == id })
}

const standInSuffix = "__stand_in"

// standIn gives the provider one more type, which is the target's under another name. Its calls
// end here, and tell the stage what the engine made of the block.
type standIn struct {
	client.Provider
	stage  *Stage
	config cty.Value
}

type standInSchema struct {
	client.Schema
	target *schema.Object
}

func (s standInSchema) Resource(typeName string) *schema.Resource {
	if strings.HasSuffix(typeName, standInSuffix) {
		return &schema.Resource{Object: s.target}
	}
	return s.Schema.Resource(typeName)
}

func (p *standIn) Schema(ctx context.Context) (client.Schema, client.Diagnostics) {
	real, diags := p.Provider.Schema(ctx)
	return standInSchema{real, p.stage.job.Object(p.stage.Subject)}, diags
}

func (p *standIn) ValidateConfig(ctx context.Context, config cty.Value) client.Diagnostics {
	p.noteSecrets(finding.ProviderBlock, config)
	if !config.IsWhollyKnown() {
		return nil // the offline half's business
	}
	return p.noteRefusal(p.Provider.ValidateConfig(ctx, config))
}

func (p *standIn) Configure(ctx context.Context, config cty.Value) client.Diagnostics {
	p.config = config
	p.noteSecrets(finding.ProviderBlock, config)
	return p.noteRefusal(p.Provider.Configure(ctx, config))
}

func (p *standIn) ValidateDataSource(ctx context.Context, typeName string, config cty.Value) client.Diagnostics {
	p.noteSecrets(finding.Subject{Kind: finding.DataSource, Type: typeName}, config)
	return p.Provider.ValidateDataSource(ctx, typeName, config)
}

func (p *standIn) noteSecrets(subject finding.Subject, config cty.Value) {
	p.stage.job.Secrets.AddBlock(subject, p.stage.job.Object(subject), config)
}

func (p *standIn) noteRefusal(diags client.Diagnostics) client.Diagnostics {
	p.stage.mu.Lock()
	defer p.stage.mu.Unlock()
	p.stage.unconfigured = p.stage.unconfigured || diags.HasErrors()
	return diags
}

func (p *standIn) ValidateResource(ctx context.Context, typeName string, config cty.Value) client.Diagnostics {
	if strings.HasSuffix(typeName, standInSuffix) {
		p.noteSecrets(p.stage.Subject, config)
	} else {
		p.noteSecrets(finding.Subject{Kind: finding.Resource, Type: typeName}, config)
	}
	if strings.HasSuffix(typeName, standInSuffix) || !config.IsWhollyKnown() {
		return nil
	}
	return p.Provider.ValidateResource(ctx, typeName, config)
}

func (p *standIn) Plan(ctx context.Context, typeName string, request client.PlanRequest) (client.Planned, client.Diagnostics) {
	if !strings.HasSuffix(typeName, standInSuffix) {
		return p.Provider.Plan(ctx, typeName, request)
	}
	p.stage.mu.Lock()
	defer p.stage.mu.Unlock()
	for path, v := range cty.DeepValues(request.Config) {
		if !v.IsKnown() {
			p.stage.unknown = append(p.stage.unknown, values.Pattern(path))
		}
	}
	return client.Planned{Object: client.Object{Value: p.stage.job.Object(p.stage.Subject).NullWriteOnly(request.Config)}, Legacy: true}, nil
}

func (p *standIn) Apply(ctx context.Context, typeName string, request client.ApplyRequest) (client.Applied, client.Diagnostics) {
	if !strings.HasSuffix(typeName, standInSuffix) {
		return p.applyDependency(ctx, typeName, request)
	}
	p.stage.mu.Lock()
	defer p.stage.mu.Unlock()
	p.stage.final, p.stage.Provider = request.Config, p.config
	return client.Applied{Object: request.Planned, Legacy: true}, nil
}

func (p *standIn) applyDependency(ctx context.Context, typeName string, request client.ApplyRequest) (client.Applied, client.Diagnostics) {
	p.stage.mu.Lock()
	defer p.stage.mu.Unlock()
	applied, diags := p.Provider.Apply(ctx, typeName, request)
	if reason, seen := p.stage.ledger.Objection(); reason != "" && p.stage.objection == "" {
		p.stage.objection, p.stage.objectSeen = reason, seen
	}
	cutShort := slices.ContainsFunc(diags, func(d client.Diagnostic) bool { return d.Crashed || d.Summary == workspace.Unanswered })
	switch {
	case !request.Prior.IsNull() || !diags.HasErrors():
	case cutShort:
		p.stage.ledger.Left = append(p.stage.ledger.Left, finding.Leftover{Type: typeName, Reason: "it may or may not exist: its create ended without an answer"})
	default:
		p.stage.refusedType = typeName
	}
	return applied, diags
}
