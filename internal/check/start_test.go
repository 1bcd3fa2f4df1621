package check_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// misbehaviour names the variable that says what this binary does before it serves as a provider.
const misbehaviour = "PLUMB_TEST_MISBEHAVIOUR"

func misbehave(how string) {
	flood := func(stream *os.File) {
		for i := 0; ; i++ {
			fmt.Fprintln(stream, i)
		}
	}
	switch how {
	case "hang":
		time.Sleep(time.Hour)
	case "flood stdout":
		flood(os.Stdout)
	case "flood stderr":
		flood(os.Stderr)
	case "chatter":
		fmt.Fprint(os.Stderr, strings.Repeat("starting\n", 100_000))
	}
}

func misbehaving(t *testing.T, how string) client.Factory {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return client.Binary(self, client.BinaryOptions{Environ: append(os.Environ(), misbehaviour+"="+how)})
}

func TestProviderThatDoesNotStartGetsAShortMessage(t *testing.T) {
	testenv.Slow(t)
	for _, c := range []struct {
		how, want string
		timeout   time.Duration
	}{
		{"hang", "it gave no answer in 1s; it hangs", time.Second / 2},
		{"flood stderr", "it gave no answer in 1s; it hangs", time.Second / 2},
		{"flood stdout", `it printed "0" in place of a handshake`, check.DefaultTimeout},
	} {
		t.Run(c.how, func(t *testing.T) {
			_, err := check.Run(t.Context(), misbehaving(t, c.how), check.Options{Timeout: c.timeout})
			fails(t, err, c.want)
			if lines := strings.Count(fmt.Sprint(err), "\n"); lines > 30 {
				t.Errorf("the message has %d lines", lines)
			}
		})
	}
}

func TestNoisyProviderIsChecked(t *testing.T) {
	report, err := check.Run(t.Context(), misbehaving(t, "chatter"), check.Options{Types: []string{"toy_panics_on_empty"}})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, keys(report.Findings), []string{"crash toy_panics_on_empty.name"})
}
