package plumbtest

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

func (w *Workspace) cleanUp() {
	w.t.Helper()
	if w.release != nil {
		defer w.release()
	}
	for at := range w.given {
		delete(w.state.Objects, at)
	}
	if len(w.leftovers()) == 0 {
		return
	}
	// The test's own context has ended by now.
	ctx, job := context.Background(), w.applied
	job.State, job.Mode = w.state, plan.Destroy
	p, diags := w.driver.Plan(ctx, job)
	if diags.Failed() { // a broken Read is a likely reason for the test to have ended
		job.SkipRefresh = true
		p, diags = w.driver.Plan(ctx, job)
	}
	if !diags.Failed() {
		w.state, diags = w.driver.Apply(ctx, p)
	}
	problem := "cleaning up failed"
	if left := w.leftovers(); len(left) > 0 {
		problem = "these objects could not be destroyed, and may still exist:\n  " + strings.Join(left, "\n  ")
	} else if !diags.Failed() {
		return
	}
	problem = w.hide(problem + "\n" + diags.Errors().Describe(job.Config.Files))
	tellNow(w.t.Name(), problem)
	w.t.Error(problem)
}

// leftovers names each managed object, with what someone would need to find it.
func (w *Workspace) leftovers() (lines []string) {
	for _, at := range slices.DeleteFunc(w.state.Addresses(), func(at addr.Object) bool { return at.Mode == addr.Data }) {
		var attributes map[string]json.RawMessage
		_ = json.Unmarshal(w.state.Objects[at].Attributes, &attributes) // the address alone will do
		line := at.String()
		for _, name := range []string{"id", "name"} {
			if value := attributes[name]; value != nil && string(value) != "null" && !w.isSensitive(at, name) {
				line += " " + name + "=" + string(value)
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func (w *Workspace) isSensitive(at addr.Object, attribute string) bool {
	return slices.ContainsFunc(w.state.Objects[at].Sensitive, func(path cty.Path) bool { return path.HasPrefix(cty.GetAttrPath(attribute)) })
}
