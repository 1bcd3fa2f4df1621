package unknowns

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/workspace"
)

const (
	// unknownIndex is unknown in every plan. It is no valid index, which does not matter: a trial is never applied.
	unknownIndex = "uuid()"
	// Around an expression, these keep its references and hide its value.
	beforeUnknown, afterUnknown = "[", "][" + unknownIndex + "]"
)

// site is a place in a configuration that can be made unknown.
type site struct {
	blocks []string // the addresses of its block, one for each call of its module
	path   cty.Path
	// No site lies inside another of its level. Arguments are on level 0, their elements above it,
	// and collections of blocks below.
	level int
	file  string
	edits []edit
	// An expression has these, and a collection of blocks does not.
	expr hcl.Expression
	wrap func(before, after string) []edit
}

// edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

func (s site) String() string { return s.blocks[0] + "." + schema.FormatPath(s.path) }

// overlaps reports whether the site is at, inside or around a place such as module.m.edge_policy.p.routes.host.
func (s site) overlaps(place string) bool {
	return slices.ContainsFunc(s.blocks, func(block string) bool {
		names := block + "."
		for _, step := range s.path {
			if attr, ok := step.(cty.GetAttrStep); ok {
				names += attr.Name + "."
			}
		}
		return strings.HasPrefix(names, place+".") || strings.HasPrefix(place+".", names)
	})
}

var modes = map[string]addr.Mode{"resource": addr.Managed, "data": addr.Data, "ephemeral": addr.Ephemeral}

var metaArguments = []string{"count", "for_each", "provider", "depends_on"}

func resourceOf(kind string, labels []string) addr.Resource {
	return addr.Resource{Mode: modes[kind], Type: labels[0], Name: labels[1]}
}

var (
	providerHeader  = hcl.BlockHeaderSchema{Type: "provider", LabelNames: []string{"name"}}
	resourceHeaders = []hcl.BlockHeaderSchema{
		{Type: "resource", LabelNames: []string{"type", "name"}},
		{Type: "data", LabelNames: []string{"type", "name"}},
		{Type: "ephemeral", LabelNames: []string{"type", "name"}},
	}
)

func blocksOf(file *hcl.File, headers ...hcl.BlockHeaderSchema) hcl.Blocks {
	content, _, _ := file.Body.PartialContent(&hcl.BodySchema{Blocks: headers}) // it has been loaded
	return content.Blocks
}

// filesOf yields the name of each file in order, with the calls of its module.
func filesOf(c *config.Config) iter.Seq2[string, []*config.Module] {
	calls := map[string][]*config.Module{}
	for _, m := range c.Modules {
		calls[path.Clean(m.Dir)] = append(calls[path.Clean(m.Dir)], m)
	}
	return func(yield func(string, []*config.Module) bool) {
		for _, filename := range slices.Sorted(maps.Keys(c.Files)) {
			if modules := calls[path.Dir(filename)]; len(modules) > 0 && !yield(filename, modules) {
				return
			}
		}
	}
}

// findSites returns those in resources, data sources and ephemeral resources, but for the pinned.
func findSites(c *config.Config, schemas render.Schemas, pinned map[name]bool) ([]site, error) {
	var sites []site
	for filename, modules := range filesOf(c) {
		for _, block := range blocksOf(c.Files[filename], resourceHeaders...) {
			at := resourceOf(block.Type, block.Labels)
			provider := modules[0].Resources[at].Provider.Provider
			if pinned[nameIn(modules[0], at.String())] || provider == addr.Builtin {
				continue
			}
			found, err := render.SchemaOf(schemas, provider, at)
			if err != nil {
				return nil, err
			}
			f := newFinder(c, filename, modules, func(m *config.Module) string { return m.Resources[at].Addr.String() })
			sites = append(sites, f.block(block, found.Object)...)
		}
	}
	return sites, nil
}

// finder collects the sites of one block.
type finder struct {
	blocks []string
	file   string
	source []byte
	sites  []site
}

func newFinder(c *config.Config, filename string, modules []*config.Module, addressIn func(*config.Module) string) *finder {
	f := &finder{file: filename, source: c.Files[filename].Bytes}
	for _, m := range modules {
		f.blocks = append(f.blocks, addressIn(m))
	}
	slices.Sort(f.blocks)
	return f
}

