package bench

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
	"github.com/plumb-tf/plumb/plumbtest"
)

var otherLibraries = map[string]func(*notes) plumbtest.Provider{
	"framework": func(service *notes) plumbtest.Provider {
		return plumbtest.Protocol6("notes", frameworkNotes{service: service}.server)
	},
	"SDKv2": func(service *notes) plumbtest.Provider { return plumbtest.Protocol5("notes", sdkNotes(service)) },
}

func TestHarnessOnOtherLibraries(t *testing.T) {
	const note = "notes_note.n"
	for name, provider := range otherLibraries {
		t.Run(name, func(t *testing.T) {
			service := newNotes()
			w := plumbtest.New(t, provider(service))
			w.Apply(noteConfig("milk"), plumbtest.Creates(note), plumbtest.Unknown(note+".id"), plumbtest.Equal(note+".tags", []string{"weekly", "home"}))
			w.Apply(noteConfig("eggs"), plumbtest.Updates(note), plumbtest.Planned(note+".id", "1"))
			w.Import(note)
			service.Clear()
			w.Plan(noteConfig("eggs"), plumbtest.Creates(note), plumbtest.SkipUnknowns())
		})
	}
}

func TestHarnessRaisesNoFalseAlarmOnSDKv2(t *testing.T) {
	const config = `
		variable "v" {}
		resource "notes_note" "n" {
		  title = "shopping"
		  text  = var.v
		  tags  = ["a", var.v]
		  lines = ["a", var.v]
		  meta  = { a = "a", b = var.v }
		  color = var.v
		  owner = var.v == "one" ? "ann" : "ANN"
		  cover { name = var.v }
		  link { name = "a" }
		  link {
		    name  = var.v
		    level = 2
		  }
		  share { name = "a" }
		  share { name = var.v }
		}`
	w := plumbtest.New(t, plumbtest.Protocol5("notes", sdkNotes(newNotes())))
	w.Apply(config, plumbtest.Var("v", "one"))
	w.Apply(config, plumbtest.Var("v", "two"), plumbtest.Updates("notes_note.n"))
	w.Apply(config, plumbtest.Var("v", "two"), plumbtest.NoChanges())
}

// doomed is a test that keeps the reason for which it ends.
type doomed struct {
	testing.TB
	reason chan string
}

func (d doomed) Fatal(args ...any) { d.reason <- fmt.Sprint(args...); runtime.Goexit() }

func TestHarnessFindsAnEarlyDecode(t *testing.T) {
	test := doomed{t, make(chan string)}
	go func() {
		defer close(test.reason)
		plumbtest.New(test, plumbtest.Protocol6("notes", frameworkNotes{newNotes(), true}.server)).Apply(noteConfig("milk"))
	}()
	if got := <-test.reason; !strings.Contains(got, "with notes_note.n.tags unknown") || !strings.Contains(got, "Value Conversion Error") {
		t.Errorf("got %q", got)
	}
}

// The harness waits only for an object that would fail the test by staying.
func TestHarnessWaitsForADelete(t *testing.T) {
	for name, provider := range otherLibraries {
		service := &notes{lag: 300 * time.Millisecond}
		w := plumbtest.New(t, provider(service))
		w.Apply(noteConfig("milk"))
		w.Destroy()
		if _, found := service.Load("1"); found {
			t.Errorf("%s: Destroy passed while the note was there", name)
		}
	}
}

func TestCLIHarnessOnOtherLibraries(t *testing.T) {
	for _, cli := range []string{"terraform", "tofu"} {
		t.Run(cli, func(t *testing.T) {
			t.Setenv("PLUMBTEST_CLI", testenv.Program(t, cli))
			TestHarnessOnOtherLibraries(t)
			TestHarnessFindsAnEarlyDecode(t)
		})
	}
}
