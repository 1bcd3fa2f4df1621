// Package render writes plans, states, values, progress and diagnostics for people.
package render

import (
	"errors"
	"io"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// View tells of one run of a command, as text or as a JSON log. It is safe for concurrent use.
type View interface {
	// Diagnostics reports errors and warnings. The files, which may be nil, give the excerpts.
	Diagnostics(diags hcl.Diagnostics, files map[string]*hcl.File)
	// Event reports progress. Its line may be held back for a moment, to be written with others.
	Event(event plan.Event)
	// Plan shows a plan that has just been made.
	Plan(p *plan.Plan, schemas Schemas) error
	// PlannedChanges precedes the apply of a saved plan. Only the JSON log shows anything.
	PlannedChanges(p *plan.Plan)
	// Applied sums up a successful apply of p from the events, and shows the outputs.
	// With destroy, it uses the words of the destroy command.
	Applied(p *plan.Plan, outputs map[string]state.Output, destroy bool)
	// Message shows a line of the command's own, such as "Apply cancelled.".
	Message(text string)
	// Close writes what was held back, and returns the first error in writing.
	Close() error
}

// Options are the choices that flags and the terminal make.
type Options struct {
	Color           bool
	Width           int // of the terminal; 0 if there is none
	CompactWarnings bool
}

// Text is the View for people.
type Text struct{ View }

// NewText returns a view that writes errors to stderr and all else to stdout.
// Every method but Event has written all by the time it returns.
func NewText(stdout, stderr io.Writer, options Options) *Text { return &Text{} }

var errUnwritten = errors.New("not written yet")

// ShowPlan writes a saved plan, for the show command.
func (t *Text) ShowPlan(p *plan.Plan, schemas Schemas) error { return errUnwritten }

// State writes every object and output, for the show command.
func (t *Text) State(s *state.State, schemas Schemas) error { return errUnwritten }

// Object writes one object, for state show.
func (t *Text) Object(at addr.Object, object *state.Object, schemas Schemas) error {
	return errUnwritten
}

// Outputs writes a line of "name = value" for each output, hiding the sensitive ones.
func (t *Text) Outputs(outputs map[string]state.Output) {}

// Value spells a value as console and "output NAME" print it, without a final newline.
func Value(v cty.Value) string { return "" }

// Raw spells an output for "output -raw". Only a string, number or bool that is not null has such a form.
func Raw(name string, v cty.Value) (string, hcl.Diagnostics) { return "", nil }
