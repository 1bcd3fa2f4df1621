package render

import (
	"fmt"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

// Totals counts the objects that a plan or an apply acts on.
type Totals struct {
	Add    int `json:"add"`
	Change int `json:"change"`
	Import int `json:"import"`
	Remove int `json:"remove"`
}

// Planned counts the changes of a plan.
func Planned(p *plan.Plan) Totals {
	var totals Totals
	for _, change := range p.Changes {
		if change.ImportID != "" {
			totals.Import++
		}
		if IsShown(change) {
			totals.count(change.Action)
		}
	}
	return totals
}

// IsShown reports whether a change is worth telling of. To drop a data source from the state is not.
func IsShown(change *plan.Change) bool {
	if change.Action == plan.Delete && change.Addr.Mode == addr.Data {
		return false
	}
	return change.Action != plan.NoOp || change.Moved() || change.ImportID != ""
}

func (t *Totals) count(action plan.Action) {
	if action == plan.Create || action.IsReplace() {
		t.Add++
	}
	if action == plan.Delete || action.IsReplace() {
		t.Remove++
	}
	if action == plan.Update {
		t.Change++
	}
}

// PlanLine sums up a plan.
func (t Totals) PlanLine() string {
	return fmt.Sprintf("Plan: %s%d to add, %d to change, %d to destroy.", t.imports("to import"), t.Add, t.Change, t.Remove)
}

// ApplyLine sums up an apply, or a run of the destroy command.
func (t Totals) ApplyLine(destroy bool) string {
	if destroy {
		return fmt.Sprintf("Destroy complete! Resources: %d destroyed.", t.Remove)
	}
	return fmt.Sprintf("Apply complete! Resources: %s%d added, %d changed, %d destroyed.", t.imports("imported"), t.Add, t.Change, t.Remove)
}

func (t Totals) imports(words string) string {
	if t.Import == 0 {
		return ""
	}
	return fmt.Sprintf("%d %s, ", t.Import, words)
}

// IsSensitive reports whether an output is sensitive before or after its change, which hides both sides.
func IsSensitive(change *plan.OutputChange) bool {
	return len(change.BeforeSensitive)+len(change.AfterSensitive) > 0
}
