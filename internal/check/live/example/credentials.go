package example

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/secrets"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// withheld is what a reproducer takes from variables, and not from the example's text: each argument of a
// provider block that is not known to be harmless, and the secret ones of the other blocks.
type withheld struct {
	*Example
	edits     []edit
	variables map[string]string // declarations, by name
}

func (e *Example) withhold() *withheld {
	w := &withheld{Example: e, variables: map[string]string{}}
	for _, d := range e.needed {
		block, _ := d.node.(*hclsyntax.Block)
		switch {
		case block == nil:
		case block.Type == "provider":
			stem := e.job.Source.Type
			if alias := block.Body.Attributes["alias"]; alias != nil {
				name, _ := alias.Expr.Value(nil)
				stem += "_" + ctyvalue.Text(name)
			}
			w.body(block.Body, e.job.Schema.Config(), stem, true)
		case block.Type == "resource" && e.job.Schema.Resource(block.Labels[0]) != nil:
			w.body(block.Body, e.job.Schema.Resource(block.Labels[0]).Object, strings.Join(block.Labels, "_"), false)
		case block.Type == "data" && e.job.Schema.DataSource(block.Labels[0]) != nil:
			w.body(block.Body, e.job.Schema.DataSource(block.Labels[0]).Object, "data_"+strings.Join(block.Labels, "_"), false)
		case block.Type == "variable" && isTrue(block.Body.Attributes["sensitive"]):
			w.noteSecrets(d)
		}
	}
	return w
}

func isTrue(attribute *hclsyntax.Attribute) bool {
	if attribute == nil {
		return false
	}
	v, _ := attribute.Expr.Value(nil)
	return v.RawEquals(cty.True)
}

func (w *withheld) body(body *hclsyntax.Body, o *schema.Object, stem string, ofProvider bool) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		if f := o.Field(name); f != nil {
			w.argument(body.Attributes[name].Expr, f, stem+"_"+name, ofProvider)
		}
	}
	for _, block := range body.Blocks {
		if f := o.Field(block.Type); f != nil && f.Object != nil {
			w.body(block.Body, f.Object, stem+"_"+f.Name, ofProvider)
		}
		if block.Type != "dynamic" || len(block.Labels) != 1 || o.Field(block.Labels[0]) == nil {
			continue
		}
		f, each := o.Field(block.Labels[0]), block.Body.Attributes["for_each"]
		if each != nil && (ofProvider || holdsSecret(f)) && len(w.literals(each.Expr)) > 0 {
			w.replace(each.Expr, stem+"_"+f.Name, "type = any") // for_each takes no sensitive value
		}
		for _, content := range block.Body.Blocks {
			w.body(content.Body, f.Object, stem+"_"+f.Name, ofProvider)
		}
	}
}

func holdsSecret(f *schema.Field) bool {
	return secrets.IsSecret(f) || f.Object != nil && slices.ContainsFunc(f.Object.Fields, holdsSecret)
}

func (w *withheld) argument(expression hclsyntax.Expression, f *schema.Field, name string, ofProvider bool) {
	if object, ok := expression.(*hclsyntax.ObjectConsExpr); ok && f.Object != nil && !f.IsCollection() && !secrets.IsSecret(f) {
		for _, item := range object.Items {
			key, _ := item.KeyExpr.Value(nil)
			if inner := f.Object.Field(ctyvalue.Text(key)); inner != nil {
				w.argument(item.ValueExpr, inner, name+"_"+inner.Name, ofProvider)
			}
		}
		return
	}
	isCredential := func(v cty.Value) bool {
		return !v.IsNull() && ctyvalue.Text(v) != secrets.MadeUp && (holdsSecret(f) || ofProvider && !secrets.IsHarmless(f, v))
	}
	if !slices.ContainsFunc(w.literals(expression), isCredential) {
		return
	}
	if secrets.IsSecret(f) {
		for _, d := range w.sources(expression) {
			w.noteSecrets(d) // another argument may show the same variable
		}
	}
	constraint := "any" // which has Terraform read the environment variable as HCL
	if f.Type.IsPrimitiveType() {
		constraint = "string"
	}
	w.replace(expression, name, "type = "+constraint+"\nsensitive = true")
}

