// Package registrydocs writes a provider's documentation, laid out as the registries read it.
package registrydocs

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
)

// section is a kind of page. Its directory has the same name under docs and under examples.
type section struct {
	dir, title string
	example    string // the pattern of its examples' names
}

var (
	resources   = section{"resources", "Resource", "resource*.tf"}
	dataSources = section{"data-sources", "Data Source", "data-source*.tf"}
	ephemerals  = section{"ephemeral-resources", "Ephemeral Resource", "ephemeral-resource*.tf"}
	lists       = section{"list-resources", "List Resource", "list-resource*.tfquery.hcl"}
	actions     = section{"actions", "Action", "action*.tf"}
	functions   = section{"functions", "Function", "function*.tf"}
)

// schemaLeads says where the arguments are written, if that is not in the block itself.
var schemaLeads = map[section]string{
	lists:   "These go in the `config` block of a `list` block, in a `.tfquery.hcl` file.",
	actions: "These go in the `config` block of an `action` block.",
}

// fileName is what the name of a type must look like to become that of a file.
var fileName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_-]*$`)

// Pages is the text of each page, by its slash-separated path under the docs directory.
type Pages map[string]string

// Name returns the prefix that most of a provider's types have, or "" if it has none.
func Name(provider *client.Schema) string {
	counts := map[string]int{}
	for _, typeName := range slices.Concat(provider.ResourceNames(), provider.DataSourceNames(), provider.EphemeralNames(), provider.ActionNames()) {
		prefix, _, _ := strings.Cut(typeName, "_")
		counts[prefix]++
	}
	return slices.MinFunc(append(slices.Collect(maps.Keys(counts)), ""), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
}

// Render returns the pages of the provider with this name. The directory of examples need not exist.
func Render(name string, provider *client.Schema, examples string) (Pages, error) {
	index := &page{examples: examples, from: "provider", isIndex: true}
	index.head(name+" Provider", name+" Provider", provider.Config().Docs)
	index.usage("provider*.tf")
	index.schema(provider.Config(), "")
	pages := Pages{"index.md": index.text()}
	if index.err != nil {
		return nil, index.err
	}

	owners := map[string]string{} // of the files, in lower case
	for _, kind := range []struct {
		section
		names  []string
		schema func(string) *schema.Resource
	}{
		{resources, provider.ResourceNames(), provider.Resource},
		{dataSources, provider.DataSourceNames(), provider.DataSource},
		{ephemerals, provider.EphemeralNames(), provider.Ephemeral},
		{lists, provider.ListNames(), provider.List},
		{actions, provider.ActionNames(), provider.Action},
		{functions, provider.FunctionNames(), nil},
	} {
		for _, typeName := range kind.names {
			if !fileName.MatchString(typeName) {
				return nil, fmt.Errorf("the provider has the %s %q, which no configuration can name; rename it", strings.ToLower(kind.title), typeName)
			}
			p := &page{examples: examples, from: path.Join(kind.dir, typeName)}
			title, heading, file := fmt.Sprintf("%s %s - %s", typeName, kind.title, name), fmt.Sprintf("%s (%s)", typeName, kind.title), typeName
			if kind.section == functions {
				p.function(title, heading, typeName, provider.Signature(typeName))
			} else {
				file = shortName(name, typeName, kind.names)
				p.head(title, heading, kind.schema(typeName).Docs)
				p.usage(kind.example)
				object := kind.schema(typeName).Object
				if kind.section == resources {
					object = withReadOnlyID(object)
				}
				p.schema(object, schemaLeads[kind.section])
			}
			if kind.section == resources {
				p.imports(provider.Identity(typeName))
			}
			file = path.Join(kind.dir, file+".md")
			if twin, taken := owners[strings.ToLower(file)]; taken {
				return nil, fmt.Errorf("the pages of %s and %s would be one file on macOS and Windows, which ignore case; rename one", twin, typeName)
			}
			owners[strings.ToLower(file)] = typeName
			if pages[file] = p.text(); p.err != nil {
				return nil, p.err
			}
		}
	}
	return pages, nil
}

// shortName drops the provider's prefix, which the registries add again, unless another type has that
// name, or it is one such as aux, which no file can have on Windows.
func shortName(provider, typeName string, sorted []string) string {
	short := strings.TrimPrefix(typeName, provider+"_")
	if _, taken := slices.BinarySearch(sorted, short); taken || module.CheckFilePath(short) != nil {
		return typeName
	}
	return short
}
