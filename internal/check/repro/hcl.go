// Package repro writes configurations as HCL, and findings as folders that Terraform runs.
package repro

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

type mark string

// Late marks a known value that is to be unknown until apply. It is written as the output of a
// terraform_data resource. cty moves a mark inside a set to the whole set.
const Late mark = "late"

// Name is the label of a Block that has none.
const Name = "test"

// Block is a provider, resource, data or ephemeral block.
type Block struct {
	finding.Subject
	Name   string
	Alias  string // of its provider, with the dot; may be empty
	Schema *schema.Object
	// Value may hold unknowns, which become variables, and values marked Late. Either kind of list,
	// set or map of blocks becomes a dynamic block.
	Value     cty.Value
	DependsOn []string
}

// HCL returns the blocks, after the variables and terraform_data resources that they refer to.
// provider is the provider's local name.
func HCL(provider string, blocks ...Block) string {
	w := &writer{}
	var text strings.Builder
	for _, b := range blocks {
		body := w.body(b.Schema, b.Value)
		if b.Kind == finding.Provider {
			fmt.Fprintf(&text, "provider %s {\n%s}\n\n", quote(provider), orExplicitNull(body, b.Schema))
			continue
		}
		if len(b.DependsOn) > 0 {
			body = "depends_on = [" + strings.Join(b.DependsOn, ", ") + "]\n\n" + body
		}
		if !strings.HasPrefix(b.Type, provider+"_") || b.Alias != "" {
			body = "provider = " + provider + b.Alias + "\n" + body
		}
		if b.Name == "" {
			b.Name = Name
		}
		fmt.Fprintf(&text, "%s %s %s {\n%s}\n\n", b.Kind, quote(b.Type), quote(b.Name), body)
	}
	return string(hclwrite.Format([]byte(strings.TrimSpace(w.preamble.String()+text.String()) + "\n")))
}

// Call returns a resource that calls a function of the provider, after the variables that it refers to.
// An output would not do, as an apply does not evaluate it again.
func Call(provider, function string, arguments []cty.Value) string {
	w := &writer{}
	var written []string
	for _, argument := range arguments {
		written = append(written, w.expression(argument, nil))
	}
	block := fmt.Sprintf("resource \"terraform_data\" %q {\ninput = provider::%s::%s(%s)\n}\n", Name, provider, function, strings.Join(written, ", "))
	return string(hclwrite.Format([]byte(w.preamble.String() + block)))
}

// orExplicitNull keeps a provider block from being empty, as Terraform would not validate it.
func orExplicitNull(body string, o *schema.Object) string {
	for _, f := range o.Fields {
		if body == "" && f.Optional {
			return f.Name + " = null\n"
		}
	}
	return body
}

type writer struct {
	preamble        strings.Builder
	unknowns, lates int
}

func (w *writer) body(o *schema.Object, v cty.Value) string {
	v, marks := v.Unmark()
	var attributes, blocks strings.Builder
	for _, f := range o.Fields {
		switch value := f.In(v); {
		case f.Block:
			blocks.WriteString(w.blocks(f, value.WithMarks(marks)))
		case !value.IsNull() || f.Required:
			fmt.Fprintf(&attributes, "%s = %s\n", f.Name, w.expression(value.WithMarks(marks), f.Object))
		}
	}
	return attributes.String() + blocks.String()
}

func (w *writer) blocks(f *schema.Field, v cty.Value) string {
	known, marks := v.Unmark()
	switch {
	case known.IsNull():
		return ""
	case !v.IsKnown():
		return dynamic(f, w.variable(cty.DynamicPseudoType), w.body(f.Object, values.Minimal(f.Object)))
	case v.HasMark(Late) && f.IsCollection():
		return dynamic(f, w.expression(v, nil), contentOf(f, known))
	}
	var text strings.Builder
	for key, object := range f.Objects(known) {
		label := ""
		if f.Nesting == schema.Map {
			label = " " + quote(key.AsString())
		}
		fmt.Fprintf(&text, "%s%s {\n%s}\n", f.Name, label, w.body(f.Object, object.WithMarks(marks)))
	}
	return text.String()
}

