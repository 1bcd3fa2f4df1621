package modelgen

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// HCL writes the body of a resource block that comes to config. Where obscured is unknown, the text
// depends on zero, which is an expression for a number 0 that is not known until apply.
func (m *Model) HCL(config, obscured value.Value, zero string) string {
	return writer{zero}.body(m.Schema.Root, config, obscured)
}

type writer struct{ zero string }

func (w writer) body(n *attrtree.Node, v, obscured value.Value) string {
	var b strings.Builder
	for i, field := range n.Fields {
		switch part := v.At(i); {
		case field.Is(attrtree.Block):
			b.WriteString(w.blocks(field, part, obscured.At(i)))
		case !field.Is(attrtree.ReadOnly):
			fmt.Fprintf(&b, "%s = %s\n", field.Name, w.expression(field, part, obscured.At(i)))
		}
	}
	return b.String()
}

func (w writer) blocks(n *attrtree.Node, v, obscured value.Value) (text string) {
	if n.Elem == nil && v.IsPresent() {
		return fmt.Sprintf("%s {\n%s}\n", n.Name, w.body(n, v, obscured))
	}
	for i, elem := range v.Elems() {
		seen := obscured.At(i)
		if obscured.IsUnknown() {
			seen = elem
		}
		switch body := w.body(n.Elem, elem, seen); {
		case n.Kind == value.Map:
			text += fmt.Sprintf("%s %q {\n%s}\n", n.Name, v.Keys()[i], body)
		case obscured.IsUnknown():
			text += fmt.Sprintf("dynamic %q {\nfor_each = [[1]][%s]\ncontent {\n%s}\n}\n", n.Name, w.zero, body)
		default:
			text += fmt.Sprintf("%s {\n%s}\n", n.Name, body)
		}
	}
	return text
}

func (w writer) expression(n *attrtree.Node, v, obscured value.Value) string {
	if obscured.IsUnknown() {
		return fmt.Sprintf("[%s][%s]", w.expression(n, v, v), w.zero)
	}
	if n.IsLeaf() || v.IsNull() {
		text, _ := json.Marshal(v.Untyped()) // generated values hold no template sequence
		return string(text)
	}
	var parts []string
	named := n.Kind == value.Object && !n.IsTuple() || n.Kind == value.Map
	for i, part := range v.Elems() {
		text := w.expression(n.Part(i), part, obscured.At(i))
		if named {
			text = n.Step(v, i).Name + " = " + text
		}
		if !n.Part(i).Is(attrtree.ReadOnly) {
			parts = append(parts, text)
		}
	}
	if named {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// CrashesTheCLIs reports whether the model has a map of blocks that holds a block with a nested
// attribute. Terraform and OpenTofu crash on such a map if that block is in some of its elements only.
func (m *Model) CrashesTheCLIs() bool { return crashes(m.Schema.Root, false, false) }

func crashes(n *attrtree.Node, inMap, inInnerBlock bool) bool {
	body := n
	if n.Elem != nil {
		body = n.Elem
	}
	return slices.ContainsFunc(body.Fields, func(field *attrtree.Node) bool {
		if !field.Is(attrtree.Block) {
			return inInnerBlock && field.IsNested()
		}
		return crashes(field, inMap || field.Kind == value.Map, inMap)
	})
}
