//go:build unix

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/plumb-tf/plumb/internal/interrupt"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// process is a running plumb whose stdout and stderr are read a line at a time.
type process struct {
	*exec.Cmd
	t     *testing.T
	pipe  *os.File
	lines *bufio.Scanner
	seen  strings.Builder
}

func start(t *testing.T, dir string, command ...string) *process {
	t.Helper()
	reader, writer, err := os.Pipe()
	check(t, err)
	defer writer.Close()
	p := &process{Cmd: exec.CommandContext(t.Context(), command[0], command[1:]...), t: t, pipe: reader, lines: bufio.NewScanner(reader)}
	p.lines.Buffer(nil, 16<<20)
	p.Dir, p.Stdout, p.Stderr = dir, writer, writer
	p.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // a group to signal, and no terminal
	check(t, p.Start())
	check(t, reader.SetReadDeadline(time.Now().Add(2*time.Minute)))
	t.Cleanup(func() { reader.Close() })
	return p
}

func (p *process) await(text string) {
	p.t.Helper()
	for p.lines.Scan() {
		if p.seen.WriteString(p.lines.Text() + "\n"); strings.Contains(p.lines.Text(), text) {
			return
		}
	}
	p.t.Fatalf("%q never came:\n%s", text, &p.seen)
}

func (p *process) finish() (output string, code int) {
	for p.lines.Scan() {
		p.seen.WriteString(p.lines.Text() + "\n")
	}
	_ = p.Wait()
	return p.seen.String(), p.ProcessState.ExitCode()
}

var created = regexp.MustCompile(`(?m)^\S+: Creation complete .*\[id=(.+)\]$`)

// expectKnown checks that every creation in an apply's output is in the state, and returns their number.
func expectKnown(t *testing.T, dir, output string) int {
	t.Helper()
	stored, found := succeed(t, dir, "state", "pull"), created.FindAllStringSubmatch(output, -1)
	for _, match := range found {
		if !strings.Contains(stored, match[1]) {
			t.Fatalf("the state lacks %s", match[0])
		}
	}
	return len(found)
}

const chain = `
resource "terraform_data" "first" { count = 50 }
resource "terraform_data" "many" {
  count = 1500
  input = terraform_data.first[0].id
}`

func TestKilledDuringApply(t *testing.T) {
	dir := directory(t, map[string]string{"main.tf": chain + `
resource "terraform_data" "slow" {
  provisioner "local-exec" { command = "while [ ! -e go ] && [ -e main.tf ]; do sleep 0.1; done" }
}`})
	p := start(t, dir, "plumb", "apply", "-auto-approve")
	for range 200 {
		p.await("Creation complete")
	}
	check(t, p.Process.Kill())
	check(t, os.WriteFile(filepath.Join(dir, "go"), nil, 0o600))
	output, _ := p.finish()
	expectKnown(t, dir, output)
	succeed(t, dir, "apply", "-auto-approve")
	expectKnown(t, dir, output)
	succeed(t, dir, "plan", "-detailed-exitcode")
}

func TestDiskFillsDuringApply(t *testing.T) {
	dir := directory(t, map[string]string{"main.tf": chain})
	// A limit on the size of files fails a write as a full disk does. POSIX counts it in blocks of 512 bytes.
	output, code := start(t, dir, "sh", "-c", "ulimit -f 800 && exec plumb apply -auto-approve").finish()
	n := expectKnown(t, dir, output)
	if started := strings.Count(output, ": Creating..."); code != 1 || n == 0 || started == 1550 || !strings.Contains(output, "Failed to save state") {
		t.Fatalf("exit %d after %d creations: %s", code, n, output[max(0, len(output)-2000):])
	} else if listed := strings.Count(succeed(t, dir, "state", "list"), "\n"); listed != started {
		t.Errorf("%d creations started, and the state has %d", started, listed)
	}
	succeed(t, dir, "apply", "-auto-approve")
	expectKnown(t, dir, output)
}

func TestStateIsRescuedWhenTheJournalCannotTakeIt(t *testing.T) {
	// The small object is recorded before and after its provisioner, and the limit has room for it once.
	dir := directory(t, map[string]string{"main.tf": `
resource "terraform_data" "small" {
  triggers_replace = format("%7000s", "x")
  provisioner "local-exec" { command = "true" }
}
resource "terraform_data" "big" {
  triggers_replace = format("%398000s", terraform_data.small.id)
}`})
	succeed(t, dir, "plan", "-out=tfplan")
	output, code := start(t, dir, "sh", "-c", "ulimit -f 800 && exec plumb apply tfplan").finish()
	if code != 1 || !strings.Contains(output, "errored.tfstate") {
		t.Fatalf("exit %d:\n%s", code, output)
	}
	if got := succeed(t, dir, "state", "list", "-state=errored.tfstate"); got != "terraform_data.big\nterraform_data.small\n" {
		t.Errorf("the rescued state has %q", got)
	}
}

