package planted

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

// shared is a directory that outlives each test.
var shared string

func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != "" {
		serveCredentialed()
		return
	}
	log.SetOutput(io.Discard) // SDKv2 in this process
	shared = must(os.MkdirTemp("", "planted"))
	status := m.Run()
	os.RemoveAll(shared)
	os.Exit(status)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var binaries = sync.OnceValue(func() string {
	dir := filepath.Join(shared, "bin") + string(filepath.Separator)
	build := exec.Command("go", "build", "-ldflags=-s", "-o", dir, "./cmd/...", "github.com/plumb-tf/plumb/cmd/plumb", "github.com/plumb-tf/plumb/examples/terraform-provider-edge")
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	return dir
})

func binary(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return binaries() + name
}

// writeExamples makes an examples directory of files that are named after a subject, as a report spells it.
func writeExamples(dir string, files map[string]string) string {
	must(0, os.MkdirAll(dir, 0o755))
	for name, text := range files {
		path := filepath.Join(dir, "resources", name, "resource.tf")
		if kind, typeName, prefixed := strings.Cut(name, "."); prefixed {
			folder := finding.Kind(kind).Folder()
			path = filepath.Join(dir, folder, typeName, strings.TrimSuffix(folder, "s")+".tf")
		} else if name == "provider" {
			path = filepath.Join(dir, "provider", "provider.tf")
		}
		must(0, os.MkdirAll(filepath.Dir(path), 0o755))
		must(0, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

// archived returns the examples in testdata, each also for its type's twin.
func archived(name string) map[string]string {
	files := map[string]string{}
	for _, file := range must(txtar.ParseFile(filepath.Join("testdata", name+".txtar"))).Files {
		files[file.Name] = string(file.Data)
		bare := file.Name[strings.Index(file.Name, ".")+1:]
		files[file.Name+"_ok"] = strings.NewReplacer(`"`+bare+`"`, `"`+bare+`_ok"`, "::"+bare+"(", "::"+bare+"_ok(").Replace(string(file.Data))
	}
	return files
}

// invocation is one run of plumb check, in a directory and with a service of its own.
type invocation struct {
	*exec.Cmd
	api            service.Client
	stdout, stderr bytes.Buffer
}

func plumbCheck(program string, examples map[string]string, flags ...string) *invocation {
	dir := must(os.MkdirTemp(shared, "run"))
	i := &invocation{api: service.Client{Dir: must(os.MkdirTemp(dir, "service"))}}
	if slices.Contains(flags, "-live") {
		flags = slices.Insert(flags, 0, "-budget=500") // the default depends on the speed of the machine
	}
	flags = slices.Concat([]string{"check", "-json", "-out=out", "-examples=" + writeExamples(filepath.Join(dir, "the examples"), examples)}, flags)
	i.Cmd = exec.Command(binary("plumb"), append(flags, program)...)
	i.Dir, i.Stdout, i.Stderr = dir, &i.stdout, &i.stderr
	i.Env = append(os.Environ(), "PLANTED_DIR="+i.api.Dir, "EDGE_DIR="+i.api.Dir)
	return i
}

func checkPlanted(name string, flags ...string) *invocation {
	return plumbCheck(binary("terraform-provider-"+name), archived(name), append(flags, "-source=example.com/plumb/"+name)...)
}

func (i *invocation) run() *invocation {
	_ = i.Run() // report looks at the status
	return i
}

// parse returns what a finished run printed.
func (i *invocation) parse(t *testing.T, status int) (report finding.Report) {
	t.Helper()
	if err := json.Unmarshal(i.stdout.Bytes(), &report); err != nil || i.ProcessState.ExitCode() != status {
		t.Fatalf("%v, want status %d and a report\n%s\n%s", i.ProcessState, status, &i.stdout, &i.stderr)
	}
	report.Findings, report.Accepted = finding.Flatten(report.Findings), finding.Flatten(report.Accepted)
	return report
}

// report is parse, and expects the service to be empty.
func (i *invocation) report(t *testing.T, status int) finding.Report {
	t.Helper()
	report := i.parse(t, status)
	if left := must(filepath.Glob(filepath.Join(i.api.Dir, "*.json"))); len(left)+len(report.Leftovers) > 0 {
		t.Errorf("the service still has %v, and the report lists %v", left, report.Leftovers)
	}
	return report
}

func expectFindings(t *testing.T, report finding.Report, want ...string) {
	t.Helper()
	for _, f := range report.Findings {
		if !slices.Contains(want, f.Key.String()) {
			t.Errorf("false alarm: %s\n%s", f, f.Detail)
		}
	}
	for _, key := range want {
		if !slices.ContainsFunc(report.Findings, func(f finding.Finding) bool { return f.Key.String() == key }) {
			t.Errorf("missed: %s", key)
		}
	}
}

// expectCovered expects the live half to have reached every path of its correct types and functions, within its budget.
func expectCovered(t *testing.T, report finding.Report, types int) {
	t.Helper()
	live := slices.DeleteFunc(slices.Clone(report.Coverage), func(c finding.Coverage) bool { return !c.Live })
	for _, c := range live {
		faulty := slices.ContainsFunc(report.Findings, func(f finding.Finding) bool { return f.Subject == c.Subject })
		if c.Uncovered != "" || c.Cut || c.Reached != c.Paths && !faulty {
			t.Errorf("not covered: %#v", c)
		}
	}
	if len(live) != types {
		t.Errorf("%d types were checked live, want %d", len(live), types)
	}
}
