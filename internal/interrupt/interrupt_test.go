package interrupt

import (
	"os"
	"slices"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestSignalsAreCounted(t *testing.T) {
	type list = []os.Signal
	const hup, term = syscall.SIGHUP, syscall.SIGTERM
	for name, c := range map[string]struct {
		gap        time.Duration
		sent, want list
	}{
		"timeout":           {time.Millisecond, list{term, term}, list{term}},
		"systemd":           {0, list{term, hup}, list{term}},
		"a closed terminal": {time.Minute, list{hup, hup}, list{hup}},
		"two requests":      {Together, list{os.Interrupt, term}, list{os.Interrupt, term}},
		"a held key":        {Together / 2, list{os.Interrupt, os.Interrupt, os.Interrupt}, list{os.Interrupt, os.Interrupt}},
	} {
		synctest.Test(t, func(t *testing.T) {
			signals, interrupts := make(chan os.Signal), make(chan os.Signal, 2)
			go count(signals, interrupts)
			for _, sent := range c.sent {
				signals <- sent
				time.Sleep(c.gap)
			}
			close(signals)
			var got list
			for received := range interrupts {
				got = append(got, received)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("%s: got %v, want %v", name, got, c.want)
			}
		})
	}
}
