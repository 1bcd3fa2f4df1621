package plumbtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
)

// interrupted ends at a Ctrl-C that is being put off. No step runs after that.
var interrupted, interrupt = context.WithCancelCause(context.Background())

// delay puts off Ctrl-C for as long as some test may have objects to destroy. At other times the
// package does not listen for it.
var delay struct {
	sync.Mutex
	holders   int
	signals   chan os.Signal
	listening sync.WaitGroup
}

// delayInterrupt returns the function to call when the caller has nothing left. The last call after
// a Ctrl-C lets that take its course.
func delayInterrupt() (release func()) {
	delay.Lock()
	defer delay.Unlock()
	if delay.holders++; delay.holders == 1 {
		signals := make(chan os.Signal, 1)
		if delay.signals = signals; !signal.Ignored(os.Interrupt) && interrupted.Err() == nil {
			signal.Notify(signals, os.Interrupt)
		}
		delay.listening.Go(func() {
			if _, received := <-signals; received {
				signal.Stop(signals)
				fmt.Fprintln(os.Stderr, "plumbtest: interrupted; destroying what the tests made. Interrupt again to leave it.")
				interrupt(errors.New("interrupted"))
			}
		})
	}
	return releaseInterrupt
}

func releaseInterrupt() {
	delay.Lock()
	defer delay.Unlock()
	if delay.holders--; delay.holders > 0 {
		return
	}
	signal.Stop(delay.signals)
	close(delay.signals)
	if delay.listening.Wait(); interrupted.Err() == nil {
		return
	}
	if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(os.Interrupt) != nil {
		os.Exit(1) //nolint:gocritic // Windows cannot send one, and nothing waits for the lock
	}
}

// tellNow prints what an interrupted test would not live to report.
func tellNow(test, text string) {
	if interrupted.Err() != nil {
		fmt.Fprintf(os.Stderr, "plumbtest: %s: %s\n", test, text)
	}
}
