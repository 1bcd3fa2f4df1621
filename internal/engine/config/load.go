package config

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// Load reads the root module in dir and all that it calls. The Config is never nil, but after an
// error only its Files are complete enough to use.
func Load(dir string) (*Config, hcl.Diagnostics) {
	root, err := openDisk(dir)
	if err != nil {
		config, _ := LoadSnapshot(nil)
		return config, hcl.Diagnostics{unreadableRoot(dir, err)}
	}
	return load(root)
}

// LoadSnapshot is [Load] for a copy of the bytes of Config.Files.
func LoadSnapshot(files map[string][]byte) (*Config, hcl.Diagnostics) {
	return load(openSnapshot(files))
}

// Empty reports whether the root module has no configuration files.
func (c *Config) Empty() bool {
	for name := range c.Files {
		if !strings.Contains(name, "/") {
			return false
		}
	}
	return true
}

// Requirements returns every provider that a module declares or implies, the built-in one included,
// by its canonical address, with the version constraints of all modules.
func (c *Config) Requirements() map[addr.Provider]version.Constraints {
	all := map[addr.Provider]version.Constraints{}
	for _, module := range c.Modules {
		for _, requirement := range module.Requirements {
			provider := addr.Canonical(requirement.Provider)
			all[provider] = append(all[provider], requirement.Versions...)
		}
	}
	for provider, versions := range all {
		slices.SortFunc(versions, func(a, b *version.Constraint) int { return strings.Compare(a.String(), b.String()) })
		all[provider] = slices.CompactFunc(versions, (*version.Constraint).Equals)
	}
	return all
}

func unreadableRoot(dir string, err error) *hcl.Diagnostic {
	return failure(hcl.Range{}, "Failed to read module directory", "The directory %q cannot be read: %s.", dir, cause(err))
}

// loader walks the module calls.
type loader struct {
	report
	tree         tree
	config       *Config
	directories  map[string]*directory // by path, before and after links are followed
	nodes        []*node               // each after its parent
	declarations int
	stopped      bool
}

// node is a Module with what only the loader needs of it.
type node struct {
	*Module
	declared *directory
	parent   *node
	call     *callBlock
	depth    int
	// available holds the configurations that the module declares or is passed, by source and alias.
	available map[providerKey]addr.ProviderConfig
}

func load(files tree) (*Config, hcl.Diagnostics) {
	config := &Config{Modules: map[addr.Module]*Module{}, Files: map[string]*hcl.File{}, IgnoredImports: map[addr.ConfigResource]hcl.Range{}, source: files}
	l := &loader{tree: files, config: config, directories: map[string]*directory{}}
	declared, err := l.directory(".")
	if err != nil {
		l.add(hcl.Diagnostics{unreadableRoot(".", err)})
		declared = newDirectory(".")
	}
	root := l.instantiate(declared, nil, nil)
	config.Root = root.Module
	// Each stage waits for the one before, whose errors would only echo in it.
	for _, stage := range []func(){
		func() { l.descend(root) },
		func() { l.each(l.checkLanguageVersion) },
		func() { l.each(l.bindArguments, l.checkProviders); l.backend(declared) },
		func() { l.each(l.resolveProviders); l.checkRootOutputs(declared); l.checkImports() },
	} {
		if l.errors == 0 {
			stage()
		}
	}
	return config, l.sorted()
}

func (l *loader) each(steps ...func(*node)) {
	for _, n := range l.nodes {
		for _, step := range steps {
			step(n)
		}
	}
}

// directory reads a directory's files, once however often it is called.
func (l *loader) directory(dir string) (*directory, error) {
	if known := l.directories[dir]; known != nil {
		return known, nil
	}
	target, err := l.tree.resolve(dir)
	if err != nil {
		return nil, err
	}
	if target != dir {
		l.config.Files[linkFile(dir)] = &hcl.File{Body: hcl.EmptyBody(), Bytes: []byte(target)}
	}
	if l.directories[target] == nil {
		files, err := l.tree.list(target)
		if err != nil {
			return nil, err
		}
		l.directories[target] = l.decode(target, files)
	}
	l.directories[dir] = l.directories[target]
	return l.directories[dir], nil
}

func (l *loader) decode(dir string, files []string) *directory {
	d := newDirectory(dir)
	read, shadowed := Choose(files)
	for _, name := range shadowed {
		l.config.Shadowed = append(l.config.Shadowed, path.Join(dir, name))
	}
	primary := slices.DeleteFunc(slices.Clone(read), IsOverride)
	overrides := slices.DeleteFunc(read, func(name string) bool { return !IsOverride(name) })
	for i, name := range slices.Concat(primary, overrides) {
		name = path.Join(dir, name)
		src, err := l.tree.read(name)
		if err != nil {
			d.fail(hcl.Range{}, "Failed to read file", "%s cannot be read: %s.", name, cause(err))
			continue
		}
		file, diags := Parse(name, src)
		d.add(diags)
		l.config.Files[name] = file
		if isTofu(name) && !diags.HasErrors() {
			d.refuseTofuFunctions(file)
		}
		d.file(file.Body, i >= len(primary))
	}
	d.finish()
	// Terraform 1.15 keeps quiet about deprecated syntax in a called module.
	if d.errors > 0 || dir == "." {
		l.add(d.diags)
	}
	return d
}

