package config

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// Options is what loading needs besides the files.
type Options struct {
	DataDir   string // where init installed the modules; .terraform if empty
	Workspace string // "default" if empty
	// Inputs returns the values that the user gives the root module's variables. It may be nil, and
	// is called only if there is a const variable or a computed source.
	Inputs func(root *Module) (map[string]Input, hcl.Diagnostics)
	// RootOnly leaves out the module calls, for a caller that asks only where the state is.
	RootOnly bool

	dir      string // of the root module
	snapshot bool
}

// Load reads the root module in dir and all that it calls. The Config is never nil, but after an
// error only its Files are complete enough to use.
func Load(dir string) (*Config, hcl.Diagnostics) { return LoadWith(dir, Options{}) }

// LoadWith is [Load] with options.
func LoadWith(dir string, options Options) (*Config, hcl.Diagnostics) {
	root, err := openDisk(dir)
	if err != nil {
		config, _ := LoadSnapshot(nil)
		return config, hcl.Diagnostics{unreadableRoot(dir, err)}
	}
	options.dir = string(root)
	return load(root, options)
}

// LoadSnapshot is [Load] for a copy of the bytes of Config.Files.
func LoadSnapshot(files map[string][]byte) (*Config, hcl.Diagnostics) {
	return load(openSnapshot(files), Options{snapshot: true})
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

	options             Options
	manifest            func() map[string]location // what is installed, by key
	located             manifest                   // what this load has found
	inputs              func() map[string]Input
	asTerraform, asTofu *early
}

// node is a Module with what only the loader needs of it.
type node struct {
	*Module
	declared  *directory
	parent    *node
	call      *callBlock
	depth     int
	installed bool // it is in a package that init installed
	// available holds the configurations that the module declares or is passed, by source and alias.
	available map[providerKey]addr.ProviderConfig
}

func newLoader(files tree, options Options) *loader {
	options.DataDir = cmp.Or(options.DataDir, ".terraform")
	options.Workspace = cmp.Or(options.Workspace, "default")
	config := &Config{
		Modules: map[addr.Module]*Module{}, Files: map[string]*hcl.File{}, IgnoredImports: map[addr.ConfigResource]hcl.Range{},
		source: files, options: options,
	}
	l := &loader{tree: files, config: config, directories: map[string]*directory{}, options: options}
	l.manifest, l.inputs = sync.OnceValue(l.readManifest), sync.OnceValue(l.readInputs)
	l.asTerraform = &early{loader: l, values: map[earlyName]cty.Value{}}
	l.asTofu = &early{loader: l, values: map[earlyName]cty.Value{}, likeTofu: true}
	return l
}

func (l *loader) readInputs() map[string]Input {
	if l.options.Inputs == nil {
		return nil
	}
	inputs, diags := l.options.Inputs(l.config.Root)
	if diags.HasErrors() { // a warning comes again when a plan reads the same values
		l.add(diags)
	}
	return inputs
}

func load(files tree, options Options) (*Config, hcl.Diagnostics) {
	l := newLoader(files, options)
	declared, err := l.directory(".")
	if err != nil {
		l.add(hcl.Diagnostics{unreadableRoot(".", err)})
		declared = newDirectory(".")
	}
	if options.RootOnly {
		clear(declared.calls)
	}
	root := l.instantiate(declared, nil, nil)
	l.config.Root = root.Module
	if options.RootOnly {
		l.backend(declared)
		return l.config, l.sorted()
	}
	// Each stage waits for the one before, whose errors would only echo in it.
	for _, stage := range []func(){
		func() { l.descend(root); l.recordLocations() },
		func() { l.each(l.checkLanguageVersion) },
		func() { l.each(l.bindArguments, l.checkProviders); l.backend(declared) },
		func() { l.each(l.resolveProviders); l.checkRootOutputs(declared); l.checkImports() },
	} {
		if l.errors == 0 {
			stage()
		}
	}
	return l.config, l.sorted()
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
	l.directories[dir], err = l.directoryAt(target)
	return l.directories[dir], err
}

// directoryAt is directory for a path that keeps its links, as that of an installed module does in path.module.
func (l *loader) directoryAt(dir string) (*directory, error) {
	if l.directories[dir] == nil {
		files, err := l.tree.list(dir)
		if err != nil {
			return nil, err
		}
		l.directories[dir] = l.decode(dir, files)
	}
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
	errorsBefore := l.errors
	l.checkConstants(parent)
	if l.errors > errorsBefore {
		return // the sources may be made of them
	}
	for _, name := range names(parent.declared.calls) {
		if l.stopped {
			return
		}
		call := parent.declared.calls[name]
		at, found := l.locate(parent, call)
		if !found {
			continue
		}
		declared := l.open(call, at)
		if declared == nil || !l.admit(parent, call, declared) || declared.errors > 0 {
			continue
		}
		child := l.instantiate(declared, parent, call)
		child.installed, child.Call.Source, child.Call.Version = at.installed, at.Source, at.Constraint
		l.descend(child)
	}
}

// open reads the directory of a called module. It returns nil after an error.
func (l *loader) open(call *callBlock, at location) *directory {
	if at.installed {
		declared, err := l.directoryAt(at.Dir)
		if err != nil {
			l.fail(call.Range, "Module not installed", "Module %q was installed in %s, which cannot be read: %s. %s", call.Name, at.Dir, cause(err), runInit)
		}
		return declared
	}
	declared, err := l.directory(at.Dir)
	if err != nil {
		l.fail(call.sourceRange(), "Unreadable module directory",
			"The source of module %q is the directory %s, which cannot be read: %s. A source is relative to the file that names it.", call.Name, at.Dir, cause(err))
	}
	return declared
}

// admit checks that one more call keeps the configuration finite and within the limits.
func (l *loader) admit(parent *node, call *callBlock, declared *directory) bool {
	chain := []string{declared.dir}
	for n := parent; n != nil; n = n.parent {
		chain = append(chain, n.Dir)
		if n.declared == declared {
			slices.Reverse(chain)
			l.fail(call.sourceRange(), "Module calls itself",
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
		Actions:      copyMap(d.actions, func(a *Action) Action { return *a }),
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
