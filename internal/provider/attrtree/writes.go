package attrtree

import (
	"time"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// This file holds the declarations about how the API takes writes.

// Lock names the writes that run one at a time.
type Lock struct{ Group, Value string }

// SerializeWrites records that writes with the same value of n, in any type of this group, run one at a time.
func (s *Scope) SerializeWrites(n *Node, group string) {
	switch {
	case group == "":
		s.Failf(n, "SerializeWrites needs the name of a group, such as the parent's type; give one")
	case n.isDropped():
		s.Failf(n, "SerializeWrites needs an attribute, and this field is none; declare it on another")
	case n.Parent != nil && (!n.Kind.IsScalar() || n.IsMapKey()):
		s.Failf(n, "SerializeWrites applies to a string or number, or to the model for all of its writes; declare it on one")
	case s.options.Purpose == ForResource:
		n.lockGroups = append(n.lockGroups, group)
		n.traits |= Locking
		if n.Parent == nil {
			s.Note(n, "Objects of this type are written one at a time.")
		} else {
			s.Note(n, "Objects that have the same value are written one at a time.")
		}
	}
}

// AppendLocks appends the locks that a write of v takes.
func (n *Node) AppendLocks(locks []Lock, v value.Value) []Lock {
	if !n.Holds(Locking) || !v.IsPresent() {
		return locks
	}
	for _, group := range n.lockGroups {
		locks = append(locks, Lock{group, n.Canonical(v).Text()})
	}
	for i, part := range v.Elems() {
		locks = n.Part(i).AppendLocks(locks, part)
	}
	return locks
}

// EventuallyConsistent records how long a write may take to show in reads.
func (s *Scope) EventuallyConsistent(limit time.Duration) {
	switch {
	case limit <= 0:
		s.Failf(s.current, "EventuallyConsistent needs a time to wait for; give one, such as 2*time.Minute")
	case s.current == s.model.Root && s.options.Purpose == ForResource:
		s.model.Consistency = limit
		s.Note(s.current, "A create or update waits up to "+formatDuration(limit)+" for the API to show it.")
	}
}
