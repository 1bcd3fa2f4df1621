package render

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hcled"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// Report is all that is told of a diagnostic, in text and in JSON.
type Report struct {
	*hcl.Diagnostic
	Address string     // of the resource instance that it is about, if any
	Range   *hcl.Range // the subject, made at least one byte long
	Excerpt *Excerpt   // nil if the source is not at hand
}

// Excerpt is the source around a diagnostic's subject.
type Excerpt struct {
	Block      string // the header of the enclosing block
	Code       string // whole lines, without carriage returns
	FirstLine  int
	Start, End int // of the subject in Code
	Values     []Statement
	CalledAs   string // the name of the function whose call failed
	Function   function.Function
}

// Reports describes diagnostics in the order in which they are shown: warnings first, then by place.
func Reports(diags hcl.Diagnostics, files map[string]*hcl.File) []Report {
	reports := make([]Report, len(diags))
	for i, diag := range sorted(diags) {
		reports[i] = report(diag, files)
	}
	return reports
}

func sorted(diags hcl.Diagnostics) hcl.Diagnostics {
	place := func(diag *hcl.Diagnostic) hcl.Range { return *cmp.Or(diag.Subject, &hcl.Range{}) }
	return slices.SortedStableFunc(slices.Values(diags), func(a, b *hcl.Diagnostic) int {
		x, y := place(a), place(b)
		return cmp.Or(
			cmp.Compare(b.Severity, a.Severity),
			cmp.Compare(strings.Count(x.Filename, "/"), strings.Count(y.Filename, "/")),
			cmp.Compare(x.Filename, y.Filename),
			cmp.Compare(x.Start.Byte, y.Start.Byte),
		)
	})
}

func report(diag *hcl.Diagnostic, files map[string]*hcl.File) Report {
	r := Report{Diagnostic: diag, Address: problem.AddressOf(diag)}
	if diag.Subject == nil {
		return r
	}
	subject := *diag.Subject
	if subject.End == (hcl.Pos{}) {
		subject.End = subject.Start
	}
	if subject.Empty() {
		subject.End.Byte++
		subject.End.Column++
	}
	r.Range = &subject
	file := files[subject.Filename]
	if file == nil || subject.Start.Byte < 0 || subject.Start.Byte > min(len(file.Bytes), subject.End.Byte) {
		return r
	}
	r.Excerpt = excerpt(file, subject, diag.Context)
	if diag.Expression != nil && diag.EvalContext != nil {
		r.Excerpt.Values = statements(diag)
		if call, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diag); ok {
			r.Excerpt.findFunction(call.CalledFunctionName(), diag.EvalContext)
		}
	}
	return r
}

func (e *Excerpt) findFunction(name string, scope *hcl.EvalContext) {
	for ; scope != nil; scope = scope.Parent() {
		if found, ok := scope.Functions[name]; ok {
			e.CalledAs, e.Function = name, found
			return
		}
	}
}

// maxMargin bounds how much of a line is shown on each side of a range, as a generated file may be all one line.
const maxMargin = 1000

func excerpt(file *hcl.File, subject hcl.Range, context *hcl.Range) *Excerpt {
	source, shown := file.Bytes, subject
	if context != nil && context.Filename == subject.Filename && context.Start.Byte >= 0 {
		shown = hcl.RangeOver(*context, subject)
	}
	from := max(0, shown.Start.Byte-maxMargin)
	from += bytes.LastIndexByte(source[from:shown.Start.Byte], '\n') + 1
	for from < shown.Start.Byte && !utf8.RuneStart(source[from]) {
		from++
	}
	last := min(shown.End.Byte-1, len(source))
	to := min(last+maxMargin, len(source))
	if i := bytes.IndexByte(source[last:to], '\n'); i >= 0 {
		to = last + i
	}
	for to > last && to < len(source) && !utf8.RuneStart(source[to]) {
		to--
	}
	upTo := func(offset int) string {
		text := strings.TrimPrefix(string(source[from:min(offset, to)]), "\ufeff")
		return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\r")
	}
	code := upTo(to)
	end := min(len(upTo(subject.End.Byte)), len(code))
	return &Excerpt{
		Block:     hcled.ContextString(file, subject.Start.Byte),
		Code:      code,
		FirstLine: shown.Start.Line,
		Start:     min(len(upTo(subject.Start.Byte)), end),
		End:       end,
	}
}
