package diff

import (
	"unicode/utf8"

	"github.com/plumb-tf/plumb/internal/engine/plan"
)

// context is what a change's surroundings decide about its printing.
type context struct {
	depth     int
	unchanged bool // show what does not change
	noNull    bool // leave out "-> null"
	replace   bool // flag it as forcing replacement, on behalf of its parent
	noReplace bool // do not, since its parent does
}

func (at context) inside() context {
	return context{depth: at.depth + 1, unchanged: at.unchanged, noNull: at.noNull}
}

// Change writes c from the middle of a line to the middle of its last. It hides what does not
// change, unless asked for it.
func (p Printer) Change(c *Change, unchanged bool) { p.change(c, context{unchanged: unchanged}) }

func (p Printer) change(c *Change, at context) {
	switch c.shape {
	case primitive:
		p.primitive(c, at)
	case unknown:
		if c.from != nil {
			p.change(c.from, context{depth: at.depth, unchanged: at.unchanged, noNull: true, noReplace: c.replace})
			p.Text(" -> ")
		}
		p.Text("(known after apply)")
		p.forces(c, at)
	case sensitive:
		p.placeholder("(sensitive value)", c, at)
	case writeOnly:
		p.placeholder("(write-only attribute)", c, at)
	case retyped:
		at.noNull = true
		p.change(c.from, at)
		p.arrow()
		p.change(c.to, at)
	case sensitiveBlock:
		p.Text("{")
		p.forces(c, at)
		p.line(at.depth, plan.NoOp)
		p.Text("  # At least one attribute in this block is (or was) sensitive,")
		p.line(at.depth, plan.NoOp)
		p.Text("  # so its contents will not be displayed.")
		p.line(at.depth, plan.NoOp)
		p.Text("}")
	default:
		p.container(c, at)
	}
}

func (p Printer) placeholder(text string, c *Change, at context) {
	p.Text(text)
	p.toNull(c, at)
	p.forces(c, at)
}

func (p Printer) arrow() { p.Styled(Yellow, " -> ") }

func (p Printer) toNull(c *Change, at context) {
	if c.Action == plan.Delete && !at.noNull && c.shape != block {
		p.Styled(Grey, " -> null")
	}
}

func (p Printer) forces(c *Change, at context) {
	if at.replace || c.replace && !at.noReplace && !c.passesReplace() {
		p.Styled(Red, " # forces replacement")
	}
}

// passesReplace reports whether the elements are flagged as forcing replacement, rather than c.
func (c *Change) passesReplace() bool { return c.nested && (c.shape == set || c.shape == mapping) }

func (p Printer) container(c *Change, at context) {
	brackets := "{}"
	if c.shape == list || c.shape == set {
		brackets = "[]"
	}
	if len(c.members)+len(c.blocks) == 0 {
		p.placeholder(brackets, c, at)
		return
	}
	p.Text(brackets[:1])
	p.forces(c, at)
	inside := at.inside()
	inside.replace = c.replace && c.passesReplace()
	switch c.shape {
	case block:
		p.attributes(c, inside)
		p.blocks(c, inside)
	case object:
		inside.noNull = !c.nested
		p.attributes(c, inside)
	case mapping:
		inside.noNull = c.nested || c.Action == plan.Delete
		p.entries(c, inside)
	default:
		inside.noNull = true
		p.elements(c, inside)
	}
	p.line(at.depth, plan.NoOp)
	p.Text(brackets[1:])
	p.toNull(c, at)
}

func (c *Change) nameWidth() (width int) {
	for _, m := range c.members {
		width = max(width, len(m.name))
	}
	return width
}

// member starts the line of a member, and writes its value.
func (p Printer) member(m member, width int, at context) {
	p.warning(m.Change, at.depth)
	p.line(at.depth, m.Action)
	if m.name != "" {
		p.Text(m.name)
		p.Spaces(width - utf8.RuneCountInString(m.name))
		p.Text(" = ")
	}
	p.change(m.Change, at)
}

func (p Printer) attributes(c *Change, at context) {
	width, hidden := c.nameWidth(), 0
	for _, m := range c.members {
		at := at
		// These tell a reader which object it is.
		at.unchanged = at.unchanged || m.name == "id" || m.name == "name" || m.name == "tags"
		if m.Action == plan.NoOp && !at.unchanged {
			hidden++
			continue
		}
		p.member(m, width, at)
	}
	p.hidden(hidden, "attribute", at)
}

func (p Printer) entries(c *Change, at context) {
	width, hidden := c.nameWidth(), 0
	if c.nested {
		width = 0
	}
	for _, m := range c.members {
		if m.Action == plan.NoOp && !at.unchanged {
			hidden++
			continue
		}
		if p.member(m, width, at); m.shape == object {
			p.Text(",")
		}
	}
	p.hidden(hidden, "element", at)
}

// elements shows, in a plain list, the neighbours of each change too.
func (p Printer) elements(c *Change, at context) {
	inContext := c.shape == list && !c.nested
	changed := func(i int) bool { return i >= 0 && i < len(c.members) && c.members[i].Action != plan.NoOp }
	hidden := 0
	for i, m := range c.members {
		at := at
		if !changed(i) {
			if at.unchanged = at.unchanged || inContext && (changed(i-1) || changed(i+1)); !at.unchanged {
				hidden++
				continue
			}
		}
		if inContext {
			p.hidden(hidden, "element", at)
			hidden = 0
		}
		p.member(m, 0, at)
		p.Text(",")
	}
	p.hidden(hidden, "element", at)
}

func (p Printer) blocks(c *Change, at context) {
	hidden, previous := 0, ""
	for _, m := range c.blocks {
		if m.Action == plan.NoOp && !at.unchanged {
			hidden++
			continue
		}
		if m.name != previous && len(c.members) > 0 {
			p.Text("\n")
		}
		previous = m.name
		p.warning(m.Change, at.depth)
		p.line(at.depth, m.Action)
		p.Text(m.name, " ")
		if m.label != "" {
			p.Text(m.label, " ")
		}
		p.change(m.Change, at)
	}
	if hidden > 0 {
		p.Text("\n")
	}
	p.hidden(hidden, "block", at)
}

func (p Printer) hidden(count int, noun string, at context) {
	if count > 0 {
		p.line(at.depth, plan.NoOp)
		p.Styled(Grey, "# (", Count(count, "unchanged "+noun), " hidden)")
	}
}

// warning tells that a value which stays gains or loses its sensitivity.
func (p Printer) warning(c *Change, depth int) {
	if c.wasSensitive == c.isSensitive || c.hidden == plan.Create || c.hidden == plan.Delete {
		return
	}
	subject, first, second := "attribute value", " will no longer be marked as sensitive", ""
	if c.shape == sensitiveBlock {
		subject = "block"
	}
	if c.isSensitive {
		first, second = " will be marked as sensitive and will not", "display in UI output "
	}
	comment := func() {
		p.Text("\n")
		p.Spaces(4*depth + 2)
		p.Text("# ")
	}
	comment()
	p.Styled(Yellow, "Warning")
	p.Text(": this ", subject, first)
	comment()
	p.Text(second, "after applying this change.")
	if c.hidden == plan.NoOp && c.shape == sensitive {
		p.Text(" The value is unchanged.")
	}
}