func TestReaderLeavesDuringApply(t *testing.T) {
	dir := directory(t, map[string]string{"main.tf": chain})
	p := start(t, dir, "plumb", "apply", "-auto-approve")
	p.await("Creation complete")
	p.pipe.Close()
	p.finish()
	succeed(t, dir, "plan", "-detailed-exitcode")
}

func TestInterrupt(t *testing.T) {
	binaries, _ := filepath.Glob(filepath.Join(testenv.Mirror(t), "registry.terraform.io/hashicorp/time/*/*/terraform-provider-time*"))
	for _, signals := range [][]syscall.Signal{{syscall.SIGINT}, {syscall.SIGTERM}, {syscall.SIGINT, syscall.SIGINT}} {
		t.Run(fmt.Sprint(signals), func(t *testing.T) {
			dir := directory(t, map[string]string{
				"provider": fmt.Sprintf("#!/bin/sh\necho $$ >> \"$0.pids\"\nexec '%s'\n", binaries[0]),
				"config/main.tf": `
resource "terraform_data" "done" {}
resource "time_sleep" "slow" {
  create_duration = "1h"
  depends_on      = [terraform_data.done]
}
resource "terraform_data" "never" { depends_on = [time_sleep.slow] }`,
			})
			p := start(t, dir, "plumb", "-chdir=config", "apply", "-auto-approve", "-provider", "time=./provider")
			p.await("time_sleep.slow: Creating")
			pids, err := os.ReadFile(filepath.Join(dir, "provider.pids"))
			check(t, err)
			signalProviders := func(signal syscall.Signal) (alive int) {
				for _, text := range strings.Fields(string(pids)) {
					if pid, _ := strconv.Atoi(text); syscall.Kill(pid, signal) == nil {
						alive++
					}
				}
				return alive
			}
			if len(signals) == 2 {
				signalProviders(syscall.SIGSTOP) // so that the graceful stop cannot end
			}
			for i, signal := range signals {
				time.Sleep(time.Duration(i) * interrupt.Together)
				check(t, p.Process.Signal(signal))
				p.await("nterrupt")
			}
			if output, code := p.finish(); code != 1 {
				t.Errorf("exit %d:\n%s", code, output)
			}
			if alive := signalProviders(0); alive > 0 {
				t.Errorf("%d providers still run", alive)
			}
			if got := succeed(t, dir, "-chdir=config", "state", "list"); got != "terraform_data.done\n" {
				t.Errorf("the state has %q", got)
			}
		})
	}
}

// held is an object whose creation is under way until the file "go" exists.
const held = worldHeader + `
resource "world_thing" "held" { script = "touch begun; until [ -e go ]; do sleep 0.02; done" }`

func awaitFile(t *testing.T, path string) {
	t.Helper()
	eventually(t, path+" exists", func() bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still untrue that %s", what)
		}
	}
}

func TestSignalsTogetherAreOneInterrupt(t *testing.T) {
	for _, signals := range [][]syscall.Signal{
		{syscall.SIGTERM, syscall.SIGTERM, syscall.SIGCONT}, {syscall.SIGTERM, syscall.SIGHUP}, {syscall.SIGINT, syscall.SIGINT},
	} {
		t.Run(fmt.Sprint(signals), func(t *testing.T) {
			dir := newWorld(t, held)
			p := start(t, dir, "plumb", "apply", "-auto-approve")
			awaitFile(t, filepath.Join(dir, "begun"))
			check(t, p.Process.Signal(signals[0]))
			p.await("Interrupt received")
			for _, signal := range signals[1:] {
				check(t, syscall.Kill(-p.Process.Pid, signal))
			}
			time.Sleep(100 * time.Millisecond)
			check(t, os.WriteFile(filepath.Join(dir, "go"), nil, 0o600))
			if output, _ := p.finish(); strings.Contains(output, "Two interrupts") {
				t.Error(output)
			}
			expectStateIsWorld(t, dir, 1)
		})
	}
}

func TestInterruptedNewLeavesNothing(t *testing.T) {
	// The go command's child holds its output open, as git does.
	tools := directory(t, map[string]string{"go": "#!/bin/sh\ntouch \"$0.begun\"\nsleep 600 &\nwait\n"})
	t.Setenv("PATH", tools+":"+os.Getenv("PATH"))
	root, err := filepath.Abs("../..")
	check(t, err)
	dir := t.TempDir()
	p := start(t, dir, "plumb", "new", "-plumb", root, "acme")
	awaitFile(t, filepath.Join(tools, "go.begun"))
	check(t, p.Process.Signal(syscall.SIGINT))
	output, code := p.finish()
	if left, _ := os.ReadDir(dir); code != 1 || len(left) > 0 {
		t.Errorf("exit %d, leaving %v:\n%s", code, left, output)
	}
}
