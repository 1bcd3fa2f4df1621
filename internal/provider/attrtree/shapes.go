package attrtree

import (
	"reflect"
	"slices"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// The functions here say why Terraform cannot have a node in the shape that is declared, or return "".

func wrongShape(n *Node) string {
	switch {
	case n.Kind == value.Object && len(n.Fields) == 0 && n.Parent != nil && n.Base.Size() > 0 && !n.Is(InReadOnly) && !hasExportedField(n.Base):
		return n.Base.String() + ` has no exported field; give it MarshalText and UnmarshalText, or tag the field tf:"-"`
	case n.Is(asSet|Unordered) && n.Kind != value.List && n.Kind != value.Set && (n.Kind != value.Object || n.Is(Unordered)):
		return "set and unordered apply to slices; remove the option"
	case n.IsMapKey() && (n.Kind != value.String || n.IsPointer()):
		return "the keys of a Terraform map are strings; use a string type, or one with MarshalText and UnmarshalText"
	case !n.isField() && (n.Is(Required|Optional|Computed|Volatile|Block|NoRead|private) || n.goDefault.IsValid() || len(n.ChangesWith) > 0):
		return "only a field can be required, optional, computed, noread, private or a block, or have a default; declare it on the field"
	case n.Is(asTuple) && (n.IsLeaf() || n.Is(Block|Timeouts) || n.Parent == nil):
		return "tuple applies to a struct in a model, or a slice or map of structs, that is no block; remove an option"
	}
	return ""
}

func (s *Scope) wrongDynamic(n *Node) string {
	switch {
	case !n.Holds(Dynamic):
	case n.Kind == value.Set && n.IsNested() && s.options.Purpose != ForFunction:
		return "Terraform allows no dynamic value in a set of blocks or nested attributes; tag the field unordered in place of set, or object"
	case n.Is(OneElementType) && n.Is(demoted):
		return "these blocks are an attribute here, in which their dynamic values could not differ in type; declare a struct for this use, or hold the value as json.RawMessage"
	case !n.under(func(above *Node) bool { return above.Is(OneElementType) }):
	case !n.Parent.Is(InReadOnly) && !n.Is(InPlainValue) && n.IsPlannedByProvider() || len(n.ChangesWith) > 0 && s.options.Purpose == ForResource:
		return "the elements around this field have one type, so a dynamic value in them cannot be computed or defaulted on its own; tag the collection block"
	case n.Is(WriteOnly) && n.under(func(above *Node) bool { return above.Is(OneElementType) && !above.Is(WriteOnly) }):
		return "the elements around this field have one type, which is stored, so a dynamic value in them cannot be write-only; tag the collection block"
	}
	return ""
}

func wrongGroup(n *Node) string {
	switch {
	case !n.Is(asGroup) || n.Is(InReadOnly):
	case n.Kind != value.Object || !n.Is(Block|demoted) || !n.IsPointer() || n.Is(asList|asSet|Required|Timeouts):
		return "group applies to an optional block that is a pointer to a struct, without list or set; remove an option"
	case !slices.ContainsFunc(n.Fields, func(field *Node) bool { return field.Is(Required) }):
		return "only a required field tells an empty group block from one that is left out; remove the pointer and the group option"
	}
	return ""
}

func wrongWrapper(n *Node) string {
	switch {
	case n.Is(asList) && (n.Kind != value.Object || n.Is(asSet)):
		return "list makes a block that is one struct a list of at most one, and does not go with set; remove the option"
	case n.Kind != value.Object || !n.Is(asList|asSet) || n.Is(InReadOnly):
	case !n.Is(Block):
		return "set and list apply to a struct only if it is a block; add the block option, and give it to the structs around this one"
	case n.Is(FilledFromDefaults | Timeouts):
		return "a list or set of at most one block is empty when the block is left out; make the field a pointer, or tag it required"
	case n.Holds(Dynamic):
		return "a list or set of at most one block cannot hold a dynamic value; use a slice with MaxLength(1)"
	}
	return ""
}

func hasExportedField(t reflect.Type) bool {
	return slices.ContainsFunc(reflect.VisibleFields(t), reflect.StructField.IsExported)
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
	case !n.Is(InPlainValue) || n.Parent.Is(InReadOnly):
	case n.Is(Computed|FilledFromDefaults) || n.Is(WriteOnly) && !n.Parent.Is(WriteOnly) || n.HasDefault():
		if n.Parent.Is(asTuple) {
			return "Terraform treats a tuple as one value, so nothing inside can be computed, write-only or defaulted; declare that on the whole"
		}
		if n.under(func(above *Node) bool { return above.Is(asObject) }) {
			return "Terraform treats an attribute tagged object as one value, so nothing inside can be computed, write-only or defaulted; remove the object option"
		}
		return "Terraform treats a collection of collections as one value, so nothing inside can be computed, write-only or defaulted; wrap the inner collection in a struct"
	}
	return ""
}
