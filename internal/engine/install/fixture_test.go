package install

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

const terraformHost = "registry.terraform.io"

var widget = addr.ImpliedProvider("widget")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func versions(text string) version.Constraints {
	if text == "" {
		return nil
	}
	return must(version.NewConstraint(text))
}

// project is a directory with a home and a cache of its own.
type project struct {
	*testing.T
	dir       string
	environ   []string
	startDir  string
	overrides []string
}

func newProject(t *testing.T) *project {
	dir := filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "my проект")
	p := &project{T: t, dir: dir, environ: []string{"HOME=" + filepath.Join(dir, "home"), "XDG_DATA_DIRS=" + filepath.Join(dir, "share")}}
	p.write("home/.keep", "")
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }
func (p *project) locked() string          { return string(must(os.ReadFile(p.path(lockFile)))) }

func (p *project) write(name, text string) {
	p.Helper()
	if err := os.MkdirAll(filepath.Dir(p.path(name)), 0o755); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(p.path(name), []byte(text), 0o755); err != nil {
		p.Fatal(err)
	}
}

// publish puts versions of widget in a mirror. Each one's content is its own label.
func (p *project) publish(mirror, host string, versions ...string) {
	for _, v := range versions {
		p.write(filepath.Join(mirror, host, "hashicorp/widget", v, platform, "terraform-provider-widget_v"+v), mirror+" "+v)
	}
}

func (p *project) publishZip(mirror, v, entry, content string) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(must(archive.Create(entry)).Write([]byte(content)))
	_ = archive.Close()
	p.write(filepath.Join(mirror, terraformHost, "hashicorp/widget", "terraform-provider-widget_"+v+"_"+platform+".zip"), packed.String())
	return packed.String()
}

func (p *project) finder() *Finder {
	f := must(New(Options{Dir: p.dir, StartDir: p.startDir, CacheDir: "cache", Environ: p.environ, Overrides: p.overrides}))
	p.Cleanup(f.Close)
	return f
}

// finds checks the label of the widget that is found, or the words of the error.
func (p *project) finds(constraints, want string) *Finder {
	p.Helper()
	f := p.finder()
	if _, err := f.Find(p.Context(), widget, versions(constraints)); err != nil {
		if _, words, _ := strings.Cut(want, "error: "); words == "" || !strings.Contains(err.Error(), words) {
			p.Errorf("%q: want %s, got %v", constraints, want, err)
		}
		return f
	}
	var got string
	for path := range f.factories {
		got = string(must(os.ReadFile(path)))
	}
	if got != want {
		p.Errorf("%q: want %s, got %.50q", constraints, want, got)
	}
	return f
}

func (p *project) init(constraints string, upgrade bool, dirs ...string) (Installed, string) {
	installed, diags := p.finder().Init(map[addr.Provider]version.Constraints{widget: versions(constraints), addr.Builtin: nil}, dirs, upgrade)
	if diags.HasErrors() {
		return Installed{}, diags.Error()
	}
	return installed[0], ""
}

func (p *project) installs(constraints string, upgrade bool, dir, want string) Installed {
	p.Helper()
	got, problem := p.init(constraints, upgrade, dir)
	if got.Version != want {
		p.Fatalf("%q: want %s, got %+v %s", constraints, want, got, problem)
	}
	return got
}

func (p *project) refuses(constraints, dir, words string) {
	p.Helper()
	before, _ := os.ReadFile(p.path(lockFile))
	if _, problem := p.init(constraints, false, dir); !strings.Contains(problem, words) {
		p.Errorf("%q: want %q, got %q", constraints, words, problem)
	}
	if after, _ := os.ReadFile(p.path(lockFile)); !bytes.Equal(before, after) {
		p.Errorf("a failed init changed the lock file to %s", after)
	}
}