func dynamic(f *schema.Field, forEach, content string) string {
	labels := ""
	if f.Nesting == schema.Map {
		// Terraform refuses a label that is unknown.
		labels = "labels = [\"key\"]\n"
	}
	return fmt.Sprintf("dynamic %s {\nfor_each = %s\n%scontent {\n%s}\n}\n", quote(f.Name), forEach, labels, content)
}

// contentOf returns the content of a dynamic block that copies each element of its for_each.
func contentOf(f *schema.Field, collections ...cty.Value) string {
	var text strings.Builder
	for _, child := range f.Object.Fields {
		var used []cty.Value
		for _, collection := range collections {
			collection, _ = collection.UnmarkDeep()
			for _, object := range f.Objects(collection) {
				if value := child.In(object); !value.RawEquals(child.Empty()) {
					used = append(used, value)
				}
			}
		}
		source := f.Name + ".value." + child.Name
		switch {
		case len(used) == 0 && !child.Required && child.MinItems == 0:
		case !child.Block:
			fmt.Fprintf(&text, "%s = %s\n", child.Name, source)
		case child.IsCollection():
			text.WriteString(dynamic(child, source, contentOf(child, used...)))
		default:
			text.WriteString(dynamic(child, source+"[*]", contentOf(child, used...)))
		}
	}
	return text.String()
}

// expression writes a value. nested is the schema of the objects in it, if they have one.
func (w *writer) expression(v cty.Value, nested *schema.Object) string {
	if v.HasMark(Late) {
		known, _ := v.UnmarkDeep()
		w.lates++
		name := fmt.Sprintf("late_%d", w.lates)
		input := w.expression(known, nested)
		fmt.Fprintf(&w.preamble, "resource \"terraform_data\" %q {\ninput = %s\n}\n\n", name, input)
		return "terraform_data." + name + ".output"
	}
	v, _ = v.Unmark()
	switch ty := v.Type(); {
	case !v.IsKnown():
		return w.variable(ty)
	case v.IsNull() || ty.IsPrimitiveType():
		return ctyvalue.Literal(v)
	case ctyvalue.IsMapping(ty):
		return w.mapping(v, nested)
	}
	var elements []string
	for _, element := range v.Elements() {
		elements = append(elements, w.expression(element, nested))
	}
	return "[" + strings.Join(elements, ", ") + "]"
}

func (w *writer) mapping(v cty.Value, nested *schema.Object) string {
	var entries strings.Builder
	for key, element := range v.Elements() {
		name, inner := key.AsString(), nested
		if nested != nil && v.Type().IsObjectType() {
			f := nested.Field(name)
			if element.IsNull() && !f.Required {
				continue
			}
			inner = f.Object
		}
		if !hclsyntax.ValidIdentifier(name) || name == "for" {
			name = quote(name)
		}
		fmt.Fprintf(&entries, "%s = %s\n", name, w.expression(element, inner))
	}
	if entries.Len() == 0 {
		return "{}"
	}
	return "{\n" + entries.String() + "}"
}

// variable declares a variable, which is unknown to terraform validate.
func (w *writer) variable(ty cty.Type) string {
	name := "unknown"
	w.unknowns++
	if w.unknowns > 1 {
		name = fmt.Sprintf("unknown_%d", w.unknowns)
	}
	constraint := typeexpr.TypeString(ty)
	if strings.Contains(constraint, "object(") {
		constraint = "any" // which converts to the same unknown, and is much shorter
	}
	fmt.Fprintf(&w.preamble, "variable %q {\ntype = %s\n}\n\n", name, constraint)
	return "var." + name
}

func quote(text string) string { return ctyvalue.Literal(cty.StringVal(text)) }
