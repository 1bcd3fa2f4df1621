package schema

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
	finders := []func(*Node) string{s.wrongName, wrongShape, wrongWrapper, s.wrongPresence, wrongNesting, s.wrongSecret, s.wrongLocal, wrongKey, wrongPlanRule}
	if s.options.Purpose == ForFunction {
		finders = finders[:2]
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
	case n.Is(Plain):
		// The attributes of an object type may have any name.
	case !IsValidName(n.Name):
		return "the name " + n.Name + ` is not valid in Terraform; give one of a-z, 0-9 and _ with tf:"name"`
	case n.Parent == s.model.Root && slices.Contains(reservedNames[s.options.Purpose], n.Name):
		return "Terraform reserves the name " + n.Name + ` here; give another with tf:"name"`
	}
	return ""
}

func wrongShape(n *Node) string {
	switch {
	case n.Kind == value.Object && len(n.Fields) == 0 && n.Parent != nil && n.Base.Size() > 0 && !n.Is(Output) && !hasExportedField(n.Base):
		return n.Base.String() + ` has no exported field; give it MarshalText and UnmarshalText, or tag the field tf:"-"`
	case n.Is(asSet|Unordered) && n.Kind != value.List && n.Kind != value.Set && (n.Kind != value.Object || n.Is(Unordered)):
		return "set and unordered apply to slices; remove the option"
	case n.isMapKey() && (n.Kind != value.String || n.IsPointer()):
		return "the keys of a Terraform map are strings; use a string type, or one with MarshalText and UnmarshalText"
	case !n.isField() && (n.Is(Required|Optional|Computed|Volatile|Block|NoRead|private) || n.goDefault.IsValid() || len(n.ChangesWith) > 0):
		return "only a field can be required, optional, computed, noread, private or a block, or have a default; declare it on the field"
	case n.Elem != nil && n.Holds(Dynamic) && (n.Kind == value.Set || !n.Is(Block)):
		return "Terraform allows dynamic values in a list or map of blocks, but in no other collection; tag the field block and not set, or hold the value as json.RawMessage"
	}
	return ""
}

func wrongWrapper(n *Node) string {
	switch {
	case n.Is(asList) && (n.Kind != value.Object || n.Is(asSet)):
		return "list makes a block that is one struct a list of at most one, and does not go with set; remove the option"
	case n.Kind != value.Object || !n.Is(asList|asSet) || n.Is(Output):
	case !n.Is(Block):
		return "set and list apply to a struct only if it is a block; add the block option, and give it to the structs around this one"
	case n.Is(Filled | Timeouts):
		return "a list or set of at most one block is empty when the block is left out; make the field a pointer, or tag it required"
	case n.Holds(Dynamic):
		return "a list or set of at most one block cannot hold a dynamic value; use a slice with MaxLength(1)"
	}
	return ""
}

func (s *Scope) wrongLocal(n *Node) string {
	switch {
	case !n.Is(Local) || s.options.Purpose != ForResource:
	case n.Parent != s.model.Root:
		return "a local setting belongs to the resource as a whole; move the field to the top level"
	case n.Holds(Computed | Trigger | WriteOnly | NoRead | Identity):
		return "the API never sees a local setting, so it cannot be computed, replace, writeonly, noread or identity; remove one option"
	}
	return ""
}

func hasExportedField(t reflect.Type) bool {
	return slices.ContainsFunc(reflect.VisibleFields(t), reflect.StructField.IsExported)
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
	case n.Is(Output | Timeouts):
	case n.Is(Chosen) && n.Is(Computed) && !n.isNilable() && !n.Is(alternative):
		return "the server chooses this field when it is left out, and a zero " + n.Go.String() + " cannot say that it was; make it a pointer"
	case n.Is(Optional) && !n.isNilable() && !n.Is(ZeroIsNull|Filled|Computed) && !n.goDefault.IsValid():
		return "the field is optional, and a zero " + n.Go.String() + " cannot say that it was left out; make it a pointer, or give it a Default"
	case n.Is(Required) && n.Parent.Is(Filled):
		return "the field is required, but " + n.Parent.GoName() + " is filled from defaults when left out; give the field a Default, tag it optional, or make " + n.Parent.goName + " a pointer or required"
	}
	return ""
}

