package attrtree

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Condition is a fact about one field, on which a declaration of another depends.
type Condition struct {
	Given *Node
	// Holds is given a value that is known, but for its computed parts.
	Holds func(value.Value) bool
	// Clause words the condition, with each literal passed through code.
	Clause func(code func(string) string) string
}

// InMessage words the condition for a message.
func (c *Condition) InMessage() string { return c.Clause(func(text string) string { return text }) }

// AddOnlyIf records that n applies only while the condition holds.
func (s *Scope) AddOnlyIf(n *Node, c *Condition) {
	if s.Require(n, "OnlyIf", c != nil) {
		n.OnlyIf = append(n.OnlyIf, c)
	}
}

// AddNoReadIf records that the API does not return n while the condition holds.
func (s *Scope) AddNoReadIf(n *Node, c *Condition) {
	if s.Require(n, "NoReadIf", c != nil) {
		n.NoReadIf = append(n.NoReadIf, c)
	}
}

// AddExclusiveWith records that n cannot be configured together with any of the others.
func (s *Scope) AddExclusiveWith(n *Node, others []*Node) {
	for _, other := range others {
		for _, pair := range [][2]*Node{{n, other}, {other, n}} {
			if own, exclusive := pair[0], pair[1]; own != exclusive && !slices.Contains(own.ExclusiveWith, exclusive) {
				own.ExclusiveWith = append(own.ExclusiveWith, exclusive)
			}
		}
	}
}

// CanRead reports whether each value of n has one value of other that belongs with it.
func (n *Node) CanRead(other *Node) bool {
	if other.IsMapKey() {
		return other.Parent.Elem.Contains(n)
	}
	return other.enclosingElement().Contains(n)
}

// settleConditions runs before n's traits are derived.
func (s *Scope) settleConditions(n *Node) {
	// A struct can serve where a field that a condition reads is left out, or is no argument.
	lost := func(c *Condition) bool { return c.Given.isDropped() && s.options.Purpose != ForResource }
	isResult := func(n *Node) bool {
		return n.Is(ReadOnly) && len(s.lookups) > 0 || n.under(func(above *Node) bool { return above.Is(ReadOnly) })
	}
	n.NoReadIf = slices.DeleteFunc(n.NoReadIf, lost)
	n.OnlyIf = slices.DeleteFunc(n.OnlyIf, func(c *Condition) bool {
		return lost(c) || isResult(n) || len(s.lookups) > 0 && isResult(c.Given) || s.options.Purpose == ForFunction
	})
	n.ExclusiveWith = slices.DeleteFunc(n.ExclusiveWith, func(exclusive *Node) bool { return exclusive.isDropped() || !n.CanRead(exclusive) })
}

func wrongCondition(n *Node) string {
	if len(n.OnlyIf) > 0 && (!n.isField() || n.Is(Timeouts|Key|Identity)) {
		return "OnlyIf applies to a field that may be absent, so not to an element, a key or a part of the identity; declare it on another field"
	}
	if len(n.OnlyIf) > 0 && n.Is(Block) && n.Is(FilledFromDefaults|asGroup) {
		return "Terraform never lets a group block be absent, so it cannot be switched off; make the field a pointer, without the group option"
	}
	if len(n.NoReadIf) > 0 && (n.Parent == nil || n.IsMapKey() || n.Is(Key|Identity|NoRead|WriteOnly)) {
		return "NoReadIf applies to a field or element that is otherwise read back, and that is no key or part of the identity; remove one declaration"
	}
	for _, c := range slices.Concat(n.OnlyIf, n.NoReadIf) {
		if problem := wrongGiven(n, c.Given); problem != "" {
			return problem
		}
	}
	if slices.ContainsFunc(n.OnlyIf, func(c *Condition) bool { return n.Contains(c.Given) }) {
		return "OnlyIf reads the field that it switches off; give it a condition on another field"
	}
	return ""
}

func wrongGiven(n, given *Node) string {
	switch {
	case given.isDropped() || given.Is(WriteOnly):
		return "the declaration reads " + given.GoName() + ", which is not stored as an attribute; name another field"
	case !n.CanRead(given):
		return "the declaration reads " + given.GoName() + ", which is not beside or above this field; name a whole collection rather than its elements"
	}
	return ""
}
