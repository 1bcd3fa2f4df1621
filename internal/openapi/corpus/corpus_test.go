package corpus

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/command"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// provider is the directory of a generated provider.
type provider struct {
	testing.TB
	dir string
}

var environ = append(os.Environ(), "GOPROXY=off", "GOWORK=off")

func newProvider(t testing.TB, document, name string) provider {
	testenv.Slow(t)
	p := provider{t, t.TempDir()}
	p.plumb(command.Succeeded, command.New, command.Options{New: command.NewOptions{OpenAPI: must(filepath.Abs(document))}}, name)
	return provider{t, filepath.Join(p.dir, "terraform-provider-"+name)}
}

func (p provider) plumb(want command.Outcome, c command.Command, options command.Options, args ...string) string {
	p.Helper()
	var output bytes.Buffer
	if got := command.Run(p.Context(), command.Env{Dir: p.dir, Stdout: &output, Stderr: &output, Environ: environ}, c, options, args...); got != want {
		p.Fatalf("the outcome is %d, want %d:\n%.6000s", got, want, &output)
	}
	return strings.Join(strings.Fields(output.String()), " ")
}

func (p provider) goCommand(args ...string) *os.ProcessState {
	p.Helper()
	cmd := exec.CommandContext(p.Context(), "go", args...)
	cmd.Dir, cmd.Env = p.dir, environ
	if output, err := cmd.CombinedOutput(); err != nil {
		p.Fatalf("%s: %v\n%.6000s", cmd, err, output)
	}
	return cmd.ProcessState
}

func (p provider) write(name string, content []byte) {
	if err := os.WriteFile(filepath.Join(p.dir, name), content, 0o600); err != nil {
		p.Fatal(err)
	}
}

// buildAndCheck compiles without optimising, which takes half the time.
func (p provider) buildAndCheck() {
	p.Helper()
	p.goCommand("build", "-gcflags=-N -l -dwarf=false", "-o", "provider.exe", ".")
	p.plumb(command.Succeeded, command.Check, command.Options{}, "./provider.exe")
}

func TestPublicDocuments(t *testing.T) {
	testenv.Slow(t)
	dir := testenv.Directory(t, "PLUMB_TEST_OPENAPI", "public OpenAPI documents")
	// The least that each must give. Stripe takes only forms, so it has data sources alone.
	for file, resources := range map[string]int{
		"datadog.yaml": 95, "digitalocean.json": 52, "github.json": 48, "hetzner.json": 15, "linode.yaml": 37, "stripe.yaml": 0,
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			packed := must(os.ReadFile(filepath.Join(dir, file+".gz")))
			scratch := provider{t, t.TempDir()}
			scratch.write(file, must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed))))))
			p := newProvider(t, filepath.Join(scratch.dir, file), strings.TrimSuffix(file, filepath.Ext(file)))
			if got := len(must(filepath.Glob(filepath.Join(p.dir, "*_resource_gen.go")))); got < resources {
				t.Errorf("it has %d resources, want at least %d", got, resources)
			}
			p.plumb(command.Succeeded, command.Generate, command.Options{Generate: command.GenerateOptions{Check: true}})
			p.buildAndCheck()
		})
	}
}
