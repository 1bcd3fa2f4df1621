package driver

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// ImportByIdentity is Driver.Import with an identity. Only an import block takes one, so it makes a plan.
func ImportByIdentity(ctx context.Context, d Driver, job Job, to addr.Instance, identity cty.Value) (*state.State, workspace.Trace) {
	identity, _ = identity.UnmarkDeep()
	importing, err := job.amend(func(files map[string]string) {
		for name, file := range job.Config.Files {
			if body, native := file.Body.(*hclsyntax.Body); native {
				files[name] = withoutImports(body, file.Bytes) // one of them may name the same instance
			}
		}
		files["plumbtest_import.tf"] = fmt.Sprintf("import {\n  to = %s\n  identity = %s\n}\n", to, hclwrite.TokensForValue(identity).Bytes())
	})
	if err != nil {
		return nil, failure(cannotAmend, err)
	}
	importing.SkipRefresh = true // of the other objects
	p, trace := d.Plan(ctx, importing)
	if trace.Failed() {
		return nil, trace
	}
	return p.Prior, trace
}

// withoutImports keeps everything else on its line.
func withoutImports(body *hclsyntax.Body, source []byte) string {
	source = slices.Clone(source)
	for _, block := range body.Blocks {
		if block.Type != "import" {
			continue
		}
		text := block.Range().SliceBytes(source)
		for i, b := range text {
			if b != '\n' {
				text[i] = ' '
			}
		}
	}
	return string(source)
}
