package parity

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// generator makes a configuration of three modules, and then edits it. A block refers only to
// those before it, so there are no cycles within one version.
type generator struct {
	*rand.Rand
	modules [3]module // each may call those after it
	names   int
}

type module struct {
	blocks []*block
	extras []string // moved and removed blocks
	output reference
}

type blockKind int

const (
	managed blockKind = iota
	data
	local
	call
)

type block struct {
	kind                           blockKind
	name                           string
	keys                           []string // nil if single; count if they are numbers
	counted                        bool
	literal                        int
	inputs                         []reference
	trigger, dependsOn, replacedBy reference
	replaces, sensitive, ignores   bool
	createFirst                    bool
	fails                          string // "", "create", "destroy" or "postcondition", while var.fail is set
	callee                         int
}

type reference struct {
	to   *block // nil for the module's variable
	form int
	set  bool
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

func (g *generator) name() string {
	g.names++
	return fmt.Sprintf("%c%d", 'a'+g.IntN(26), g.names)
}

func (g *generator) reference(earlier []*block, percent int) reference {
	r := reference{form: g.IntN(60), set: g.chance(percent)}
	if len(earlier) > 0 && g.chance(85) {
		r.to = pick(g, earlier...)
	}
	return r
}

func (g *generator) repeat(b *block) {
	b.keys, b.counted = nil, g.chance(50)
	if g.chance(50) {
		b.keys = slices.Clone(pick(g, []string{}, []string{"a"}, []string{"a", "b"}, []string{"a", "b"}, []string{"b", "c"}))
	}
}

func (g *generator) link(b *block, earlier []*block) {
	b.inputs = []reference{g.reference(earlier, 75), g.reference(earlier, 25)}
	b.trigger, b.dependsOn, b.replacedBy = g.reference(earlier, 35), g.reference(earlier, 20), g.reference(earlier, 15)
}

func (g *generator) addBlock(depth int) {
	m := &g.modules[depth]
	at := g.IntN(len(m.blocks) + 1)
	b := &block{
		kind: pick(g, managed, managed, managed, managed, managed, data, local, call, call), name: g.name(),
		replaces: g.chance(50), sensitive: g.chance(8), ignores: g.chance(10), createFirst: g.chance(25),
	}
	if g.chance(15) {
		b.fails = pick(g, "create", "destroy", "postcondition")
	}
	if b.callee = depth + 1; b.kind == call && b.callee == len(g.modules) {
		b.kind = managed
	}
	if b.kind != local {
		g.repeat(b)
	}
	g.link(b, m.blocks[:at])
	m.blocks = slices.Insert(m.blocks, at, b)
}

func (g *generator) edit() {
	depth := pick(g, 0, 0, 0, 1, 1, 2)
	m := &g.modules[depth]
	if len(m.blocks) == 0 || g.chance(12) {
		g.addBlock(depth)
		return
	}
	at := g.IntN(len(m.blocks))
	b := m.blocks[at]
	movable := b.kind == managed || b.kind == call
	switch g.IntN(10) {
	case 0:
		m.blocks = slices.Delete(m.blocks, at, at+1)
		// Terraform stores what a module's removed block names as a dependency of the module's users.
		if movable && depth == 0 && g.chance(50) {
			m.extras = append(m.extras, fmt.Sprintf("removed {\n  from = %s\n  lifecycle {\n    destroy = %t\n  }\n}\n", b.address(), g.chance(40)))
		}
	case 1:
		from := b.address()
		if b.name = g.name(); movable && g.chance(75) {
			m.extras = append(m.extras, fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n", from, b.address()))
		}
	case 2, 3:
		if b.kind != local {
			from := b.instance(0)
			if g.repeat(b); movable && from != b.instance(0) && g.chance(30) {
				m.extras = append(m.extras, fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n", from, b.instance(0)))
			}
		}
	case 4:
		g.link(b, m.blocks[:at])
	case 5:
		b.createFirst, b.sensitive = !b.createFirst, g.chance(20)
	default:
		b.literal++
	}
}

func (b *block) address() string {
	return []string{"terraform_data.", "data.terraform_remote_state.", "local.", "module."}[b.kind] + b.name
}

func (b *block) instance(i int) string {
	switch {
	case len(b.keys) == 0:
		return b.address()
	case b.counted:
		return fmt.Sprintf("%s[%d]", b.address(), i%len(b.keys))
	}
	return fmt.Sprintf("%s[%q]", b.address(), b.keys[i%len(b.keys)])
}

func (m *module) live(r reference) bool { return r.set && slices.Contains(m.blocks, r.to) }

func (m *module) value(r reference) string {
	if !r.set {
		return `"none"`
	}
	if !m.live(r) {
		return "var.in"
	}
	attribute := [][]string{{".id", ".output", ".input"}, {".outputs.v", ".defaults.v", ".backend"}, {"", "", ""}, {".out", ".out", ".fixed"}}[r.to.kind][r.form%3]
	if r.to.keys != nil && (len(r.to.keys) == 0 || r.form%2 == 0) {
		return fmt.Sprintf("jsonencode([for x in %s : x%s])", r.to.address(), attribute)
	}
	return r.to.instance(r.form/6) + attribute
}

func (m *module) write(b *block) string {
	value := fmt.Sprintf(`"v%d"`, b.literal)
	for _, r := range b.inputs {
		if r.set {
			value = fmt.Sprintf(`"${%s}/${%s}"`, value, m.value(r))
		}
	}
	if b.sensitive {
		value = "sensitive(" + value + ")"
	}
	if b.ignores { // Terraform shows an ignored secret in the plan of a replacement
		value = "nonsensitive(sensitive(" + value + "))"
	}
	var body, lifecycle []string
	add := func(lines *[]string, when bool, format string, args ...any) {
		if when {
			*lines = append(*lines, fmt.Sprintf(format, args...))
		}
	}
	add(&body, b.keys != nil && b.counted, "count = %d", len(b.keys))
	add(&body, b.keys != nil && !b.counted, "for_each = toset(%s)", strings.ReplaceAll(fmt.Sprintf("%q", b.keys), " ", ", "))
	if m.live(b.dependsOn) {
		add(&body, true, "depends_on = [%s]", b.dependsOn.to.address())
	}
	header := fmt.Sprintf("resource %q %q", "terraform_data", b.name)
	switch b.kind {
	case local:
		return fmt.Sprintf("locals {\n  %s = %s\n}\n", b.name, value)
	case call:
		header = fmt.Sprintf("module %q", b.name)
		add(&body, true, "source = \"./m\"\n  in = %s\n  fail = var.fail", value)
	case data:
		header = fmt.Sprintf("data %q %q", "terraform_remote_state", b.name)
		add(&body, true, "backend = \"local\"\n  config = { path = \"other.tfstate\" }\n  defaults = { v = %s }", value)
	case managed:
		add(&body, true, "input = %s", value)
		add(&body, b.replaces || b.trigger.set, "triggers_replace = \"%d${%s}\"", map[bool]int{true: b.literal}[b.replaces], m.value(b.trigger))
		add(&lifecycle, b.createFirst, "create_before_destroy = true")
		add(&lifecycle, b.ignores, "ignore_changes = [input]")
		if by := b.replacedBy; m.live(by) && by.to.kind == managed && (by.to.keys == nil || len(by.to.keys) > 0) {
			add(&lifecycle, true, "replace_triggered_by = [%s]", []string{by.to.address(), by.to.instance(1), by.to.instance(0) + ".id"}[by.form%3])
		}
		add(&lifecycle, b.fails == "postcondition", "postcondition {\n      condition = !(var.fail && self.id != \"\")\n      error_message = \"Asked to fail.\"\n    }")
		add(&body, b.fails == "create", "provisioner \"local-exec\" {\n    command = var.fail ? \"exit 1\" : \"exit 0\"\n  }")
		add(&body, b.fails == "destroy", "provisioner \"local-exec\" {\n    when = destroy\n    command = \"test ! -e fail\"\n  }")
		add(&body, lifecycle != nil, "lifecycle {\n    %s\n  }", strings.Join(lifecycle, "\n    "))
	}
	return header + " {\n  " + strings.Join(body, "\n  ") + "\n}\n"
}

func (g *generator) files(prefix string) (files []txtar.File) {
	for depth, m := range g.modules {
		text := "variable \"in\" {\n  default = \"root\"\n}\nvariable \"fail\" {\n  type = bool\n  default = false\n}\n"
		for _, b := range m.blocks {
			text += m.write(b)
		}
		text += fmt.Sprintf("output \"out\" {\n  value = %s\n  sensitive = %t\n}\noutput \"fixed\" {\n  value = \"fixed\"\n}\n", m.value(m.output), depth == 0)
		files = append(files, txtar.File{Name: prefix + strings.Repeat("m/", depth) + "main.tf", Data: []byte(text + strings.Join(m.extras, ""))})
	}
	return files
}

// target returns the address of something in the configuration.
func (g *generator) target(depth int, instance bool) string {
	candidates := slices.DeleteFunc(slices.Clone(g.modules[depth].blocks), func(b *block) bool { return b.kind == local || b.kind == data })
	if len(candidates) == 0 {
		return "terraform_data.absent"
	}
	switch b := pick(g, candidates...); {
	case b.kind == call && (instance || g.chance(50)):
		return b.instance(g.IntN(2)) + "." + g.target(b.callee, instance)
	case instance || g.chance(50):
		return b.instance(g.IntN(2))
	default:
		return b.address()
	}
}

// generate returns a script of several rounds of edits, each planned and applied.
func generate(seed uint64) *txtar.Archive {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	for depth, size := range []int{6, 3, 2} {
		for range size {
			g.addBlock(depth)
		}
		g.modules[depth].output = g.reference(g.modules[depth].blocks, 100)
	}
	archive := &txtar.Archive{Files: append(g.files(""),
		txtar.File{Name: "other.tfstate", Data: []byte(`{"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "other"}` + "\n")},
		txtar.File{Name: "@failing/fail"})}
	script := "plan\napply tfplan\n"
	for round := range 4 {
		for range 1 + g.IntN(5) {
			g.edit()
		}
		archive.Files = append(archive.Files, g.files(fmt.Sprintf("@%d/", round))...)
		flags := pick(g, "", "", "", "", "-target='"+g.target(0, false)+"'", "-replace='"+g.target(0, true)+"'", "-destroy -target='"+g.target(0, false)+"'", "-refresh-only")
		if round == 3 && g.chance(30) {
			flags = "-destroy"
		}
		script += fmt.Sprintf("edit %d\n", round)
		if g.chance(35) {
			script += fmt.Sprintf("edit failing\nplan -var fail=true %s\napply -parallelism=1 tfplan\nrm fail\n", flags)
		} else {
			script += fmt.Sprintf("plan %s\napply -parallelism=1 tfplan\n", flags)
		}
	}
	archive.Comment = []byte(script)
	return archive
}