func (w *withheld) replace(expression hclsyntax.Expression, stem, settings string) {
	name := stem
	for n := 2; w.variables[name] != "" || len(reachable(w.needed, []string{"var." + name})) > 0; n++ {
		name = fmt.Sprintf("%s_%d", stem, n)
	}
	w.variables[name] = fmt.Sprintf("variable %q {\n%s\n}\n\n", name, settings)
	w.edits = append(w.edits, edit{expression.Range(), "var." + name})
}

// sources returns the variables and locals that a node takes values from.
func (e *Example) sources(node hclsyntax.Node) []declaration {
	return reachable(e.neededValues(), references(node))
}

func (e *Example) neededValues() []declaration {
	return slices.DeleteFunc(slices.Clone(e.needed), func(d declaration) bool { return !d.isValue() })
}

func (d declaration) isValue() bool {
	return strings.HasPrefix(d.address, "var.") || strings.HasPrefix(d.address, "local.")
}

// literals returns the values that are written in an expression, or in its sources.
func (e *Example) literals(expression hclsyntax.Expression) []cty.Value {
	all := literalsIn(expression)
	for _, d := range e.sources(expression) {
		all = append(all, literalsIn(d.value())...)
	}
	return all
}

// value returns the expression of a local, or the default of a variable.
func (d declaration) value() hclsyntax.Expression {
	if block, ok := d.node.(*hclsyntax.Block); ok {
		return block.Body.Attributes["default"].Expr
	}
	return d.node.(*hclsyntax.Attribute).Expr
}

func literalsIn(expression hclsyntax.Expression) (all []cty.Value) {
	_ = hclsyntax.VisitAll(expression, func(n hclsyntax.Node) hcl.Diagnostics {
		if literal, ok := n.(*hclsyntax.LiteralValueExpr); ok {
			all = append(all, literal.Val)
		}
		return nil
	})
	return all
}

// noteSecrets has reports hide the value of a variable or a local, if it is a constant.
func (w *withheld) noteSecrets(d declaration) {
	constant, _ := d.value().Value(nil)
	_, name, _ := strings.Cut(d.address, ".")
	for _, v := range cty.DeepValues(constant) {
		if v.Type() == cty.String {
			w.job.Secrets.Add(name, ctyvalue.Text(v))
		}
	}
}

// Surrounded returns blocks after the provider's and all that the example depends on, with no credential.
func (s *Fixture) Surrounded(blocks string) string {
	w := s.withhold()
	texts, used := map[declaration]string{}, referencesIn(blocks)
	for _, d := range s.needed {
		texts[d] = s.text(d.node, w.edits...)
		if !d.isValue() {
			used = append(used, referencesIn(texts[d])...)
		}
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(w.variables)) {
		text.WriteString(w.variables[name])
	}
	stillUsed := reachable(s.neededValues(), used)
	for _, d := range s.needed {
		if !d.isValue() || slices.Contains(stillUsed, d) {
			text.WriteString(texts[d] + "\n\n")
		}
	}
	return withoutComments(text.String() + blocks)
}

func referencesIn(text string) []string {
	file, _ := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	return references(file.Body.(*hclsyntax.Body))
}

// withoutComments formats a configuration. A comment may have the credential that was used before.
func withoutComments(config string) string {
	tokens, _ := hclsyntax.LexConfig([]byte(config), "", hcl.InitialPos)
	for _, token := range slices.Backward(tokens) {
		if token.Type == hclsyntax.TokenComment {
			ending := string(token.Bytes[len(bytes.TrimRight(token.Bytes, "\n")):])
			config = config[:token.Range.Start.Byte] + ending + config[token.Range.End.Byte:]
		}
	}
	return string(hclwrite.Format([]byte(config)))
}
