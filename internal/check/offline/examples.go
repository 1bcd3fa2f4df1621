package offline

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/engine/decode"
	"github.com/plumb-tf/plumb/internal/engine/funcs"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// example is a block that the provider's author wrote. What it takes from elsewhere is unknown.
type example struct {
	place string
	value cty.Value
}

// loadExamples evaluates the examples of the job's subjects. It returns a warning for each that is broken, or
// an error for the first unless the job is lenient.
func loadExamples(j job.Job) (all map[finding.Subject][]example, warnings []string, _ error) {
	all = map[finding.Subject][]example{}
	for _, subject := range j.Subjects {
		own := j.Examples.InFolder(subject)
		for _, found := range own {
			examples, err := readExamples(j, subject, found)
			all[subject] = append(all[subject], examples...)
			if err != nil && !j.Lenient {
				return nil, nil, fmt.Errorf("an example is broken: %w", err)
			} else if err != nil {
				warnings = append(warnings, fmt.Sprintf("The offline check did without a broken example: %v", err))
			}
		}
		if len(own) > 0 || subject.Kind == finding.Provider || subject.Kind == finding.Function {
			continue
		}
		for found := range j.Examples.Blocks(subject) {
			if found.Origin == source.Test {
				break // many are meant to be refused
			}
			all[subject], _ = readExamples(j, subject, found)
			if len(all[subject]) > 0 {
				break
			}
		}
	}
	return all, warnings, nil
}

// readExamples returns the block if it is the subject's or, for a function, the calls in it.
func readExamples(j job.Job, subject finding.Subject, d source.Found) ([]example, error) {
	if d.Err != nil {
		return nil, d.Err
	}
	scope := source.Context(d.Block, d.Scope, funcs.Table(funcs.Options{BaseDir: filepath.Dir(d.File), Pure: true}))
	if subject.Kind == finding.Function {
		return signatureOf(j, subject).examples(subject.Type, d.Body, scope)
	}
	if d.Type != string(subject.Kind) || len(d.Labels) == 0 || d.Labels[0] != subject.Type && (subject.Kind != finding.Provider || d.Labels[0] != j.Source.Type) {
		return nil, nil
	}
	_, own, _ := d.Body.PartialContent(metaArguments[subject.Kind == finding.Provider])
	v, diags := decode.Prepare(own, j.Object(subject)).Value(scope)
	for _, diag := range diags {
		// A function may want what only the example's reader has.
		if _, inCall := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diag); diag.Severity == hcl.DiagError && !inCall && diag.Summary != "Call to unknown function" {
			return nil, errors.New(workspace.Describe(hcl.Diagnostics{diag}))
		}
	}
	v, _ = v.UnmarkDeep()
	return []example{{d.Place(), v}}, nil
}

// metaArguments is what Terraform keeps for itself, by whether the block is a provider's.
var metaArguments = map[bool]*hcl.BodySchema{
	true: {Attributes: []hcl.AttributeSchema{{Name: "alias"}, {Name: "version"}}},
	false: {
		Attributes: []hcl.AttributeSchema{{Name: "count"}, {Name: "for_each"}, {Name: "provider"}, {Name: "depends_on"}},
		Blocks:     []hcl.BlockHeaderSchema{{Type: "lifecycle"}, {Type: "connection"}, {Type: "provisioner", LabelNames: []string{"type"}}},
	},
}
