package plumbtest_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
	"github.com/plumb-tf/plumb/plumbtest"
)

// recorder is a test whose failures are kept, and not reported.
type recorder struct {
	testing.TB
	failures []string
	cleanups []func()
}

func (r *recorder) Error(args ...any) { r.failures = append(r.failures, fmt.Sprint(args...)) }
func (r *recorder) Fatal(args ...any) { r.Error(args...); runtime.Goexit() }
func (r *recorder) Skip(args ...any)  { r.Fatal("skipped: ", fmt.Sprint(args...)) }
func (r *recorder) Cleanup(f func())  { r.cleanups = append(r.cleanups, f) }

// record runs a test and its clean-up as go test would, and returns its failures.
func record(t *testing.T, test func(testing.TB)) string {
	r := &recorder{TB: t}
	run := func(f func()) {
		done := make(chan struct{})
		go func() {
			defer close(done)
			defer func() {
				if cause := recover(); cause != nil {
					r.Error("the test panicked: ", cause)
				}
			}()
			f()
		}()
		<-done
	}
	run(func() { test(r) })
	for _, cleanup := range slices.Backward(r.cleanups) {
		run(cleanup)
	}
	return strings.Join(r.failures, "\n")
}

// scenario is a test, and the verdict that it must get under every driver.
type scenario struct {
	name string
	run  func(w *plumbtest.Workspace, api *shop)
	// fails has parts of the failure. Without any, the test must pass.
	fails []string
	left  int // how many items stay in the shop
	// cli says that a driver has a part in the verdict. The others run only on the engine, for time.
	cli bool
	// identities says that OpenTofu 1.11 skips it.
	identities bool
}

// secrets are in no failure.
var secrets = []string{"hunter2", "token-of-"}

func (s scenario) check(t *testing.T, cli string) {
	t.Parallel()
	api := newShop()
	got := record(t, func(t testing.TB) {
		s.run(plumbtest.NewUnder(t, cli, api.provider(), raw{}.provider(), oldProvider()), api)
	})
	t.Log(got)
	if s.identities && strings.HasPrefix(filepath.Base(cli), "tofu") {
		s.fails = []string{"skipped: ", "OpenTofu v1.11", "has no resource identities"}
	} else if strings.Contains(got, "skipped: ") {
		t.Error("the test is skipped")
	}
	if (got == "") != (len(s.fails) == 0) {
		t.Errorf("want a failure with %q", s.fails)
	}
	for _, part := range s.fails {
		if !strings.Contains(got, part) {
			t.Errorf("the failure lacks %q", part)
		}
	}
	for _, secret := range secrets {
		if strings.Contains(got, secret) {
			t.Errorf("the failure shows %q", secret)
		}
	}
	if left := api.ids(); len(left) != s.left {
		t.Errorf("the shop still has %v, want %d items", left, s.left)
	}
}

var scenarios = slices.Concat(passing, failing, withUnknowns, withUnknownProvider, cleaningUp, mistakes, functions, ephemerals, writeOnly, identities, moves, deleting, importing, upgrading)

func TestScenarios(t *testing.T) {
	t.Parallel()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) { s.check(t, "") })
	}
}

func TestCLIScenarios(t *testing.T) {
	eachCLI(t, func(t *testing.T, cli string) {
		for _, s := range scenarios {
			if s.cli {
				t.Run(s.name, func(t *testing.T) { s.check(t, cli) })
			}
		}
	})
}

func eachCLI(t *testing.T, test func(t *testing.T, cli string)) {
	t.Parallel()
	for _, name := range []string{"terraform", "tofu"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, testenv.Program(t, name))
		})
	}
}
