// Package port writes the Go source of a Plumb provider that has another provider's schema.
package port

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/format"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
	"github.com/plumb-tf/plumb/internal/schema"
)

// maxVersion bounds the upgrades that one resource is given.
const maxVersion = 1000

var functionName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

//go:embed source.tmpl
var sourceTemplates string

// role is what a model describes.
type role string

const (
	provider   role = "provider"
	meta       role = "provider_meta"
	resource   role = "resource"
	dataSource role = "data source"
	ephemeral  role = "ephemeral resource"
	list       role = "list resource"
	action     role = "action"
	function   role = "function"
)

// isInput reports whether the model holds only arguments, none of which Plumb lets be computed.
func (r role) isInput() bool { return r == provider || r == meta || r == list || r == action }

var suffixes = map[role]struct{ model, handler, file string }{
	resource:   {"", "Handler", "resource"},
	dataSource: {"Data", "Reader", "data_source"},
	ephemeral:  {"Ephemeral", "Opener", "ephemeral"},
	list:       {"Query", "Lister", "list"},
	action:     {"Action", "Invoker", "action"},
	function:   {"", "Call", "function"},
}

// unit is a model or a function, with the file that it has to itself.
type unit struct {
	Role                     role
	Type                     string // as Terraform knows it
	Version, IdentityVersion int64
	Model                    string
	Listed                   string // the model of the resource that a list resource finds
	Handler                  string
	Declare                  string // the function that returns its plumb.Type
	Structures               []*structure
	Signature                *signature

	file             string
	object, identity *schema.Object
	function         *client.Signature
}

// UsesPlumb reports whether the structures name the library.
func (u *unit) UsesPlumb() bool {
	return slices.ContainsFunc(u.Structures, func(s *structure) bool {
		return len(s.Describe) > 0 || slices.ContainsFunc(s.Fields, func(m member) bool { return strings.HasPrefix(m.base, "plumb.") })
	})
}

// UsesJSON reports whether the unit has a number.
func (u *unit) UsesJSON() bool {
	var members []member
	if u.Signature != nil {
		members = append(slices.Clone(u.Signature.Parameters), u.Signature.Result)
	}
	for _, s := range u.Structures {
		members = append(members, s.Fields...)
		if s.Collection != nil {
			members = append(members, *s.Collection)
		}
	}
	return slices.ContainsFunc(members, func(m member) bool { return m.base == number })
}

// UsesTime reports whether the model gives its timeouts a fallback.
func (u *unit) UsesTime() bool { return u.Structures[0].usesTime }

func (u *unit) hasIdentity() bool {
	return u.identity != nil && slices.ContainsFunc(u.identity.Fields, func(f *schema.Field) bool { return attrtree.IsValidName(f.Name) })
}

// Source is the files of a main package, by name.
type Source struct {
	Files map[string][]byte
	// Gaps says where the files differ from the schema that they were made from.
	Gaps []string
}

type porter struct {
	Source
	identifiers, fileNames gosource.Namespace
	units                  []*unit
}

// Generate returns a provider with this address and schema, whose handlers are yet to be written.
func Generate(address string, from *client.Schema) (Source, error) {
	p := &porter{Source: Source{Files: map[string][]byte{}}, identifiers: gosource.Reserving("Config", "Client", "ProviderMeta", "TestDeclarations"), fileNames: gosource.Namespace{}}
	listable := map[string]*unit{}
	for _, name := range from.ResourceNames() {
		u := &unit{Role: resource, Type: name, Version: from.Resource(name).Version, object: from.Resource(name).Object}
		if identity := from.Identity(name); identity != nil {
			u.identity, u.IdentityVersion = identity.Object, identity.Version
		}
		if p.add(u) && u.hasIdentity() {
			listable[name] = u
		}
	}
	for _, name := range from.DataSourceNames() {
		p.add(&unit{Role: dataSource, Type: name, object: from.DataSource(name).Object})
	}
	for _, name := range from.EphemeralNames() {
		p.add(&unit{Role: ephemeral, Type: name, object: from.Ephemeral(name).Object})
	}
	for _, name := range from.ListNames() {
		if listed := listable[name]; listed != nil {
			p.add(&unit{Role: list, Type: name, Listed: listed.Model, object: from.List(name).Object})
		} else {
			p.gap("%s %q: it is left out, as no resource of that name has an identity", list, name)
		}
	}
	for _, name := range from.ActionNames() {
		p.add(&unit{Role: action, Type: name, object: from.Action(name).Object})
	}
	types := len(p.units)
	for _, name := range from.FunctionNames() {
		p.add(&unit{Role: function, Type: name, function: from.Signature(name)})
	}

	templates := template.Must(template.New("").Parse(sourceTemplates))
	blocks := []*unit{{Role: provider, Model: "Config", file: "config.go", object: from.Config()}}
	if from.ProviderMeta != nil {
		blocks = append(blocks, &unit{Role: meta, Model: "ProviderMeta", file: "provider_meta.go", object: from.ProviderMeta.Object})
	}
	for _, u := range slices.Concat(blocks, p.units) {
		p.model(u)
		if err := p.write(u.file, templates.Lookup(string(u.Role)), u); err != nil {
			return Source{}, err
		}
	}
	err := p.write("provider.go", templates.Lookup("types"), struct {
		Address          string
		Meta             bool
		Types, Functions []*unit
	}{address, from.ProviderMeta != nil, p.units[:types], p.units[types:]})
	return p.Source, err
}

