package attrtree

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// settle turns the declarations into traits, once nothing more can be declared, and checks them.
func (s *Scope) settle() {
	root := s.model.Root
	s.settleIdentity()
	s.settleIdentifier()
	s.settleLookups()
	if s.options.Immutable {
		s.AddTrigger(root, Replacement{}, "")
	}
	s.derive(root)
	if s.options.Purpose == ForStoredState {
		return
	}
	root.walk(s.checkDeclaration)
	s.checkIdentity()
	if len(s.problems) > 0 {
		return
	}
	for _, c := range s.checks {
		s.attachCheck(c)
	}
	root.walk(s.checkDefault)
}

// derive settles n's traits from its declarations and its parent's traits, then its children's.
func (s *Scope) derive(n *Node) {
	if n.problem != "" {
		s.Failf(n, "%s", n.problem)
		return
	}
	declaredBlock := n.Is(Block)
	if s.options.Purpose == ForFunction {
		n.makePlainValue()
	}
	if n.Elem != nil && (n.Is(asTuple) || n.Elem.Is(asTuple)) {
		n.traits |= asTuple
		n.Elem.traits |= asTuple
	}
	if n.Is(asSet) && n.Kind == value.List {
		n.Kind = value.Set
		n.traits |= Unordered
	}
	if n.Base == s.options.Language.Timeouts {
		s.settleTimeouts(n)
	}
	s.settleConditions(n)
	s.settleSupplied(n)
	if n.isField() {
		s.derivePresence(n)
	}
	s.inherit(n)
	s.deriveAccepted(n)
	if n.isField() {
		s.deriveNull(n)
		// Terraform has empty blocks and object types, and no empty nested attributes.
		n.set(asObject, n.Is(TooDeep) && !n.Is(Block))
		s.deriveSDKZeros(n)
	}
	if n.Is(NoRead) && s.options.Purpose == ForResource {
		s.Note(n, "A change made outside Terraform is not noticed.")
	}

	n.Fields = slices.DeleteFunc(n.Fields, s.leavesSchema)
	keyed := n.Parent != nil && n.Parent.Elem == n && n.Parent.Kind != value.Map && n.Parent.IsKeyed() && !n.Is(Key)
	for i, child := range n.children() {
		child.Index = i
		child.set(NotKey, keyed && !child.Is(Key))
		s.derive(child)
		n.below |= child.traits | child.below
	}
	n.set(demoted, declaredBlock && !n.Is(Block))
	n.set(OneElementType, n.Elem != nil && !n.Is(Block) && n.Holds(Dynamic))
	n.set(NeverReplaces, !n.Is(InReplace) && !n.Holds(Replace))
	s.encodeDefault(n)
}

// makePlainValue drops the roles that a resource's struct has, when a function takes or returns it.
func (n *Node) makePlainValue() {
	n.set(Optional, n.Is(Computed|Volatile|Block) && !n.Is(Required) || len(n.ChangesWith) > 0)
	n.set(Sensitive, n.Is(WriteOnly))
	n.traits &^= Computed | Volatile | Block | WriteOnly | KeepPrior | ResetsWhenRemoved
	n.ChangesWith = nil
}

func (n *Node) set(t Trait, when bool) {
	if when {
		n.traits |= t
	}
}

func (s *Scope) derivePresence(n *Node) {
	if n.Is(TooDeep) && !n.Is(Computed) {
		n.traits = n.traits&^Required | Optional
	}
	n.set(Computed|ChangesInUpdates, n.Is(Volatile) || len(n.ChangesWith) > 0)
	n.set(Optional, !n.Is(Required|Computed) && (n.IsPointer() || n.Is(Block) || n.goDefault.IsValid()))
	n.set(Required, !n.Is(Optional|Computed))
	if n.Is(Required) && !n.Is(Optional|Computed) && (n.Is(Supplied) || len(n.OnlyIf) > 0) {
		n.traits = n.traits&^Required | Optional | Mandatory
	}
	n.set(ReadOnly, n.Is(Computed) && !n.Is(Optional))
	n.set(OptionalComputed, n.Is(Optional) && (n.Is(Computed) || n.Is(KeepPrior) && n.goDefault.IsValid()))
}

func (s *Scope) inherit(n *Node) {
	if parent := n.Parent; parent != nil {
		n.traits |= parent.traits & (InReadOnly | InPlainValue | InReplace | Secret | WriteOnly)
		n.set(InPlainValue, parent.Elem != nil && parent.Elem.Kind != value.Object || n.IsMapKey() || parent.Is(asObject|asTuple))
		n.set(Sensitive, parent.Is(Sensitive) && s.isBlockBody(parent))
	}
	n.set(InReadOnly, n.Is(ReadOnly))
	n.set(InReplace, n.Is(Replace))
	n.set(Secret, n.Is(Sensitive|WriteOnly) || n.Is(Computed) && s.options.Purpose == ForEphemeral)
	n.set(HasModifiers, len(n.Modifiers) > 0)
	n.set(HasCanonicalForm, len(n.canonical) > 0 || n.HasFormsByKey())
	n.set(HasDestroyChecks, len(n.DestroyChecks) > 0)
	n.set(Fractional, n.Kind == value.Dynamic || n.Kind == value.Number && n.scalar.sure == 0)
	n.set(Dynamic, n.Kind == value.Dynamic)
}

