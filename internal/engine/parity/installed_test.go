package parity

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// published is the package that every source below leads to.
var published = map[string]string{
	"main.tf": `
		module "inner" { source = "./parts/inner" }
		resource "terraform_data" "it" { input = [path.module, module.inner.note] }
		output "it" { value = terraform_data.it.input }`,
	"parts/inner/main.tf":  `output "note" { value = "${path.module}: ${file("${path.module}/note.txt")}" }`,
	"parts/inner/note.txt": "hello",
	"parts/outer/main.tf": `
		module "beside" { source = "../inner" }
		module "fetched" { source = "github.com/acme/net?ref=v1" }
		output "it" { value = [module.beside.note, module.fetched.it] }`,
}

// publish puts the package in a git repository, and on a server that is both a registry and a store of
// archives. It returns the environment that sends every source there, and nowhere else.
func publish(t *testing.T) (repository, serverURL string, environ []string) {
	dir := t.TempDir()
	repository = filepath.Join(dir, "acme", "net.git")
	w := &workspace{t: t, binary: testenv.Program(t, "git"), dir: repository}
	var archive bytes.Buffer
	packer := zip.NewWriter(&archive)
	for name, text := range published {
		w.write(name, text)
		entry, err := packer.Create(name)
		w.must(err)
		_, err = entry.Write([]byte(text))
		w.must(err)
	}
	w.must(packer.Close())
	for _, line := range []string{"init", "add .", "-c user.name=test -c user.email=test@example.com commit -m first", "tag v1"} {
		w.succeed(strings.Fields(line)...)
	}

	mux := http.NewServeMux()
	mux.HandleFunc("/net.zip", func(r http.ResponseWriter, _ *http.Request) { _, _ = r.Write(archive.Bytes()) })
	mux.HandleFunc("/modules/acme/net/any/versions", func(r http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(r, `{"modules":[{"versions":[{"version":"1.2.0"},{"version":"2.0.0"}]}]}`)
	})
	mux.HandleFunc("/modules/acme/net/any/{version}/download", func(r http.ResponseWriter, _ *http.Request) {
		r.Header().Set("X-Terraform-Get", "/net.zip")
		r.WriteHeader(http.StatusNoContent)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)

	var settings string
	for _, host := range []string{"registry.terraform.io", "registry.opentofu.org", "example.com"} {
		settings += fmt.Sprintf("host %q {\n services = { \"modules.v1\" = %q }\n}\n", host, server.URL+"/modules/")
	}
	w.dir = dir
	w.write("cli.tfrc", settings)
	w.write("gitconfig", fmt.Sprintf("[url \"file://%s/\"]\n insteadOf = https://github.com/\n insteadOf = ssh://git@example.com/\n", dir))
	return repository, server.URL, []string{
		"TF_CLI_CONFIG_FILE=" + filepath.Join(dir, "cli.tfrc"), "GIT_CONFIG_GLOBAL=" + filepath.Join(dir, "gitconfig"), "GIT_ALLOW_PROTOCOL=file",
	}
}

func (w *workspace) succeed(args ...string) {
	w.t.Helper()
	command := exec.CommandContext(w.t.Context(), w.binary, args...)
	command.Dir, command.Env = w.dir, append(environment(w.dir), w.environ...)
	if out, err := command.CombinedOutput(); err != nil {
		w.t.Fatalf("%s %q: %v\n%s", w.binary, args, err, out)
	}
}

// as returns what some lines of a script give in the same directory under a program.
func (w *workspace) as(binary string, lines ...string) string {
	other := &workspace{t: w.t, binary: binary, dir: w.dir, environ: w.environ}
	for _, line := range lines {
		other.step(line)
	}
	return other.String()
}

func callsOf(repository, serverURL string) string {
	text := `module "registry" {
	  source  = "acme/net/any"
	  version = "~> 1.0"
	}
	`
	for _, call := range [][2]string{
		{"private", "example.com/acme/net/any//parts/outer"},
		{"git", "git::file://" + repository + "?ref=v1"},
		{"github", "github.com/acme/net/parts/outer?ref=v1"},
		{"scp", "git@example.com:acme/net.git?ref=v1&depth=1"},
		{"archive", serverURL + "/net.zip//parts/outer"},
		{"absolute", repository},
	} {
		text += fmt.Sprintf("module %[1]q { source = %[2]q }\noutput %[1]q { value = module.%[1]s.it }\n", call[0], call[1])
	}
	return text
}

func TestCLIInstalledModules(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	plumb := testenv.Engine(t)
	repository, serverURL, environ := publish(t)
	source := callsOf(repository, serverURL)
	for name, c := range map[string]struct{ cli, dataDir, plan string }{
		"terraform":      {"terraform", ".terraform", "json"},
		"data directory": {"terraform", filepath.Join(t.TempDir(), "my data"), "json"},
		"tofu":           {"tofu", "elsewhere", "plan"}, // its JSON has other members
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cli := testenv.Program(t, c.cli)
			w := &workspace{t: t, binary: cli, dir: t.TempDir(), environ: append([]string{"TF_DATA_DIR=" + c.dataDir}, environ...)}
			agree := func(script, part string) {
				t.Helper()
				want := w.as(cli, script)
				requireSame(t, want, w.as(plumb, script))
				if !strings.Contains(want, part) {
					t.Fatalf("want %q in\n%s", part, want)
				}
			}
			w.write("main.tf", source)
			agree("validate", "Module not installed")
			w.succeed("init")
			agree(c.plan, "hello")

			w.write("main.tf", strings.Replace(source, "?ref=v1", "?ref=v2", 1))
			agree("validate", "Module source has changed")
			w.write("main.tf", strings.Replace(source, "~> 1.0", "~> 2.0", 1))
			agree("validate", "Module version requirements have changed")

			// A saved plan holds its modules, and the state is read without them.
			modules := filepath.Join(c.dataDir, "modules")
			if !filepath.IsAbs(modules) {
				modules = filepath.Join(w.dir, modules)
			}
			w.must(os.Remove(filepath.Join(modules, "modules.json")))
			w.must(os.Remove(filepath.Join(modules, "git", "main.tf")))
			if got := w.as(plumb, "apply tfplan", "print state list"); !strings.Contains(got, "\nmodule.github.module.fetched.terraform_data.it\n") {
				t.Fatal(got)
			}
		})
	}
}

func TestCLISourceFromAnOrdinaryVariableNeedsOpenTofusInit(t *testing.T) {
	t.Parallel()
	plumb := testenv.Engine(t)
	w := &workspace{t: t, binary: testenv.Program(t, "tofu"), dir: t.TempDir()}
	w.write("a/main.tf", `output "it" { value = path.module }`)
	w.write("main.tf", "variable \"name\" { default = \"a\" }\nmodule \"m\" { source = \"./${var.name}\" }\noutput \"it\" { value = module.m.it }")
	requireSame(t, w.as(testenv.Program(t, "terraform"), "validate"), w.as(plumb, "validate"))
	w.succeed("init")
	requireSame(t, w.as(w.binary, "plan"), w.as(plumb, "plan"))
}
