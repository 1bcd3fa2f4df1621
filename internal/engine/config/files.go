package config

import (
	"path"
	"slices"
	"strings"
)

// fileName is what the name of a configuration file says about it.
type fileName struct {
	stem       string
	tofu, json bool
}

func parseFileName(name string) (parsed fileName, isConfig bool) {
	name, parsed.json = strings.CutSuffix(path.Base(name), ".json")
	extension := path.Ext(name)
	parsed.stem, parsed.tofu = strings.TrimSuffix(name, extension), extension == ".tofu"
	return parsed, (parsed.tofu || extension == ".tf") && !strings.HasPrefix(name, ".")
}

// IsFile reports whether a file of this name is configuration: .tf, .tofu, .tf.json or .tofu.json, and not hidden.
func IsFile(name string) bool {
	_, isConfig := parseFileName(name)
	return isConfig
}

// IsOverride reports whether a configuration file of this name changes what the others declare.
func IsOverride(name string) bool {
	parsed, _ := parseFileName(name)
	return parsed.stem == "override" || strings.HasSuffix(parsed.stem, "_override")
}

func isTofu(name string) bool {
	parsed, _ := parseFileName(name)
	return parsed.tofu
}

// Choose picks the configuration files from the names in one directory. As in OpenTofu, x.tofu is
// read in place of x.tf and x.tofu.json in place of x.tf.json, which are then shadowed.
func Choose(names []string) (read, shadowed []string) {
	present := map[fileName]bool{}
	for _, name := range names {
		parsed, isConfig := parseFileName(name)
		present[parsed] = present[parsed] || isConfig
	}
	for _, name := range names {
		switch parsed, isConfig := parseFileName(name); {
		case !isConfig:
		case !parsed.tofu && present[fileName{stem: parsed.stem, tofu: true, json: parsed.json}]:
			shadowed = append(shadowed, name)
		default:
			read = append(read, name)
		}
	}
	return read, shadowed
}

// withoutTofu is a tree as Terraform sees it.
type withoutTofu struct{ tree }

func (t withoutTofu) list(dir string) ([]string, error) {
	names, err := t.tree.list(dir)
	return slices.DeleteFunc(slices.Clone(names), isTofu), err
}

// AsTerraformReads returns the configuration without its .tofu files, and the names of those that
// shadow or override others. It returns nil if none does, or if Terraform could not load the rest.
func (c *Config) AsTerraformReads() (other *Config, differing []string) {
	for _, name := range names(c.Files) {
		counterpart := strings.TrimSuffix(strings.TrimSuffix(name, ".json"), ".tofu") + ".tf"
		if strings.HasSuffix(name, ".json") {
			counterpart += ".json"
		}
		if isTofu(name) && (IsOverride(name) || slices.Contains(c.Shadowed, counterpart)) {
			differing = append(differing, name)
		}
	}
	if len(differing) == 0 {
		return nil, nil
	}
	other, diags := load(withoutTofu{c.source}, c.options)
	if diags.HasErrors() {
		return nil, nil
	}
	return other, differing
}
