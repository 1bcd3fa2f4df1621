package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// walker finds what a part of an expression's value is made from.
type walker struct {
	*tracer
	known   bool // follow all that goes into the part, and not only what is unknown
	secret  bool
	operand bool // the expression is only an input to the part, so a literal says nothing

	visited  map[visit]bool
	subjects []subject
	origins  []*step
	noted    map[hcl.Range]bool
}

type visit struct {
	frame  *frame
	e      hcl.Expression
	path   string
	secret bool
}

func (t *tracer) walker(s subject, known bool) *walker {
	return &walker{tracer: t, known: known, secret: s.secret, visited: map[visit]bool{}, noted: map[hcl.Range]bool{}}
}

func (w *walker) steps() []*step { return append(w.tracer.steps(w.subjects), w.origins...) }

func (w *walker) origin(at hcl.Range, format string, args ...any) bool {
	if !w.noted[at] {
		w.noted[at], w.origins = true, append(w.origins, w.step(at, nil, format, args...))
	}
	return true
}

// walk follows the part of e at a path, and reports whether it has found a cause.
func (w *walker) walk(f *frame, e hcl.Expression, path cty.Path) bool {
	here := visit{f, e, identify(path), w.secret}
	found, done := w.visited[here]
	if done {
		return found
	}
	if v := f.value(e); w.known || unknownAt(v, path) {
		w.secret = w.secret || v.IsMarked()
		found = w.follow(f, e, path)
		w.secret = here.secret
	}
	w.visited[here] = found
	return found
}

// operands follows expressions from which a value is computed.
func (w *walker) operands(f *frame, path cty.Path, operands ...hclsyntax.Expression) (found bool) {
	defer func(was bool) { w.operand = was }(w.operand)
	w.operand = true
	for _, e := range operands {
		found = e != nil && w.walk(f, e, path) || found
	}
	return found
}

func (w *walker) follow(f *frame, e hcl.Expression, path cty.Path) bool {
	found := w.dissect(f, e, path)
	if !found && w.known && !w.operand && anyAt(f.value(e), path, func(cty.Value, cty.Path) bool { return true }) {
		return w.origin(e.Range(), "the value is written in the configuration")
	}
	return found
}

func (w *walker) dissect(f *frame, e hcl.Expression, path cty.Path) bool {
	switch e := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return w.reference(f, e, slices.Concat(pathOf(e.Traversal), path))
	case *hclsyntax.RelativeTraversalExpr:
		return w.walk(f, e.Source, slices.Concat(pathOf(e.Traversal), path))
	case *hclsyntax.IndexExpr:
		return w.element(f, e.Collection, e.Key, f.value(e.Key), path)
	case *hclsyntax.SplatExpr:
		return w.splat(f, e, path)
	case *hclsyntax.ParenthesesExpr:
		return w.walk(f, e.Expression, path)
	case *hclsyntax.TemplateWrapExpr:
		return w.walk(f, e.Wrapped, path)
	case *hclsyntax.ObjectConsKeyExpr:
		return (e.ForceNonLiteral || hcl.ExprAsKeyword(e.Wrapped) == "") && w.walk(f, e.Wrapped, nil)
	case *hclsyntax.ConditionalExpr:
		return w.conditional(f, e, path)
	case *hclsyntax.ForExpr:
		return w.loop(f, e, path)
	case *hclsyntax.FunctionCallExpr:
		return w.call(f, e, path)
	case *hclsyntax.TemplateExpr:
		return w.operands(f, nil, e.Parts...)
	case *hclsyntax.TemplateJoinExpr:
		return w.operands(f, nil, e.Tuple)
	case *hclsyntax.BinaryOpExpr:
		return w.operands(f, nil, e.LHS, e.RHS)
	case *hclsyntax.UnaryOpExpr:
		return w.operands(f, nil, e.Val)
	case *hclsyntax.LiteralValueExpr:
		return false
	}
	return w.constructor(f, e, path)
}

// constructor follows a tuple or an object in either syntax, or a string in JSON.
func (w *walker) constructor(f *frame, e hcl.Expression, path cty.Path) (found bool) {
	step, rest := split(path)
	if elements, diags := hcl.ExprList(e); !diags.HasErrors() {
		for i, element := range elements {
			if selects(step, cty.IndexStep{Key: cty.NumberIntVal(int64(i))}) {
				found = w.walk(f, element, rest) || found
			}
		}
		return found
	}
	if pairs, diags := hcl.ExprMap(e); !diags.HasErrors() {
		for _, pair := range pairs {
			key := f.value(pair.Key)
			if !key.IsKnown() {
				found = w.walk(f, pair.Key, nil) || found
			}
			if !isOutline(step) && selects(step, keyStep(key)) {
				found = w.walk(f, pair.Value, rest) || found
			}
		}
		return found
	}
	// Without a context, a string in JSON is its template's text.
	if text, _ := e.Value(nil); text.Type() == cty.String && text.IsKnown() {
		template, diags := hclsyntax.ParseTemplate([]byte(text.AsString()), e.Range().Filename, e.Range().Start)
		return !diags.HasErrors() && w.walk(f, template, path)
	}
	return false
}

func (w *walker) element(f *frame, collection, key hclsyntax.Expression, chosen cty.Value, path cty.Path) bool {
	found := w.operands(f, nil, key)
	return w.walk(f, collection, prepend(keyStep(chosen), path)) || found
}

func (w *walker) conditional(f *frame, e *hclsyntax.ConditionalExpr, path cty.Path) bool {
	found := w.operands(f, nil, e.Condition)
	// Following one result alone would give away a sensitive condition.
	condition := f.value(e.Condition)
	if !condition.RawEquals(cty.False) {
		found = w.walk(f, e.TrueResult, path) || found
	}
	if !condition.RawEquals(cty.True) {
		found = w.walk(f, e.FalseResult, path) || found
	}
	return found
}

func (w *walker) splat(f *frame, e *hclsyntax.SplatExpr, path cty.Path) bool {
	source := f.value(e.Source)
	if onlyOutline(path) {
		return w.walk(f, e.Source, path)
	}
	step, rest := split(path)
	each, found := w.eachPath(f, e.Each, rest)
	if isSequence(source) || source.Type().IsSetType() || source.Type() == cty.DynamicPseudoType {
		each = prepend(step, each)
	}
	return w.walk(f, e.Source, each) || found
}

// eachPath returns what a splat takes from an element, and follows the keys in it.
func (w *walker) eachPath(f *frame, e hclsyntax.Expression, path cty.Path) (cty.Path, bool) {
	switch e := e.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return w.eachPath(f, e.Source, slices.Concat(pathOf(e.Traversal), path))
	case *hclsyntax.IndexExpr:
		path, found := w.eachPath(f, e.Collection, prepend(keyStep(f.value(e.Key)), path))
		return path, w.operands(f, nil, e.Key) || found
	case *hclsyntax.SplatExpr:
		return w.eachPath(f, e.Source, nil)
	}
	return path, false
}
