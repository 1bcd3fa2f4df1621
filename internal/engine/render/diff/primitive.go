package diff

import (
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render/tree"
)

func (p Printer) primitive(c *Change, at context) {
	before, after := document(c.before), document(c.after)
	switch {
	case c.Action == plan.Update && (before == nil) != (after == nil):
		p.change(&Change{shape: retyped, from: &Change{Action: plan.Delete, before: c.before}, to: &Change{Action: plan.Create, after: c.after}}, at)
	case before != nil || after != nil:
		p.document(c, compareUntyped(newPair(before, after)), at)
	case isMultiline(c.before) || isMultiline(c.after):
		p.heredoc(c, at)
	case c.Action == plan.Update:
		p.literal(c.before)
		p.arrow()
		p.literal(c.after)
		p.forces(c, at)
	case c.Action == plan.Delete:
		if p.literal(c.before); c.before.HasValue() {
			p.toNull(c, at)
		}
		p.forces(c, at)
	default:
		p.literal(c.after)
		p.forces(c, at)
	}
}

func (p Printer) literal(n *tree.Node) {
	switch {
	case !n.HasValue():
		p.Styled(Grey, "null")
	case n.Kind == tree.String:
		p.Text(Quote(n.Text))
	default:
		p.Text(n.Text)
	}
}

func document(n *tree.Node) *tree.Node {
	if !n.Is(tree.String) {
		return nil
	}
	return tree.Parse(n.Text)
}

// document shows the change c of a string as the change of the JSON in it.
func (p Printer) document(c, content *Change, at context) {
	inside, note, action := at.inside(), "", c.Action
	inside.noNull = true
	if c.Action == plan.Update && content.Action == plan.NoOp {
		inside.unchanged, note, at.noReplace = true, " # whitespace changes", true
		if c.replace {
			note += " force replacement"
		}
	}
	if c.Action != plan.Update || note != "" {
		action = plan.NoOp
	}
	p.Text("jsonencode(")
	if content.isEmpty() {
		p.change(content, inside)
		p.Text(")", note)
		p.forces(c, at)
		return
	}
	p.Text(note)
	p.line(inside.depth, action)
	p.change(content, inside)
	p.forces(c, at)
	p.line(at.depth, plan.NoOp)
	p.Text(")")
	p.toNull(c, at)
}

func (c *Change) isEmpty() bool {
	if c.shape == retyped {
		return c.from.isEmpty() && c.to.isEmpty()
	}
	return len(c.members) == 0
}

func isMultiline(n *tree.Node) bool { return n.Is(tree.String) && strings.Contains(n.Text, "\n") }

func linesOf(n *tree.Node) []string {
	switch {
	case isMultiline(n):
		return strings.Split(strings.TrimSpace(n.Text), "\n")
	case n.HasValue():
		return []string{n.Text}
	case n != nil:
		return []string{"null"}
	}
	return nil
}

func (p Printer) heredoc(c *Change, at context) {
	before, after := linesOf(c.before), linesOf(c.after)
	delimiter := Delimiter(slices.Concat(before, after))
	p.Text("<<-", delimiter)
	p.forces(c, at)
	write := func(action plan.Action, line string) {
		if c.Action != plan.Update {
			action = plan.NoOp
		}
		p.line(at.depth+1, action)
		p.Text(Visible(line))
	}
	numbers := numbering{}
	number := func(lines []string) (list []int) {
		for _, line := range lines {
			list = append(list, numbers.of(line))
		}
		return list
	}
	align(number(before), number(after), func(int, int) bool { return false }, func(i, j int) {
		switch {
		case j < 0:
			write(plan.Delete, before[i])
		case i < 0:
			write(plan.Create, after[j])
		default:
			write(plan.NoOp, after[j])
		}
	})
	p.line(at.depth, plan.NoOp)
	p.Text(delimiter)
	p.toNull(c, at)
}
