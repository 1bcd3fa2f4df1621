package scaffold

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func project(t *testing.T, name string) Project {
	parent := filepath.Join(t.TempDir(), "my providers")
	if err := os.Mkdir(parent, 0o700); err != nil {
		t.Fatal(err)
	}
	return Project{Name: name, Parent: parent, Plumb: must(Own()), Environ: append(os.Environ(), "GOPROXY=off", "GOWORK=off")}
}

func goCommand(t *testing.T, p Project, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = p.Dir(), p.Environ
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%.5000s", cmd, err, output)
	}
	return string(output)
}

func TestStarterPassesItsTests(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := project(t, "my-cloud2")
	must(p.Write(t.Context()))
	if output := goCommand(t, p, "test", "-v", "./..."); strings.Count(output, "--- PASS") != 4 {
		t.Errorf("want four tests:\n%s", output)
	}
	if changed := goCommand(t, p, "fmt", "./..."); changed != "" {
		t.Errorf("not formatted: %s", changed)
	}
}

// With go-version-file, setup-go installs exactly the version in go.mod, which lacks every later security fix.
func TestWorkflowsUseTheLatestGo(t *testing.T) {
	files, _, err := project(t, "acme").files()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"release.yml", "test.yml"} {
		workflow := string(files[".github/workflows/"+name])
		if !strings.Contains(workflow, "go-version: stable\n") || strings.Contains(workflow, "go-version-file") {
			t.Errorf("%s does not ask for the latest Go:\n%s", name, workflow)
		}
	}
}

func TestRefusalsLeaveNothing(t *testing.T) {
	for want, spoil := range map[string]func(*Project){
		`"" is not a provider's name`:     func(p *Project) { p.Name = "" },
		`"../x" is not a provider's name`: func(p *Project) { p.Name = "../x" },
		`"a_b" is not`:                    func(p *Project) { p.Name = "a_b" },
		`"a--b" is not`:                   func(p *Project) { p.Name = "a--b" },
		`"Acme" is not`:                   func(p *Project) { p.Name = "Acme" },
		`"1a" is not`:                     func(p *Project) { p.Name = "1a" },
		"has up to 63":                    func(p *Project) { p.Name = strings.Repeat("a", 64) },
		"reserved by Terraform":           func(p *Project) { p.Name = "terraform" },
		"as in: plumb new acme":           func(p *Project) { p.Name = "terraform-provider-acme" },
		"is not published, give -plumb=":  func(p *Project) { p.Plumb = Library{Version: "v0.0.1-absent"} },
	} {
		p := project(t, "acme")
		spoil(&p)
		if _, err := p.Write(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if left := must(os.ReadDir(p.Parent)); len(left) > 0 {
			t.Errorf("%s: left %v", want, left)
		}
	}
}

func TestBuiltFrom(t *testing.T) {
	clone := must(filepath.Abs("../.."))
	for _, c := range []struct {
		name, version, sum, root string
		want                     Library
	}{
		{"clone", "v1.2.4-0.20260101000000-abcdefabcdef", "", clone, Library{Dir: clone}},
		{"go install", "v1.2.3", "h1:x", clone, Library{Version: "v1.2.3"}},
		{"trimmed", "v1.2.3+dirty", "", "../..", Library{Version: "v1.2.3"}},
		{"clone is gone", "v1.2.3", "", t.TempDir(), Library{Version: "v1.2.3"}},
		{"nothing to go by", "(devel)", "", modulePath, Library{}},
	} {
		got, err := builtFrom(debug.Module{Path: modulePath, Version: c.version, Sum: c.sum}, c.root)
		if got != c.want || (err != nil) != (c.want == Library{}) {
			t.Errorf("%s: got %v, %v; want %v", c.name, got, err, c.want)
		}
	}
}

func TestCloneWithSpacesInItsPath(t *testing.T) {
	p := project(t, "acme")
	link := filepath.Join(p.Parent, `a "clone"`)
	if err := os.Symlink(p.Plumb.Dir, link); err != nil {
		t.Skip(err)
	}
	p.Plumb = must(Clone(link))
	must(p.Write(t.Context()))
	if got := goCommand(t, p, "list", "-m", "-f={{.Dir}}", modulePath); got != link+"\n" {
		t.Errorf("the provider uses %s, want %s", got, link)
	}
}

// A build downloads fewer modules than `go mod download` does, and far fewer than tidy.
func TestOfflineWithOnlyTheModulesThatABuildDownloaded(t *testing.T) {
	testenv.Slow(t)
	p := project(t, "acme")
	downloads := filepath.Join(strings.TrimSpace(string(must(exec.Command("go", "env", "GOMODCACHE").Output()))), "cache", "download")
	p.Environ = append(p.Environ, "GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw -buildvcs=false")
	build := exec.CommandContext(t.Context(), "go", "list", "-deps", ".", "./cmd/plumb", "./plumbtest")
	build.Dir, build.Env = p.Plumb.Dir, slices.Concat(p.Environ, []string{"GOPROXY=file:///" + strings.TrimPrefix(filepath.ToSlash(downloads), "/")})
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if _, err := p.Write(t.Context()); err != nil {
		t.Fatal(err)
	}
	goCommand(t, p, "list", "-deps", "-test", ".")
	goCommand(t, p, "list", "-deps", "tool") // which is built, and not tested
}
