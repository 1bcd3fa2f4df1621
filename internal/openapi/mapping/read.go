package mapping

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var (
	providerName = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)
	typeSuffix   = regexp.MustCompile(`^(_[a-z0-9]+)+$`)
)

// Problem returns an error at a place in a mapping.
func Problem(at hcl.Range, format string, args ...any) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: "Invalid mapping", Detail: fmt.Sprintf(format, args...), Subject: &at}
}

// Parse reads a mapping, and checks what can be checked without the document.
func Parse(content []byte, filename string) (*File, hcl.Diagnostics) {
	syntax, diags := hclsyntax.ParseConfig(content, filename, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	f := &File{}
	if diags := gohcl.DecodeBody(syntax.Body, nil, f); diags.HasErrors() {
		return nil, diags
	}
	if diags := f.check(); diags.HasErrors() {
		return nil, diags
	}
	return f, nil
}

func (f *File) check() (diags hcl.Diagnostics) {
	report := func(at hcl.Range, format string, args ...any) { diags = append(diags, Problem(at, format, args...)) }
	if !providerName.MatchString(f.Provider.Name) {
		report(f.Provider.Range, "A provider's name starts with a letter, and has a-z, 0-9 and dashes.")
	}
	declared := map[string]hcl.Range{}
	declare := func(what string, at hcl.Range) {
		if first, twice := declared[what]; twice {
			report(at, "The %s is declared on line %d too. Rename or remove one.", what, first.Start.Line)
		}
		declared[what] = at
	}
	checkType := func(kind, name string, attributes []*Attribute, at hcl.Range) {
		declare(kind+" "+name, at)
		if suffix, found := strings.CutPrefix(name, f.Provider.Name); !found || !typeSuffix.MatchString(suffix) {
			report(at, "A type's name is the provider's, and then words of a-z and 0-9 after underscores, as in %s_team_member.", f.Provider.Name)
		}
		for _, a := range attributes {
			declare(fmt.Sprintf("attribute %s of the %s %s", a.Name, kind, name), a.Range)
		}
	}
	for _, r := range f.Resources {
		checkType("resource", r.Type, r.Attributes, r.Range)
		if r.Create == nil || r.Read == nil {
			report(r.Range, `A resource needs a create block and a read block, such as: read "GET /teams/{id}" {}`)
		}
	}
	for _, d := range f.DataSources {
		checkType("data source", d.Type, d.Attributes, d.Range)
		if (d.Read == nil) == (d.List == nil) {
			report(d.Range, `A data source needs either a read block or a list block, such as: list "GET /teams" {}`)
		}
	}
	return diags
}