func (p *porter) gap(format string, args ...any) {
	p.Gaps = append(p.Gaps, fmt.Sprintf(format, args...))
}

// add names a unit, unless it has to be left out. All are named before any nested struct, so that they get the plain names.
func (p *porter) add(u *unit) (added bool) {
	switch {
	case u.Role == function && !functionName.MatchString(u.Type), u.Role != function && !attrtree.IsValidName(strings.ReplaceAll(u.Type, "-", "_")):
		p.gap("%s %q: %s", u.Role, u.Type, invalidName)
		return false
	case min(u.Version, u.IdentityVersion) < 0 || max(u.Version, u.IdentityVersion) > maxVersion:
		p.gap("%s %s: it is left out, as its schema version is not from 0 to %d", u.Role, u.Type, maxVersion)
		return false
	}
	short := u.Type
	if _, rest, _ := strings.Cut(u.Type, "_"); len(gosource.Words(rest)) > 0 && u.Role != function {
		short = rest
	}
	short = attrtree.SnakeCase(short) // or two files might differ only in case
	suffix := suffixes[u.Role]
	u.Model = p.identifiers.Claim(gosource.Exported(short)+suffix.model, gosource.Exported(short)+suffix.model+"Model")
	u.Declare = p.identifiers.Claim(gosource.Unexported(short) + gosource.Joined(suffix.file))
	u.Handler = p.identifiers.Claim(gosource.Unexported(short) + suffix.handler)
	// With the role last, no file ends in _test or _windows, which the go command would leave out.
	u.file = p.fileNames.Claim(strings.Join(append(gosource.Words(short), suffix.file), "_")) + ".go"
	p.units = append(p.units, u)
	return true
}

func (p *porter) model(u *unit) {
	subject := strings.TrimSpace(string(u.Role) + " " + u.Type)
	m := &modeller{role: u.Role, shared: map[string]*structure{}, gap: func(path []string, what string) {
		p.gap("%s: %s: %s", subject, strings.Join(path, "."), what)
	}}
	if u.Role == function {
		u.Signature = m.signature(u.function)
		p.nameStructures(u, append(slices.Clone(u.Signature.Parameters), u.Signature.Result))
		return
	}
	root := m.structure(u.object, place{})
	if u.identity != nil {
		m.addIdentity(root, u.identity)
	}
	root.Name, root.Comment = u.Model, "the model of the "+subject
	if u.Type == "" {
		root.Comment += " block"
	}
	u.Structures = []*structure{root}
	p.nameStructures(u, slices.Clone(root.Fields))
}

// nameStructures goes breadth first, so that the nearest get the shortest names.
func (p *porter) nameStructures(u *unit, queue []member) {
	for ; len(queue) > 0; queue = queue[1:] {
		s := queue[0].inner
		if s == nil || s.Name != "" {
			continue
		}
		s.Name, s.Comment = p.identifiers.Claim(candidates(u.Model, s.word)...), "the object in "+strings.Join(s.path, ".")
		if s.isTuple {
			s.Comment = "the tuple in " + strings.Join(s.path, ".")
		}
		u.Structures, queue = append(u.Structures, s), append(queue, s.Fields...)
		if s.Collection != nil {
			s.Comment, queue = "the type of "+s.path[0], append(queue, *s.Collection)
		}
	}
}

// candidates names a nested struct after its model and ever more of the end of its path.
func candidates(model string, path []string) (names []string) {
	for i := range slices.Backward(path) {
		names = append(names, model+gosource.Joined(strings.Join(path[i:], "_")))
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
