package value

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Step leads from a value to one of its parts.
type Step struct {
	In    Kind   // Object, List, Set or Map
	Name  string // an attribute's name, a map's key, or a rendering of a set's element
	Index int    // a position in a List
}

// Path leads from a resource's root to a value.
type Path []Step

// AttributeStep leads to an object's attribute.
func AttributeStep(name string) Step { return Step{In: Object, Name: name} }

// ElementStep leads to position i of a collection or tuple.
func ElementStep(collection Value, i int) Step {
	switch collection.kind {
	case Map:
		return Step{In: Map, Name: collection.Keys()[i]}
	case Set:
		return Step{In: Set, Index: i}
	}
	return Step{In: List, Index: i}
}

// With returns p and one more step, and leaves p's memory alone.
func (p Path) With(step Step) Path { return append(slices.Clip(p), step) }

// String spells p as a configuration would, such as routes[0].host.
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch {
		case step.In == Object && i == 0:
			b.WriteString(step.Name)
		case step.In == Object:
			b.WriteString("." + step.Name)
		case step.In == List:
			b.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case step.In == Map:
			b.WriteString("[" + strconv.Quote(step.Name) + "]")
		case step.Name == "":
			b.WriteString("[*]")
		default:
			b.WriteString("[" + step.Name + "]")
		}
	}
	return b.String()
}

// Error is a fault at a path. Its text leaves the path out, since a sensitive map's keys must be cut from it first.
type Error struct {
	Path Path
	Err  error
}

func (e *Error) Error() string { return e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// Within places err one step deeper. Paths are built as errors return, so success pays nothing for them.
func Within(step Step, err error) error { return Under(Path{step}, err) }

// Under places err, and any path that it has, below path.
func Under(path Path, err error) error {
	if located, ok := errors.AsType[*Error](err); ok {
		return &Error{Path: slices.Concat(path, located.Path), Err: located.Err}
	}
	return &Error{Path: path, Err: err}
}
