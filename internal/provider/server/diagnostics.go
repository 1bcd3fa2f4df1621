package server

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// minMaskedLength keeps a secret such as "a" from blanking out letters of every word, which would
// both ruin the message and give the secret away. Plumb's own messages never hold a secret of any length.
const minMaskedLength = 4

// maskable returns the secrets as an author's error or log may spell them, the longest first.
func maskable(secrets []string) []string {
	var spellings []string
	for _, secret := range secrets {
		if len(secret) < minMaskedLength {
			continue
		}
		quoted := strconv.Quote(secret)
		asJSON, _ := json.Marshal(secret)
		spellings = append(spellings, secret, quoted[1:len(quoted)-1], string(asJSON[1:len(asJSON)-1]))
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	return slices.Compact(spellings)
}

// mask returns what hides the request's secrets in a text.
func (r *request) mask() *strings.Replacer {
	var replacements []string
	for _, secret := range maskable(r.secrets) {
		replacements = append(replacements, secret, schema.Redacted)
	}
	return strings.NewReplacer(replacements...)
}

func (r *request) diagnostics() []*tfprotov6.Diagnostic {
	reported := r.Report.Diagnostics()
	if len(reported) == 0 {
		return nil
	}
	mask := r.mask()
	diagnostics := make([]*tfprotov6.Diagnostic, len(reported))
	for i, d := range reported {
		converted := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: mask.Replace(d.Summary), Detail: mask.Replace(d.Detail)}
		if d.Warning {
			converted.Severity = tfprotov6.DiagnosticSeverityWarning
		}
		if len(d.Path) > 0 && r.model != nil {
			// Terraform shows the nearest line of source, but never the path.
			path := r.model.Root.PublicPath(d.Path)
			converted.Attribute, converted.Detail = protocolPath(r.model.Root, path), path.String()+": "+converted.Detail
		}
		diagnostics[i] = converted
	}
	return diagnostics
}

// protocolPath ends at a set, into which the protocol cannot point.
func protocolPath(n *schema.Node, path value.Path) *tftypes.AttributePath {
	converted := tftypes.NewAttributePath()
	for _, step := range path {
		switch n.Wrapper() {
		case value.List:
			converted = converted.WithElementKeyInt(0)
		case value.Set:
			return converted
		}
		n = n.Follow(step)
		switch step.In {
		case value.Object:
			converted = converted.WithAttributeName(step.Name)
		case value.List:
			converted = converted.WithElementKeyInt(step.Index)
		case value.Map:
			converted = converted.WithElementKeyString(step.Name)
		default:
			return converted
		}
	}
	return converted
}
