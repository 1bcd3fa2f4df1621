package plumbtest

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
)

// grace is how long an interrupted test has to end, and run the functions of its own that it gave to t.Cleanup.
const grace = time.Second

// cleanUpBeforeExit makes a signal wait for the cleaning up. It also starts that if the test is busy with
// something other than a step when a signal comes, or when go test is about to time out.
func (w *Workspace) cleanUpBeforeExit() (release func()) {
	allowInterrupt := delayInterrupt()
	ending, cancel := beforeDeadline(w.t)
	spare := context.AfterFunc(ending, func() {
		if interrupted.Err() != nil {
			time.Sleep(grace)
		} else {
			timingOut.Store(true)
		}
		w.cleanUp()
	})
	return func() {
		spare()
		cancel()
		allowInterrupt()
	}
}

// cleanUp destroys the workspace's objects, once.
func (w *Workspace) cleanUp() {
	w.busy.Lock()
	defer w.busy.Unlock()
	if w.cleaned {
		return
	}
	w.t.Helper()
	w.cleaned = true
	if w.release != nil {
		defer w.release()
	}
	for at := range w.storedByTest {
		delete(w.state.Objects, at)
	}
	if len(w.leftovers()) == 0 {
		return
	}
	defer w.logIfSlow("Cleaning up")()
	ctx := context.Background() // the test's own has ended by now
	job := w.applied
	job.State, job.Mode, job.Validated = w.state, plan.Destroy, true
	p, trace := w.driver.Plan(ctx, job)
	if trace.Failed() { // a broken Read is a likely reason for the test to have ended
		job.SkipRefresh = true
		p, trace = w.driver.Plan(ctx, job)
	}
	if !trace.Failed() {
		w.state, trace = w.driver.Apply(ctx, p)
		if err := w.judgeDeleted(interrupted, p, trace, nil); err != nil {
			w.t.Error(w.secrets.Hide("Cleaning up: " + err.Error()))
		}
	}
	problem := "cleaning up failed"
	if left := w.leftovers(); len(left) > 0 {
		problem = "these objects could not be destroyed, and may still exist:\n  " + strings.Join(left, "\n  ")
	} else if !trace.Failed() {
		return
	}
	problem = w.secrets.Hide(problem + "\n" + driver.DescribeErrors(trace.Diagnostics, job.Config.Files))
	printIfEnding(w.t.Name(), problem)
	w.t.Error(problem)
}

// leftovers names each managed object.
func (w *Workspace) leftovers() (lines []string) {
	for _, at := range slices.DeleteFunc(w.state.Addresses(), func(at addr.Object) bool { return at.Mode == addr.Data }) {
		lines = append(lines, describeObject(at, w.state.Objects[at]))
	}
	return lines
}

// describeObject returns an address, with what someone would need to find the object.
func describeObject(at addr.Object, object *state.Object) string {
	var attributes map[string]json.RawMessage
	_ = json.Unmarshal(object.Attributes, &attributes) // the address alone will do
	line := at.String()
	for _, name := range []string{"id", "name"} {
		sensitive := slices.ContainsFunc(object.Sensitive, func(path cty.Path) bool { return path.HasPrefix(cty.GetAttrPath(name)) })
		if value := attributes[name]; value != nil && string(value) != "null" && !sensitive {
			line += " " + name + "=" + string(value)
		}
	}
	return line
}
