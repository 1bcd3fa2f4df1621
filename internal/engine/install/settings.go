package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	// CLI configuration is in the first version of HCL, which allows the quoted keys of dev_overrides.
	hcl1 "github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// settings is the provider_installation block of the CLI configuration, or what its absence implies.
type settings struct {
	file         string
	devOverrides map[addr.Provider]string
	mirrors      []mirror
}

// loadSettings takes the first file that has a provider_installation block. A file that the
// environment names is the only one read.
func (f *Finder) loadSettings() (*settings, error) {
	named := cmp.Or(f.getenv("TF_CLI_CONFIG_FILE"), f.getenv("TERRAFORM_CONFIG"))
	files := []string{named}
	if named == "" {
		files = f.usualConfigFiles()
	}
	for _, file := range files {
		text, err := os.ReadFile(f.fromStart(file))
		if errors.Is(err, fs.ErrNotExist) {
			if named != "" {
				f.warn("Unable to open CLI configuration file", "The environment names %s, which does not exist.", named)
			}
			continue
		}
		s := &settings{file: file, devOverrides: map[addr.Provider]string{}}
		found := false
		if err == nil {
			found, err = s.parse(text, f.resolve)
		}
		if err != nil {
			return nil, errorf("Invalid CLI configuration", "%s: %v.", file, err)
		}
		if found {
			return s, nil
		}
	}
	return &settings{mirrors: f.impliedMirrors()}, nil
}

// fromStart resolves the path of a CLI configuration file, which Terraform reads before it follows -chdir.
func (f *Finder) fromStart(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(cmp.Or(f.options.StartDir, f.options.Dir), path)
}

// under returns paths below a directory, and none if the directory is not known.
func under(dir string, paths ...string) []string {
	var joined []string
	for _, path := range paths {
		if dir != "" {
			joined = append(joined, filepath.Join(dir, path))
		}
	}
	return joined
}

// usualConfigFiles returns the main files of both programs, and then the .tfrc files of their directories.
func (f *Finder) usualConfigFiles() []string {
	home, xdg := f.getenv("HOME"), f.getenv("XDG_CONFIG_HOME")
	files := append(under(home, ".terraformrc", ".tofurc"), under(xdg, "opentofu/tofurc")...)
	dirs := append(under(home, ".terraform.d"), under(xdg, "opentofu")...)
	if runtime.GOOS == "windows" {
		files, dirs = under(f.getenv("APPDATA"), "terraform.rc", "tofu.rc"), under(f.getenv("APPDATA"), "terraform.d")
	}
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // most users have none
		for _, entry := range entries {
			if name := entry.Name(); filepath.Ext(strings.TrimSuffix(name, ".json")) == ".tfrc" {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	return files
}

func (f *Finder) impliedMirrors() []mirror {
	home := f.getenv("HOME")
	dirs := under(f.options.Dir, "terraform.d")
	switch runtime.GOOS {
	case "windows":
		dirs = append(dirs, under(f.getenv("APPDATA"), "terraform.d", "HashiCorp/Terraform")...)
	case "darwin":
		const support = "/Library/Application Support/io.terraform"
		dirs = slices.Concat(dirs, under(home, ".terraform.d", support), []string{support})
	default:
		dirs = append(dirs, under(home, ".terraform.d")...)
		data := under(home, ".local/share")
		if own := f.getenv("XDG_DATA_HOME"); own != "" {
			data = []string{own}
		}
		for _, dir := range append(data, filepath.SplitList(cmp.Or(f.getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"))...) {
			dirs = append(dirs, under(dir, "terraform", "opentofu")...)
		}
	}
	var mirrors []mirror
	for _, dir := range dirs {
		if dir = filepath.Join(dir, "plugins"); isDir(dir) {
			mirrors = append(mirrors, mirror{dir: dir})
		}
	}
	return mirrors
}

// parse reports whether the file has a provider_installation block.
func (s *settings) parse(text []byte, resolve func(string) string) (found bool, err error) {
	defer func() {
		// The parser panics on some malformed strings.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	file, err := hcl1.ParseBytes(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if err != nil {
		return false, err
	}
	blocks := file.Node.(*ast.ObjectList).Filter("provider_installation").Items
	for _, block := range blocks {
		body, ok := block.Val.(*ast.ObjectType)
		if !ok {
			return false, errors.New("provider_installation must be a block")
		}
		methods := body.List.Items
		if len(block.Keys) > 0 { // the parser folds nested JSON objects into one item
			methods = []*ast.ObjectItem{block}
		}
		for _, method := range methods {
			if err := s.addMethod(method, resolve); err != nil {
				return false, fmt.Errorf("line %d: %w", method.Pos().Line, err)
			}
		}
	}
	return len(blocks) > 0, nil
}

var patternSyntax = regexp.MustCompile(`^((\*|[^/*?\[\\\s]+)/){1,2}(\*|[^/*?\[\\\s]+)$`)

func (s *settings) addMethod(method *ast.ObjectItem, resolve func(string) string) error {
	switch kind := method.Keys[0].Token.Value(); kind {
	case "direct", "network_mirror", "oci_mirror":
	case "dev_overrides":
		var dirs map[string]string
		if err := hcl1.DecodeObject(&dirs, method.Val); err != nil {
			return err
		}
		for source, dir := range dirs {
			p, err := parseSource(source)
			if err != nil {
				return fmt.Errorf("%q in dev_overrides is not a source address: %w", source, err)
			}
			s.devOverrides[p] = resolve(dir)
		}
	case "filesystem_mirror":
		var m struct {
			Path             string
			Include, Exclude []string
		}
		if err := hcl1.DecodeObject(&m, method.Val); err != nil {
			return err
		}
		if m.Path == "" {
			return errors.New("filesystem_mirror needs a path")
		}
		for _, pattern := range slices.Concat(m.Include, m.Exclude) {
			if !patternSyntax.MatchString(pattern) {
				return fmt.Errorf("%q is not [HOST/]NAMESPACE/TYPE, with * standing only for a whole part", pattern)
			}
		}
		s.mirrors = append(s.mirrors, mirror{dir: resolve(m.Path), include: m.Include, exclude: m.Exclude})
	default:
		return fmt.Errorf("%q is not an installation method; use dev_overrides or filesystem_mirror", kind)
	}
	return nil
}

// notFound says where a provider was looked for, what is there, and how else to supply it.
func (s *settings) notFound(summary string, p addr.Provider, wanted string, also ...mirror) error {
	var detail strings.Builder
	fmt.Fprintf(&detail, "There is no package of %s for %s", p.ForDisplay(), platform)
	if wanted != "" {
		fmt.Fprintf(&detail, " at version %s", wanted)
	}
	detail.WriteString(" on this machine.\n")
	for _, m := range append(also, s.mirrors...) {
		var versions []string
		for _, found := range search(p, m) {
			versions = append(versions, found.version.String())
		}
		slices.Sort(versions)
		has := "has " + cmp.Or(strings.Join(slices.Compact(versions), ", "), "none")
		if !m.serves(p) {
			has = "is ruled out by its include or exclude"
		}
		fmt.Fprintf(&detail, "  - %s %s\n", m.dir, has)
	}
	return errorf(summary, "%s\nDownloading from a registry or a network mirror is Terraform's and OpenTofu's job. "+
		"Run `terraform init` or `tofu init` here once, or `plumb init -plugin-dir=DIR`, or give a binary or a Go package as -provider %s=PATH.",
		detail.String(), p.Type)
}
