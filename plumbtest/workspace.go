package plumbtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/redact"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
	"github.com/plumb-tf/plumb/plumbtest/internal/inspect"
)

const cliVariable = "PLUMBTEST_CLI"

// Workspace is a directory and a state, on which a test takes one step after another. Its methods
// call t.Fatal, so they are for the goroutine of the test that made it. Workspaces share nothing, and
// their tests may be parallel.
type Workspace struct {
	t         testing.TB
	dir       string
	providers driver.Providers
	engine    driver.Engine
	driver    driver.Driver // the engine, or a CLI
	commands  map[string]func(args ...string) error
	secrets   inspect.Secrets
	writeOnly writeOnlyValues
	disabled  []finding.Rule
	patience  time.Duration
	// lingers holds the resource types whose objects may outlive their Delete.
	lingers map[string]bool

	state *state.State
	// applied is the last configuration that was applied, if only in part.
	applied driver.Job
	// opened holds the ephemeral values of that apply, by the addresses of their blocks.
	opened map[string]cty.Value
	// storedByTest holds the objects that the test put in the state, until an apply takes them over.
	storedByTest map[addr.Object]bool
	// keepsSource holds those of them that keep the address of their provider.
	keepsSource map[*state.Object]bool
	// providerSwapped says that Use has replaced a provider since the last apply.
	providerSwapped bool
	// release is not nil while there may be objects, for which a signal has to wait.
	release func()
	// busy is held during a step and the cleaning up, which a signal may start on another goroutine.
	busy    sync.Mutex
	cleaned bool
	// place is the line of a script that is being run.
	place string
}

// New returns an empty workspace. When the test ends, even by t.Fatal, a panic or a signal, what the
// workspace made is destroyed, and the test fails with a list of what could not be.
//
// That happens in a t.Cleanup. So stop a fake API with a t.Cleanup from before New, and not with defer.
func New(t testing.TB, providers ...Provider) *Workspace {
	t.Helper()
	return newUnder(t, os.Getenv(cliVariable), providers...)
}

func newUnder(t testing.TB, cli string, providers ...Provider) *Workspace {
	t.Helper()
	w := &Workspace{
		t: t, dir: t.TempDir(), providers: driver.Providers{}, commands: map[string]func(...string) error{},
		secrets: inspect.Secrets{Redactor: redact.New()}, state: state.New(), storedByTest: map[addr.Object]bool{}, keepsSource: map[*state.Object]bool{},
		patience: patience, lingers: map[string]bool{},
	}
	w.writeOnly = writeOnlyValues{providers: w.providers, secrets: w.secrets.Redactor, given: map[string]*writeOnlyValue{}, ordinary: map[string]bool{}}
	w.engine = driver.Engine{Dir: w.dir, Providers: w.providers, Activity: driver.NewActivity()}
	w.driver = w.engine
	if cli != "" {
		external, err := driver.NewCLI(cli, w.engine)
		if err != nil {
			w.failIf(cliVariable, fmt.Errorf("%w; set it to terraform, tofu or the path of either, or unset it", err))
		}
		w.driver = external
	}
	for _, provider := range providers {
		if w.providers[provider.name] != nil {
			w.failIf("New", fmt.Errorf("two providers are named %q", provider.name))
		}
		w.Use(provider)
	}
	t.Cleanup(w.cleanUp)
	return w
}

// Use adds a provider, or puts it in the place of the one with its name. To test an upgrade, apply
// with the [Binary] of an earlier release, and then use the current code.
func (w *Workspace) Use(provider Provider) {
	w.t.Helper()
	w.busy.Lock()
	defer w.busy.Unlock()
	opened, err := provider.start(w.dir)
	w.failIf("Use", err)
	w.providerSwapped = w.providerSwapped || w.providers[provider.name] != nil
	w.providers[provider.name] = opened
}

// Dir returns the directory of the root module. Files that a test writes there take part in the steps
// that follow: a provider block, modules, what file() reads. A step's own configuration is step.tf.
func (w *Workspace) Dir() string { return w.dir }

// failIf fails and ends the test, if there is an error.
func (w *Workspace) failIf(step string, err error) {
	w.t.Helper()
	if err == nil {
		return
	}
	if reason, only := onlyUnsupported(err); only {
		w.t.Skip(w.place + step + ": " + string(reason))
	}
	w.t.Fatal(w.place + step + ": " + w.secrets.Hide(w.withProviderNames(err.Error())))
}

// withProviderNames calls each provider what the test does. Its implied address, in the namespace hashicorp, is not the author's.
func (w *Workspace) withProviderNames(text string) string {
	for name := range w.providers {
		text = strings.ReplaceAll(text, "he provider "+addr.ImpliedProvider(name).ForDisplay()+" ", "he provider "+strconv.Quote(name)+" ")
	}
	return text
}

// onlyUnsupported reports whether there is no failure beside it, which a skip would hide.
func onlyUnsupported(err error) (reason driver.Unsupported, only bool) {
	switch err := err.(type) { //nolint:errorlint // every branch of the tree counts
	case driver.Unsupported:
		return err, true
	case interface{ Unwrap() error }:
		return onlyUnsupported(err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, part := range err.Unwrap() {
			reason, only = onlyUnsupported(part)
			if !only {
				break
			}
		}
	}
	return reason, only
}

var errDeadline = errors.New("stopped to leave time for cleaning up before go test's -timeout")

// beforeDeadline returns a context that ends at a signal, or before go test would end the process without cleaning up.
func beforeDeadline(t testing.TB) (context.Context, context.CancelFunc) {
	if t, ok := t.(interface{ Deadline() (time.Time, bool) }); ok {
		if deadline, limited := t.Deadline(); limited {
			return context.WithDeadlineCause(interrupted, deadline.Add(-deadline.Sub(started)/10), errDeadline)
		}
	}
	return context.WithCancel(interrupted)
}

var started = time.Now()
