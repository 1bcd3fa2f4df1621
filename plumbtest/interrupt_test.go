//go:build unix

package plumbtest_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	pt "github.com/plumb-tf/plumb/plumbtest"
)

// interruptedTest is the body of a test program that gets a Ctrl-C in the middle of an apply.
func interruptedTest(t *testing.T, cli string) {
	api := newShop()
	w := pt.NewUnder(t, cli, api.provider())
	w.Apply(hatWith(""), known)
	api.intercept(func(ctx context.Context, operation string, i item) error {
		switch {
		case operation == "create":
			_ = syscall.Kill(-os.Getpid(), syscall.SIGINT) // to this program's own group, as a terminal does
			<-ctx.Done()
		case operation == "delete" && i.Name == "hat":
			return errors.New("in use")
		case operation == "delete":
			fmt.Println("deleted", i.Name)
		}
		return nil
	})
	w.Apply(hatWith("")+`resource "shop_item" "cap" { name = "cap" }`, known)
	fmt.Println("went on")
}

func testInterrupt(t *testing.T, cli string) {
	if signal.Ignored(os.Interrupt) {
		t.Skip("this program was started with interrupts ignored")
	}
	const role = "PLUMBTEST_INTERRUPTED"
	if os.Getenv(role) != "" {
		t.Run("interrupted", func(t *testing.T) { interruptedTest(t, cli) })
		time.Sleep(time.Minute) // the signal ends it
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
	cmd.Env, cmd.SysProcAttr = append(cmd.Environ(), role+"=1", "TMPDIR="+shortDir(t)), &syscall.SysProcAttr{Setpgid: true}
	output, _ := cmd.CombinedOutput()
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGINT || bytes.Contains(output, []byte("went on")) {
		t.Errorf("the program did not end by the interrupt: %v\n%s", cmd.ProcessState, output)
	}
	for _, want := range []string{"plumbtest: interrupted", "deleted cap", "could not be destroyed", `shop_item.hat id="item-1"`} {
		if !bytes.Contains(output, []byte(want)) {
			t.Errorf("the output lacks %q:\n%s", want, output)
		}
	}
}

// shortDir is t.TempDir with a name that leaves room for a socket's.
func shortDir(t *testing.T) string {
	dir := must(os.MkdirTemp("", "")) //nolint:usetesting // see above
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func TestInterrupt(t *testing.T)    { t.Parallel(); testInterrupt(t, "") }
func TestCLIInterrupt(t *testing.T) { eachCLI(t, testInterrupt) }
