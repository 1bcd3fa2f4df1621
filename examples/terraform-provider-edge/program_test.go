package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// TestMain lets the test binary stand in for the provider's, when a CLI launches it or it is given -debug.
func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != "" || slices.Contains(os.Args, "-debug") {
		main()
		return
	}
	os.Exit(m.Run())
}

func TestProviderIsShort(t *testing.T) {
	const limit = 230
	lines := 0
	for _, name := range must(filepath.Glob("*.go")) {
		for line := range strings.Lines(string(must(os.ReadFile(name)))) {
			if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") && !strings.HasSuffix(name, "_test.go") {
				lines++
			}
		}
	}
	if t.Log(lines, "lines"); lines == 0 || lines > limit {
		t.Errorf("the provider has %d lines of code, want at most %d", lines, limit)
	}
}

func TestProviderLinksNeitherHCLNorCty(t *testing.T) {
	linked := string(must(exec.Command(testenv.Program(t, "go"), "list", "-deps", ".").Output()))
	if !strings.Contains(linked, "terraform-plugin-go") {
		t.Fatalf("these are not the provider's packages:\n%s", linked)
	}
	library := regexp.MustCompile(`plumb/internal/(provider/|redact|summaries)`)
	for path := range strings.Lines(linked) {
		own := strings.Contains(path, "plumb/internal/") && !library.MatchString(path)
		if own || strings.Contains(path, "hashicorp/hcl") || strings.Contains(path, "go-cty") || strings.Contains(path, "rapid") {
			t.Errorf("the provider links %s", path)
		}
	}
}

// install returns the path of the provider's program, alone in a directory.
func install(t *testing.T) string {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and interrupts")
	}
	program := filepath.Join(t.TempDir(), "terraform-provider-edge_v0.0.1")
	if err := os.Symlink(must(os.Executable()), program); err != nil {
		t.Fatal(err)
	}
	return program
}

func TestCLILaunchesTheProgramAndGetsItsLogs(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *clitest.Workspace) {
		settings := filepath.Join(t.TempDir(), "settings.tfrc")
		overrides := fmt.Sprintf("provider_installation {\n dev_overrides {\n %q = %q\n }\n}\n", address, filepath.Dir(install(t)))
		if err := os.WriteFile(settings, []byte(overrides), 0o644); err != nil {
			t.Fatal(err)
		}
		w.Env = []string{"TF_CLI_CONFIG_FILE=" + settings, "EDGE_DIR=", "TF_LOG_PROVIDER=debug"}
		w.Write(demo()).Apply().Says("3 added", "Create returned", "tf_resource_type=edge_site")
		w.Env = w.Env[:2]
		w.Settled().Omits("Read returned")
		if objects := must(filepath.Glob(filepath.Join(w.Dir, ".edge", "*.json"))); len(objects) != 3 {
			t.Errorf("the default directory holds %v, want three objects", objects)
		}
	})
}

func TestCLIAttachesToTheProgramInDebugMode(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *clitest.Workspace) {
		var logs strings.Builder
		program := exec.CommandContext(t.Context(), install(t), "-debug")
		program.Dir, program.Stderr = t.TempDir(), &logs
		lines := bufio.NewScanner(must(program.StdoutPipe()))
		if err := program.Start(); err != nil {
			t.Fatal(err)
		}
		for len(w.Env) == 0 && lines.Scan() {
			if reattach, found := strings.CutPrefix(strings.TrimSpace(lines.Text()), "TF_REATTACH_PROVIDERS='"); found {
				w.Env = []string{"TF_REATTACH_PROVIDERS=" + strings.TrimSuffix(reattach, "'")}
			}
		}
		w.Converge(demo())
		if err := errors.Join(program.Process.Signal(os.Interrupt), program.Wait()); err != nil {
			t.Errorf("the program did not end cleanly: %v", err)
		}
		if !strings.Contains(logs.String(), "Create returned") {
			t.Errorf("the provider's logs did not reach its terminal:\n%s", &logs)
		}
	})
}
