package render

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/render/diff"
)

// repeated is a diagnostic that stands for itself and some more like it.
type repeated struct {
	*hcl.Diagnostic
	more int
}

// Diagnostics implements [View].
func (t *Text) Diagnostics(diags hcl.Diagnostics, files map[string]*hcl.File) {
	all := consolidate(sorted(diags))
	t.print(func(stdout page) {
		if t.options.CompactWarnings && len(diags) > 0 && !diags.HasErrors() {
			stdout.compact(all)
			return
		}
		stderr := t.page(bufio.NewWriter(t.stderr))
		for _, diag := range all {
			if diag.Severity == hcl.DiagWarning {
				stdout.diagnostic(report(diag.Diagnostic, files), diag.more)
				continue
			}
			_ = stdout.Out.Flush() // the two may be one terminal; stdout keeps its error for Close
			stderr.diagnostic(report(diag.Diagnostic, files), 0)
		}
		_ = stderr.Out.Flush() // there is nowhere left to report it
	})
}

// consolidate keeps the first of the warnings that have a place and share a summary. The failures
// of check blocks all stay, since each has its own message.
func consolidate(diags hcl.Diagnostics) []repeated {
	var kept []repeated
	first := map[string]int{}
	for _, diag := range diags {
		if diag.Severity == hcl.DiagWarning && diag.Subject != nil && !problem.IsOfCheck(diag) {
			if i, seen := first[diag.Summary]; seen {
				kept[i].more++
				continue
			}
			first[diag.Summary] = len(kept)
		}
		kept = append(kept, repeated{Diagnostic: diag})
	}
	return kept
}

func (p page) compact(warnings []repeated) {
	p.Text("\n")
	p.Styled(diff.Bold+diff.Yellow, "Warnings:")
	p.Text("\n\n")
	for _, warning := range warnings {
		p.Text("- ", diff.Visible(warning.Summary), "\n")
		if at := warning.Subject; at != nil {
			p.Text("  on ", diff.Visible(at.Filename), " line ", strconv.Itoa(at.Start.Line))
			if warning.more > 0 {
				p.Text(" (and ", strconv.Itoa(warning.more), " more)")
			}
			p.Text("\n")
		}
	}
	p.paragraph("To see the warnings in full, run Plumb without -compact-warnings.")
}

// frame writes the lines of one diagnostic, in colour with a bar down their left.
type frame struct {
	page
	style diff.Style
}

// line starts a line.
func (f frame) line(parts ...string) {
	if f.Text("\n"); f.Color {
		f.Styled(f.style, "│ ")
	}
	f.Text(parts...)
}

func (p page) diagnostic(r Report, more int) {
	f, label := frame{p, diff.Red}, "Error: "
	if r.Severity == hcl.DiagWarning {
		f.style, label = diff.Yellow, "Warning: "
	}
	if f.Color {
		f.Styled(f.style, "╷")
		f.width -= 2
	}
	f.line()
	f.Styled(diff.Bold+f.style, label)
	for i, line := range strings.Split(r.Summary, "\n") {
		if i > 0 {
			f.line()
		}
		f.Styled(diff.Bold, diff.Visible(line))
	}
	if r.Address != "" || r.Range != nil {
		f.line()
	}
	if r.Address != "" {
		f.line("  with ", diff.Visible(r.Address), ",")
	}
	if r.Range != nil {
		f.place(r)
	}
	f.detail(r.Detail)
	if more == 1 {
		f.detail("(and one more similar warning elsewhere)")
	} else if more > 1 {
		f.detail("(and " + strconv.Itoa(more) + " more similar warnings elsewhere)")
	}
	if f.Text("\n"); f.Color {
		f.Styled(f.style, "╵")
		f.Text("\n")
	}
}

// detail wraps paragraphs, but not indented lines, which are code.
func (f frame) detail(text string) {
	if text == "" {
		return
	}
	f.line()
	for paragraph := range strings.Lines(text) {
		paragraph = diff.Visible(strings.TrimRight(paragraph, "\r\n"))
		if !strings.HasPrefix(paragraph, " ") && !strings.HasPrefix(paragraph, "\t") {
			paragraph = wrap(paragraph, f.width)
		}
		for line := range strings.SplitSeq(paragraph, "\n") {
			f.line(line)
		}
	}
}

func (f frame) place(r Report) {
	f.line("  on ", diff.Visible(r.Range.Filename), " line ", strconv.Itoa(r.Range.Start.Line))
	e := r.Excerpt
	if e == nil {
		f.Text(":")
		f.line("  (source code not available)")
		return
	}
	if e.Block != "" {
		f.Text(", in ", diff.Visible(e.Block))
	}
	f.Text(":")
	offset := 0
	for i, line := range strings.Split(e.Code, "\n") {
		start, end := min(max(e.Start-offset, 0), len(line)), min(max(e.End-offset, 0), len(line))
		f.line(fmt.Sprintf("%4d: ", e.FirstLine+i), diff.Visible(line[:start]))
		f.Styled(diff.Underline, diff.Visible(line[start:end]))
		f.Text(diff.Visible(line[end:]))
		offset += len(line) + 1
	}
	f.values(e)
}

func (f frame) values(e *Excerpt) {
	if e.CalledAs == "" && len(e.Values) == 0 {
		return
	}
	branch := func(drawing string) {
		f.line("    ")
		f.Styled(diff.Grey, drawing)
	}
	branch("├────────────────")
	if e.CalledAs != "" {
		var names []string
		for _, param := range e.Function.Params() {
			names = append(names, param.Name)
		}
		if param := e.Function.VarParam(); param != nil {
			names = append(names, param.Name+"...")
		}
		branch("│ ")
		f.Text("while calling ")
		f.Styled(diff.Bold, e.CalledAs)
		f.Text("(", diff.Visible(strings.Join(names, ", ")), ")")
	}
	for _, value := range e.Values {
		branch("│ ")
		f.Styled(diff.Bold, value.Traversal)
		f.Text(" ", value.Statement)
	}
}
