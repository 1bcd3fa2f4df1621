package example

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/schema"
)

// argument is an attribute of a block or of its nested blocks. The for_each of a dynamic block has that block's field.
type argument struct {
	*hclsyntax.Attribute
	field  *schema.Field
	parent *schema.Object
	path   string // with the names of the blocks around it, such as auth.code
}

func (a argument) shape() values.Shape { return values.Root(a.parent).Child(a.field.Name) }

// arguments returns those of a declaration that its schema knows.
func (c *Catalog) arguments(d source.Declaration) []argument {
	return argumentsIn(d.Body, c.job.Object(subjectOf(d)), "")
}

func argumentsIn(body *hclsyntax.Body, o *schema.Object, prefix string) (all []argument) {
	if o == nil {
		return nil
	}
	for _, attribute := range source.Attributes(body) {
		if f := o.Field(attribute.Name); f != nil {
			all = append(all, argument{attribute, f, o, prefix + f.Name})
		}
	}
	for _, block := range body.Blocks {
		f, contents := o.Field(block.Type), hclsyntax.Blocks{block}
		if each := block.Body.Attributes["for_each"]; block.Type == "dynamic" && each != nil && len(block.Labels) == 1 && o.Field(block.Labels[0]) != nil {
			f, contents = o.Field(block.Labels[0]), block.Body.Blocks
			all = append(all, argument{each, f, o, prefix + f.Name})
		}
		for _, content := range contents {
			if f != nil {
				all = append(all, argumentsIn(content.Body, f.Object, prefix+f.Name+".")...)
			}
		}
	}
	return all
}
