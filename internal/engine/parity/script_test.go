package parity

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-shellwords"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// A script is a txtar archive. Each line of its comment is a command line or one of:
//
//	edit NAME      write the files under @NAME/, and run init again
//	rm FILE
//	cat FILE
//	lines ARGS...  run a command, and keep the lines that it prints about objects and values
//	json ARGS...   plan, and keep the whole of the plan's JSON
//	print ARGS...  run a command, and keep all that it prints
//	order A B ...  report whether each of the last apply's operations ended before the next began
//	providers      the script needs the provider mirror
type workspace struct {
	t       *testing.T
	binary  string
	dir     string
	mirror  string
	environ []string // beside the usual
	archive *txtar.Archive
	log     []message // of the last apply
	transcript
}

func newWorkspace(t *testing.T, binary string, archive *txtar.Archive) *workspace {
	w := &workspace{t: t, binary: binary, dir: t.TempDir(), mirror: t.TempDir(), archive: archive}
	if slices.Contains(strings.Split(string(archive.Comment), "\n"), "providers") {
		w.mirror = testenv.Mirror(t)
	}
	w.edit("")
	return w
}

func play(t *testing.T, binary string, archive *txtar.Archive) string {
	w := newWorkspace(t, binary, archive)
	for line := range strings.Lines(string(archive.Comment)) {
		w.step(strings.TrimSpace(line))
	}
	return w.String()
}

func (w *workspace) edit(prefix string) {
	for _, file := range w.archive.Files {
		name, inside := strings.CutPrefix(file.Name, prefix)
		if !inside || strings.HasPrefix(name, "@") {
			continue
		}
		w.write(name, string(file.Data))
	}
	if _, status := w.run("init", "-input=false", "-plugin-dir="+w.mirror); status != 0 {
		w.line("init exits %d", status)
	}
}

func (w *workspace) write(name, text string) {
	path := filepath.Join(w.dir, name)
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(text), 0o600))
}

func (w *workspace) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func environment(home string) []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE=" + os.DevNull}
}

func (w *workspace) run(args ...string) ([]byte, int) {
	command := exec.CommandContext(w.t.Context(), w.binary, args...)
	command.Dir, command.Env = w.dir, append(environment(w.dir), w.environ...)
	out, err := command.Output()
	if command.ProcessState == nil {
		w.t.Fatal(err)
	}
	return out, command.ProcessState.ExitCode()
}

func (w *workspace) step(line string) {
	if line == "" || line[0] == '#' || line == "providers" {
		return
	}
	words, err := shellwords.Parse(line)
	w.must(err)
	w.line("\n$ %s", line)
	switch verb, args := words[0], words[1:]; verb {
	case "edit":
		w.edit("@" + args[0] + "/")
	case "rm":
		w.must(os.RemoveAll(filepath.Join(w.dir, args[0])))
	case "cat":
		content, err := os.ReadFile(filepath.Join(w.dir, args[0]))
		w.line("%q, exists: %t", content, err == nil)
	case "lines":
		out, status := w.run(args...)
		w.line("exit %d", status)
		for line := range strings.Lines(string(out)) {
			if line = strings.Join(strings.Fields(line), " "); strings.HasPrefix(line, "# ") || strings.Contains(line, " = ") {
				w.line("%s", strings.ReplaceAll(line, "Plumb", "Terraform"))
			}
		}
	case "print":
		out, status := w.run(args...)
		w.line("exit %d\n%s", status, out)
	case "json":
		if _, status := w.logged("plan", append([]string{"-out=tfplan"}, args...)); status == 0 {
			out, _ := w.run("show", "-json", "tfplan")
			w.wholePlan(decode[map[string]any](w, out))
		}
	case "order":
		for i := 1; i < len(args); i++ {
			w.line("%s before %s: %t", args[i-1], args[i], w.precedes(args[i-1], args[i]))
		}
	case "validate":
		out, status := w.run(append([]string{"validate", "-json"}, args...)...)
		w.diagnostics(status, decode[struct{ Diagnostics []diagnostic }](w, out).Diagnostics)
	case "plan":
		// Terraform's refresh-only plan says that it has changes whenever there is a data source.
		detailed := fmt.Sprint("-detailed-exitcode=", !slices.Contains(args, "-refresh-only"))
		if _, status := w.logged("plan", append([]string{"-out=tfplan", detailed}, args...)); status != 1 {
			out, _ := w.run("show", "-json", "tfplan")
			shown := decode[shownPlan](w, out)
			if slices.Contains(args, "-destroy") {
				shown.Checks = nil // Terraform reports some of its refresh's, and forgets others
			}
			w.plan(shown)
		}
	case "apply", "destroy":
		w.log, _ = w.logged(verb, append([]string{"-auto-approve"}, args...))
		w.stored()
	default:
		_, status := w.run(words...)
		w.line("exit %d", status)
		w.stored()
	}
}

func (w *workspace) logged(verb string, args []string) ([]message, int) {
	out, status := w.run(append([]string{verb, "-json", "-input=false"}, args...)...)
	var log []message
	var found []diagnostic
	for line := range bytes.Lines(out) {
		m := decode[message](w, line)
		if log = append(log, m); m.Type == "diagnostic" {
			found = append(found, m.Diagnostic)
		}
	}
	w.diagnostics(status, found)
	return log, status
}

func (w *workspace) stored() {
	if content, _ := os.ReadFile(filepath.Join(w.dir, "terraform.tfstate")); len(content) > 0 {
		w.state(decode[stateFile](w, content))
	}
}

// position returns where an operation, such as create:a.b, has a message of this type in the log, or -1.
func (w *workspace) position(kind, operation string) int {
	return slices.IndexFunc(w.log, func(m message) bool {
		return m.Type == kind && fmt.Sprintf("%s:%s", m.Hook.Action, m.Hook.Resource.Addr) == operation
	})
}

func (w *workspace) precedes(first, second string) bool {
	end := w.position("apply_complete", first)
	return end >= 0 && end < w.position("apply_start", second)
}
