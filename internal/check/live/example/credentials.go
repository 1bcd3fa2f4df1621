package example

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/plumb-tf/plumb/internal/check/secrets"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// credentials returns the arguments of a declaration that a reproducer must not have written out: the secret
// ones, and each of a provider block that is not known to be harmless.
func (e *Example) credentials(d source.Declaration) []argument {
	return slices.DeleteFunc(e.arguments(d), func(a argument) bool {
		literals := source.Nodes[*hclsyntax.LiteralValueExpr](a.Expr)
		for _, value := range e.valuesIn(a.Expr) {
			literals = append(literals, source.Nodes[*hclsyntax.LiteralValueExpr](value.Value())...)
		}
		return !slices.ContainsFunc(literals, func(literal *hclsyntax.LiteralValueExpr) bool {
			secret := holdsSecret(a.field) || d.Type == "provider" && !secrets.IsHarmless(a.field, literal.Val)
			return secret && !literal.Val.IsNull() && !e.job.Secrets.IsPublic(ctyvalue.Text(literal.Val))
		})
	})
}

func holdsSecret(f *schema.Field) bool {
	return secrets.IsSecret(f) || f.Object != nil && slices.ContainsFunc(f.Object.Fields, holdsSecret)
}

// valuesIn returns the variables and locals that a node takes values from.
func (e *Example) valuesIn(node hclsyntax.Node) []source.Declaration {
	values := slices.DeleteFunc(slices.Clone(e.needed), func(d source.Declaration) bool { return !d.IsValue() })
	return source.Reachable(values, source.References(node))
}

// noteSecretValues has reports hide the sensitive variables, and the variables and locals behind a secret
// argument, which another argument may show.
func (e *Example) noteSecretValues() {
	secret := slices.DeleteFunc(slices.Clone(e.needed), func(d source.Declaration) bool { return d.Type != "variable" || d.Constant("sensitive") != "true" })
	for _, d := range e.needed {
		for _, a := range e.credentials(d) {
			if secrets.IsSecret(a.field) {
				secret = append(secret, e.valuesIn(a.Expr)...)
			}
		}
	}
	for _, d := range secret {
		_, name, _ := strings.Cut(d.Address, ".")
		for _, text := range source.Nodes[*hclsyntax.TemplateExpr](d.Value()) {
			e.job.Secrets.Add(name, source.Constant(text))
		}
	}
}

// Surrounded returns blocks after the provider's and all that the example depends on. Each credential is a variable.
func (s *Fixture) Surrounded(blocks string) string {
	var variables, rest strings.Builder
	for _, d := range s.renamed {
		var edits []source.Edit
		for _, a := range s.credentials(d) {
			name := strings.ReplaceAll(strings.TrimPrefix(d.Address, "provider."), ".", "_") + "_" + strings.ReplaceAll(a.path, ".", "_")
			for strings.Contains(variables.String(), `"`+name+`"`) || source.Declares(s.needed, "var."+name) {
				name += "_"
			}
			constraint := "any" // which has Terraform read the environment variable as HCL
			if a.field.Type.IsPrimitiveType() {
				constraint = "string"
			}
			// for_each takes no sensitive value.
			fmt.Fprintf(&variables, "variable %q {\ntype = %s\nsensitive = %t\n}\n\n", name, constraint, a.Name != "for_each")
			edits = append(edits, source.Edit{At: a.Expr.Range(), Text: "var." + name})
		}
		if !d.IsValue() {
			rest.WriteString(d.With(edits...).Text + "\n\n")
		}
	}
	for _, d := range s.valuesIn(source.Body(rest.String() + blocks)) {
		variables.WriteString(d.Text + "\n\n")
	}
	return withoutComments(variables.String() + rest.String() + blocks)
}

// withoutComments formats a configuration. A comment may have the credential that was used before.
func withoutComments(config string) string {
	tokens, _ := hclsyntax.LexConfig([]byte(config), "", hcl.InitialPos)
	var edits []source.Edit
	for _, token := range tokens {
		if comment := string(token.Bytes); token.Type == hclsyntax.TokenComment {
			edits = append(edits, source.Edit{At: token.Range, Text: comment[len(strings.TrimRight(comment, "\n")):]})
		}
	}
	return string(hclwrite.Format([]byte(source.Splice(config, edits))))
}
