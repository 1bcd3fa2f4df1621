package attrtree

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Scope receives the declarations of a model while it is compiled.
type Scope struct {
	options  Options
	model    *Model
	current  *Node
	problems []error

	checks     []*Check
	lookups    [][]*Node
	lookalikes map[lookalike]*Node // with the first node that has each

	// depths holds the declared levels of recursive fields. outdated says that the model was built without one.
	depths   map[goField]int
	outdated bool

	// What the Describe methods of embedded structs have declared, and what the running one has.
	inherited, declared map[declaration]bool
}

// declaration tells a repeat, from an embedded struct's Describe that the author calls too, from a new one.
type declaration struct {
	node       *Node
	text, site string
}

// Problem is a wrong declaration in a model.
type Problem string

func (p Problem) Error() string { return string(p) }

// Failf records a wrong declaration of n. The message gives the cause, then the fix.
func (s *Scope) Failf(n *Node, format string, args ...any) {
	s.problems = append(s.problems, Problem(n.GoName()+": "+fmt.Sprintf(format, args...)))
}

// Resolve returns the node that ptr, a pointer into the value shown to Describe, names. After a
// failure it returns a node outside the model, so that a chain of builder calls runs to its end.
func (s *Scope) Resolve(ptr any) *Node {
	if reflect.ValueOf(ptr).Kind() != reflect.Pointer {
		s.Failf(s.current, "the %T given at %s is not a pointer; pass the address of the field", ptr, callSite())
		return s.detachedNode(reflect.TypeFor[string]())
	}
	n, known := s.model.byAddress[ptr]
	if n != nil {
		return n
	}
	t := reflect.TypeOf(ptr).Elem()
	cause := `is not a field of the model; pass the address of an exported field that is not tagged tf:"-"`
	if known {
		cause = "is ambiguous, because fields of size zero share an address; make the field a pointer and pass the pointer's address"
	} else if slices.ContainsFunc(s.current.embedded, func(inner reflect.Value) bool { return inner.Addr().Interface() == ptr }) {
		cause = "is an embedded struct, whose fields are flattened; name the fields, or the struct that embeds it"
	}
	s.Failf(s.current, "the *%s given at %s %s", t, callSite(), cause)
	return s.detachedNode(t)
}

// detachedNode stands for a field that was named wrongly, so that the rest of Describe can run and report its faults too.
func (s *Scope) detachedNode(t reflect.Type) *Node {
	n := &Node{}
	s.build(n, reflect.New(t).Elem())
	return n
}

// declaringFunction matches the functions through which an author's declaration reaches a Scope.
var declaringFunction = regexp.MustCompile(`^` +
	regexp.QuoteMeta(strings.TrimSuffix(reflect.TypeFor[Scope]().PkgPath(), "/internal/provider/attrtree")) + `(/internal/provider/(attrtree|validate))?\.`)

