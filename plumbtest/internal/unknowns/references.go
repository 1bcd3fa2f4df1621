package unknowns

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
)

// name is something that a module declares, such as data.edge_policy.p or var.size. All calls of a
// directory share its names, as they share the files that a trial rewrites.
type name struct{ dir, local string }

func nameIn(m *config.Module, local string) name { return name{path.Clean(m.Dir), local} }

// planTime stands for a call of plantimestamp, which differs from one plan to the next.
var planTime = name{local: "plantimestamp"}

// references says what refers to what.
type references struct {
	uses, usedBy map[name][]name
	needed       []name // what a plan fails without knowing
}

// inModule finds the references of one module.
type inModule struct {
	*references
	*config.Module
}

func findReferences(c *config.Config) *references {
	r := &references{uses: map[name][]name{}, usedBy: map[name][]name{}}
	for _, module := range c.Modules {
		m := inModule{r, module}
		for filename, file := range c.Files {
			if path.Dir(filename) != path.Clean(m.Dir) {
				continue
			}
			if body, native := file.Body.(*hclsyntax.Body); native {
				for _, block := range body.Blocks {
					m.block(block)
				}
			} else {
				m.json(file)
			}
		}
		m.declarations()
	}
	return r
}

// declarations links what the loader has taken apart, in whichever syntax.
func (m inModule) declarations() {
	for local, declared := range m.Locals {
		m.link(m.name("local."+local), m.names(declared.Expr))
	}
	for at, resource := range m.Resources {
		if resource.PreventDestroy { // an unknown trigger would plan to destroy it
			m.needed = append(m.needed, m.name(at.String()))
		}
		m.link(m.name(at.String()), []name{m.name(whole)})
	}
	for _, call := range m.Calls {
		m.need(call.Count, call.ForEach)
		for variable, argument := range call.Arguments {
			m.link(nameIn(call.Module, "var."+variable), m.names(argument.Expr))
		}
		child, awaited := inModule{m.references, call.Module}, []name{m.name(whole)}
		for _, traversal := range call.DependsOn {
			awaited = append(awaited, m.named(traversal)...)
		}
		m.link(child.name(whole), awaited)
		for _, output := range call.Module.Outputs {
			m.link(m.name("module."+call.Name), child.names(output.Expr))
		}
		for at := range call.Module.Resources { // for a depends_on that names the call
			m.link(m.name("module."+call.Name), []name{child.name(at.String())})
		}
	}
}

// whole stands for what a module's call depends on, which can put off its data sources.
const whole = "(module)"

func (m inModule) block(block *hclsyntax.Block) {
	switch block.Type {
	case "resource", "data", "ephemeral":
		m.link(m.name(resourceOf(block.Type, block.Labels).String()), m.namesIn(block.Body))
		m.needArguments(block.Body, "count", "for_each")
		m.labelledBlocks(block.Body)
	case "import":
		m.needArguments(block.Body, "id", "identity", "for_each")
	case "provider":
		m.needed = append(m.needed, m.namesIn(block.Body)...)
	}
}

// json is [inModule.block] for the blocks of a JSON file.
func (m inModule) json(file *hcl.File) {
	if bytes.Contains(file.Bytes, []byte(planTime.local)) {
		m.link(m.name(whole), []name{planTime})
	}
	for _, block := range blocksOf(file, resourceHeaders...) {
		at := resourceOf(block.Type, block.Labels)
		used := m.namesInJSON(file, block)
		for _, traversal := range m.Resources[at].DependsOn {
			used = append(used, m.named(traversal)...)
		}
		m.link(m.name(at.String()), used)
		m.need(m.Resources[at].Count, m.Resources[at].ForEach)
		// Without a schema, a dynamic block's labels cannot be told from an argument.
		if source := jsonSource(file, block); bytes.Contains(source, []byte(`"dynamic"`)) && bytes.Contains(source, []byte(`"labels"`)) {
			m.needed = append(m.needed, used...)
		}
	}
	for _, block := range blocksOf(file, providerHeader, hcl.BlockHeaderSchema{Type: "import"}) {
		m.needed = append(m.needed, m.namesInJSON(file, block)...)
	}
}

// jsonSource returns the text of a block's object. In an array of blocks, it also has those before it.
func jsonSource(file *hcl.File, block *hcl.Block) []byte {
	return hcl.RangeBetween(block.DefRange, block.Body.MissingItemRange()).SliceBytes(file.Bytes)
}

// namesInJSON reads a block as one expression, since its properties may repeat.
func (m inModule) namesInJSON(file *hcl.File, block *hcl.Block) []name {
	source := jsonSource(file, block)
	if source[0] == '[' {
		source = slices.Concat(source, []byte("]"))
	}
	expr, _ := hcljson.ParseExpression(source, "") // it has been loaded
	return m.names(expr)
}

func (m inModule) labelledBlocks(body *hclsyntax.Body) {
	for _, block := range body.Blocks {
		if block.Type == "dynamic" && block.Body.Attributes["labels"] != nil {
			m.needArguments(block.Body, "for_each", "labels")
		}
		m.labelledBlocks(block.Body)
	}
}

func (m inModule) needArguments(body *hclsyntax.Body, arguments ...string) {
	for _, argument := range arguments {
		if attr := body.Attributes[argument]; attr != nil {
			m.need(attr.Expr)
		}
	}
}

func (m inModule) need(exprs ...hcl.Expression) {
	for _, expr := range exprs {
		if expr != nil {
			m.needed = append(m.needed, m.names(expr)...)
		}
	}
}

func (r *references) link(user name, used []name) {
	r.uses[user] = append(r.uses[user], used...)
	for _, each := range used {
		r.usedBy[each] = append(r.usedBy[each], user)
	}
}

func (m inModule) name(local string) name { return nameIn(m.Module, local) }

func (m inModule) namesIn(body *hclsyntax.Body) (found []name) {
	for _, attr := range body.Attributes {
		found = append(found, m.names(attr.Expr)...)
	}
	for _, block := range body.Blocks {
		found = append(found, m.namesIn(block.Body)...)
	}
	return found
}

func (m inModule) names(expr hcl.Expression) (found []name) {
	for _, traversal := range expr.Variables() {
		found = append(found, m.named(traversal)...)
	}
	if node, native := expr.(hclsyntax.Node); native {
		_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && strings.HasSuffix(call.Name, planTime.local) {
				found = append(found, planTime)
			}
			return nil
		})
	}
	return found
}

func (m inModule) named(traversal hcl.Traversal) []name {
	switch ref, diags := addr.ParseRef(traversal); {
	case diags.HasErrors(): // not a reference, such as the name in a provider argument
		return nil
	case ref.Kind == addr.ResourceRef:
		return []name{m.name(ref.Resource.String())}
	default:
		return []name{m.name(traversal.RootName() + "." + ref.Name)}
	}
}

// closure returns the names, and all that the edges lead to from them.
func closure(edges map[name][]name, start []name) map[name]bool {
	reached := map[name]bool{}
	for pending := slices.Clone(start); len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !reached[next] {
			reached[next] = true
			pending = append(pending, edges[next]...)
		}
	}
	return reached
}
