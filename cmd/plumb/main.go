// Command plumb validates, plans and applies Terraform configurations. See docs/reference/commands.md.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/plumb-tf/plumb/internal/command"
	"github.com/plumb-tf/plumb/internal/interrupt"
)

func main() {
	dir, err := os.Getwd()
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error: the working directory cannot be found:", err)
		os.Exit(exitCodes[command.Failed])
	}
	ctx, abort := watchSignals()
	env := command.Env{Dir: dir, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Environ: os.Environ(), Abort: abort, BeforeApply: collectSooner}
	os.Exit(run(ctx, env, os.Args[1:]))
}

// watchSignals cancels the context at the first interrupt, and closes the channel at the second.
func watchSignals() (context.Context, <-chan struct{}) {
	// Without this, a reader that leaves, as in "plumb apply | head", would kill the apply.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	interrupts, _ := interrupt.Listen()
	ctx, cancel := context.WithCancel(context.Background())
	abort := make(chan struct{})
	go func() {
		<-interrupts
		cancel()
		fmt.Fprintln(os.Stderr, "\nInterrupt received. Waiting for the operations under way; interrupt again to exit at once.")
		<-interrupts
		fmt.Fprintln(os.Stderr, "\nTwo interrupts received. Exiting: finished operations are recorded, and those under way may not be.")
		close(abort)
	}()
	return ctx, abort
}
