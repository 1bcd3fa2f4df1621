package attrtree

import (
	"cmp"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/plumb-tf/plumb/internal/provider/value"
)

// Protocol returns the schema to give Terraform.
func (m *Model) Protocol(version int64) *tfprotov6.Schema {
	return &tfprotov6.Schema{Version: version, Block: m.Root.block()}
}

// body returns the object whose fields are written inside the nested attribute or block n.
func (n *Node) body() *Node {
	if n.Elem != nil {
		return n.Elem
	}
	return n
}

func (n *Node) sortedFields() []*Node {
	return slices.SortedFunc(slices.Values(n.body().Fields), func(a, b *Node) int { return cmp.Compare(a.Name, b.Name) })
}

func (n *Node) block() *tfprotov6.SchemaBlock {
	block := &tfprotov6.SchemaBlock{
		Description:        n.Description(),
		DescriptionKind:    tfprotov6.StringKindMarkdown,
		Deprecated:         n.Deprecation != "",
		DeprecationMessage: n.Deprecation,
	}
	for _, field := range n.sortedFields() {
		if field.Is(Block) {
			block.BlockTypes = append(block.BlockTypes, field.nestedBlock())
		} else {
			block.Attributes = append(block.Attributes, field.attribute())
		}
	}
	return block
}

var (
	blockNesting = map[value.Kind]tfprotov6.SchemaNestedBlockNestingMode{
		value.Object: tfprotov6.SchemaNestedBlockNestingModeSingle,
		value.List:   tfprotov6.SchemaNestedBlockNestingModeList,
		value.Set:    tfprotov6.SchemaNestedBlockNestingModeSet,
		value.Map:    tfprotov6.SchemaNestedBlockNestingModeMap,
	}
	objectNesting = map[value.Kind]tfprotov6.SchemaObjectNestingMode{
		value.Object: tfprotov6.SchemaObjectNestingModeSingle,
		value.List:   tfprotov6.SchemaObjectNestingModeList,
		value.Set:    tfprotov6.SchemaObjectNestingModeSet,
		value.Map:    tfprotov6.SchemaObjectNestingModeMap,
	}
)

func (n *Node) nestedBlock() *tfprotov6.SchemaNestedBlock {
	nested := &tfprotov6.SchemaNestedBlock{TypeName: n.Name, Block: n.block(), Nesting: blockNesting[n.Kind]}
	switch {
	case n.Wrapper() != value.Null:
		nested.Nesting, nested.MaxItems = blockNesting[n.Wrapper()], 1
		if n.Is(Required) {
			nested.MinItems = 1
		}
	case n.Is(FilledFromDefaults | asGroup):
		nested.Nesting = tfprotov6.SchemaNestedBlockNestingModeGroup
	case n.Is(Required) && n.Kind == value.Object:
		nested.MinItems, nested.MaxItems = 1, 1
	case n.Kind == value.List || n.Kind == value.Set:
		nested.MinItems, nested.MaxItems = int64(n.MinItems), int64(n.MaxItems)
		if n.Is(Required) {
			nested.MinItems = max(nested.MinItems, 1)
		}
	}
	return nested
}

// IsPlannedByProvider reports whether the attribute must be Computed for Terraform to accept its plan.
func (n *Node) IsPlannedByProvider() bool {
	return !n.Is(Block) && (n.Is(Computed|InReadOnly|FilledFromDefaults|Supplied) || n.HasDefault() || n.Is(SDKZeroIsUnset) && n.model.purpose == ForResource)
}

func (n *Node) attribute() *tfprotov6.SchemaAttribute {
	attribute := &tfprotov6.SchemaAttribute{
		Name:               n.Name,
		Description:        n.Description(),
		DescriptionKind:    tfprotov6.StringKindMarkdown,
		Required:           n.Is(Required) && !n.Is(InReadOnly),
		Optional:           n.Is(Optional) && !n.Is(InReadOnly) && n.Merges == nil,
		Computed:           n.IsPlannedByProvider() && !n.model.purpose.isInput(),
		Sensitive:          n.isMarkedSensitive(),
		WriteOnly:          n.Is(WriteOnly),
		Deprecated:         n.Deprecation != "",
		DeprecationMessage: n.Deprecation,
	}
	if !n.IsNested() {
		attribute.Type = n.ProtocolType(false)
		return attribute
	}
	attribute.NestedType = &tfprotov6.SchemaObject{Nesting: objectNesting[n.Kind]}
	for _, field := range n.sortedFields() {
		attribute.NestedType.Attributes = append(attribute.NestedType.Attributes, field.attribute())
	}
	return attribute
}

// IsHiddenInConfiguration reports whether Terraform writes null for n when it generates a configuration.
func (n *Node) IsHiddenInConfiguration() bool { return !n.Is(Block) && n.isMarkedSensitive() }

// isMarkedSensitive lifts a mark from where the protocol has no place for it to the attribute around it.
func (n *Node) isMarkedSensitive() bool {
	if !n.IsNested() {
		return n.Holds(Sensitive)
	}
	return n.Is(Sensitive) || slices.ContainsFunc(n.children(), func(part *Node) bool { return !part.isField() && part.Is(Sensitive) })
}

// ProtocolType returns the type of n's values. With omissible, an object may leave out its optional attributes.
func (n *Node) ProtocolType(omissible bool) tftypes.Type {
	switch n.Kind {
	case value.Bool:
		return tftypes.Bool
	case value.Number:
		return tftypes.Number
	case value.String:
		return tftypes.String
	case value.List:
		return tftypes.List{ElementType: n.Elem.ProtocolType(omissible)}
	case value.Set:
		return tftypes.Set{ElementType: n.Elem.ProtocolType(omissible)}
	case value.Map:
		return tftypes.Map{ElementType: n.Elem.ProtocolType(omissible)}
	case value.Object:
		if n.IsTuple() {
			tuple := tftypes.Tuple{ElementTypes: make([]tftypes.Type, len(n.Fields))}
			for i, field := range n.Fields {
				tuple.ElementTypes[i] = field.ProtocolType(omissible)
			}
			return tuple
		}
		object := tftypes.Object{AttributeTypes: make(map[string]tftypes.Type, len(n.Fields))}
		for _, field := range n.Fields {
			object.AttributeTypes[field.Name] = field.ProtocolType(omissible)
			if omissible && field.Is(Optional) {
				if object.OptionalAttributes == nil {
					object.OptionalAttributes = map[string]struct{}{}
				}
				object.OptionalAttributes[field.Name] = struct{}{}
			}
		}
		return object
	}
	return tftypes.DynamicPseudoType
}

func (n *Node) wireType() *value.Type {
	switch {
	case n.Elem != nil:
		return &value.Type{Kind: n.Kind, Elem: n.Elem.wireType(), Boxed: n.Is(Block) && n.Holds(Dynamic)}
	case n.Kind != value.Object:
		return &value.Type{Kind: n.Kind}
	}
	names, parts := make([]string, len(n.Fields)), make([]*value.Type, len(n.Fields))
	for i, field := range n.Fields {
		names[i], parts[i] = field.Name, field.wireType()
	}
	if n.IsTuple() {
		return &value.Type{Kind: value.Tuple, Parts: parts, Positional: true}
	}
	object := value.ObjectType(names, parts)
	object.Wrapper = n.Wrapper()
	if n.Is(asGroup) && n.Is(Block) {
		object.Vacant = n.Absent()
	}
	return object
}
