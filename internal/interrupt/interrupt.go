// Package interrupt turns the signals that ask a process to end into a count of requests.
package interrupt

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// Together is the time after an interrupt within which more signals belong to it. One request
// often comes as several: timeout signals a process and then its group, and systemd follows
// SIGTERM with SIGHUP.
const Together = 500 * time.Millisecond

var hangups = struct {
	sync.Mutex
	listeners map[chan os.Signal]bool
}{listeners: map[chan os.Signal]bool{}}

// Listen catches SIGINT, SIGTERM and SIGHUP, and sends the first signal of each interrupt. A
// SIGHUP is never a second interrupt: a terminal that closes sends several, and asks for no haste.
//
// stop gives the signals their usual effect again, and closes the channel. It may be called twice.
func Listen() (interrupts <-chan os.Signal, stop func()) {
	signals, counted := make(chan os.Signal, 8), make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	hangups.Lock()
	defer hangups.Unlock()
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
		hangups.listeners[signals] = true
	}
	go count(signals, counted)
	return counted, sync.OnceFunc(func() {
		hangups.Lock()
		defer hangups.Unlock()
		delete(hangups.listeners, signals)
		signal.Stop(signals)
		close(signals)
	})
}

// WithoutHangup calls start, which starts a child. If this process outlives a SIGHUP then so does the
// child. It can inherit that only as an ignored signal, so a SIGHUP during the call goes unnoticed.
func WithoutHangup(start func() error) error {
	hangups.Lock()
	defer hangups.Unlock()
	if len(hangups.listeners) > 0 {
		signal.Ignore(syscall.SIGHUP)
	}
	err := start()
	for signals := range hangups.listeners {
		signal.Notify(signals, syscall.SIGHUP)
	}
	return err
}

func count(signals <-chan os.Signal, interrupts chan<- os.Signal) {
	defer close(interrupts)
	var last time.Time
	for received := range signals {
		if !last.IsZero() && (received == syscall.SIGHUP || time.Since(last) < Together) {
			continue
		}
		last = time.Now()
		select {
		case interrupts <- received:
		default: // two are waiting already
		}
	}
}
