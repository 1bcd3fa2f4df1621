// Package port writes the Go source of a Plumb provider that has another provider's schema.
package port

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/format"
	"slices"
	"strings"
	"text/template"

	"github.com/plumb-tf/plumb/internal/client"
	library "github.com/plumb-tf/plumb/internal/provider/schema"
	"github.com/plumb-tf/plumb/internal/schema"
)

// maxVersion bounds the upgrades that one resource is given.
const maxVersion = 1000

//go:embed source.tmpl
var sourceTemplates string

// role is what a model describes.
type role string

const (
	provider   role = "provider"
	resource   role = "resource"
	dataSource role = "data source"
)

// unit is a model, with the file that it has to itself.
type unit struct {
	Role       role
	Type       string // as Terraform knows it
	Version    int64
	Model      string
	Handler    string
	Declare    string // the function that returns its plumb.Type
	Structures []*structure

	file   string
	object *schema.Object
}

// UsesPlumb reports whether the structures name the library.
func (u *unit) UsesPlumb() bool {
	return slices.ContainsFunc(u.Structures, func(s *structure) bool {
		return len(s.Describe) > 0 || slices.ContainsFunc(s.Fields, func(m member) bool { return strings.HasPrefix(m.base, "plumb.") })
	})
}

// Source is the files of a main package, by name.
type Source struct {
	Files map[string][]byte
	// Gaps says where the files differ from the schema that they were made from.
	Gaps []string
}

type porter struct {
	Source
	identifiers, fileNames namespace
	units                  []*unit
}

// Generate returns a provider with this address and schema, whose handlers are yet to be written.
func Generate(address string, from client.Details) (Source, error) {
	p := &porter{Source: Source{Files: map[string][]byte{}}, identifiers: reserving("Config", "Client"), fileNames: namespace{}}
	for _, name := range from.ResourceNames() {
		p.add(resource, name, from.Resource(name))
	}
	for _, name := range from.DataSourceNames() {
		p.add(dataSource, name, from.DataSource(name))
	}
	p.noteUnported(from)

	templates := template.Must(template.New("").Parse(sourceTemplates))
	config := &unit{Role: provider, Model: "Config", file: "config.go", object: from.Config()}
	for _, u := range append([]*unit{config}, p.units...) {
		p.model(u)
		if err := p.write(u.file, templates.Lookup(string(u.Role)), u); err != nil {
			return Source{}, err
		}
	}
	err := p.write("provider.go", templates.Lookup("types"), struct {
		Address string
		Units   []*unit
	}{address, p.units})
	return p.Source, err
}

func (p *porter) gap(format string, args ...any) {
	p.Gaps = append(p.Gaps, fmt.Sprintf(format, args...))
}

// add names a type. All are named before any nested struct, so that they get the plain names.
func (p *porter) add(r role, typeName string, from *schema.Resource) {
	switch {
	case !library.IsValidName(strings.ReplaceAll(typeName, "-", "_")):
		p.gap("%s %q: it is left out, as Plumb's names have only a-z, 0-9, - and _", r, typeName)
		return
	case r == resource && (from.Version < 0 || from.Version > maxVersion):
		p.gap("%s %s: it is left out, as its schema version is not from 0 to %d", r, typeName, maxVersion)
		return
	}
	short := typeName
	if _, rest, _ := strings.Cut(typeName, "_"); len(words(rest)) > 0 {
		short = rest
	}
	suffix := strings.ReplaceAll(string(r), " ", "_")
	u := &unit{Role: r, Type: typeName, Version: from.Version, object: from.Object}
	if r == resource {
		u.Model = p.identifiers.claim(exported(short), exported(short)+"Model")
	} else {
		u.Model = p.identifiers.claim(exported(short)+"Data", exported(short)+"DataModel")
	}
	u.Declare = p.identifiers.claim(unexported(short) + joined(suffix))
	u.Handler = p.identifiers.claim(unexported(short) + map[role]string{resource: "Handler", dataSource: "Reader"}[r])
	// With the role last, no file ends in _test or _windows, which the go command would leave out.
	u.file = p.fileNames.claim(strings.Join(append(words(short), suffix), "_")) + ".go"
	p.units = append(p.units, u)
}

func (p *porter) noteUnported(from client.Details) {
	for _, name := range from.EphemeralNames() {
		p.gap("ephemeral resource %s: it is left out", name)
	}
	for _, name := range from.FunctionNames() {
		p.gap("function %s: it is left out", name)
	}
	for _, name := range from.ResourceNames() {
		if from.Identity(name) != nil {
			p.gap("resource %s: its identity is left out", name)
		}
	}
}

// model makes the unit's structures, and names them breadth first: the nearest get the shortest names.
func (p *porter) model(u *unit) {
	subject := strings.TrimSpace(string(u.Role) + " " + u.Type)
	m := &modeller{role: u.Role, shared: map[string]*structure{}, gap: func(path []string, what string) {
		p.gap("%s: %s: %s", subject, strings.Join(path, "."), what)
	}}
	root := m.structure(u.object, place{})
	root.Name, root.Comment = u.Model, "the model of the "+subject
	u.Structures = []*structure{root}
	for i := 0; i < len(u.Structures); i++ {
		for _, field := range u.Structures[i].Fields {
			if inner := field.inner; inner != nil && inner.Name == "" {
				inner.Name = p.identifiers.claim(candidates(u.Model, inner.word)...)
				inner.Comment = "the object in " + strings.Join(inner.path, ".")
				u.Structures = append(u.Structures, inner)
			}
		}
	}
}

// candidates names a nested struct after its model and ever more of the end of its path.
func candidates(model string, path []string) (names []string) {
	for i := range slices.Backward(path) {
		names = append(names, model+joined(strings.Join(path[i:], "_")))
	}
	return names
}

func (p *porter) write(file string, t *template.Template, data any) error {
	var source bytes.Buffer
	err := t.Execute(&source, data)
	if err == nil {
		p.Files[file], err = format.Source(source.Bytes())
	}
	if err != nil {
		return fmt.Errorf("generating %s: %w", file, err)
	}
	return nil
}
