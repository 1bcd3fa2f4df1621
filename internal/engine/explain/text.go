package explain

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

const (
	mostLines  = 200
	mostDepth  = 20 // below it, only origins are shown
	mostNames  = 5
	valueWidth = 60
)

type printer struct {
	lines   []string
	omitted int
	shown   map[*step]bool // by the first of the causes, which steps about one instance share
}

func render(steps []*step) string {
	p := printer{shown: map[*step]bool{}}
	p.print(steps, 0)
	if p.omitted > 0 {
		p.lines = append(p.lines, fmt.Sprintf("... and %s. Name one of the values above to see its trace.", count(p.omitted, "more line")))
	}
	return strings.Join(p.lines, "\n")
}

func (p *printer) print(steps []*step, depth int) {
	for _, s := range steps {
		switch {
		case len(s.causes) == 0:
			p.line(depth, s, "")
		case p.shown[s.causes[0]] && len(s.causes[0].causes)+len(s.causes) > 1:
			p.line(depth, s, ", as above")
		case depth < mostDepth:
			p.line(depth, s, "")
			p.shown[s.causes[0]] = true
			p.print(s.causes, depth+1)
		default:
			p.line(depth, s, "")
			p.shown[s.causes[0]] = true
			p.line(depth+1, &step{text: "... and in the end:"}, "")
			p.origins(s.causes, depth+1, map[*step]bool{})
		}
	}
}

func (p *printer) origins(steps []*step, depth int, seen map[*step]bool) {
	for _, s := range steps {
		if seen[s] {
			continue
		}
		seen[s] = true
		// A step without a place, such as "it is tainted", needs the one that it is about.
		if len(s.causes) == 0 || s.causes[0].at.Filename == "" {
			p.line(depth, s, "")
		}
		p.origins(s.causes, depth, seen)
	}
}

func (p *printer) line(depth int, s *step, note string) {
	if len(p.lines) == mostLines {
		p.omitted++
		return
	}
	text := strings.Repeat("  ", depth) + s.text + note
	if s.at.Filename != "" {
		text += fmt.Sprintf(" (%s:%d)", s.at.Filename, s.at.Start.Line)
	}
	p.lines = append(p.lines, text)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func enumerate(names []string) string {
	if len(names) > mostNames {
		names = append(names[:mostNames-1:mostNames-1], fmt.Sprint(len(names)-mostNames+1, " more"))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}

func isName(text string) bool { return hclsyntax.ValidIdentifier(text) }

// show writes the value at a path on one short line.
func (t *tracer) show(v cty.Value, path cty.Path, secret bool) string {
	secret = secret || markedAt(v, path)
	v = pick(v, path)
	switch {
	case !v.IsKnown():
		return "(known after apply)"
	case secret:
		return "(sensitive value)"
	}
	printer := ctyvalue.Printer{StopAfter: utf8.UTFMax * valueWidth}
	shown := t.secrets.Hide(printer.Print(v))
	if letters := []rune(shown); len(letters) > valueWidth {
		return string(letters[:valueWidth]) + "..."
	}
	return shown
}

// pick returns the value at a path, which is a tuple where the path takes every element.
func pick(v cty.Value, path cty.Path) cty.Value {
	if len(path) == 0 || !v.IsKnown() {
		return v
	}
	if !isEvery(path[0]) {
		return pick(partAt(v, path[0]), path[1:])
	}
	var picked []cty.Value
	for _, part := range parts(v, every) {
		picked = append(picked, pick(part, path[1:]))
	}
	return cty.TupleVal(picked)
}
