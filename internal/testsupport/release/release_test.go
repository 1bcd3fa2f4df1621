//go:build release

package release

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

const module = "github.com/plumb-tf/plumb"

// machine is a user's: it has a module cache of its own, and Plumb's URL leads to a local repository.
type machine struct {
	*testing.T
	environ []string
}

func (m machine) run(dir, program string, args ...string) string {
	m.Helper()
	cmd := exec.CommandContext(m.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, append(slices.Clip(m.environ), "PWD="+dir)
	output, err := cmd.CombinedOutput()
	if err != nil {
		m.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return strings.TrimSpace(string(output))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// commit makes a repository of the files in a directory, without touching one that is there.
func (m machine) commit(files, repository string) string {
	m.run(repository, "git", "init", "--quiet", "--initial-branch=main")
	m.run(repository, "git", "--work-tree="+files, "add", "--all")
	m.run(repository, "git", "commit", "--quiet", "--message=Release")
	m.run(repository, "git", "reset", "--quiet", "--hard")
	m.run(repository, "git", "remote", "add", "origin", "https://example.com/you/repository")
	return m.run(repository, "git", "rev-parse", "HEAD")
}

func TestRelease(t *testing.T) {
	testenv.Program(t, "goreleaser")
	m, repository := machine{t, os.Environ()}, t.TempDir()
	downloads := filepath.ToSlash(filepath.Join(m.run(".", "go", "env", "GOMODCACHE"), "cache", "download"))
	m.environ = append(m.environ,
		"GOPROXY=file://"+downloads+","+m.run(".", "go", "env", "GOPROXY"), "GOPRIVATE=github.com/plumb-tf", "GOSUMDB=off", "GOWORK=off",
		// With these, all that is built here shares its compiled dependencies, which compile faster unoptimised.
		"GOMODCACHE="+t.TempDir(), "GOFLAGS=-trimpath -modcacherw -vet=off '-gcflags=all=-N -l -dwarf=false'", "CGO_ENABLED=0",
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_COUNT=3",
		"GIT_CONFIG_KEY_0=url.file://"+filepath.ToSlash(repository)+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module,
		"GIT_CONFIG_KEY_1=user.name", "GIT_CONFIG_VALUE_1=test", "GIT_CONFIG_KEY_2=user.email", "GIT_CONFIG_VALUE_2=test@example.com")
	commit := m.commit(must(filepath.Abs("../../..")), repository)

	t.Run("go install", func(t *testing.T) {
		bin := t.TempDir()
		m := machine{t, append(slices.Clip(m.environ), "GOBIN="+bin)}
		m.run(bin, "go", "install", module+"/cmd/plumb@"+commit)
		m.mainJob(filepath.Join(bin, "plumb"), commit)
	})
	t.Run("archive", func(t *testing.T) {
		m, bin := machine{t, m.environ}, t.TempDir()
		m.run(bin, "tar", "-xf", m.one(m.snapshot(repository), "plumb_*_"+runtime.GOARCH+".*"))
		m.one(bin, "LICENSE")
		m.requireNotices(os.DirFS(bin), "github.com/hashicorp/hcl/v2 v")
		m.releaseProvider(m.mainJob(filepath.Join(bin, "plumb"), commit))
	})
}

// snapshot runs a repository's GoReleaser configuration for this machine's target, and returns where its files are.
func (m machine) snapshot(repository string) string {
	config, dist := string(must(os.ReadFile(filepath.Join(repository, ".goreleaser.yaml")))), filepath.Join(m.TempDir(), "dist")
	for key, target := range map[string]string{"goos": runtime.GOOS, "goarch": runtime.GOARCH} {
		config = regexp.MustCompile(key+`: \[.*\]`).ReplaceAllString(config, key+": ["+target+"]")
	}
	if err := os.WriteFile(dist+".yaml", fmt.Appendf(nil, "%s\ndist: %q\n", config, dist), 0o600); err != nil {
		m.Fatal(err)
	}
	m.run(repository, "goreleaser", "release", "--snapshot", "--skip=sign", "--config="+dist+".yaml")
	return dist
}

func (m machine) one(dir, pattern string) string {
	m.Helper()
	found := must(fs.Glob(os.DirFS(dir), pattern))
	if len(found) != 1 {
		m.Fatalf("%s has %v, want one %s", dir, must(os.ReadDir(dir)), pattern)
	}
	return filepath.Join(dir, found[0])
}

// requireNotices holds an archive to having the licences of Go, of the protocol's library, and of one more module.
func (m machine) requireNotices(archive fs.FS, other string) {
	notices := string(must(fs.ReadFile(archive, "THIRD_PARTY_NOTICES.txt")))
	for _, want := range []string{"The Go Authors", "github.com/hashicorp/terraform-plugin-go v", "Mozilla Public License", other} {
		if !strings.Contains(notices, want) {
			m.Errorf("the notices lack %q", want)
		}
	}
}

// mainJob makes a provider, tests it and applies its example. It returns the provider's directory.
func (m machine) mainJob(plumb, commit string) string {
	parent := m.TempDir()
	m.run(parent, plumb, "new", "demo")
	dir := filepath.Join(parent, "terraform-provider-demo")
	if required := m.run(dir, "go", "list", "-m", module); !strings.HasSuffix(required, "-"+commit[:12]) {
		m.Errorf("the provider requires %s, want commit %s", required, commit)
	}
	m.run(dir, "go", "test", "./...")
	m.run(dir, plumb, "check", ".")
	m.run(dir, plumb, "docs")
	m.run(dir, plumb, "-chdir=examples/resources/demo_note", "apply", "-auto-approve", "-provider", "demo=.")
	m.one(dir, "examples/resources/demo_note/.notes/*.json")
	return dir
}

// releaseProvider holds a new provider's release to the names that the registries look for.
func (m machine) releaseProvider(dir string) {
	m.commit(dir, dir)
	m.run(dir, "git", "tag", "v1.2.3")
	dist := m.snapshot(dir)
	archive := must(zip.OpenReader(m.one(dist, fmt.Sprintf("terraform-provider-demo_1.2.3*_%s_%s.zip", runtime.GOOS, runtime.GOARCH))))
	defer archive.Close()
	if programs := must(fs.Glob(archive, "terraform-provider-demo_v1.2.3*")); len(programs) != 1 {
		m.Errorf("the archive has the programs %v, want one", programs)
	}
	m.requireNotices(archive, module+" v")
	if sums := string(must(os.ReadFile(m.one(dist, "terraform-provider-demo_1.2.3*_SHA256SUMS")))); !strings.Contains(sums, "_manifest.json") {
		m.Errorf("the checksums lack the manifest:\n%s", sums)
	}
}
