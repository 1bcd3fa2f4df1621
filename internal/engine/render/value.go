package render

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/render/diff"
	"github.com/plumb-tf/plumb/internal/engine/render/tree"
)

// Value spells a value as console and "output NAME" print it, without a final newline.
func Value(v cty.Value) string {
	var w valueWriter
	w.value(v, 0)
	return w.String()
}

// Raw spells an output for "output -raw". Only a string, number or bool that is not null has such a form.
func Raw(name string, v cty.Value) (string, hcl.Diagnostics) {
	value := tree.New(v, nil)
	if value.HasValue() && v.Type().IsPrimitiveType() {
		return value.Text, nil
	}
	kind := "null"
	if value.HasValue() {
		kind = "of type " + v.Type().FriendlyName()
	}
	return "", hcl.Diagnostics{{
		Severity: hcl.DiagError,
		Summary:  "Unsupported value for raw output",
		Detail:   fmt.Sprintf("Output %q is %s, and -raw prints only a string, a number or a bool. Use -json instead.", name, kind),
	}}
}

type valueWriter struct{ strings.Builder }

func (w *valueWriter) text(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
}

func (w *valueWriter) line(depth int) { w.text("\n", strings.Repeat("  ", depth)) }

func (w *valueWriter) value(marked cty.Value, depth int) {
	v, _ := marked.Unmark()
	switch ty := v.Type(); {
	case !v.IsKnown():
		w.text("(known after apply)")
	case marks.Has(marked, marks.Sensitive):
		w.text("(sensitive value)")
	case marks.Has(marked, marks.Ephemeral):
		w.text("(ephemeral value)")
	case v.IsNull():
		w.null(ty)
	case ty == cty.String:
		w.string(v.AsString(), depth)
	case ty == cty.Number:
		w.text(tree.NumberText(v.AsBigFloat()))
	case ty == cty.Bool:
		w.text(strconv.FormatBool(v.True()))
	case ty == typeexpr.TypeConstraintType:
		w.typeName(typeexpr.TypeConstraintFromVal(v), depth)
	case ty.IsCollectionType():
		w.text("to", collectionName(ty), "(")
		w.elements(v, depth)
		w.text(")")
	case v.CanIterateElements():
		w.elements(v, depth)
	default:
		w.text("(", ty.FriendlyName(), ")")
	}
}

func collectionName(ty cty.Type) string {
	switch {
	case ty.IsListType():
		return "list"
	case ty.IsSetType():
		return "set"
	}
	return "map"
}

func (w *valueWriter) null(ty cty.Type) {
	switch {
	case ty == cty.DynamicPseudoType:
		w.text("null")
	case ty.IsPrimitiveType():
		w.text("to", ty.FriendlyName(), "(null)")
	case ty.IsCollectionType():
		w.text("to", collectionName(ty), "(null) /* of ", ty.ElementType().FriendlyName(), " */")
	default:
		w.text("null /* ", ty.FriendlyName(), " */")
	}
}

func (w *valueWriter) string(text string, depth int) {
	lines := strings.Split(text, "\n")
	// A heredoc has no escapes for control characters.
	if len(lines) == 1 || slices.ContainsFunc(lines, func(line string) bool { return diff.Visible(line) != line }) {
		w.text(diff.Quote(text))
		return
	}
	delimiter := diff.Delimiter(lines)
	if w.text("<<"); depth > 0 {
		w.text("-")
	}
	w.text(delimiter)
	for _, line := range append(lines, delimiter) {
		w.line(depth)
		w.text(diff.Visible(line))
	}
}

func (w *valueWriter) elements(v cty.Value, depth int) {
	keyed, brackets := v.Type().IsMapType() || v.Type().IsObjectType(), "[]"
	if keyed {
		brackets = "{}"
	}
	w.text(brackets[:1])
	for key, element := range v.Elements() {
		if w.line(depth + 1); keyed {
			w.text(diff.Quote(key.AsString()), " = ")
		}
		if w.value(element, depth+1); !keyed {
			w.text(",")
		}
	}
	if v.LengthInt() > 0 {
		w.line(depth)
	}
	w.text(brackets[1:])
}

// typeName spells the result of the console's type function.
func (w *valueWriter) typeName(ty cty.Type, depth int) {
	members := func(opening, closing string, count int, member func(i int) cty.Type) {
		w.text(opening)
		for i := range count {
			w.line(depth + 2)
			w.typeName(member(i), depth+2)
			w.text(",")
		}
		if count > 0 {
			w.line(depth)
		}
		w.text(closing)
	}
	switch {
	case ty.IsObjectType():
		names := slices.Sorted(maps.Keys(ty.AttributeTypes()))
		members("object({", "})", len(names), func(i int) cty.Type {
			w.text(diff.Visible(names[i]), ": ")
			return ty.AttributeType(names[i])
		})
	case ty.IsTupleType():
		members("tuple([", "])", ty.Length(), ty.TupleElementType)
	case ty.IsCollectionType() && (ty.ElementType().IsObjectType() || ty.ElementType().IsTupleType()):
		members(collectionName(ty)+"(", ")", 1, func(int) cty.Type { return ty.ElementType() })
	case ty.IsCollectionType():
		w.text(collectionName(ty), "(")
		w.typeName(ty.ElementType(), depth)
		w.text(")")
	default:
		w.text(ty.FriendlyName())
	}
}