func wrongNesting(n *Node) string {
	switch {
	case n.Is(asObject) && (n.Is(Block) || n.body().Kind != value.Object):
		return "object applies to a struct, or a slice or map of structs, that is no block; remove an option"
	case n.Is(Block) && !n.IsNested():
		return "a block is a struct, or a slice or map of structs; remove the block option"
	case n.Is(Block) && (n.Is(Computed|WriteOnly) || n.HasDefault()):
		return "Terraform does not let a block be computed or write-only, or have a default; declare that on the block's fields, or remove the block option"
	case n.Is(Block) && n.Elem != nil && n.IsPointer():
		return "repeated blocks are never null, only absent; use the slice or map without a pointer"
	case !n.Is(Plain) || n.Parent.Is(Output):
	case n.Is(Computed|Filled) || n.Is(WriteOnly) && !n.Parent.Is(WriteOnly) || n.HasDefault():
		if n.under(func(above *Node) bool { return above.Is(asObject) }) {
			return "Terraform treats an attribute tagged object as one value, so nothing inside can be computed, write-only or defaulted; remove the object option"
		}
		return "Terraform treats a collection of collections as one value, so nothing inside can be computed, write-only or defaulted; wrap the inner collection in a struct"
	}
	return ""
}

func (s *Scope) wrongSecret(n *Node) string {
	switch {
	case !n.Is(WriteOnly):
	case s.options.Purpose != ForResource && s.options.Purpose != ForAction:
		return "only a resource or an action has write-only attributes; tag the field sensitive"
	case n.Is(Computed|Filled) || n.HasDefault():
		return "a write-only value is never planned, so it cannot be computed or defaulted; make it a plain optional field or a pointer"
	case n.Is(Trigger | Key):
		return "a write-only value is never stored, so no change of it can be seen; pair it with a noread field, such as a version, and declare this there"
	case n.IsInSet():
		return "Terraform allows no write-only value in or as a set; tag the slice unordered instead"
	case n.under(func(above *Node) bool { return above.Kind == value.Map && above.Holds(Dynamic) }):
		return "Terraform cannot plan a write-only value in a map of blocks that also holds a dynamic value; use a slice of blocks with a key"
	case n.under(func(above *Node) bool { return above.IsPlannedByProvider() }):
		return "Terraform allows no write-only value under a computed or defaulted attribute; make the parent a plain pointer or a block"
	}
	return ""
}

func wrongKey(n *Node) string {
	switch {
	case !n.Is(Key) || n.Is(Output) && !n.Is(ReadOnly):
	case n.Holds(NoRead):
		return "a key pairs elements with the API's answer, so it must be read back; choose another key"
	case n.Holds(Computed|Chosen) && (n.Parent == nil || !n.Parent.Is(Output)):
		return "a key pairs configured elements, so the configuration must decide it; choose a field that is not computed"
	case n.isField() && n.Parent.isField() && n.enclosingElement().Parent != nil && !n.enclosingElement().Parent.IsKeyed():
		return "a key is a direct field of the element; declare it on " + n.Parent.GoName()
	}
	return ""
}

func wrongPlanRule(n *Node) string {
	switch {
	case n.isMapKey() && n.Is(Trigger|Modified|KeepPrior|Key):
		return "a map's keys take validators and canonical forms only; declare this on the map"
	case n.Is(KeepPrior) && !n.Is(Computed|Output) && !n.HasDefault():
		return "Terraform lets only a computed or defaulted field keep its prior value; tag it optional,computed or remove KeepPrior"
	case n.Is(KeepPrior) && n.Is(Fickle):
		return "the field both keeps its prior value and is volatile or changes with others; keep one"
	}
	for _, source := range n.ChangesWith {
		if !n.Is(Output) && source.isDropped() || !source.enclosingElement().Contains(n) || source.Contains(n) {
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
			s.Failf(owner, "the default %s fails the validator of %s (%v); change one of them", owner.Render(owner.Default), n.GoName(), err)
		}
	}
	for i := 0; i < v.Len() && !n.IsLeaf(); i++ {
		s.checkDefaultPart(owner, n.Part(i), v.At(i))
	}
}
