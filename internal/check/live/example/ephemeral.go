package example

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/check/secrets"
)

// withoutEphemerals puts a string wherever a resource refers to an attribute of an ephemeral resource,
// and reports whether one does. That is how examples set a write-only argument, mostly from another
// provider. Even this provider's value would not outlast the run that opened it.
func withoutEphemerals(text []byte, body *hclsyntax.Body) ([]byte, bool) {
	var found []hcl.Range
	for _, block := range body.Blocks {
		if block.Type != "resource" {
			continue
		}
		_ = hclsyntax.VisitAll(block, func(n hclsyntax.Node) hcl.Diagnostics {
			const addressSteps = 3 // ephemeral.TYPE.NAME
			if reference, ok := n.(*hclsyntax.ScopeTraversalExpr); ok && reference.Traversal.RootName() == "ephemeral" && len(reference.Traversal) > addressSteps {
				found = append(found, reference.Range())
			}
			return nil
		})
	}
	slices.SortFunc(found, func(a, b hcl.Range) int { return b.Start.Byte - a.Start.Byte })
	for _, at := range found {
		text = slices.Concat(text[:at.Start.Byte], []byte(strconv.Quote(secrets.MadeUp)), text[at.End.Byte:])
	}
	return text, len(found) > 0
}
