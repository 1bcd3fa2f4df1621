package offline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/decode"
	"github.com/plumb-tf/plumb/internal/engine/funcs"
)

// example is a block that the provider's author wrote. What it takes from elsewhere is unknown.
type example struct {
	place string
	value cty.Value
}

// loadExamples reads a directory laid out as for terraform-plugin-docs.
func loadExamples(j job.Job) (map[finding.Subject][]example, error) {
	all := map[finding.Subject][]example{}
	if j.Examples == "" {
		return all, nil
	}
	if _, err := os.ReadDir(j.Examples); err != nil {
		return nil, fmt.Errorf("cannot read the examples: %w", err)
	}
	for _, subject := range j.Subjects {
		dir := filepath.Join(j.Examples, subject.Kind.Folder(), subject.Type)
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot read the examples: %w", err)
		}
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		names, _ = config.Choose(names)
		for _, name := range names {
			if !strings.HasSuffix(name, ".json") {
				found, err := readExamples(j, subject, filepath.Join(dir, name))
				if err != nil {
					return nil, fmt.Errorf("an example is broken: %w", err)
				}
				all[subject] = append(all[subject], found...)
			}
		}
	}
	return all, nil
}

func readExamples(j job.Job, subject finding.Subject, path string) ([]example, error) {
	source, err := config.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, diags := config.Parse(path, source)
	if diags.HasErrors() {
		return nil, diags
	}
	blocks := file.Body.(*hclsyntax.Body).Blocks
	scope := scopeOf(blocks, filepath.Dir(path))
	if subject.Kind == finding.Function {
		return signatureOf(j, subject).examples(subject.Type, file.Body.(*hclsyntax.Body), scope)
	}
	var found []example
	for _, block := range blocks {
		if block.Type != string(subject.Kind) || len(block.Labels) == 0 || block.Labels[0] != subject.Type && (subject.Kind != finding.Provider || block.Labels[0] != j.Source.Type) {
			continue
		}
		_, own, _ := block.Body.PartialContent(metaArguments[subject.Kind == finding.Provider])
		body := decode.Prepare(own, j.Object(subject))
		v, diags := body.Value(withUnknowns(scope, body.Traversals()))
		for _, d := range diags {
			// A function may want a file that only the example's reader has.
			if _, inCall := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](d); d.Severity == hcl.DiagError && !inCall && d.Summary != "Call to unknown function" {
				return nil, d
			}
		}
		v, _ = v.UnmarkDeep()
		found = append(found, example{fmt.Sprintf("%s:%d", path, block.TypeRange.Start.Line), v})
	}
	return found, nil
}

// metaArguments is what Terraform keeps for itself, by whether the block is a provider's.
var metaArguments = map[bool]*hcl.BodySchema{
	true: {Attributes: []hcl.AttributeSchema{{Name: "alias"}, {Name: "version"}}},
	false: {
		Attributes: []hcl.AttributeSchema{{Name: "count"}, {Name: "for_each"}, {Name: "provider"}, {Name: "depends_on"}},
		Blocks:     []hcl.BlockHeaderSchema{{Type: "lifecycle"}, {Type: "connection"}, {Type: "provisioner", LabelNames: []string{"type"}}},
	},
}

// scopeOf returns the functions, and the variables' defaults and the locals that need nothing else.
func scopeOf(blocks hclsyntax.Blocks, dir string) *hcl.EvalContext {
	scope := &hcl.EvalContext{Functions: funcs.Table(funcs.Options{BaseDir: dir, Pure: true})}
	known := map[string]map[string]cty.Value{"var": {}, "local": {}, "path": {"module": cty.StringVal(".")}}
	note := func(root, name string, attribute *hclsyntax.Attribute) {
		if v, diags := attribute.Expr.Value(scope); !diags.HasErrors() {
			known[root][name] = v
		}
	}
	for _, block := range blocks {
		for name, attribute := range block.Body.Attributes {
			if block.Type == "locals" {
				note("local", name, attribute)
			} else if block.Type == "variable" && name == "default" && len(block.Labels) == 1 {
				note("var", block.Labels[0], attribute)
			}
		}
	}
	scope.Variables = map[string]cty.Value{}
	for root, members := range known {
		scope.Variables[root] = cty.ObjectVal(members)
	}
	return scope
}

// withUnknowns returns a scope in which each reference that has no value is unknown.
func withUnknowns(scope *hcl.EvalContext, references []hcl.Traversal) *hcl.EvalContext {
	child := scope.NewChild()
	child.Variables = map[string]cty.Value{}
	members := map[string]map[string]cty.Value{}
	for _, reference := range references {
		root := reference.RootName()
		child.Variables[root] = cty.DynamicVal
		if name, named := reference[min(1, len(reference)-1)].(hcl.TraverseAttr); named && scope.Variables[root] != cty.NilVal {
			if members[root] == nil {
				members[root] = map[string]cty.Value{}
			}
			members[root][name.Name], _ = reference[:2].TraverseAbs(scope)
		}
	}
	for root, named := range members {
		child.Variables[root] = cty.ObjectVal(named)
	}
	return child
}