// callSite finds the first caller outside the library.
func callSite() string {
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		frame, more := frames.Next()
		if !more || !declaringFunction.MatchString(frame.Function) {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
}

// PartProbe returns the pointer that stands for every element of n, or for every key. t is their Go type.
func (s *Scope) PartProbe(n *Node, key bool, t reflect.Type) any {
	part := n.Elem
	if key {
		part = n.MapKey
	}
	if part == nil {
		if n.problem == "" {
			s.Failf(n, "%s is one value to Terraform and has no elements to describe; use Check on the field", n.Base)
		}
		part = s.detachedNode(t)
	}
	if !part.IsPointer() {
		return part.probe.Addr().Interface()
	}
	slot := reflect.New(part.Go)
	slot.Elem().Set(part.probe.Addr())
	s.register(slot.Elem(), part)
	return slot.Interface()
}

// Counterpart returns the node that stands where other does in another model of the same struct.
func (s *Scope) Counterpart(other *Node) *Node {
	if other.Parent == nil {
		return s.model.Root
	}
	parent := s.Counterpart(other.Parent)
	switch {
	case other.IsMapKey():
		return parent.MapKey
	case other.isField():
		return parent.fieldInGo(other.goName)
	}
	return parent.Elem
}

// Expect fails unless n is of a kind that a builder is for.
func (s *Scope) Expect(n *Node, builder string, kinds ...value.Kind) {
	if !slices.Contains(kinds, n.Kind) && n.problem == "" {
		s.Failf(n, "plumb.%s is for a Terraform %s, and this is a %s; use plumb.Attr", builder, kinds[0], n.Kind)
	}
}

// Require fails unless the function that a builder was given is there, and reports whether it is.
func (s *Scope) Require(n *Node, builder string, given bool) bool {
	if !given {
		s.Failf(n, "%s at %s was given nil; pass a function, or remove the call", builder, callSite())
	}
	return given
}

// Deprecate records the warning for setting n.
func (s *Scope) Deprecate(n *Node, message string) {
	n.Deprecation = cmp.Or(message, "This is deprecated.")
}

// AddSources records the fields that n changes with.
func (s *Scope) AddSources(n *Node, sources []*Node) {
	if len(sources) == 0 {
		s.Failf(n, "ChangesWith names no field; name some, or tag the field computed")
	}
	for _, source := range sources {
		if !slices.Contains(n.ChangesWith, source) {
			n.ChangesWith = append(n.ChangesWith, source)
		}
	}
}

func (s *Scope) isRepeat(n *Node, text func() string) bool {
	if s.declared == nil {
		return false
	}
	made := declaration{n, text(), callSite()}
	s.declared[made] = true
	return s.inherited[made]
}

// Note adds a Markdown sentence to n's description, and reports whether it is new.
func (s *Scope) Note(n *Node, sentence string) bool {
	text := func() string { return sentence }
	if s.isRepeat(n, text) {
		return false
	}
	n.notes = append(n.notes, text)
	return true
}

// Mark gives n a trait that a tag or a builder can declare.
func (s *Scope) Mark(n *Node, t Trait) { n.traits |= t }

// SetDefault records the Go value that n takes when the configuration leaves it out.
func (s *Scope) SetDefault(n *Node, v reflect.Value) { n.goDefault = v }

// AddCheck records a validator.
func (s *Scope) AddCheck(c *Check) {
	if len(c.Inputs) == 0 {
		s.Failf(s.current, "a rule at %s names no field; give it at least two", callSite())
	} else if !s.isRepeat(c.Inputs[0], c.Doc) {
		s.checks = append(s.checks, c)
	}
}

// AddModifier records a plan modifier. Only a resource is planned, though its structs may serve elsewhere too.
func (s *Scope) AddModifier(n *Node, m Modifier, markdown string) {
	if s.options.Purpose == ForResource && s.Note(n, Sentence(markdown)) {
		n.Modifiers = append(n.Modifiers, m)
	}
}

// AddDestroyCheck records a check of n's stored value. description is plain text.
func (s *Scope) AddDestroyCheck(n *Node, check DestroyCheck, description string) {
	if n.IsMapKey() {
		s.Failf(n, "a map's keys take validators and canonical forms only; declare this on the map")
	} else if s.options.Purpose == ForResource && s.Note(n, Sentence(EscapeMarkdown(description))) {
		n.DestroyChecks = append(n.DestroyChecks, check)
	}
}

// AddTrigger records when a change of n replaces the resource. condition is plain text.
func (s *Scope) AddTrigger(n *Node, r Replacement, condition string) {
	n.traits |= Replace
	n.Triggers = append(n.Triggers, r)
	if s.options.Purpose != ForResource {
		return
	}
	if condition != "" {
		condition = " if " + EscapeMarkdown(condition)
	}
	subject := "it"
	if n.Parent == nil {
		subject = "any argument"
	}
	s.Note(n, Sentence("Changing "+subject+" replaces the resource"+condition))
}

// AddCanonical records a form in which two values of the leaf n are compared.
func (s *Scope) AddCanonical(n *Node, form func(value.Value) value.Value) {
	if !n.IsLeaf() {
		s.Failf(n, "a canonical form applies to one string, number, bool or dynamic value; declare it on the elements or fields, and tag a list unordered if its order does not count")
		return
	}
	n.canonical = append(n.canonical, func(v value.Value) value.Value {
		return n.withPathInPanic(func() value.Value { return form(v) })
	})
}

// AddCanonicalByKey records a form in which two elements of the map n that have one key are compared.
func (s *Scope) AddCanonicalByKey(n *Node, form func(key, v value.Value) value.Value) {
	if n.MapKey == nil || !n.Elem.IsLeaf() {
		s.Failf(n, "CanonicalByKey applies to a map of strings, numbers, bools or plumb.Dynamic; use Canonical")
		return
	}
	n.byKey = append(n.byKey, func(key, v value.Value) value.Value {
		return n.withPathInPanic(func() value.Value { return form(key, v) })
	})
}

func (n *Node) withPathInPanic(form func() value.Value) (canonical value.Value) {
	if err := diag.Guard(func() error { canonical = form(); return nil }); err != nil {
		panic(&value.Error{Path: n.Path(), Err: err})
	}
	return canonical
}

// IsResource reports whether the model is a managed resource's, of this version or an earlier one.
func (s *Scope) IsResource() bool {
	return s.options.Purpose == ForResource || s.options.Purpose == ForStoredState
}

// ImportBy records the fields that an import identifier fills.
func (s *Scope) ImportBy(fields []*Node) {
	if s.current != s.model.Root {
		return
	}
	s.model.Identifier, s.model.Singleton = fields, len(fields) == 0
	if s.model.Singleton && s.options.Purpose == ForResource {
		s.Note(s.current, "There is only one, so an import takes any identifier.")
	}
}

// MutableIdentity lets the resource's identity change.
func (s *Scope) MutableIdentity() {
	s.model.MutableIdentity = s.model.MutableIdentity || s.current == s.model.Root
}

// ZeroIsNull gives the model SDKv2's view of zeros.
func (s *Scope) ZeroIsNull() {
	s.model.FromSDK = s.model.FromSDK || s.current == s.model.Root
}

// LookupBy records an argument of a data source, or alternatives for one, and reports whether it applies.
func (s *Scope) LookupBy(alternatives []*Node) bool {
	repeated := slices.ContainsFunc(s.lookups, func(made []*Node) bool { return slices.Equal(made, alternatives) })
	applies := s.current == s.model.Root && s.options.Purpose == ForDataSource && !repeated
	if applies {
		s.lookups = append(s.lookups, alternatives)
	}
	return applies
}
