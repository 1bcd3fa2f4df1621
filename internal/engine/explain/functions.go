package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func (w *walker) call(f *frame, e *hclsyntax.FunctionCallExpr, path cty.Path) bool {
	if !e.ExpandFinal && len(e.Args) > 0 && w.selection(f, e, path) {
		return true
	}
	// Most functions give up at an argument that is unknown as a whole, whatever is inside the others.
	if !w.known && onlyOutline(path) && w.operands(f, path, e.Args...) || w.operands(f, nil, e.Args...) {
		return true
	}
	return !w.known && w.origin(e.Range(), "%s() has no result until the apply", e.Name)
}

// selection follows the functions whose result is made of parts of their arguments.
func (w *walker) selection(f *frame, e *hclsyntax.FunctionCallExpr, path cty.Path) (found bool) {
	first := e.Args[0]
	_, rest := split(path)
	anyElement := prepend(every, rest)
	if onlyOutline(path) {
		anyElement = path
	}
	switch e.Name {
	case "sensitive", "nonsensitive", "tomap", "tolist":
		return w.walk(f, first, path)
	case "length", "keys":
		return w.operands(f, cty.Path{outline}, first)
	case "one":
		return w.walk(f, first, prepend(every, path))
	case "values", "concat", "reverse":
		return w.operands(f, anyElement, e.Args...)
	case "try":
		i := slices.IndexFunc(e.Args, func(argument hclsyntax.Expression) bool {
			_, diags := f.evaluate(argument)
			return !diags.HasErrors()
		})
		return i >= 0 && (w.walk(f, e.Args[i], path) || w.walk(f, e.Args[i], nil))
	case "merge":
		for _, argument := range slices.Backward(e.Args) {
			found = w.walk(f, argument, path) || found
			if len(path) > 0 && !isEvery(path[0]) && !onlyOutline(path) && has(f.value(argument), path[0]) {
				break // it hides the earlier ones
			}
		}
		return found
	case "lookup":
		if len(e.Args) < 2 {
			return false
		}
		key := f.value(e.Args[1])
		if len(e.Args) > 2 && f.value(first).IsKnown() && !has(f.value(first), keyStep(key)) {
			return w.walk(f, e.Args[2], path)
		}
		return w.element(f, first, e.Args[1], key, path)
	case "element":
		if len(e.Args) < 2 {
			return false
		}
		list, _ := f.value(first).Unmark()
		index := f.value(e.Args[1])
		if !isOpen(list) || index.Type() != cty.Number || index.IsNull() {
			return false
		}
		return w.element(f, first, e.Args[1], index.Modulo(list.Length()).Add(list.Length()).Modulo(list.Length()), path)
	}
	return false
}

func has(v cty.Value, step cty.PathStep) bool {
	for range parts(v, step) {
		return true
	}
	return false
}