func (f *finder) block(block *hcl.Block, object *schema.Object) []site {
	if body, native := block.Body.(*hclsyntax.Body); native {
		f.body(body, object, nil, -1)
	} else {
		f.jsonBody(block.Body, object, nil, -1)
	}
	return f.sites
}

func (f *finder) add(path cty.Path, level int, edits ...edit) {
	f.sites = append(f.sites, site{blocks: f.blocks, path: path, level: level, file: f.file, edits: edits})
}

func (f *finder) addExpression(path cty.Path, level int, expr hcl.Expression, wrap func(before, after string) []edit) {
	f.sites = append(f.sites, site{f.blocks, path, level, f.file, wrap(beforeUnknown, afterUnknown), expr, wrap})
}

func (f *finder) body(body *hclsyntax.Body, object *schema.Object, path cty.Path, blockLevel int) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		if object.Field(name) != nil && (path != nil || !slices.Contains(metaArguments, name)) {
			f.expression(body.Attributes[name].Expr, path.GetAttr(name), 0)
		}
	}
	seen := map[string]int{}
	for _, block := range body.Blocks {
		name, dynamic := block.Type, block.Type == "dynamic" && len(block.Labels) == 1
		if dynamic {
			name = block.Labels[0]
		}
		field := object.Field(name)
		if field == nil || !field.Block {
			continue
		}
		inner, repeats := path.GetAttr(name), field.Nesting == schema.List || field.Nesting == schema.Set
		switch forEach := block.Body.Attributes["for_each"]; {
		case !repeats || seen[name] > 0: // one unknown block makes the collection unknown
		case !dynamic:
			header := fmt.Sprintf("dynamic %q {\nfor_each = [[0]][%s]\niterator = plumbtest\ncontent", name, unknownIndex)
			end := block.CloseBraceRange.End.Byte
			f.add(inner, blockLevel, edit{block.TypeRange.Start.Byte, block.TypeRange.End.Byte, header}, edit{end, end, "\n}"})
		case forEach != nil:
			f.add(inner, blockLevel, f.wrapper(forEach.Expr.Range())(beforeUnknown, afterUnknown)...)
		}
		if repeats {
			inner = inner.IndexInt(seen[name])
		}
		seen[name]++
		if dynamic && len(block.Body.Blocks) == 1 {
			block = block.Body.Blocks[0]
		}
		f.body(block.Body, field.Object, inner, blockLevel-1)
	}
}

func (f *finder) expression(expr hclsyntax.Expression, path cty.Path, level int) {
	f.addExpression(path, level, expr, f.wrapper(expr.Range()))
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for i, element := range expr.Exprs {
			f.expression(element, path.IndexInt(i), level+1)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			if key, _ := item.KeyExpr.Value(nil); key.IsKnown() && !key.IsNull() && key.Type() == cty.String {
				f.expression(item.ValueExpr, path.GetAttr(key.AsString()), level+1)
			}
		}
	}
}

// wrapper returns the function that writes texts around an expression.
func (f *finder) wrapper(at hcl.Range) func(before, after string) []edit {
	return func(before, after string) []edit {
		if bytes.Contains(at.SliceBytes(f.source), []byte("<<")) {
			after = "\n" + after // a heredoc's last line holds nothing else
		}
		return []edit{{at.Start.Byte, at.Start.Byte, before}, {at.End.Byte, at.End.Byte, after}}
	}
}

// rewrite returns the configuration with the sites unknown.
func rewrite(c *config.Config, sites []site) (*config.Config, hcl.Diagnostics) {
	edits, files := map[string][]edit{}, map[string]string{}
	for _, s := range sites {
		edits[s.file] = append(edits[s.file], s.edits...)
	}
	for name, file := range c.Files {
		slices.SortStableFunc(edits[name], func(a, b edit) int { return cmp.Compare(a.start, b.start) })
		var text []byte
		copied := 0
		for _, e := range edits[name] {
			text, copied = append(append(text, file.Bytes[copied:e.start]...), e.text...), e.end
		}
		files[name] = string(text) + string(file.Bytes[copied:])
	}
	return workspace.Parse(files)
}