// isBlockBody reports whether n's fields are written one a line, as only then can they be blocks.
func (s *Scope) isBlockBody(n *Node) bool {
	return n.Parent == nil || n.Is(Block) || !n.isField() && n.Parent.Is(Block)
}

// deriveNull settles what a null means for the field n.
func (s *Scope) deriveNull(n *Node) {
	neverNull := n.Is(Block) && (n.Is(InReadOnly) || s.isBlockBody(n.Parent))
	if n.Is(InReadOnly) && !n.Is(Computed) || !s.isBlockBody(n.Parent) {
		n.traits &^= Block
	}
	if !n.Is(Optional) || n.Is(Computed|Timeouts|Mandatory) || n.goDefault.IsValid() {
		return
	}
	// Only an attribute that can be Computed may keep a stored zero, and none around a write-only value can.
	if s.model.FromSDK && !n.Is(Block|WriteOnly|InReadOnly|InPlainValue) && !n.Parent.Is(Timeouts) && !n.declares(WriteOnly) {
		n.set(SDKZeroIsUnset|ZeroIsNull, n.Kind.IsScalar() && (n.IsPointer() || n.Base.Kind() != reflect.Struct) || n.Elem != nil)
	}
	if n.IsPointer() {
		return
	}
	n.set(FilledFromDefaults, n.Kind == value.Object && !n.Is(InReadOnly))
	n.set(ZeroIsNull, !neverNull && (n.Base.Kind() == reflect.String && n.Kind == value.String || n.isNilable() && n.Base.Kind() != reflect.Interface))
}

// declares is Holds for a node whose children are not yet derived.
func (n *Node) declares(t Trait) (found bool) {
	n.walk(func(part *Node) { found = found || part.Is(t) })
	return found
}

func (n *Node) isNilable() bool {
	kind := n.Go.Kind()
	return kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map || kind == reflect.Interface
}

// leavesSchema reports whether the field is no attribute, and keeps it if it is private.
func (s *Scope) leavesSchema(field *Node) bool {
	// What only a resource has is no result of a data source, be the model its own or one of a list of results.
	inResult := s.options.Purpose == ForDataSource && field.Parent.Is(InReadOnly)
	field.set(ignored, (len(s.lookups) > 0 || inResult) && field.Is(NoRead|WriteOnly|Local))
	field.set(ignored, inResult && field.Base == s.options.Language.Timeouts)
	if field.Is(private) && !field.Is(ignored) && (s.options.Purpose == ForResource || s.options.Purpose == ForEphemeral) {
		if field.Parent != s.model.Root {
			s.Failf(field, "private state belongs to the resource as a whole; move the field to the top level")
		}
		if err := diag.Guard(func() error { _, err := json.Marshal(field.probe.Interface()); return err }); errors.As(err, new(*json.UnsupportedTypeError)) {
			s.Failf(field, "private state is stored as JSON, which cannot hold a %s; change the type", field.Go)
		}
		s.model.Private = append(s.model.Private, field)
	}
	return field.Is(ignored | private)
}

func (s *Scope) encodeDefault(n *Node) {
	if !n.goDefault.IsValid() {
		return
	}
	encoded, err := n.Encode(n.goDefault)
	switch {
	case err != nil:
		s.Failf(n, "the default cannot be sent to Terraform: %v", err)
	case encoded.IsNull():
		s.Failf(n, "the default is nil; give a value, or drop Default and tag the field optional")
	case n.Is(Timeouts):
		s.model.DefaultTimeouts = encoded
	case !n.Is(InReadOnly):
		n.Default = encoded
	}
}

// attachCheck gives c to the node from which all its inputs can be reached.
func (s *Scope) attachCheck(c *Check) {
	var at *Node
	for _, input := range c.Inputs {
		switch {
		case input.Is(InReadOnly) && !input.under(func(n *Node) bool { return n.Is(InReadOnly) }) && len(s.lookups) == 0 && len(c.Inputs) > 1:
			s.Failf(input, "a rule reads this computed field, which no configuration can set; remove it from the rule")
			return
		case input.isDropped() || input.Is(InReadOnly):
			// A struct can serve as input in one place and as output in another.
			return
		case input.IsMapKey() && len(c.Inputs) > 1:
			s.Failf(input, "a rule over several fields cannot read a map's keys one by one; give it the whole map")
			return
		case at == nil || at.enclosingElement() != input.enclosingElement() && at.enclosingElement().Contains(input):
			at = input
		case at.enclosingElement() == input.enclosingElement():
			for !at.Contains(input) {
				at = at.Parent
			}
		case !input.enclosingElement().Contains(at):
			s.Failf(input, "a rule joins this field with %s, but they lie in different collections; give it the whole collections", at.GoName())
			return
		}
	}
	if len(c.Inputs) > 1 && slices.Contains(c.Inputs, at) && at.isField() {
		at = at.Parent
	}
	at.Checks = append(at.Checks, c)
	for _, input := range c.Inputs {
		if c.Exclusive && len(c.Inputs) > 1 && input.Is(Required) && input.Parent == at && len(s.lookups) == 0 {
			s.Failf(input, "the field is required, so a field that a rule sets against it could never be used; tag it optional, or make it a pointer")
		}
		input.notes = append(input.notes, c.Doc)
	}
}
