package example

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/secrets"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// standIns returns the edits that give a value to each reference that has none: to a variable with no default,
// a module, an ephemeral resource, another provider, or a missing file. The place where it is used says what
// the value should be, so it reports false for a local, whose users then get the stand-in.
func (b *builder) standIns(d source.Declaration, missing map[hcl.Range]bool) (edits []source.Edit, ok bool) {
	// In the midst of a text, any word will do.
	for _, template := range source.Nodes[*hclsyntax.TemplateExpr](d.Block) {
		for _, part := range template.Parts {
			if missing[part.Range()] {
				delete(missing, part.Range())
				edits = append(edits, source.Edit{At: part.Range(), Text: quote(wordFor(source.Slice(d.Text, part.Range())))})
			}
		}
	}
	if len(missing) > 0 && b.job.Object(subjectOf(d)) == nil {
		return nil, false
	}
	r := replacer{b, d, missing}
	var whole []source.Edit
	for _, a := range b.arguments(d) {
		if a.Name == "for_each" && r.isMissing(a.Expr) {
			whole = append(whole, source.Edit{At: a.Expr.Range(), Text: "[]"})
		} else {
			whole = append(whole, r.replace(a.Expr, a.shape())...)
		}
	}
	return append(whole, edits...), true
}

type replacer struct {
	*builder
	d       source.Declaration
	missing map[hcl.Range]bool
}

func (r replacer) isMissing(expression hclsyntax.Expression) bool {
	return slices.ContainsFunc(source.Mentions(expression), func(m source.Mention) bool { return r.missing[m.Whole] })
}

// replace keeps as much of an expression as it can: it goes into lists and objects that are written out.
func (r replacer) replace(expression hclsyntax.Expression, shape values.Shape) (edits []source.Edit) {
	if !r.isMissing(expression) {
		return nil
	}
	list, isList := expression.(*hclsyntax.TupleConsExpr)
	object, isObject := expression.(*hclsyntax.ObjectConsExpr)
	switch {
	case isList && shape.IsCollection() && !shape.IsMap():
		for _, element := range list.Exprs {
			edits = append(edits, r.replace(element, shape.Child("0"))...)
		}
		return edits
	case isObject && !slices.ContainsFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool {
		return r.isMissing(item.KeyExpr) || !shape.IsMap() && !shape.Has(source.Constant(item.KeyExpr))
	}):
		for _, item := range object.Items {
			edits = append(edits, r.replace(item.ValueExpr, shape.Child(source.Constant(item.KeyExpr)))...)
		}
		return edits
	}
	return []source.Edit{{At: expression.Range(), Text: r.standIn(shape, source.Slice(r.d.Text, expression.Range()))}}
}

// unlikelyID stands for the identifier of an object that the check cannot make. A 1 would be somebody's.
const unlikelyID = "79197919"

// standIn returns an expression for a place. written is what the example had there.
func (c *Catalog) standIn(shape values.Shape, written string) string {
	sample := values.Sample(shape, 0).Value()
	if shape.Type == cty.Number && c.namesByNumber("", shape.Field) {
		return unlikelyID
	} else if shape.Type != cty.String {
		return ctyvalue.Literal(sample)
	}
	attribute := written[strings.LastIndex(written, ".")+1:] // of tls_private_key.a.public_key_openssh, only the end says what it is
	for _, hint := range []string{shape.Field.Name, shape.Field.Name + " " + attribute, shape.Field.Description} {
		if key := c.keys.forHint(hint); key != "" && !aboutKey.MatchString(shape.Field.Name) {
			c.job.Secrets.Publish(key)
			return quote(key)
		}
	}
	switch {
	case secrets.IsSecret(shape.Field) || strings.HasPrefix(written, "ephemeral."):
		return quote(secrets.MadeUp)
	case len(phrases.Choices(shape.Field.Description))+len(phrases.Formats(shape.Field.Name)) > 0:
		return ctyvalue.Literal(sample)
	}
	return quote(wordFor(written))
}

var notInWord = regexp.MustCompile(`[^a-z0-9]+`)

// wordFor returns a plain word for a reference. Equal references get one word, and others mostly another.
func wordFor(written string) string {
	const longest = 12 // which leaves room for a marker in most names
	word := notInWord.ReplaceAllString(strings.ToLower(written[strings.LastIndex(written, ".")+1:]), "")
	return "ex" + word[:min(len(word), longest)]
}

func quote(text string) string { return ctyvalue.Literal(cty.StringVal(text)) }
