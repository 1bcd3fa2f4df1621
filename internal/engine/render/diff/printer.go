package diff

import (
	"bufio"

	"github.com/plumb-tf/plumb/internal/engine/plan"
)

// Style is a terminal's escape sequence for a look.
type Style string

// The styles.
const (
	Bold      Style = "\x1b[1m"
	Underline Style = "\x1b[4m"
	Red       Style = "\x1b[31m"
	Green     Style = "\x1b[32m"
	Yellow    Style = "\x1b[33m"
	Cyan      Style = "\x1b[36m"
	Grey      Style = "\x1b[90m"
	reset           = "\x1b[0m"
)

// Printer writes text, in colour if asked. Its writer keeps any error until it is flushed.
type Printer struct {
	Out   *bufio.Writer
	Color bool
	Bare  bool // without the column of symbols, as a state is shown
}

// Text writes its arguments.
func (p Printer) Text(parts ...string) {
	for _, part := range parts {
		_, _ = p.Out.WriteString(part)
	}
}

// Styled writes its arguments in a style.
func (p Printer) Styled(style Style, parts ...string) {
	if p.Color {
		p.Text(string(style))
		defer p.Text(reset)
	}
	p.Text(parts...)
}

// Symbol writes an action's symbol, in a column of four.
func (p Printer) Symbol(action plan.Action) {
	if p.Bare {
		return
	}
	switch action {
	case plan.NoOp:
		p.Text("   ")
	case plan.Create:
		p.Styled(Green, "  +")
	case plan.Delete:
		p.Styled(Red, "  -")
	case plan.Update:
		p.Styled(Yellow, "  ~")
	case plan.Read:
		p.Styled(Cyan, " <=")
	case plan.Forget:
		p.Styled(Red, " .")
	case plan.DeleteThenCreate:
		p.Styled(Red, "-")
		p.Text("/")
		p.Styled(Green, "+")
	case plan.CreateThenDelete:
		p.Styled(Green, "+")
		p.Text("/")
		p.Styled(Red, "-")
	}
	p.Text(" ")
}

// Spaces writes n spaces.
func (p Printer) Spaces(n int) {
	const spaces = "                                "
	for ; n > 0; n -= len(spaces) {
		p.Text(spaces[:min(n, len(spaces))])
	}
}

// line starts a line at a depth of nesting.
func (p Printer) line(depth int, action plan.Action) {
	p.Text("\n")
	p.Spaces(4 * depth)
	p.Symbol(action)
}
