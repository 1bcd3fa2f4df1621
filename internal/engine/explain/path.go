package explain

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Paths here have two steps besides cty's.
var (
	// every stands for all elements, and for one whose key is unknown or may not be shown.
	every cty.PathStep = cty.IndexStep{Key: cty.DynamicVal}
	// outline ends a path when only the keys or the length matter, and not the elements.
	outline cty.PathStep = cty.GetAttrStep{}
)

func isEvery(step cty.PathStep) bool { return !schema.StepKey(step).IsKnown() }

func isOutline(step cty.PathStep) bool {
	attribute, named := step.(cty.GetAttrStep)
	return named && attribute.Name == ""
}

func onlyOutline(path cty.Path) bool { return len(path) > 0 && isOutline(path[0]) }

// keyStep returns the step to an element.
func keyStep(key cty.Value) cty.PathStep {
	if _, err := addr.KeyOf(key); err != nil {
		return every
	}
	return cty.IndexStep{Key: key}
}

// split returns the element that a path selects, and the path within it.
func split(path cty.Path) (cty.PathStep, cty.Path) {
	if len(path) == 0 {
		return every, nil
	}
	return path[0], path[1:]
}

func prepend(step cty.PathStep, path cty.Path) cty.Path { return append(cty.Path{step}, path...) }

// keyText spells a key alike whether it is written .a, ["a"], [0] or ["0"].
func keyText(step cty.PathStep) string {
	text, err := convert.Convert(schema.StepKey(step), cty.String)
	if err != nil || !text.IsKnown() {
		return "\x00"
	}
	return text.AsString()
}

func selects(step, element cty.PathStep) bool {
	return isEvery(step) || isEvery(element) || keyText(step) == keyText(element)
}

func startsWith(path, prefix cty.Path) bool {
	return len(path) >= len(prefix) && slices.EqualFunc(path[:len(prefix)], prefix, selects)
}

func pathOf(traversal hcl.Traversal) (path cty.Path) {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			path = append(path, cty.GetAttrStep{Name: step.Name})
		case hcl.TraverseAttr:
			path = append(path, cty.GetAttrStep{Name: step.Name})
		case hcl.TraverseIndex:
			path = append(path, keyStep(step.Key))
		default:
			path = append(path, every)
		}
	}
	return path
}

// spell writes a path as it would follow a name.
func spell(path cty.Path) string {
	var text strings.Builder
	for _, step := range path {
		key, err := addr.KeyOf(schema.StepKey(step))
		switch _, named := step.(cty.GetAttrStep); {
		case isOutline(step):
		case err != nil:
			text.WriteString("[*]")
		case named && isName(key.Name):
			text.WriteString("." + key.Name)
		default:
			text.WriteString(key.String())
		}
	}
	return text.String()
}

func identify(path cty.Path) string { return fmt.Sprint(len(path), spell(path)) }

func isOpen(v cty.Value) bool { return ctyvalue.IsPresent(v) && v.CanIterateElements() }

// parts yields what a step selects in v, each part with v's marks and with the step that names it.
func parts(v cty.Value, step cty.PathStep) iter.Seq2[cty.PathStep, cty.Value] {
	return func(yield func(cty.PathStep, cty.Value) bool) {
		v, own := v.Unmark()
		if !isOpen(v) {
			return
		}
		if !isEvery(step) && !v.Type().IsSetType() {
			if part, diags := hcl.Index(v, schema.StepKey(step), nil); !diags.HasErrors() {
				yield(step, part.WithMarks(own))
			}
			return
		}
		for key, part := range v.Elements() {
			name := keyStep(key)
			if len(own) > 0 || v.Type().IsSetType() {
				name = every
			} else if v.Type().IsObjectType() {
				name = cty.GetAttrStep{Name: key.AsString()}
			}
			if !yield(name, part.WithMarks(own)) {
				return
			}
		}
	}
}

// anyAt reports whether a value that the path leads to, or an unknown one on the way, passes a test.
func anyAt(v cty.Value, path cty.Path, test func(v cty.Value, rest cty.Path) bool) bool {
	if len(path) == 0 || onlyOutline(path) || !v.IsKnown() {
		return test(v, path)
	}
	for _, part := range parts(v, path[0]) {
		if anyAt(part, path[1:], test) {
			return true
		}
	}
	return false
}

func unknownAt(v cty.Value, path cty.Path) bool {
	return anyAt(v, path, func(v cty.Value, rest cty.Path) bool {
		return !v.IsKnown() || (len(rest) == 0 || v.Type().IsSetType()) && !v.IsWhollyKnown()
	})
}

func howUnknown(v cty.Value, path cty.Path) string {
	if anyAt(v, path, func(v cty.Value, _ cty.Path) bool { return v.IsKnown() }) {
		return "partly unknown"
	}
	return "unknown"
}

// markedAt reports whether anything at, inside or around the path is sensitive or ephemeral.
func markedAt(v cty.Value, path cty.Path) bool {
	return v.IsMarked() || anyAt(v, path, func(v cty.Value, _ cty.Path) bool { return v.ContainsMarked() })
}

func configures(config cty.Value, path cty.Path) bool {
	return anyAt(config, path, func(v cty.Value, _ cty.Path) bool { return !v.IsNull() })
}

// isAtom reports whether a value's parts cannot or may not be named.
func isAtom(v cty.Value) bool { return v.IsMarked() || !isOpen(v) || v.Type().IsSetType() }

// unknownParts returns the narrowest unknown places within a path. at is that of v.
func unknownParts(v cty.Value, at, within cty.Path) (found []cty.Path) {
	if isAtom(v) || onlyOutline(within) {
		if !unknownAt(v, within) {
			return nil
		}
		return []cty.Path{slices.Concat(at, within)}
	}
	step, rest := split(within)
	for name, part := range parts(v, step) {
		found = append(found, unknownParts(part, append(slices.Clip(at), name), rest)...)
	}
	return found
}

// differences returns the narrowest places within a path at which two values differ.
func differences(a, b cty.Value, within cty.Path) []cty.Path { return differ(a, b, nil, within) }

func differ(a, b cty.Value, at, within cty.Path) (found []cty.Path) {
	step, rest := split(within)
	if isOutline(step) {
		step = every
	}
	if isEvery(step) && (isAtom(a) || isAtom(b) || isSequence(a) != isSequence(b) || isSequence(a) && a.LengthInt() != b.LengthInt()) {
		a, _ = a.UnmarkDeep()
		b, _ = b.UnmarkDeep()
		if a.IsNull() && b.IsNull() || contract.Same(a, b) {
			return nil
		}
		return []cty.Path{at}
	}
	if !isEvery(step) {
		return differ(partAt(a, step), partAt(b, step), append(slices.Clip(at), step), rest)
	}
	seen := map[string]bool{}
	for _, side := range []cty.Value{b, a} {
		for name := range parts(side, every) {
			if !seen[keyText(name)] {
				seen[keyText(name)] = true
				found = append(found, differ(a, b, at, prepend(name, rest))...)
			}
		}
	}
	return found
}

func isSequence(v cty.Value) bool { return v.Type().IsListType() || v.Type().IsTupleType() }

// partAt returns the one part that a step names: null if v lacks it, and v itself if v is unknown or a set.
func partAt(v cty.Value, step cty.PathStep) cty.Value {
	if !v.IsKnown() || isEvery(step) || isOutline(step) || v.Type().IsSetType() {
		return v
	}
	for _, part := range parts(v, step) {
		return part
	}
	return cty.NullVal(cty.DynamicPseudoType)
}
