// Package example reads a resource type's example, creates what it depends on, and evaluates it.
package example

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/secrets"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Example is one resource or ephemeral block of the type that is checked, with all that it refers to.
type Example struct {
	finding.Subject
	Name string

	job    job.Job
	target source.Declaration
	needed []source.Declaration // by the target and by the provider blocks, which are among them
}

// Unusable is an example that is sound, but that the check cannot run.
type Unusable string

func (u Unusable) Error() string { return string(u) }

// read returns the declarations of STEM.tofu if there is one, and else those of STEM.tf.
func read(stem string) ([]source.Declaration, error) {
	path := stem + ".tofu"
	if _, err := os.Stat(path); err != nil {
		path = stem + ".tf"
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	declared, diags := source.Parse(path, 1, string(text))
	if diags.HasErrors() {
		return nil, errors.New(workspace.Describe(diags))
	}
	return declared, nil
}

// Load returns an Example for each block of the type in resources/TYPE/resource.tf, or in
// ephemeral-resources/TYPE/ephemeral-resource.tf.
func Load(j job.Job, subject finding.Subject) (examples []*Example, _ error) {
	stem := filepath.Join(j.Examples, subject.Kind.Folder(), subject.Type, strings.TrimSuffix(subject.Kind.Folder(), "s"))
	own, err := read(stem)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, Unusable("it has no example in " + stem + ".tf")
	} else if err != nil {
		return nil, err
	}
	shared, err := read(filepath.Join(j.Examples, "provider", "provider"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var declared []source.Declaration
	var providers []string
	for _, d := range slices.Concat(own, shared) {
		d = runnable(d, j.Source.Type, implied(subject.Type))
		declared = append(declared, d)
		if d.Type == "provider" && d.Labels[0] == j.Source.Type {
			providers = append(providers, d.Address)
		}
	}
	for _, d := range declared[:len(own)] {
		if name, found := strings.CutPrefix(d.Address, subject.String()+"."); found {
			needed := source.Reachable(declared, append(source.References(d.Block), providers...))
			examples = append(examples, &Example{Subject: subject, Name: name, job: j, target: d, needed: needed})
			if err := examples[len(examples)-1].usable(); err != nil {
				return nil, err
			}
		}
	}
	if len(examples) == 0 {
		return nil, fmt.Errorf("%s.tf has no block that begins: %s %q \"NAME\"", stem, subject.Kind, subject.Type)
	}
	return examples, nil
}

func (e *Example) usable() error {
	for _, d := range e.needed {
		switch {
		case d.IsValue() && d.Value() == nil:
			return fmt.Errorf("%s: %s has no default. Give it one: the check sets no variables", d.Place(), d.Address)
		case d.IsValue() || d.Type == "provider":
		case d.Type == "module" || d.Type == "ephemeral" || !slices.Contains([]string{implied(e.Type), "terraform"}, implied(d.Labels[0])):
			return Unusable(fmt.Sprintf("its example needs %s, and the check runs no module, ephemeral resource or other provider for it", d.Address))
		}
	}
	return nil
}

// HasStandIn reports whether the example has a made-up value, so that an error need not be the author's.
func (e *Example) HasStandIn() bool {
	return slices.ContainsFunc(append(slices.Clone(e.needed), e.target), func(d source.Declaration) bool { return strings.Contains(d.Text, secrets.MadeUp) })
}

// implied returns the local name of the provider that a type's name implies.
func implied(typeName string) string {
	name, _, _ := strings.Cut(typeName, "_")
	return name
}

// runnable returns a declaration as the check runs it. The provider has the local name that reproducers use,
// where the example may call it by the prefix of its types. A resource loses its provisioners, and its lifecycle,
// which may forbid a destroy. Nothing is ephemeral, as such a value would not outlast the run that opened it.
func runnable(d source.Declaration, local, prefix string) source.Declaration {
	var edits []source.Edit
	for _, inner := range d.Body.Blocks {
		if inner.Type == "lifecycle" || inner.Type == "provisioner" {
			edits = append(edits, source.Remove(inner))
		}
	}
	for _, reference := range source.Nodes[*hclsyntax.ScopeTraversalExpr](d.Block) {
		const addressSteps = 3 // ephemeral.TYPE.NAME
		if d.Type == "resource" && reference.Traversal.RootName() == "ephemeral" && len(reference.Traversal) > addressSteps {
			edits = append(edits, source.Edit{At: reference.Range(), Text: strconv.Quote(secrets.MadeUp)})
		}
	}
	switch chosen := d.Body.Attributes["provider"]; {
	case d.Type == "variable" && d.Body.Attributes["ephemeral"] != nil:
		edits = append(edits, source.Remove(d.Body.Attributes["ephemeral"]))
	case len(d.Labels) == 0 || implied(d.Labels[0]) != prefix || d.IsValue():
	case d.Type == "provider":
		edits = append(edits, source.Edit{At: d.LabelRanges[0], Text: strconv.Quote(local)})
	case chosen != nil:
		edits = append(edits, source.Edit{At: chosen.Expr.Range(), Text: local + aliasOf(d)})
	case prefix != local:
		edits = append(edits, source.Edit{At: d.OpenBraceRange, Text: "{\nprovider = " + local + "\n"}, source.Edit{At: d.CloseBraceRange, Text: "\n}"})
	}
	return d.With(edits...)
}

// aliasOf returns ".west" for a block that sets provider = x.west, and "" for one that uses no alias.
func aliasOf(d source.Declaration) string {
	if chosen := d.Body.Attributes["provider"]; chosen != nil {
		return filepath.Ext(strings.Trim(source.Slice(d.Text, chosen.Expr.Range()), `"`))
	}
	return ""
}
