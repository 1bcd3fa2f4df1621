package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/render/diff"
)

// Statement tells the value of a reference in an expression that failed.
type Statement struct {
	Traversal string `json:"traversal"`
	Statement string `json:"statement"`
}

func statements(diag *hcl.Diagnostic) []Statement {
	var found []Statement
	seen := map[string]bool{}
	message := strings.ToLower(diag.Summary + " " + diag.Detail)
	for _, traversal := range diag.Expression.Variables() {
		// The longest part that has a value is the one that explains a bad step after it.
		for ; len(traversal) > 1; traversal = traversal[:len(traversal)-1] {
			value, diags := traversal.TraverseAbs(diag.EvalContext)
			if diags.HasErrors() {
				continue
			}
			name := traversal.RootName() + TraversalText(traversal[1:])
			text := statement(value, message)
			if value.IsKnown() && !value.IsMarked() && isSymbol(traversal.RootName(), diag.EvalContext) {
				text = "is of type " + value.Type().FriendlyName()
			}
			if text != "" && !seen[name] {
				found = append(found, Statement{name, problem.Hide(diag, text)})
			}
			seen[name] = true
			break
		}
	}
	slices.SortFunc(found, func(a, b Statement) int { return cmp.Compare(a.Traversal, b.Traversal) })
	return found
}

// isSymbol reports whether name is bound by a for expression or a dynamic block, inside the scope that
// holds the references. HCL takes the mark off a collection before it binds the elements, so any
// such value may be a secret.
func isSymbol(name string, scope *hcl.EvalContext) bool {
	for bound := false; scope != nil; scope = scope.Parent() {
		if bound && scope.Variables != nil {
			return true
		}
		_, here := scope.Variables[name]
		bound = bound || here
	}
	return false
}

// statement mentions that a value is marked or unknown only if the message is about that, lest it
// be taken for the cause.
func statement(v cty.Value, message string) string {
	about := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(message, word) })
	}
	switch {
	case marks.Has(v, marks.Sensitive) && about("sensitive"):
		return "has a sensitive value"
	case marks.Has(v, marks.Ephemeral) && about("ephemeral"):
		return "has an ephemeral value"
	case v.IsMarked():
		return ""
	case v.IsKnown():
		return "is " + brief(v)
	}
	switch typed, late := v.Type() != cty.DynamicPseudoType, about("known", "apply"); {
	case typed && late:
		return "is a " + v.Type().FriendlyName() + ", known only after apply"
	case typed:
		return "is a " + v.Type().FriendlyName()
	case late:
		return "will be known only after apply"
	}
	return ""
}

// brief spells a known primitive, and gives the size of anything else.
func brief(v cty.Value) string {
	switch ty := v.Type(); {
	case v.IsNull():
		return "null"
	case ty == cty.Bool:
		return strconv.FormatBool(v.True())
	case ty == cty.Number:
		return v.AsBigFloat().Text('g', 10)
	case ty == cty.String:
		return addr.Quote(v.AsString())
	case ty.IsObjectType():
		attributes := ty.AttributeTypes()
		for name := range attributes {
			if len(attributes) == 1 {
				return "object with 1 attribute " + addr.Quote(name)
			}
			return "object with " + diff.Count(len(attributes), "attribute")
		}
		return "object with no attributes"
	case !v.CanIterateElements():
		return ty.FriendlyName()
	case v.LengthInt() == 0:
		return "empty " + ty.FriendlyName()
	default:
		return ty.FriendlyName() + " with " + diff.Count(v.LengthInt(), "element")
	}
}

// TraversalText spells the steps that follow the first name of a reference.
func TraversalText(steps hcl.Traversal) string {
	var text strings.Builder
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			text.WriteString("." + step.Name)
		case hcl.TraverseIndex:
			text.WriteString("[" + brief(step.Key) + "]")
		}
	}
	return text.String()
}
