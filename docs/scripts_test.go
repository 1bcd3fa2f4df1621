package docs_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// The scripts in testdata hold the manual's configurations and the output that it quotes. They run
// the providers in snippets under $TF, which is each CLI in turn.

func TestScripts(t *testing.T) {
	testenv.Slow(t)
	bin := build(t, "./snippets/notes", "./snippets/acme", "../cmd/plumb")
	runScripts(t, bin, filepath.Join(bin, "plumb"))
}

func TestCLIScripts(t *testing.T) {
	programs := []string{testenv.Program(t, "terraform"), testenv.Program(t, "tofu")}
	bin := build(t, "./snippets/notes", "./snippets/acme")
	for _, program := range programs {
		t.Run(filepath.Base(program), func(t *testing.T) { runScripts(t, bin, program) })
	}
}

// build returns a directory with the programs, in which the snippets are named as providers are.
func build(t *testing.T, packages ...string) string {
	bin := t.TempDir()
	if output, err := exec.CommandContext(t.Context(), "go", append([]string{"build", "-ldflags=-s -w", "-o", bin}, packages...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	programs, _ := os.ReadDir(bin)
	for _, program := range programs {
		if name := program.Name(); !strings.HasPrefix(name, "plumb") {
			if err := os.Rename(filepath.Join(bin, name), filepath.Join(bin, "terraform-provider-"+name)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return bin
}

func runScripts(t *testing.T, bin, program string) {
	settings := filepath.Join(bin, "acme.tfrc")
	overrides := fmt.Sprintf("provider_installation {\n dev_overrides {\n \"example.com/plumb/acme\" = %q\n }\n}\n", bin)
	if err := os.WriteFile(settings, []byte(overrides), 0o600); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "TF="+program, "BIN="+bin, "TF_CLI_CONFIG_FILE="+settings, "TF_CLI_ARGS=-no-color", "CHECKPOINT_DISABLE=1",
				"TMPDIR="+os.TempDir()) // the script's own is too long for the path of a socket
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"says": says},
	})
}

// says requires that the last command printed the text of a file, however it wrapped and aligned it.
func says(ts *testscript.TestScript, negated bool, files []string) {
	flatten := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	output := flatten(ts.ReadFile("stdout") + ts.ReadFile("stderr"))
	for _, file := range files {
		if strings.Contains(output, flatten(ts.ReadFile(file))) == negated {
			ts.Fatalf("the output does not agree with %s", file)
		}
	}
}
