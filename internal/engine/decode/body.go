// Package decode turns the body of a resource, data source or provider block into a value of its
// schema's type. What depends only on the text is done once, by Prepare.
package decode

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/budget"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Body is a block's body, matched to its schema. It is safe for concurrent use.
type Body struct {
	layout   *layout
	written  []written // one for each field of the schema
	problems hcl.Diagnostics
	missing  hcl.Range // where to report that something is absent
}

// written is what a body says about one field: an argument, blocks, or nothing.
type written struct {
	argument  *hcl.Attribute
	evaluated *hcl.Attribute // the argument, or its rewritten equal
	constant  cty.Value      // the argument's value, if no evaluation can change it
	size      budget.Size    // of the constant
	blocks    []*block
}

// block is a nested block, or the template of a dynamic one.
type block struct {
	header  hcl.Range
	key     string // the label of a static block of a map
	body    *Body
	dynamic *dynamic
}

// Prepare matches a body to its schema. Value reports any mismatch.
func Prepare(body hcl.Body, o *schema.Object) *Body {
	return prepare(body, layoutOf(o))
}

// PrepareElement is [Prepare] for a block that stands for an object in an attribute.
func PrepareElement(body hcl.Body, object cty.Type) *Body {
	return prepare(body, elementLayout(object))
}

// Syntax returns which fields of its schema a body may write as arguments, and which as blocks.
func Syntax(body hcl.Body, o *schema.Object) *hcl.BodySchema { return layoutOf(o).bodySchema(body) }

func prepare(body hcl.Body, l *layout) *Body {
	content, problems := body.Content(l.bodySchema(body))
	b := &Body{layout: l, written: make([]written, len(l.fields)), missing: body.MissingItemRange()}
	b.problems = l.withHints(problems, body)
	for name, argument := range content.Attributes {
		i := l.index[name]
		b.written[i] = written{argument: argument, evaluated: argument, constant: constant(argument, l.fields[i])}
		if b.written[i].constant.Type() != cty.NilType {
			b.written[i].size = budget.Measure(b.written[i].constant)
		}
	}
	for _, nested := range content.Blocks {
		b.addBlock(nested)
	}
	// HCL reports in map order.
	slices.SortStableFunc(b.problems, func(a, b *hcl.Diagnostic) int { return cmp.Compare(offset(a), offset(b)) })
	return b
}

// Rewrite has Value evaluate, in place of each argument, the equal expression that rewrite returns.
// It is called before the body is shared.
func (b *Body) Rewrite(rewrite func(hcl.Expression) hcl.Expression) {
	for i := range b.written {
		w := &b.written[i]
		if w.argument != nil {
			w.evaluated = new(*w.argument)
			w.evaluated.Expr = rewrite(w.argument.Expr)
		}
		for _, nested := range w.blocks {
			nested.body.Rewrite(rewrite)
			if d := nested.dynamic; d != nil {
				d.evaluatedForEach = rewrite(d.forEach)
				if d.label != nil {
					d.evaluatedLabel = rewrite(d.label)
				}
			}
		}
	}
}

func offset(d *hcl.Diagnostic) int {
	if d.Subject == nil {
		return 0
	}
	return d.Subject.Start.Byte
}

func (b *Body) addBlock(source *hcl.Block) {
	name := source.Type
	if name == dynamicType {
		name = source.Labels[0]
	}
	i, found := b.layout.index[name]
	if !found || !b.layout.fields[i].takesBlocks() || b.written[i].argument != nil {
		b.problems = append(b.problems, failure(source.LabelRanges[0], unsupportedBlock, "%s", b.layout.notABlock(name)))
		return
	}
	f := b.layout.fields[i]
	nested := &block{header: source.DefRange}
	if source.Type == dynamicType {
		if problems := nested.prepareDynamic(source, f); problems.HasErrors() {
			b.problems = append(b.problems, problems...)
			return
		}
	} else {
		nested.body = prepare(source.Body, f.inner())
		if f.Nesting == schema.Map {
			nested.key = cty.NormalizeString(source.Labels[0])
		}
	}
	b.written[i].blocks = append(b.written[i].blocks, nested)
}

// constant returns the value of a valid argument without references or calls, or else cty.NilVal.
func constant(argument *hcl.Attribute, f *field) cty.Value {
	expr, fixed := argument.Expr.(hclsyntax.Expression)
	if !fixed {
		return cty.NilVal
	}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node.(type) {
		case *hclsyntax.ScopeTraversalExpr, *hclsyntax.FunctionCallExpr:
			fixed = false
		}
		return nil
	})
	if !fixed {
		return cty.NilVal
	}
	var e evaluation
	if v := e.argument(f, argument, scope{}); len(e.diags) == 0 {
		return v
	}
	return cty.NilVal
}

func failure(at hcl.Range, summary, detail string, args ...any) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Subject: &at}
}
