package config

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// directory holds what the files of one directory declare, wherever it is called from. A block of
// an override file is decoded onto the declaration that it overrides.
type directory struct {
	*report
	dir        string
	overriding bool // whether the file at hand is an override file
	size       int

	variables map[string]*Variable
	locals    map[string]*Local
	outputs   map[string]*outputBlock
	resources map[addr.Resource]*resourceBlock
	calls     map[string]*callBlock
	checks    map[string]*Check
	actions   map[string]*Action
	providers map[addr.LocalProvider]*providerBlock
	moved     []*Moved
	removed   []*Removed
	imports   []*importBlock
	settings
}

func newDirectory(dir string) *directory {
	return &directory{
		report:    &report{},
		dir:       dir,
		variables: map[string]*Variable{},
		locals:    map[string]*Local{},
		outputs:   map[string]*outputBlock{},
		resources: map[addr.Resource]*resourceBlock{},
		calls:     map[string]*callBlock{},
		checks:    map[string]*Check{},
		actions:   map[string]*Action{},
		providers: map[addr.LocalProvider]*providerBlock{},
		settings:  settings{requirements: map[string]*Requirement{}, providerMeta: map[string]*hcl.Block{}},
	}
}

var fileSchema = schema("",
	"terraform", "required_providers", "provider name", "variable name", "locals", "output name", "module name",
	"resource type name", "data type name", "check name", "moved", "removed", "import",
	"ephemeral type name", "action type name")

func (d *directory) file(body hcl.Body, overriding bool) {
	d.overriding, d.versionsOverridden = overriding, false
	for _, block := range d.content(body, fileSchema).Blocks {
		d.size++
		switch block.Type {
		case "terraform":
			d.terraform(block)
		case "provider":
			d.provider(block)
		case "variable":
			d.variable(block)
		case "locals":
			d.localValues(block)
		case "output":
			d.output(block)
		case "module":
			d.call(block)
		case "resource":
			d.resource(block, addr.Managed)
		case "data":
			d.resource(block, addr.Data)
		case "ephemeral":
			d.resource(block, addr.Ephemeral)
		case "check":
			d.check(block)
		case "moved":
			d.move(block)
		case "removed":
			d.removal(block)
		case "import":
			d.importing(block)
		case "required_providers":
			d.fail(block.TypeRange, "Invalid required_providers block", "This block belongs inside another: terraform { required_providers { ... } }.")
		case "action":
			d.action(block)
		}
	}
}

// finish does what needs all of the directory's files.
func (d *directory) finish() {
	for _, r := range d.resources {
		r.finish()
	}
	d.implyRequirements()
	d.compareImports()
}

func (d *directory) unsupported(block *hcl.Block) {
	d.fail(block.TypeRange, "Unsupported block type", "Plumb does not support %s blocks: %s.", block.Type, elsewhere)
}

// duplicate reports a second declaration of one name.
func (d *directory) duplicate(summary, name string, first, second hcl.Range) {
	d.fail(second, summary, "%s is already declared at %s. Rename or remove one of the two; the files of a directory share their names.", name, line(first))
}

// nothingToOverride reports a block of an override file that matches no declaration.
func nothingToOverride[K comparable, V any](r *report, at hcl.Range, summary, name string, declared map[K]V) {
	r.fail(at, summary, "An override file only changes what another file declares, and none declares %q.%s", name, closest(r, name, declared))
}

// cannotOverride reports whether block is in an override file, where it is an error.
func (d *directory) cannotOverride(block *hcl.Block, summary string) bool {
	if d.overriding {
		d.fail(block.DefRange, summary, "An override file cannot hold %s blocks. Move this one to an ordinary file.", block.Type)
	}
	return d.overriding
}

func (d *directory) localValues(block *hcl.Block) {
	attrs, diags := block.Body.JustAttributes()
	d.add(diags)
	d.size += len(attrs)
	for name, attr := range attrs {
		d.identifier(name, attr.NameRange, "Invalid local value name")
		switch first := d.locals[name]; {
		case first != nil && !d.overriding:
			d.duplicate("Duplicate local value definition", "local."+name, first.Range, attr.Range)
		case first == nil && d.overriding:
			nothingToOverride(d.report, attr.Range, "Missing base local value definition to override", name, d.locals)
		default:
			d.locals[name] = &Local{Name: name, Expr: attr.Expr, Range: attr.Range}
		}
	}
}
