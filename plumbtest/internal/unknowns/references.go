package unknowns

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
)

// planTime stands for a call of plantimestamp, which differs from one plan to the next.
const planTime = "plantimestamp()"

// references says what refers to what in the root module. A name is a resource's, such as
// data.edge_policy.p, or a local value's.
type references struct {
	uses, usedBy map[string][]string
	needed       []string // what a plan fails without knowing
}

func findReferences(c *config.Config) *references {
	r := &references{uses: map[string][]string{}, usedBy: map[string][]string{}}
	for name, file := range c.Files {
		if strings.Contains(name, "/") {
			continue
		}
		if body, native := file.Body.(*hclsyntax.Body); native {
			for _, block := range body.Blocks {
				r.block(block)
			}
			continue
		}
		// Without a schema, JSON does not tell a count from an argument.
		sections, _ := file.Body.JustAttributes()
		for _, section := range sections {
			r.needed = append(r.needed, names(section.Expr)...)
		}
	}
	for at, resource := range c.Root.Resources {
		if resource.PreventDestroy { // an unknown trigger would plan to destroy it
			r.needed = append(r.needed, at.String())
		}
	}
	return r
}

func (r *references) block(block *hclsyntax.Block) {
	switch block.Type {
	case "locals":
		for name, attr := range block.Body.Attributes {
			r.link("local."+name, names(attr.Expr))
		}
	case "resource", "data", "ephemeral":
		r.link(resourceOf(block).String(), namesIn(block.Body))
		r.need(block.Body, "count", "for_each")
		r.labelledBlocks(block.Body)
	case "import":
		r.need(block.Body, "id", "identity", "for_each")
	case "provider", "module": // a module may count with any of its arguments
		r.needed = append(r.needed, namesIn(block.Body)...)
	}
}

func (r *references) labelledBlocks(body *hclsyntax.Body) {
	for _, block := range body.Blocks {
		if block.Type == "dynamic" && block.Body.Attributes["labels"] != nil {
			r.need(block.Body, "for_each", "labels")
		}
		r.labelledBlocks(block.Body)
	}
}

func (r *references) need(body *hclsyntax.Body, arguments ...string) {
	for _, name := range arguments {
		if attr := body.Attributes[name]; attr != nil {
			r.needed = append(r.needed, names(attr.Expr)...)
		}
	}
}

func (r *references) link(user string, used []string) {
	r.uses[user] = append(r.uses[user], used...)
	for _, name := range used {
		r.usedBy[name] = append(r.usedBy[name], user)
	}
}

func namesIn(body *hclsyntax.Body) (found []string) {
	for _, attr := range body.Attributes {
		found = append(found, names(attr.Expr)...)
	}
	for _, block := range body.Blocks {
		found = append(found, namesIn(block.Body)...)
	}
	return found
}

func names(expr hcl.Expression) (found []string) {
	for _, traversal := range expr.Variables() {
		switch ref, diags := addr.ParseRef(traversal); {
		case diags.HasErrors(): // not a reference, such as the name in a provider argument
		case ref.Kind == addr.ResourceRef:
			found = append(found, ref.Resource.String())
		default:
			found = append(found, traversal.RootName()+"."+ref.Name)
		}
	}
	if node, native := expr.(hclsyntax.Node); native {
		_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && strings.HasSuffix(call.Name, "plantimestamp") {
				found = append(found, planTime)
			}
			return nil
		})
	}
	return found
}

// closure returns the names, and all that the edges lead to from them.
func closure(edges map[string][]string, start []string) map[string]bool {
	reached := map[string]bool{}
	for pending := append([]string(nil), start...); len(pending) > 0; pending = pending[1:] {
		if name := pending[0]; !reached[name] {
			reached[name] = true
			pending = append(pending, edges[name]...)
		}
	}
	return reached
}
