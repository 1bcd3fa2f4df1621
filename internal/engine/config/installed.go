package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/modsource"
)

// locationsFile is the entry of Config.Files that says where the installed and the computed modules
// were found. With it, a snapshot needs neither the data directory nor the values of variables.
const locationsFile = ".terraform/module-locations.json"

// manifest is the format of modules/modules.json, where the init of Terraform or OpenTofu lists what
// it installed, and of locationsFile.
type manifest struct{ Modules []location }

// location is where the module of one call is.
type location struct {
	Key        string // the names of the calls that lead to it, joined by dots
	Source     string
	Version    string `json:",omitempty"`
	Dir        string
	Constraint string `json:",omitempty"` // only in locationsFile

	installed bool
}

const runInit = "Run `terraform init` or `tofu init` here. Plumb uses the modules that they install, and downloads none itself."

// readManifest returns the locations by key. It is called only when a module is not a plain local one.
func (l *loader) readManifest() map[string]location {
	name := locationsFile
	if !l.options.snapshot {
		name = path.Join(filepath.ToSlash(l.options.DataDir), "modules/modules.json")
	}
	var listed manifest
	text, err := l.tree.read(name)
	if len(text) > 0 {
		err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &listed)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.fail(hcl.Range{}, "Failed to read module manifest", "%s cannot be read: %s. Delete it. %s", name, cause(err), runInit)
		l.stopped = true
	}
	locations := map[string]location{}
	for _, one := range listed.Modules {
		locations[one.Key] = one
	}
	return locations
}

// locate finds the directory of a called module.
func (l *loader) locate(parent *node, call *callBlock) (location, bool) {
	at := location{Key: strings.Join(parent.Path.Child(call.Name).Names(), ".")}
	if !l.readSource(parent, call, &at) {
		return at, false
	}
	source, allowed, valid := l.parseSource(call, at)
	if !valid {
		return at, false
	}
	// A local module of the user's own needs no init. One inside an installed package has its own entry.
	at.installed = source.Kind != modsource.Local || parent.installed
	if !at.installed {
		at.Dir = path.Join(parent.Dir, source.Dir())
	} else if listed, current := l.installation(call, at.Key, source, allowed); current {
		at.Dir, at.Version = path.Clean(listed.Dir), listed.Version
	} else {
		return at, false
	}
	if at.installed || call.Computed {
		l.located.Modules = append(l.located.Modules, at)
	}
	return at, true
}

func (l *loader) parseSource(call *callBlock, at location) (source modsource.Source, allowed version.Constraints, valid bool) {
	var err error
	if at.Constraint != "" {
		if allowed, err = version.NewConstraint(at.Constraint); err != nil {
			l.fail(call.version.Expr.Range(), "Invalid version constraint", constraintForm)
			return source, nil, false
		}
	}
	source, err = modsource.Parse(at.Source)
	switch {
	case allowed != nil && source.Kind != modsource.Registry:
		l.fail(call.sourceRange(), "Invalid registry module source address",
			"Only a module from a registry has versions, and its source is [HOST/]NAMESPACE/NAME/SYSTEM. Correct the source, or remove the version at %s.", line(call.version.Range))
	case errors.Is(err, modsource.ErrBarePath) && !strings.ContainsAny(at.Source, ":@?"): // so it holds no password
		l.fail(call.sourceRange(), "Invalid module source address", "This is no source: %s. Did you mean %q?", err, "./"+at.Source)
	case err != nil:
		l.fail(call.sourceRange(), "Invalid module source address", "This is no source: %s.", err)
	default:
		return source, allowed, true
	}
	return source, nil, false
}

// installation returns what init installed for a call, and whether that is still what the call asks for.
func (l *loader) installation(call *callBlock, key string, source modsource.Source, allowed version.Constraints) (location, bool) {
	listed, found := l.manifest()[key]
	if l.stopped {
		return listed, false
	}
	if !found || listed.Dir == "" {
		l.fail(call.Range, "Module not installed", "Module %q is not installed yet. %s", call.Name, runInit)
		return listed, false
	}
	errorsBefore := l.errors
	if had, err := modsource.Parse(listed.Source); err != nil || had != source {
		l.fail(call.sourceRange(), "Module source has changed", "Module %q was installed from another source. %s", call.Name, runInit)
	}
	const changedVersion = "Module version requirements have changed"
	switch had, err := version.NewVersion(listed.Version); {
	case allowed == nil:
	case err != nil:
		l.fail(call.sourceRange(), changedVersion, "Module %q was installed without a version. %s", call.Name, runInit)
	case !allowed.Check(had):
		l.fail(call.sourceRange(), changedVersion, "Module %q is installed at version %s, which %q rules out. %s", call.Name, had, allowed.String(), runInit)
	}
	return listed, l.errors == errorsBefore
}

// recordLocations adds locationsFile to the configuration's files, if a snapshot will need it.
func (l *loader) recordLocations() {
	if len(l.located.Modules) > 0 {
		text, _ := json.Marshal(l.located)
		l.config.Files[locationsFile] = &hcl.File{Body: hcl.EmptyBody(), Bytes: text}
	}
}
