package rules

import (
	"context"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Event says what has just happened to an object.
type Event uint8

// The events. Only the checker brings about Moved, Drifted, Vanished and Destroyed.
const (
	Planned            Event = iota + 1 // a configuration was planned; that also opens ephemeral resources
	Applied                             // the plan was applied
	Replanned                           // the same configuration was planned again, right after the apply
	Imported                            // the Original was imported into a second state, by an identifier
	ImportedByIdentity                  // the same, by its identity
	Moved                               // a move of the Original to this type was planned
	Drifted                             // the Original was read from a state that is one update behind, and that gave Object
	Vanished                            // the Original was deleted outside Terraform, and its configuration was planned
	Destroyed                           // everything was destroyed, and the provider's log is complete
	Deleted                             // the Delete of Object has succeeded, in a destroy or a replacement
	Called                              // a function was called, with known arguments
)

// Pass is what one command did to one object. Its values have no marks.
//
// The harness makes one for every object of a test: also for a data source or an ephemeral resource, for an object
// that stays as it is or is deleted, and for a command that fails. So a value may be null, which
// [schema.Field.In] allows for. A Called pass is about no object, and has no Schema.
type Pass struct {
	Context context.Context
	Event   Event
	// Previous is the Planned pass of an Applied one, and the Applied pass of a Replanned one. It may be nil.
	Previous *Pass

	Name           string // what messages call the object: its address or its type
	Type           string
	Schema         *schema.Object
	IdentitySchema *schema.Resource // nil if the type has no identity

	// Calls is the trace: the provider's calls about the object. Terraform and OpenTofu give the harness none.
	Calls []Call
	// Diagnostics are the engine's. Unlike those of a call, they hide secrets.
	Diagnostics hcl.Diagnostics
	// Change is what the command planned or applied for the object. It is nil without a plan.
	Change *plan.Change
	// Object is what the state has after the command, or after the plan's refresh. Its Value may be null.
	Object client.Object
	// Original is the object that an import, a move or a change outside Terraform is about.
	Original client.Object
	// Results are those of equal calls of a function. One that is not of the declared type is cty.NilVal.
	Results []cty.Value

	// Provider is configured, and takes reads, imports and plans. It is set for imports and for Deleted.
	Provider client.Provider
	// Experiments is nil in the harness, which must not change an object unasked.
	Experiments Experiments

	// Required says that a test asks for this import or deletion, so a difference needs no proof of harm.
	Required bool
	// Ignore holds the paths, without indexes, that a test leaves out of an import.
	Ignore []string
	// Sensitive holds the places that the configuration makes sensitive, beside those of the schema.
	Sensitive []cty.Path
	// WriteOnly is what to look for in the object and in Log, which holds lines of the provider's log.
	WriteOnly []Secret
	Log       string
	// A deleted object must disappear within Patience of DeletedAt.
	DeletedAt time.Time
	Patience  time.Duration
	// Warned says that Delete gave a warning, which is how a provider tells that it only forgets an object.
	Warned bool
	// InUse reports whether an object that stays has a text as an attribute. It may be nil.
	InUse func(text string) bool

	running  finding.Rule // the rule whose Run is under way
	findings []Finding
	fate     Fate
}

// Experiments get evidence by changing real objects, or by what earlier lifecycles have shown.
type Experiments interface {
	// IsLogical reports whether nothing remote can be seen behind the type.
	IsLogical() bool
	// PlansWhenKnown reports whether the configuration can be planned with all its values known.
	PlansWhenKnown(ctx context.Context) bool
	// IsMadeUp reports whether the value that was sent at a place is neither the example's, nor has been stored before.
	IsMadeUp(d compare.Difference) bool
	// FindLost returns evidence that the create which has just failed left an object, and steps that show it.
	FindLost(ctx context.Context) (evidence string, steps []finding.Step)
	// ProveGone returns evidence that an object which Read still returns does not exist, or "".
	ProveGone(ctx context.Context, kept client.Object) string
	// ReadsByIdentifier reports whether Read fills in an object's arguments from its identifier alone.
	ReadsByIdentifier(ctx context.Context, object client.Object) bool
	// CreateAgain creates and destroys the example once more. It returns the API's refusal, and the
	// identifier of the object, unless that one is gone after its Delete.
	CreateAgain(ctx context.Context, newNames bool) (refusal, id string)
}

// Severity says how sure a finding is, and whether Terraform notices it.
type Severity uint8

// The severities.
const (
	Fault     Severity = iota // Terraform says nothing. It fails a test, and the checker reports it.
	Refused                   // The command itself fails for it, which a test may expect. The checker reports it.
	Tolerated                 // Terraform goes on, and at most logs it. A test logs it, and the checker reports it.
	Doubtful                  // The provider may be right. A test logs it, and the checker warns of it.
)

// Finding is what a rule reports.
type Finding struct {
	Rule     finding.Rule
	Severity Severity
	Path     string // with [*] for any element; empty for the whole object
	Summary  string // one line
	Detail   string // the evidence
	Replaces bool   // the fault makes Terraform destroy the object and create another
	// Hint tells the author of a test what to do about it.
	Hint string

	// Event is the one that shows it, if that is not the pass's own.
	Event Event
	// Steps follow the commands of that event in a reproducer, to show what Terraform does not report.
	Steps []finding.Step
	// Environment comes before each command of a reproducer, such as TF_LOG=warn.
	Environment string
	// Dependent names an attribute to which another resource must refer for Terraform to fail. The reproducer has one.
	Dependent string

	// Unread names an argument that Read does not set. The finding is void if only the provider acts on it.
	Unread string
	// Cause is the same for all findings that come from one mistake, whatever their rules and paths. It may be empty.
	Cause string
}

// Report adds a finding of the rule that is running.
func (p *Pass) Report(f Finding) {
	f.Rule = p.running
	if f.Event == 0 {
		f.Event = p.Event
	}
	p.findings = append(p.findings, f)
}

// reportError reports a fault whose evidence is the command's errors.
func (p *Pass) reportError(path, summary string) {
	p.Report(Finding{Severity: Refused, Path: path, Summary: summary, Detail: p.errors()})
}

func (p *Pass) errors() string { return workspace.Describe(p.Diagnostics) }

// look returns the step of a reproducer that shows a fault of which Terraform says nothing.
func look(commands ...string) finding.Step {
	return finding.Step{Note: "Terraform reports nothing. See for yourself.", Commands: commands}
}

// refreshStep saves what Read returns, and keeps the state from before.
var refreshStep = finding.Step{
	Note:     "Refresh the state.",
	Commands: []string{"cp terraform.tfstate kept.tfstate", "terraform apply -refresh-only -auto-approve"},
}
