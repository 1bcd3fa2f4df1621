// Package render writes plans, states, values, progress and diagnostics for people.
package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/mitchellh/go-wordwrap"

	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render/diff"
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

const defaultWidth = 78

// Text is the View for people.
type Text struct {
	*Stream
	stderr  io.Writer
	options Options
}

var _ View = (*Text)(nil)

// NewText returns a view that writes errors to stderr and all else to stdout.
// Every method but Event has written all by the time it returns.
func NewText(stdout, stderr io.Writer, options Options) *Text {
	if options.Width <= 0 {
		options.Width = defaultWidth
	}
	t := &Text{stderr: stderr, options: options}
	t.Stream = NewStream(stdout, func(out *bufio.Writer, step Step) { t.page(out).step(step) })
	return t
}

// page is a printer that knows how wide a paragraph may be.
type page struct {
	diff.Printer
	width int
}

func (t *Text) page(out *bufio.Writer) page {
	return page{diff.Printer{Out: out, Color: t.options.Color}, t.options.Width}
}

func (t *Text) print(write func(page)) { t.Print(func(out *bufio.Writer) { write(t.page(out)) }) }

// paragraph writes a blank line and wrapped text.
func (p page) paragraph(text string) { p.Text("\n", wrap(text, p.width), "\n") }

func wrap(text string, width int) string { return wordwrap.WrapString(text, uint(max(width-1, 20))) }

func (p page) rule() {
	p.Text("\n")
	p.Styled(diff.Grey, strings.Repeat("─", p.width-1))
	p.Text("\n")
}

// Message implements [View].
func (t *Text) Message(text string) {
	t.print(func(p page) {
		for line := range strings.SplitSeq(text, "\n") {
			p.Text(diff.Visible(line), "\n")
		}
	})
}

// PlannedChanges implements [View].
func (t *Text) PlannedChanges(*plan.Plan) {}

// Applied implements [View].
func (t *Text) Applied(applied *plan.Plan, outputs map[string]state.Output, destroy bool) {
	line := t.Done(applied).ApplyLine(destroy)
	t.print(func(p page) {
		for _, change := range applied.Changes {
			if change.ImportID != "" { // it takes no operation, so no event has told of it
				p.progress(change.Addr.String(), "Importing... [id="+change.ImportID+"]")
				p.progress(change.Addr.String(), "Import complete [id="+change.ImportID+"]")
			}
		}
		p.Text("\n")
		p.Styled(diff.Bold+diff.Green, line)
		p.Text("\n")
		if len(outputs) > 0 && !destroy {
			p.Text("\n")
			p.Styled(diff.Bold+diff.Green, "Outputs:")
			p.Text("\n\n")
			p.outputs(outputs)
		}
	})
}

func (p page) step(step Step) {
	subject, text := step.Addr.String(), ""
	operates := step.Phase == plan.Applying || step.Phase == plan.Leasing
	switch started := step.Status == plan.Started; {
	case step.Status == plan.Printed:
		p.Styled(diff.Bold, subject, " (local-exec):")
		p.Text(" ", diff.Visible(strings.TrimRight(step.Text, " \t\r\n")), "\n")
	case step.Reminder:
		text = "Still " + step.Words().Ongoing + "... [" + reminderLabel(step) + "]"
	case operates && started:
		text = step.Words().Starting + "..." + step.Label()
	case operates && step.Status == plan.Finished:
		subject = step.Addr.Instance.String()
		text = step.Words().Noun + " complete after " + step.Elapsed.Round(time.Second).String() + step.Label()
	case step.Phase == plan.Refreshing && started:
		text = "Refreshing state..." + step.Label()
	case step.Phase == plan.Provisioning && started:
		text = "Provisioning with 'local-exec'..."
	case step.Phase == plan.Importing && started:
		text = "Preparing import... [id=" + step.Text + "]"
	}
	if text != "" {
		p.progress(subject, text)
	}
}

func (p page) progress(subject, text string) {
	p.Styled(diff.Bold, subject, ": ", diff.Visible(text))
	p.Text("\n")
}

func reminderLabel(step Step) string {
	seconds := int(step.Elapsed.Seconds())
	elapsed := fmt.Sprintf("%02dm%02ds elapsed", seconds/60, seconds%60)
	if step.ID == "" {
		return elapsed
	}
	return step.IDKey + "=" + step.ID + ", " + elapsed
}
