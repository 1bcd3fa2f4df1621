package rules

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/identifier"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/client"
)

// IdentityImport is the rule identity-import.
var IdentityImport = &Rule{
	Name: "identity-import",
	Run:  findIdentityImportFaults,
	Advice: finding.Advice{
		Title:     "An import by identity fails, or gives another object",
		Why:       "An import block with an identity sends no identifier. The importer reads the empty identifier, or the identity lacks something that Read needs to find the object.",
		Framework: "Use resource.ImportStatePassthroughWithIdentity, or read req.Identity in ImportState when req.ID is empty.",
		SDK:       "Use schema.ImportStatePassthroughWithIdentity, or read d.Identity() in the importer and call d.SetId when d.Id() is empty.",
		Plumb:     "Tag as identity every field by which Read finds the object.",
	},
}

// findIdentityImportFaults requires that an import by an object's whole identity find that object.
func findIdentityImportFaults(p *Pass) {
	if p.Event != ImportedByIdentity && (p.Event != Imported || !p.Required) || p.IdentitySchema == nil || p.cutShort() {
		return
	}
	imported, _ := p.Last(client.ImportByIdentity)
	switch {
	case !p.Object.Value.IsNull():
		compareIdentities(p)
	case phrases.Transient.MatchString(p.errors()), imported.Refused() && phrases.NoImportByIdentity.MatchString(p.errors()):
	case p.Diagnostics.HasErrors():
		p.reportError("", "An import by the object's identity fails")
	}
}

func compareIdentities(p *Pass) {
	original, originalErr := ctyjson.Unmarshal(p.Original.Identity.JSON, p.IdentitySchema.Type)
	imported, importedErr := ctyjson.Unmarshal(p.Object.Identity.JSON, p.IdentitySchema.Type)
	if originalErr != nil || importedErr != nil && !p.Required {
		return // one of them has none, which is an invalid-identity
	}
	if importedErr != nil {
		imported = cty.NullVal(original.Type())
	}
	// Unless a test asks for more, spelling does not count, and an optional part that was null may be filled in.
	how := compare.Comparison{Alike: func(got, want cty.Value) bool { return compare.IsZero(want) || compare.Semantic.Same(got, want) }}
	if p.Required {
		how = compare.Exact
	}
	for _, path := range p.Ignore {
		if name, found := strings.CutPrefix(path, "identity."); found {
			how.Ignore = append(how.Ignore, name)
		}
	}
	var lines []string
	for _, line := range how.Explain(imported, original) {
		lines = append(lines, "in the identity, "+line)
	}
	// An id that is not read from the API may be a token, which each import makes anew.
	if id := p.Schema.Field("id"); len(lines) == 0 && id != nil && !p.Required && p.importsByID() && !how.Same(id.In(p.Object.Value), id.In(p.Original.Value)) {
		lines = append(lines, fmt.Sprintf("Both have the identity %s, and their ids differ.", p.Original.Identity.JSON))
	}
	if len(lines) > 0 {
		p.Report(Finding{Summary: "An import gives another object than the one that has the identity", Detail: strings.Join(lines, "\n")})
	}
}

// importsByID reports whether an import by the original's id brings that id back.
func (p *Pass) importsByID() bool {
	id := identifier.Of(p.Schema, p.Original.Value)
	found, _ := identifier.Importer{Provider: p.Provider, Type: p.Type, Schema: p.Schema}.Fetch(p.Context, id)
	return id != "" && identifier.Of(p.Schema, found.Value) == id
}
