// Package example reads a resource type's example, creates what it depends on, and evaluates it.
package example

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Example is one resource or ephemeral block of the type that is checked, with all that it refers to.
type Example struct {
	finding.Subject
	Name string
	// MadeUp is set if a made-up string stands for an ephemeral value, so that an error need not be the author's.
	MadeUp bool

	job    job.Job
	dir    string
	files  map[string][]byte // by path; the ranges below are in these
	target *hclsyntax.Block
	needed []declaration
	edits  []edit // that give the dependencies their names
}

// declaration is a top-level block, or one value of a locals block.
type declaration struct {
	address string // as a reference to it begins
	node    hclsyntax.Node
}

// Unusable is an example that is sound, but that the check cannot run.
type Unusable string

func (u Unusable) Error() string { return string(u) }

// exampleFile returns the path of STEM.tofu if there is one, and else that of STEM.tf.
func exampleFile(dir, stem string) string {
	tofu := filepath.Join(dir, stem+".tofu")
	if _, err := os.Stat(tofu); err == nil {
		return tofu
	}
	return filepath.Join(dir, stem+".tf")
}

// Load returns an Example for each block of the type in resources/TYPE/resource.tf, or in
// ephemeral-resources/TYPE/ephemeral-resource.tf.
func Load(j job.Job, subject finding.Subject) ([]*Example, error) {
	dir := filepath.Join(j.Examples, subject.Kind.Folder(), subject.Type)
	own, shared := exampleFile(dir, strings.TrimSuffix(subject.Kind.Folder(), "s")), exampleFile(filepath.Join(j.Examples, "provider"), "provider")
	files := map[string][]byte{}
	var declared []declaration
	madeUp := false
	for _, path := range []string{own, shared} {
		text, err := os.ReadFile(path)
		switch {
		case errors.Is(err, fs.ErrNotExist) && path == own:
			return nil, Unusable("it has no example in " + own)
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return nil, err
		}
		file, diags := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
		if !diags.HasErrors() && path == own {
			if text, madeUp = withoutEphemerals(text, file.Body.(*hclsyntax.Body)); madeUp {
				file, diags = hclsyntax.ParseConfig(text, path, hcl.InitialPos)
			}
		}
		files[path] = text
		if diags.HasErrors() {
			return nil, errors.New(workspace.Describe(diags))
		}
		// Both files may declare a provider or a variable. The resource's own wins.
		earlier := slices.Clone(declared)
		for _, d := range declarations(file.Body.(*hclsyntax.Body)) {
			if !slices.ContainsFunc(earlier, func(other declaration) bool { return other.address == d.address }) {
				declared = append(declared, d)
			}
		}
	}
	var examples []*Example
	for _, d := range declared {
		if name, ours := strings.CutPrefix(d.address, subject.String()+"."); ours && d.node.Range().Filename == own {
			e := &Example{Subject: subject, Name: name, MadeUp: madeUp, job: j, dir: dir, files: files, target: d.node.(*hclsyntax.Block)}
			if err := e.gather(declared); err != nil {
				return nil, err
			}
			examples = append(examples, e)
		}
	}
	if len(examples) == 0 {
		return nil, fmt.Errorf("%s has no block that begins: %s %q \"NAME\"", own, subject.Kind, subject.Type)
	}
	return examples, nil
}

func declarations(body *hclsyntax.Body) (all []declaration) {
	for _, block := range body.Blocks {
		labels := strings.Join(block.Labels, ".")
		switch block.Type {
		case "resource":
			all = append(all, declaration{labels, block})
		case "data", "module", "ephemeral":
			all = append(all, declaration{block.Type + "." + labels, block})
		case "variable":
			all = append(all, declaration{"var." + labels, block})
		case "provider":
			address := "provider." + labels
			if alias := block.Body.Attributes["alias"]; alias != nil {
				name, _ := alias.Expr.Value(nil)
				address += "." + name.GoString()
			}
			all = append(all, declaration{address, block})
		case "locals":
			for _, name := range slices.Sorted(maps.Keys(block.Body.Attributes)) {
				all = append(all, declaration{"local." + name, block.Body.Attributes[name]})
			}
		}
	}
	return all
}

// gather finds what the target and the provider's blocks refer to, at any remove.
func (e *Example) gather(declared []declaration) error {
	wanted := references(e.target)
	for _, d := range declared {
		if block, _ := d.node.(*hclsyntax.Block); block != nil && block.Type == "provider" && len(block.Labels) == 1 && e.isOurName(block.Labels[0]) {
			wanted = append(wanted, d.address)
		}
	}
	others := slices.DeleteFunc(slices.Clone(declared), func(d declaration) bool { return d.node == e.target })
	e.needed = reachable(others, wanted)
	for _, d := range e.needed {
		if err := e.usable(d); err != nil {
			return err
		}
	}
	slices.SortFunc(e.needed, func(a, b declaration) int {
		left, right := a.node.Range(), b.node.Range()
		return cmp.Or(cmp.Compare(left.Filename, right.Filename), cmp.Compare(left.Start.Byte, right.Start.Byte))
	})
	return nil
}

// reachable returns the declarations with some addresses, and those that they refer to at any remove.
func reachable(declared []declaration, wanted []string) (found []declaration) {
	for i := 0; i < len(wanted); i++ {
		for _, d := range declared {
			if d.address == wanted[i] && !slices.Contains(found, d) {
				found = append(found, d)
				wanted = append(wanted, references(d.node)...)
			}
		}
	}
	return found
}

// references returns the addresses that a node may refer to.
func references(node hclsyntax.Node) (addresses []string) {
	_ = hclsyntax.VisitAll(node, func(n hclsyntax.Node) hcl.Diagnostics {
		if reference, ok := n.(*hclsyntax.ScopeTraversalExpr); ok {
			address := reference.Traversal.RootName()
			for _, step := range reference.Traversal[1:] {
				if attribute, ok := step.(hcl.TraverseAttr); ok {
					address += "." + attribute.Name
					addresses = append(addresses, address)
				}
			}
		}
		return nil
	})
	return addresses
}

func (e *Example) usable(d declaration) error {
	block, _ := d.node.(*hclsyntax.Block)
	switch {
	case block == nil || block.Type == "provider":
	case block.Type == "variable":
		if block.Body.Attributes["default"] == nil {
			return fmt.Errorf("%s: %s has no default. Give it one: the check sets no variables", workspace.Place(block.DefRange()), d.address)
		}
	case block.Type == "module" || block.Type == "ephemeral":
		return Unusable(fmt.Sprintf("its example needs %s, and the check runs no %s block for another", d.address, block.Type))
	case !e.isOurName(implied(block)) && implied(block) != "terraform":
		return Unusable(fmt.Sprintf("its example needs %s, and the check runs no other provider", d.address))
	}
	return nil
}

// implied returns the local name of the provider that a resource's type implies.
func implied(block *hclsyntax.Block) string {
	name, _, _ := strings.Cut(block.Labels[0], "_")
	return name
}

// isOurName reports whether an example may call the provider by this local name.
func (e *Example) isOurName(name string) bool {
	return name == e.job.Source.Type || name == implied(e.target)
}
