//go:build unix

package plumbtest_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/plumb-tf/plumb/internal/interrupt"
	pt "github.com/plumb-tf/plumb/plumbtest"
)

// ending is a way in which a test program is ended while it has objects.
type ending struct {
	// during is called in the middle of a create, and between after the steps. Each may be nil.
	during, between func()
	deleting        func() // is called before each delete
	nohup, cli      bool
	flag            string

	signal  syscall.Signal // that ends the program, if one does
	output  string
	deleted string
}

// signalling sends signals to this program's own group, as a terminal or a CI system does.
func signalling(signals ...syscall.Signal) func() {
	return func() {
		for _, s := range signals {
			_ = syscall.Kill(-os.Getpid(), s)
		}
	}
}

func hang() { time.Sleep(time.Hour) }

const leftHat = `could not be destroyed, and may still exist:
  shop_item.hat id="item-1"`

var endings = map[string]ending{
	"SIGINT":  {during: signalling(syscall.SIGINT), cli: true, signal: syscall.SIGINT, output: leftHat, deleted: "cap"},
	"SIGTERM": {during: signalling(syscall.SIGTERM, syscall.SIGTERM), cli: true, signal: syscall.SIGTERM, output: leftHat, deleted: "cap"},
	"SIGHUP":  {during: signalling(syscall.SIGHUP), deleting: signalling(syscall.SIGHUP), signal: syscall.SIGHUP, output: leftHat, deleted: "cap"},
	"no_step": {between: func() { signalling(syscall.SIGTERM)(); hang() }, signal: syscall.SIGTERM, output: leftHat, deleted: "cap"},
	"nohup":   {nohup: true, between: func() { signalling(syscall.SIGHUP)(); fmt.Println("went on") }, output: "went on", deleted: "cap"},
	"timeout": {flag: "-test.timeout=5s", between: hang, output: leftHat, deleted: "cap"},
	"no_reader": {
		during: func() {
			reader, writer, _ := os.Pipe()
			_ = errors.Join(reader.Close(), unix.Dup2(int(writer.Fd()), 1), unix.Dup2(int(writer.Fd()), 2))
			signalling(syscall.SIGTERM)()
		},
		signal: syscall.SIGTERM, deleted: "cap",
	},
	"twice": {
		during:   signalling(syscall.SIGTERM),
		deleting: func() { time.Sleep(2 * interrupt.Together); signalling(syscall.SIGTERM)(); hang() },
		signal:   syscall.SIGTERM, output: "plumbtest: interrupted",
	},
}

// endedTest is the body of the test program. It notes what it deletes in a file.
func (e ending) endedTest(t *testing.T, cli, file string) {
	api := newShop()
	w := pt.NewUnder(t, cli, api.provider())
	w.Apply(hatWith(""), known)
	api.intercept(func(ctx context.Context, operation string, i item) error {
		if operation == "create" && e.during != nil {
			e.during()
			<-ctx.Done()
		}
		if operation != "delete" {
			return nil
		}
		if e.deleting != nil {
			e.deleting()
		}
		if i.Name == "hat" {
			return errors.New("in use")
		}
		return os.WriteFile(file, []byte(i.Name), 0o600)
	})
	w.Apply(hatWith("")+`resource "shop_item" "cap" { name = "cap" }`, known)
	e.between()
}

func (e ending) check(t *testing.T, cli string) {
	const variable = "PLUMBTEST_DELETED"
	if file := os.Getenv(variable); file != "" {
		t.Run("ended", func(t *testing.T) { e.endedTest(t, cli, file) })
		if e.signal != 0 {
			time.Sleep(time.Minute) // the signal ends it
		}
		return
	}
	if e.signal != 0 && signal.Ignored(e.signal) {
		t.Skipf("this program was started with %v ignored", e.signal)
	}
	t.Parallel()
	dir := shortDir(t)
	words := []string{os.Args[0], "-test.run=^" + strings.ReplaceAll(t.Name(), "/", "$/^") + "$", cmp.Or(e.flag, "-test.timeout=2m")}
	if e.nohup {
		words = append([]string{"nohup"}, words...)
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Env, cmd.SysProcAttr = append(cmd.Environ(), variable+"="+filepath.Join(dir, "deleted"), "TMPDIR="+dir), &syscall.SysProcAttr{Setpgid: true}
	output, _ := cmd.CombinedOutput()
	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	if max(status.Signal(), 0) != e.signal || !bytes.Contains(output, []byte(e.output)) {
		t.Errorf("want the signal %d and the output %q, got %v and:\n%s", e.signal, e.output, cmd.ProcessState, output)
	}
	if deleted, _ := os.ReadFile(filepath.Join(dir, "deleted")); string(deleted) != e.deleted {
		t.Errorf("it deleted %q, want %q:\n%s", deleted, e.deleted, output)
	}
}

// shortDir is t.TempDir with a name that leaves room for a socket's.
func shortDir(t *testing.T) string {
	dir := must(os.MkdirTemp("", "")) //nolint:usetesting // see above
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func testEndings(t *testing.T, cli string) {
	for name, e := range endings {
		if cli == "" || e.cli {
			t.Run(name, func(t *testing.T) { e.check(t, cli) })
		}
	}
}

func TestInterrupt(t *testing.T)    { t.Parallel(); testEndings(t, "") }
func TestCLIInterrupt(t *testing.T) { eachCLI(t, testEndings) }
