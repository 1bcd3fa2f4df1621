package plumbtest

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// patience is how long a step runs before it says what it waits for, and how long a deleted object may take to go.
const patience = 10 * time.Second

// logIfSlow says once what a step is waiting for, unless stop is called in time.
func (w *Workspace) logIfSlow(title string) (stop func()) {
	told, start := make(chan struct{}), w.place+title
	timer := time.AfterFunc(w.patience, func() {
		defer close(told)
		text := fmt.Sprintf("%s: still running after %s", start, w.patience)
		if pending := w.engine.Activity.Pending(); len(pending) > 0 {
			text += ", and waiting for " + strings.Join(pending, ", ") + ". If that retries, does it ask for the right object?"
		}
		w.t.Log(text)
		if _, direct := w.t.(*testing.T); direct && !testing.Verbose() { // which holds the log back until the test ends
			fmt.Fprintf(os.Stderr, "plumbtest: %s: %s\n", w.t.Name(), text)
		}
	})
	return func() {
		if !timer.Stop() {
			<-told
		}
	}
}
