// Package schematest helps to test what is built on schemas. It spells and generates schemas and
// values, and serves them to a real Terraform from a scripted provider.
package schematest

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/schema"
)

// Attr returns a plain attribute. Its flags are letters: required, optional, computed, sensitive, write-only.
func Attr(name string, ty cty.Type, flags string) *schema.Field {
	has := func(letter string) bool { return strings.Contains(flags, letter) }
	return &schema.Field{Name: name, Type: ty, Required: has("r"), Optional: has("o"), Computed: has("c"), Sensitive: has("s"), WriteOnly: has("w")}
}

// Nested returns a nested attribute, with flags as for Attr.
func Nested(name string, nesting schema.Nesting, flags string, fields ...*schema.Field) *schema.Field {
	f := Attr(name, cty.NilType, flags)
	f.Nesting, f.Object = nesting, schema.NewObject(fields...)
	return f
}

// Block returns a block type.
func Block(name string, nesting schema.Nesting, fields ...*schema.Field) *schema.Field {
	return &schema.Field{Name: name, Nesting: nesting, Block: true, Object: schema.NewObject(fields...)}
}

// Value evaluates an HCL expression, in which "unknown" is unknown, to a value of the schema's
// type. Fields that it leaves out, at any depth, are empty. It panics on a mistake.
func Value(o *schema.Object, source string) cty.Value {
	return complete(o, must(parse(source).Value(&hcl.EvalContext{Variables: map[string]cty.Value{"unknown": cty.DynamicVal}})))
}

func complete(o *schema.Object, v cty.Value) cty.Value {
	if v.IsNull() || !v.IsKnown() {
		return must(convert.Convert(v, o.Type))
	}
	for name := range v.Type().AttributeTypes() {
		if o.Field(name) == nil {
			panic("the schema has no " + name)
		}
	}
	return o.Build(func(f *schema.Field) cty.Value {
		if !v.Type().HasAttribute(f.Name) {
			return f.Empty()
		}
		return must(convert.Convert(f.MapObjects(f.In(v), func(_, object cty.Value) cty.Value { return complete(f.Object, object) }), f.Type))
	})
}

// Traversal parses a reference such as routes[0].host, and returns its steps as relative ones.
func Traversal(source string) hcl.Traversal {
	return must(hcl.AbsTraversalForExpr(parse("root." + source)))[1:]
}

// Path parses a path such as routes[0].host.
func Path(source string) (path cty.Path) {
	if source == "" {
		return nil
	}
	for _, step := range Traversal(source) {
		if attr, ok := step.(hcl.TraverseAttr); ok {
			path = path.GetAttr(attr.Name)
		} else {
			path = path.Index(step.(hcl.TraverseIndex).Key)
		}
	}
	return path
}

func parse(source string) hcl.Expression {
	return must(hclsyntax.ParseExpression([]byte(source), "test", hcl.InitialPos))
}

func must[T any](v T, err error) T {
	if diags, ok := err.(hcl.Diagnostics); ok && !diags.HasErrors() || err == nil { //nolint:errorlint // never wrapped
		return v
	}
	panic(err)
}

// Body writes a configuration value as the inside of a block. An unknown is local.unknown.
func Body(o *schema.Object, config cty.Value) string {
	var out strings.Builder
	for _, f := range o.Fields {
		switch v := f.In(config); {
		case v.IsNull() && !f.Required:
		case !f.Block:
			fmt.Fprintf(&out, "%s = %s\n", f.Name, Expression(v))
		case !v.IsKnown():
			labels := ""
			if f.Nesting == schema.Map {
				labels = "labels = [\"k\"]\n"
			}
			fmt.Fprintf(&out, "dynamic %q {\nfor_each = local.unknown\n%scontent {\n%s}\n}\n", f.Name, labels, Body(f.Object, f.Object.Empty()))
		default:
			for key, object := range f.Objects(v) {
				label := ""
				if f.Nesting == schema.Map {
					label = Expression(key)
				}
				fmt.Fprintf(&out, "%s %s {\n%s}\n", f.Name, label, Body(f.Object, object))
			}
		}
	}
	return out.String()
}

// Expression writes a value in HCL, on one line. An unknown is local.unknown.
func Expression(v cty.Value) string {
	if !v.IsKnown() {
		return "local.unknown"
	}
	if v.IsNull() || !v.CanIterateElements() {
		return string(hclwrite.TokensForValue(v).Bytes())
	}
	var parts []string
	format := "[%s]"
	if v.Type().IsObjectType() || v.Type().IsMapType() {
		format = "{%s}"
	}
	for key, element := range v.Elements() {
		if format == "[%s]" {
			parts = append(parts, Expression(element))
		} else {
			parts = append(parts, Expression(key)+" = "+Expression(element))
		}
	}
	return fmt.Sprintf(format, strings.Join(parts, ", "))
}

// Describe writes a schema on one line, for a failure's message.
func Describe(o *schema.Object) string {
	var parts []string
	for _, f := range o.Fields {
		part := f.Name + ":"
		for i, set := range []bool{f.Required, f.Optional, f.Computed, f.Sensitive, f.WriteOnly, f.Block} {
			if set {
				part += "rocswB"[i : i+1]
			}
		}
		if f.Nesting == schema.Leaf {
			parts = append(parts, part+" "+f.Type.FriendlyName())
		} else {
			parts = append(parts, part+" "+[]string{"", "single", "group", "list", "set", "map"}[f.Nesting]+Describe(f.Object))
		}
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