func (l *loader) descend(parent *node) {
	for _, name := range names(parent.declared.calls) {
		call := parent.declared.calls[name]
		if l.stopped {
			return
		}
		dir := path.Join(parent.Dir, strings.ReplaceAll(call.Source, `\`, "/"))
		declared, err := l.directory(dir)
		if err != nil {
			l.fail(call.sourceRange, "Unreadable module directory",
				"The source of module %q is the directory %s, which cannot be read: %s. A source is relative to the file that names it.", name, dir, cause(err))
		} else if l.admit(parent, call, declared) && declared.errors == 0 {
			l.descend(l.instantiate(declared, parent, call))
		}
	}
}

// admit checks that one more call keeps the configuration finite and within the limits.
func (l *loader) admit(parent *node, call *callBlock, declared *directory) bool {
	chain := []string{declared.dir}
	for n := parent; n != nil; n = n.parent {
		chain = append(chain, n.Dir)
		if n.declared == declared {
			slices.Reverse(chain)
			l.fail(call.sourceRange, "Module calls itself",
				"These directories call each other without end: %s. Remove one of the calls; count = 0 does not stop it.", strings.Join(chain, " -> "))
			l.stopped = true
			return false
		}
	}
	l.declarations += declared.size
	switch {
	case parent.depth >= MaxModuleDepth:
		l.fail(call.Range, "Modules are nested too deeply", "Module calls may nest at most %d deep. Call this module from nearer the root.", MaxModuleDepth)
	case len(l.nodes) > MaxModules || l.declarations > MaxDeclarations:
		l.fail(call.Range, "Too many modules",
			"A configuration may have at most %d module calls, with %d declarations in all; a module counts once for each path of calls to it. "+
				"Use count or for_each in place of repeated module blocks.", MaxModules, MaxDeclarations)
	default:
		return true
	}
	l.stopped = true
	return false
}

// instantiate gives one call its own copy of a directory's declarations.
func (l *loader) instantiate(d *directory, parent *node, call *callBlock) *node {
	m := &Module{
		Dir:          d.dir,
		Variables:    copyMap(d.variables, func(v *Variable) Variable { return *v }),
		Locals:       copyMap(d.locals, func(v *Local) Local { return *v }),
		Outputs:      copyMap(d.outputs, func(o *outputBlock) Output { return o.Output }),
		Resources:    copyMap(d.resources, func(r *resourceBlock) Resource { return r.Resource }),
		Calls:        copyMap(d.calls, func(c *callBlock) ModuleCall { return c.ModuleCall }),
		Checks:       copyMap(d.checks, func(c *Check) Check { return *c }),
		Requirements: copyMap(d.requirements, func(r *Requirement) Requirement { return *r }),
		Providers:    map[addr.LocalProvider]*Provider{},
		ProviderMeta: d.providerMeta,
		Moved:        copySlice(d.moved, func(v *Moved) Moved { return *v }),
		Removed:      copySlice(d.removed, func(v *Removed) Removed { return *v }),
	}
	n := &node{Module: m, declared: d, parent: parent, call: call}
	if parent == nil {
		m.Imports = copySlice(d.imports, func(i *importBlock) Import { return i.Import })
	} else {
		n.depth = parent.depth + 1
		m.Path, m.Parent, m.Call = parent.Path.Child(call.Name), parent.Module, parent.Calls[call.Name]
		m.Call.Module = m
		for _, i := range d.imports {
			target := addr.ConfigResource{Module: m.Path, Resource: i.Resource.Resource}
			for _, name := range i.Resource.Module.Names() {
				target.Module = target.Module.Child(name)
			}
			l.config.IgnoredImports[target] = i.Range
			l.warn(i.Range, "Import block is ignored", "Only the root module imports. Move this block there, and start its address with that of the module.")
		}
	}
	for _, resource := range m.Resources {
		resource.Addr.Module = m.Path
	}
	for _, check := range m.Checks {
		if check.Data != nil {
			check.Data = m.Resources[check.Data.Addr.Resource]
			check.Data.Check = check
		}
	}
	l.config.Modules[m.Path] = m
	l.nodes = append(l.nodes, n)
	return n
}

func copyMap[K comparable, From, To any](from map[K]From, convert func(From) To) map[K]*To {
	to := make(map[K]*To, len(from))
	for key, value := range from {
		to[key] = new(convert(value))
	}
	return to
}

func copySlice[From, To any](from []From, convert func(From) To) []*To {
	var to []*To
	for _, value := range from {
		to = append(to, new(convert(value)))
	}
	return to
}
