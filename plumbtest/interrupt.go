package plumbtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/plumb-tf/plumb/internal/interrupt"
)

// interrupted ends at a signal that is being put off. No step runs after that.
var interrupted, stopSteps = context.WithCancelCause(context.Background())

// A shell starts its background jobs with Ctrl-C ignored.
var ignoresCtrlC = signal.Ignored(os.Interrupt)

// signalDelay puts off SIGINT, SIGTERM and SIGHUP for as long as some test may have objects to destroy.
// At other times the package does not listen for them.
var signalDelay struct {
	sync.Mutex
	holders int
	// stop ends the listening, and returns the signal that was put off, or nil.
	stop func() os.Signal
}

// delayInterrupt returns the function to call when the caller has nothing left. The last call after
// a signal lets that take its course.
func delayInterrupt() (release func()) {
	signalDelay.Lock()
	defer signalDelay.Unlock()
	signalDelay.holders++
	if signalDelay.holders == 1 {
		signalDelay.stop = listen()
	}
	return releaseInterrupt
}

func releaseInterrupt() {
	signalDelay.Lock()
	defer signalDelay.Unlock()
	signalDelay.holders--
	if signalDelay.holders > 0 {
		return
	}
	if received := signalDelay.stop(); received != nil {
		raise(received)
	}
}

func listen() (stop func() os.Signal) {
	interrupts, stopListening := interrupt.Listen()
	// The signal may end go test, which reads this program's output. The next write would then end this program.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	var first os.Signal
	var listening sync.WaitGroup
	listening.Go(func() {
		for received := range interrupts {
			switch {
			case received == os.Interrupt && ignoresCtrlC:
			case first == nil:
				first = received
				stopSteps(errors.New("interrupted"))
				fmt.Fprintln(os.Stderr, "plumbtest: interrupted; destroying what the tests made. Interrupt again to leave it.")
			default:
				stopListening()
				raise(received)
			}
		}
	})
	return func() os.Signal {
		stopListening()
		listening.Wait()
		signal.Stop(brokenPipe)
		return first
	}
}

func raise(received os.Signal) {
	self, err := os.FindProcess(os.Getpid())
	if err != nil || self.Signal(received) != nil {
		os.Exit(1) // Windows cannot send one
	}
}

// timingOut says that go test is about to end the program.
var timingOut atomic.Bool

// printIfEnding prints what a test that is being ended would not live to report.
func printIfEnding(test, text string) {
	if interrupted.Err() != nil || timingOut.Load() {
		fmt.Fprintf(os.Stderr, "plumbtest: %s: %s\n", test, text)
	}
}
