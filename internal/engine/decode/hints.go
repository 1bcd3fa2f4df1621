package decode

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/suggest"
	"github.com/plumb-tf/plumb/internal/schema"
)

const (
	unsupportedArgument = "Unsupported argument"
	unsupportedBlock    = "Unsupported block type"
)

// withHints rewrites HCL's complaints about a block written as an argument, and the reverse, to
// show the valid spelling.
func (l *layout) withHints(problems hcl.Diagnostics, body hcl.Body) hcl.Diagnostics {
	if len(problems) == 0 {
		return nil
	}
	var swapped hcl.BodySchema
	for _, f := range l.fields {
		if f.Block {
			swapped.Attributes = append(swapped.Attributes, hcl.AttributeSchema{Name: f.Name})
		} else {
			swapped.Blocks = append(swapped.Blocks, hcl.BlockHeaderSchema{Type: f.Name})
		}
	}
	content, _, _ := body.PartialContent(&swapped)
	hints := map[hcl.Range]string{}
	for name, argument := range content.Attributes {
		hints[argument.NameRange] = notAnArgument(l.fields[l.index[name]])
	}
	for _, block := range content.Blocks {
		hints[block.TypeRange] = l.notABlock(block.Type)
	}
	for _, d := range problems {
		if d.Subject != nil && hints[*d.Subject] != "" && (d.Summary == unsupportedArgument || d.Summary == unsupportedBlock) {
			d.Detail = hints[*d.Subject]
		}
	}
	return problems
}

func notAnArgument(f *field) string {
	header := f.Name
	if f.Nesting == schema.Map {
		header += ` "key"`
	}
	hint := fmt.Sprintf("%q is a block type, not an argument. Write it without the equals sign:\n\n  %s {\n    ...\n  }", f.Name, header)
	if f.IsCollection() {
		hint += fmt.Sprintf("\n\nRepeat the block for each element, or generate the blocks with dynamic %q.", f.Name)
	}
	return hint
}

// notABlock explains why a body cannot hold blocks of this name.
func (l *layout) notABlock(name string) string {
	i, found := l.index[name]
	if !found {
		var names []string
		for _, f := range l.fields {
			if f.takesBlocks() {
				names = append(names, f.Name)
			}
		}
		return fmt.Sprintf("There is no block type named %q here.%s", name, suggest.Closest(name, names))
	}
	example := "..."
	switch ty := l.fields[i].Type; {
	case ty.IsMapType() && ty.ElementType().IsObjectType():
		example = "{\n    key = { ... }\n  }"
	case ty.IsMapType() || ty.IsObjectType() || !ty.IsCollectionType() && ty.HasDynamicTypes():
		example = "{\n    ...\n  }"
	case ty.IsCollectionType() && ty.ElementType().IsObjectType():
		example = "[\n    { ... },\n    { ... },\n  ]"
	case ty.IsCollectionType():
		example = "[...]"
	}
	return fmt.Sprintf("%q is an argument, not a block type. Write it once, with an equals sign:\n\n  %s = %s", name, name, example)
}
