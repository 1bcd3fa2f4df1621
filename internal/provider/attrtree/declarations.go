package attrtree

import (
	"reflect"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

var reservedNames = map[Purpose][]string{
	ForResource:   {"count", "for_each", "depends_on", "provider", "lifecycle", "connection", "provisioner"},
	ForDataSource: {"count", "for_each", "depends_on", "provider", "lifecycle", "connection", "provisioner"},
	ForEphemeral:  {"count", "for_each", "depends_on", "provider", "lifecycle", "connection", "provisioner"},
	ForProvider:   {"alias", "version"},
}

// checkDeclaration reports the first thing that is wrong with n.
func (s *Scope) checkDeclaration(n *Node) {
	if n.problem != "" {
		return
	}
	finders := []func(*Node) string{s.wrongName, wrongShape, s.wrongDynamic, wrongWrapper, wrongGroup, s.wrongPresence, wrongNesting, s.wrongSecret, s.wrongLocal, wrongKey, wrongOptionalKey, wrongPlanRule,
		wrongCondition, wrongAccepted, s.wrongSupplied}
	if s.options.Purpose == ForFunction {
		finders = finders[:3]
	}
	for _, find := range finders {
		if problem := find(n); problem != "" {
			s.Failf(n, "%s", problem)
			return
		}
	}
}

func (s *Scope) wrongName(n *Node) string {
	seen := make(map[string]*Node, len(n.Fields))
	for _, field := range n.Fields {
		if twin := seen[field.Name]; twin != nil {
			return "the fields " + twin.goName + " and " + field.goName + " are both named " + field.Name + `; rename one with tf:"name"`
		}
		seen[field.Name] = field
	}
	switch {
	case !n.isField():
	case n.Is(InPlainValue):
		// The attributes of an object type may have any name.
	case !IsValidName(n.Name):
		return "the name " + n.Name + ` is not valid in Terraform; give one of a-z, 0-9 and _ with tf:"name"`
	case n.Parent == s.model.Root && slices.Contains(reservedNames[s.options.Purpose], n.Name):
		return "Terraform reserves the name " + n.Name + ` here; give another with tf:"name"`
	}
	return ""
}

func (s *Scope) wrongLocal(n *Node) string {
	switch {
	case !n.Is(Local) || s.options.Purpose != ForResource:
	case n.Parent != s.model.Root:
		return "a local setting belongs to the resource as a whole; move the field to the top level"
	case n.Holds(Computed | Replace | WriteOnly | NoRead | Identity):
		return "the API never sees a local setting, so it cannot be computed, replace, writeonly, noread or identity; remove one option"
	}
	return ""
}

func (s *Scope) wrongPresence(n *Node) string {
	switch {
	case !n.isField():
	case n.Is(Required) && n.Is(Optional|Computed):
		return "the field is required and also optional or computed; keep one"
	case n.goDefault.IsValid() && n.Is(Required|Computed):
		return "a field with a default is optional, and the default leaves the server nothing to compute; remove the tag's option, or Default"
	case n.Is(Computed) && s.options.Purpose == ForProvider:
		return "nothing can compute a provider's argument; tag it optional, and fill it in where you configure the client"
	case n.Is(Computed) && s.options.Purpose.isInput():
		return "this model holds only arguments, and nothing can compute one; tag it optional, or declare a struct for the arguments alone"
	case n.Is(InReadOnly|Timeouts|Mandatory) || n.Is(ResetsWhenRemoved) && n.Base.Kind() == reflect.String:
	case n.Is(OptionalComputed) && n.Is(Computed) && !n.isNilable() && !n.Is(alternative):
		return "the server chooses this field when it is left out, and a zero " + n.Go.String() + " cannot say that it was; make it a pointer"
	case n.Is(Optional) && !n.isNilable() && !n.Is(ZeroIsNull|FilledFromDefaults|Computed) && !n.goDefault.IsValid():
		return "the field is optional, and a zero " + n.Go.String() + " cannot say that it was left out; make it a pointer, or give it a Default"
	case n.Is(Required) && n.Parent.Is(FilledFromDefaults):
		return "the field is required, but " + n.Parent.GoName() + " is filled from defaults when left out; give the field a Default, tag it optional, or make " + n.Parent.goName + " a pointer or required"
	}
	return ""
}

func (s *Scope) wrongSecret(n *Node) string {
	switch {
	case !n.Is(WriteOnly):
	case s.options.Purpose != ForResource && s.options.Purpose != ForAction:
		return "only a resource or an action has write-only attributes; tag the field sensitive"
	case n.Is(Computed|FilledFromDefaults) || n.HasDefault():
		return "a write-only value is never planned, so it cannot be computed or defaulted; make it a plain optional field or a pointer"
	case n.Is(Replace | Key):
		return "a write-only value is never stored, so no change of it can be seen; pair it with a noread field, such as a version, and declare this there"
	case n.IsInSet():
		return "Terraform allows no write-only value in or as a set; tag the slice unordered instead"
	case n.under(func(above *Node) bool { return above.Kind == value.Map && above.Holds(Dynamic) && !above.Is(WriteOnly) }):
		return "Terraform cannot plan a write-only value in a map of blocks that also holds a dynamic value; use a slice of blocks with a key"
	case n.under(func(above *Node) bool { return above.IsPlannedByProvider() }):
		return "Terraform allows no write-only value under a computed or defaulted attribute; make the parent a plain pointer or a block"
	}
	return ""
}

func wrongKey(n *Node) string {
	switch {
	case !n.Is(Key) || n.Is(InReadOnly) && !n.Is(ReadOnly):
	case n.Holds(NoRead):
		return "a key pairs elements with the API's answer, so it must be read back; choose another key"
	case n.Holds(Computed|OptionalComputed) && (n.Parent == nil || !n.Parent.Is(InReadOnly)):
		return "a key pairs configured elements, so the configuration must decide it; choose a field that is not computed, or declare OptionalKey"
	case n.isField() && n.Parent.isField() && n.enclosingElement().Parent != nil && !n.enclosingElement().Parent.IsKeyed():
		return "a key is a direct field of the element; declare it on " + n.Parent.GoName()
	}
	return ""
}

func wrongOptionalKey(n *Node) string {
	switch {
	case !n.Is(OptionalKey) || n.Is(InReadOnly) && !n.Is(ReadOnly) || n.isField() && n.Parent.enclosingElement().Parent == nil:
	case !n.isField() || n.Parent.isField() || !n.Kind.IsScalar():
		return "an optional key is a string or number, and a direct field of the element; declare it on one"
	case !n.Is(Optional) || n.HasDefault() || n.Is(NoRead|WriteOnly|Supplied):
		return "an optional key is optional, has no default, and is read back; change the tag, or declare Key"
	case n.Parent.Parent.Kind != value.Map && (n.Parent.Parent.IsKeyed() || n.Parent.OptionalKeyField() != n):
		return "an element with an optional key has no other key; keep one"
	}
	return ""
}

func wrongPlanRule(n *Node) string {
	switch {
	case n.IsMapKey() && n.Is(Replace|HasModifiers|KeepPrior|Key):
		return "a map's keys take validators and canonical forms only; declare this on the map"
	case n.Is(KeepPrior) && !n.Is(Computed|InReadOnly) && !n.HasDefault():
		return "Terraform lets only a computed or defaulted field keep its prior value; tag it optional,computed or remove KeepPrior"
	case n.Is(KeepPrior) && n.Is(ChangesInUpdates):
		return "the field both keeps its prior value and is volatile or changes with others; keep one"
	}
	for _, source := range n.ChangesWith {
		if !n.Is(InReadOnly) && source.isDropped() || !source.enclosingElement().Contains(n) || source.Contains(n) {
			return "ChangesWith names " + source.GoName() + ", which is not a field beside or above this one; name a whole collection rather than its elements"
		}
		if source.Is(WriteOnly) {
			return "ChangesWith names " + source.GoName() + ", a write-only value, whose changes cannot be seen; name the field that triggers sending it"
		}
	}
	return ""
}

// checkDefault holds a default to the validators that a configured value would meet.
func (s *Scope) checkDefault(n *Node) {
	if n.HasDefault() {
		s.checkDefaultPart(n, n, n.Default)
	}
}

func (s *Scope) checkDefaultPart(owner, n *Node, v value.Value) {
	if v.IsNull() || n.Is(ReadOnly) {
		return
	}
	for _, c := range n.Checks {
		if len(c.Inputs) > 1 || c.Advice {
			continue
		}
		if err := c.Run([]value.Value{v}); err != nil {
			s.Failf(owner, "the default %s fails the validator of %s (%v); change one of them", owner.renderAuthored(owner.Default, maxRendered), n.GoName(), err)
		}
	}
	for i := 0; i < v.Len() && !n.IsLeaf(); i++ {
		s.checkDefaultPart(owner, n.Part(i), v.At(i))
	}
}
