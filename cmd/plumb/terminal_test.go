//go:build unix

package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// console is a shell with job control on a terminal of its own.
type console struct {
	t     *testing.T
	dir   string
	shell *exec.Cmd
	tty   *os.File

	mu     sync.Mutex
	screen bytes.Buffer
}

func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.screen.Write(p)
}

func (c *console) text() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.screen.String()
}

func openConsole(t *testing.T, configuration, script string) *console {
	c := &console{t: t, dir: newWorld(t, configuration), shell: exec.CommandContext(t.Context(), "sh", "-mc", "trap : INT; "+script+"; echo ended with $?; read last")}
	c.shell.Dir = c.dir
	tty, err := pty.Start(c.shell)
	check(t, err)
	// Closing a file ends a read of it only if it is non-blocking.
	fd, err := syscall.Dup(int(tty.Fd()))
	check(t, err)
	tty.Close()
	check(t, syscall.SetNonblock(fd, true))
	c.tty = os.NewFile(uintptr(fd), "pty")
	go io.Copy(c, c.tty) //nolint:errcheck // it ends with the terminal
	t.Cleanup(func() {
		c.tty.Close()
		_ = c.shell.Wait()
		if t.Failed() {
			t.Log(c.text())
		}
	})
	return c
}

func (c *console) await(text string) {
	c.t.Helper()
	eventually(c.t, "the terminal shows "+text, func() bool { return strings.Contains(c.text(), text) })
}

func (c *console) press(keys string) {
	_, err := c.tty.WriteString(keys)
	check(c.t, err)
}

func (c *console) file(name string) string {
	c.t.Helper()
	var data []byte
	eventually(c.t, name+" has a line", func() bool {
		data, _ = os.ReadFile(filepath.Join(c.dir, name))
		return bytes.HasSuffix(data, []byte("\n"))
	})
	return strings.TrimSpace(string(data))
}

func (c *console) pid(name string) int {
	pid, err := strconv.Atoi(c.file(name))
	check(c.t, err)
	return pid
}

func (c *console) awaitEnd(pid int) {
	c.t.Helper()
	eventually(c.t, "the process has ended", func() bool {
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat") // an orphan may have nobody to reap it
		return syscall.Kill(pid, 0) != nil || bytes.Contains(stat, []byte(") Z "))
	})
}

func (c *console) modes() (modes term.State) {
	raw, err := c.tty.SyscallConn()
	check(c.t, err)
	check(c.t, raw.Control(func(fd uintptr) {
		state, err := term.GetState(int(fd))
		check(c.t, err)
		modes = *state
	}))
	return modes
}

// askPassword is a command that prompts as sudo does, and writes the answer to a file.
func askPassword(name string) string {
	return "exec </dev/tty; stty -echo; echo " + name + "? >/dev/tty; read answer; stty echo; echo $answer > " + name
}

func TestChildrenReadTheTerminal(t *testing.T) {
	c := openConsole(t, worldHeader+`
resource "world_thing" "a" { script = "`+askPassword("helper")+`" }
resource "terraform_data" "b" {
  depends_on = [world_thing.a]
  provisioner "local-exec" { command = "`+askPassword("first")+`; until [ -e second ]; do sleep 0.02; done" }
}
resource "terraform_data" "c" {
  depends_on = [world_thing.a]
  provisioner "local-exec" {
    command = "until [ -e first ]; do sleep 0.02; done; read answer </dev/tty; echo $answer > second"
  }
}`, "plumb apply")
	c.await("Enter a value")
	c.press("yes\n")
	c.await("\nhelper?")
	c.press("one\n")
	c.await("\nfirst?")
	c.press("two\n")
	c.file("first")
	c.press("three\n")
	c.await("ended with 0")
	if got := c.file("helper") + c.file("first") + c.file("second"); got != "onetwothree" || strings.Contains(c.text(), "two") {
		t.Errorf("the children read %q", got)
	}
}

func TestInterruptAtTheTerminal(t *testing.T) {
	const stray = "sleep 600 >/dev/null 2>&1 & echo $! > "
	for name, prompt := range map[string]string{"Plumb has it": "echo ready? >/dev/tty; sleep 600", "a command has it": askPassword("ready")} {
		t.Run(name, func(t *testing.T) {
			c := openConsole(t, held+`
resource "world_thing" "helped" { script = "`+stray+`helper" }
resource "terraform_data" "b" {
  depends_on = [world_thing.helped]
  provisioner "local-exec" {
    command    = "`+stray+`stray; `+prompt+`"
    on_failure = continue
  }
}`, "read start; plumb apply -auto-approve")
			before := c.modes()
			c.press("\n")
			c.await("\nready?")
			awaitFile(t, filepath.Join(c.dir, "begun"))
			c.press("\x03")
			c.await("Interrupt received")
			check(t, os.WriteFile(filepath.Join(c.dir, "go"), nil, 0o600))
			c.await("ended with 1")
			expectStateIsWorld(t, c.dir, 2)
			c.awaitEnd(c.pid("stray"))
			c.awaitEnd(c.pid("helper"))
			if c.modes() != before || !strings.Contains(succeed(t, c.dir, "state", "pull"), `"tainted"`) {
				t.Error("the terminal's modes were not restored, or the interrupted provisioner counts as done")
			}
		})
	}
}

func TestObjectIsKeptWhileItsProviderHasTheTerminal(t *testing.T) {
	for name, end := range map[string]func(c *console, plumb int){
		"Ctrl-C":  func(c *console, _ int) { c.press("\x03") },
		"hang-up": func(c *console, _ int) { c.tty.Close() },
		"SIGTERM to the group": func(c *console, plumb int) {
			check(c.t, syscall.Kill(-plumb, syscall.SIGTERM))
			c.await("Interrupt received")
			c.press("\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := openConsole(t, worldHeader+`
resource "world_thing" "a" { script = "`+askPassword("helper")+`" }`, `sh -c 'echo $$ > pid; exec plumb apply -auto-approve'`)
			c.await("\nhelper?")
			end(c, c.pid("pid"))
			c.awaitEnd(c.pid("pid"))
			expectStateIsWorld(t, c.dir, 1)
		})
	}
}

func TestJobControlWhileACommandAsks(t *testing.T) {
	const asks = `
resource "terraform_data" "a" {
  provisioner "local-exec" { command = "` + "exec </dev/tty; stty echo; echo ready? >/dev/tty; read answer; echo $answer > answer" + `" }
}`
	t.Run("Ctrl-Z", func(t *testing.T) {
		c := openConsole(t, asks, "plumb apply -auto-approve; echo suspended; fg")
		c.await("\nready?")
		c.press("\x1a")
		c.await("suspended")
		c.press("yes\n")
		c.await("ended with 0")
	})
	t.Run("in the background", func(t *testing.T) {
		c := openConsole(t, asks, "plumb apply -auto-approve & until jobs > jobs; grep -q Stopped jobs; do sleep 0.02; done; fg")
		c.await("\nready?")
		c.press("yes\n")
		c.await("ended with 0")
	})
}
