// Package draft proposes a mapping for a document: which operations form a resource or a data source.
// It goes by the conventions of REST, and knows no API by name.
package draft

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
)

// Draft is a proposed mapping.
type Draft struct {
	Mapping *mapping.File
	// LeftOut says, for each operation that the mapping does not use, why not.
	LeftOut map[*document.Operation]string
}

type drafter struct {
	Draft
	document *document.Document
	paths    []*path
	byShape  map[string]*path
	used     map[*document.Operation]bool
	// describedAsItem has the lists whose answer the document gives as one item.
	describedAsItem map[*document.Operation]bool
	prefix          int // how many segments all paths start with, as in /api/v2
	// Resources and data sources share names, as each resource is a data source too.
	names gosource.Namespace
	named map[string]*path // the first path that each name was made from
}

// New drafts the mapping of a provider.
func New(d *document.Document, provider mapping.Provider) Draft {
	dr := &drafter{
		Draft:    Draft{Mapping: &mapping.File{Provider: provider}, LeftOut: map[*document.Operation]string{}},
		document: d, byShape: map[string]*path{}, used: map[*document.Operation]bool{}, names: gosource.Namespace{},
		describedAsItem: map[*document.Operation]bool{}, named: map[string]*path{},
	}
	dr.indexPaths()
	groups := dr.groups()
	dr.used = map[*document.Operation]bool{}
	var drafted []*group
	for _, g := range groups {
		if dr.addResource(g) {
			drafted = append(drafted, g)
		}
	}
	dr.addDataSources(drafted)
	slices.SortFunc(dr.Mapping.Resources, func(a, b *mapping.Resource) int { return cmp.Compare(a.Type, b.Type) })
	slices.SortFunc(dr.Mapping.DataSources, func(a, b *mapping.DataSource) int { return cmp.Compare(a.Type, b.Type) })
	for _, o := range d.Operations {
		if dr.used[o] {
			delete(dr.LeftOut, o)
		} else if dr.LeftOut[o] == "" {
			dr.LeftOut[o] = dr.whyUnused(o)
		}
	}
	return dr.Draft
}

// settle uses the operations if there is no reason against it, and otherwise records that reason.
func (dr *drafter) settle(reason string, operations ...*document.Operation) (isUsed bool) {
	for _, o := range operations {
		if o != nil && reason == "" {
			dr.used[o] = true
		} else if o != nil {
			dr.LeftOut[o] = cmp.Or(dr.LeftOut[o], reason)
		}
	}
	return reason == ""
}

// try builds one block, so that the draft has nothing that cannot be generated. It returns why that failed.
func (dr *drafter) try(one mapping.File) (reason string) {
	one.Provider = dr.Mapping.Provider
	built, diags := model.Build(dr.document, &one, &learned.File{})
	for _, err := range built.Unusable {
		return Flawed + err.Error()
	}
	if diags.HasErrors() {
		return "It cannot be mapped as it is. " + diags[0].Detail
	}
	return ""
}

// Flawed starts the reason for what needs a part of the document that cannot be read.
const Flawed = "The document is flawed: "

// whyUnused explains an operation that was in no group.
func (dr *drafter) whyUnused(o *document.Operation) string {
	switch at := dr.pathOf(o); {
	case o.Err != nil:
		return Flawed + o.Err.Error()
	case o.Method == http.MethodGet && o.Answer.Resolve().Err != nil:
		return Flawed + o.Answer.Resolve().Err.Error()
	case o.Method == http.MethodGet:
		return "The document describes no JSON object or list as its answer."
	case o.Method != http.MethodDelete && unsendable(o) != "":
		return unsendable(o)
	case o.Method == http.MethodDelete && at.isItem():
		return "No operation was found that creates and reads what it deletes."
	case slices.ContainsFunc([]string{"POST", "PUT", "PATCH"}, func(method string) bool { return dr.used[at.operations[method]] }) && o.Method != http.MethodDelete:
		return "Another method on its path does the same job."
	case at.isItem() && at.operations["GET"] != nil:
		return "No operation was found that creates what it changes."
	}
	return "It is an action, or nothing reads one object that it writes."
}

// unsendable says why a request's body cannot be generated, if it cannot.
func unsendable(o *document.Operation) string {
	switch kind := o.Body.Resolve().Kind; {
	case o.MediaType != "" && (!document.IsJSON(o.MediaType) || strings.Contains(o.MediaType, "json-patch")):
		return "Its body is a form or a file, or otherwise no JSON object."
	case kind != document.Object && kind != document.Any:
		return "Its body is a list or a single value, and no object."
	}
	return ""
}
