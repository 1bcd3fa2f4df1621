package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/plumb-tf/plumb/internal/client/process"
)

var errNeedsTLS = errors.New("the provider needs mutual TLS")

// pipeGrace is how long to go on reading after an exit, if the provider's children hold its pipes.
const pipeGrace = 250 * time.Millisecond

// child is a provider's process, as a runner for go-plugin. It reads the process's output itself
// and shows go-plugin only a checked first line: go-plugin would block on an overlong line, wait
// for the provider's children, and panic on a certificate that it did not ask for.
type child struct {
	cmd       *exec.Cmd
	group     *process.Group
	socketDir string
	useTLS    bool
	output    *output
	abandon   func() bool // stops watching the context of the start

	stderr    *io.PipeReader // is empty; see Stderr
	endStderr func() error

	greeted  chan struct{} // closed when greeting is set
	greeting string
	exited   chan struct{}
	kill     func()
	killed   context.Context

	interrupted atomic.Bool // it was asked to stop
}

func newChild(output *output, useTLS bool) *child {
	c := &child{useTLS: useTLS, output: output, greeted: make(chan struct{}), exited: make(chan struct{})}
	reader, writer := io.Pipe()
	c.stderr, c.endStderr = reader, writer.Close
	c.killed, c.kill = context.WithCancel(context.Background())
	return c
}

func (c *child) Start(context.Context) error {
	var greet sync.Once
	stdout, stderr := c.output.stream(), c.output.stream()
	afterGreeting := stdout.Each
	stdout.Each = func(line []byte) {
		record := afterGreeting
		greet.Do(func() {
			c.greeting, record = string(line), func([]byte) {}
			close(c.greeted)
		})
		record(line)
	}
	c.cmd.Stdout, c.cmd.Stderr, c.cmd.WaitDelay = stdout, stderr, pipeGrace
	c.group = process.InGroup(c.cmd)
	process.DieWithParent(c.cmd.SysProcAttr)

	started := make(chan error)
	go func() {
		// The process dies with the thread that started it, so keep that thread until then.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(c.exited)
		defer c.group.Close()
		err := c.group.StartWithoutHangup()
		started <- err
		if err != nil {
			return
		}
		defer context.AfterFunc(c.killed, func() { _ = c.group.Kill() })()
		_ = c.cmd.Wait()
		if c.interrupted.Load() {
			_ = c.group.Kill() // its children have not seen the interrupt
		}
		stdout.Flush()
		stderr.Flush()
		greet.Do(func() { close(c.greeted) })
	}()
	return <-started
}

// checkGreeting judges the handshake line, CORE|PROTOCOL|NETWORK|ADDRESS|grpc|CERTIFICATE.
func (c *child) checkGreeting() error {
	parts := append(strings.Split(strings.TrimSpace(c.greeting), "|"), "")
	switch {
	case c.greeting == "":
		return fmt.Errorf("it gave no handshake (%v); is it a provider?", c.cmd.ProcessState)
	case len(parts) < 6:
		return fmt.Errorf("it printed %.200q in place of a handshake; a provider must call Serve, and print nothing to standard output before that", c.greeting)
	case parts[1] != "5" && parts[1] != "6":
		return fmt.Errorf("it speaks plugin protocol %.20q, and only 5 and 6 are supported", parts[1])
	}
	network, address, certificate := parts[2], parts[3], parts[5]
	if listener, err := netip.ParseAddrPort(address); network != "unix" && (err != nil || !listener.Addr().IsLoopback()) {
		return fmt.Errorf("it listens on %.100q, which is not a loopback address", address)
	}
	if private := network == "unix" && filepath.Dir(address) == c.socketDir; !c.useTLS && (!private || certificate != "") {
		return errNeedsTLS
	}
	return nil
}

// explain says why the start failed. The process has ended.
func (c *child) explain(interrupted, err error) error {
	if c.cmd == nil || c.cmd.Process == nil {
		return fmt.Errorf("%w; it must be an executable for %s/%s", err, runtime.GOOS, runtime.GOARCH)
	}
	<-c.exited
	err = cmp.Or(interrupted, c.checkGreeting(), err)
	if words := c.output.lastWords(); words != "" {
		return fmt.Errorf("%w\n\nIt printed:\n\n%s", err, words)
	}
	return err
}

// Stdout is called by a goroutine that does nothing but read it, so it may wait for the line.
func (c *child) Stdout() io.ReadCloser {
	_ = c.endStderr()
	<-c.greeted
	if c.greeting == "" || c.checkGreeting() != nil {
		return io.NopCloser(&bytes.Reader{})
	}
	return io.NopCloser(strings.NewReader(c.greeting))
}

// Stderr is empty, and ends only once Stdout has been asked for. go-plugin starts to wait for both streams
// before it has counted the second, and its sync.WaitGroup panics if the first has ended by then.
func (c *child) Stderr() io.ReadCloser { return c.stderr }

func (c *child) Wait(context.Context) error {
	<-c.exited
	return nil
}

func (c *child) Kill(context.Context) error {
	c.kill()
	return nil
}

func (c *child) Diagnose(context.Context) string { return "" }
func (c *child) Name() string                    { return c.cmd.Path }
func (c *child) ID() string                      { return c.cmd.Path }

func (c *child) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (c *child) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
