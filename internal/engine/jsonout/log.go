package jsonout

import (
	"bufio"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Log is the view of -json: one message a line.
type Log struct{ *render.Stream }

var _ render.View = (*Log)(nil)

type message struct {
	Level     string `json:"@level"`
	Text      string `json:"@message"`
	Module    string `json:"@module"`
	Timestamp string `json:"@timestamp"`

	Change     *loggedChange     `json:"change,omitempty"`
	Changes    *summary          `json:"changes,omitempty"`
	Diagnostic *diagnostic       `json:"diagnostic,omitempty"`
	Hook       *hook             `json:"hook,omitempty"`
	Outputs    map[string]output `json:"outputs,omitzero"`
	Plumb      string            `json:"plumb,omitempty"`
	Terraform  string            `json:"terraform,omitempty"`
	Type       string            `json:"type"`
	UI         string            `json:"ui,omitempty"`
}

type summary struct {
	render.Totals
	Invocations int    `json:"action_invocation"`
	Operation   string `json:"operation"`
}

type loggedChange struct {
	Resource  resourceName  `json:"resource"`
	Previous  *resourceName `json:"previous_resource,omitempty"`
	Action    string        `json:"action"`
	Reason    string        `json:"reason,omitempty"`
	Importing *importing    `json:"importing,omitempty"`
}

type resourceName struct {
	Addr            string          `json:"addr"`
	Module          string          `json:"module"`
	Resource        string          `json:"resource"`
	ImpliedProvider string          `json:"implied_provider"`
	Type            string          `json:"resource_type"`
	Name            string          `json:"resource_name"`
	Key             json.RawMessage `json:"resource_key"`
}

func nameOf(at addr.Instance) resourceName {
	provider, _, _ := strings.Cut(at.Type, "_")
	local := at.Resource.String() + at.Key.String()
	return resourceName{at.Module.Prefix() + local, at.Module.String(), local, provider, at.Type, at.Name, keyJSON(at.Key)}
}

func (m message) writeTo(out *bufio.Writer) {
	if m.Level == "" {
		m.Level = "info"
	}
	m.Module, m.Timestamp = "terraform.ui", time.Now().Format("2006-01-02T15:04:05.000000Z07:00")
	_ = write(out, m) // out keeps its error for Close
}

// NewLog starts a log with its version message, which names this version of Plumb.
func NewLog(w io.Writer, plumbVersion string) *Log {
	log := &Log{render.NewStream(w, writeStep)}
	log.Print(message{Type: "version", Text: "Plumb " + plumbVersion, Plumb: plumbVersion, Terraform: contract.TerraformVersion, UI: "1.3"}.writeTo)
	return log
}

// Message implements [render.View].
func (l *Log) Message(text string) {
	l.Print(message{Type: "log", Text: strings.TrimSpace(text)}.writeTo)
}

// Diagnostics implements [render.View].
func (l *Log) Diagnostics(diags hcl.Diagnostics, files map[string]*hcl.File) {
	l.Print(func(out *bufio.Writer) {
		for _, report := range render.Reports(diags, files) {
			m := message{Type: "diagnostic", Level: "error", Text: "Error: " + report.Summary, Diagnostic: new(newDiagnostic(report))}
			if report.Severity == hcl.DiagWarning {
				m.Level, m.Text = "warn", "Warning: "+report.Summary
			}
			m.writeTo(out)
		}
	})
}

// Plan implements [render.View].
func (l *Log) Plan(p *plan.Plan, _ render.Schemas) error {
	l.Print(func(out *bufio.Writer) {
		for _, change := range p.Drift {
			if change.Action != plan.NoOp || p.Mode == plan.RefreshOnly {
				logged := newLoggedChange(change)
				message{Type: "resource_drift", Text: logged.Resource.Addr + ": Drift detected (" + logged.Action + ")", Change: logged}.writeTo(out)
			}
		}
		writeChanges(out, p)
		totals := render.Planned(p)
		message{Type: "change_summary", Text: totals.PlanLine(), Changes: &summary{Totals: totals, Operation: "plan"}}.writeTo(out)
		outputs := map[string]output{}
		for _, change := range p.Outputs {
			outputs[change.Name] = output{Sensitive: render.IsSensitive(change), Action: loggedActions[change.Action]}
		}
		if len(outputs) > 0 {
			writeOutputs(out, outputs)
		}
	})
	return nil
}

// PlannedChanges implements [render.View].
func (l *Log) PlannedChanges(p *plan.Plan) {
	l.Print(func(out *bufio.Writer) { writeChanges(out, p) })
}

// Applied implements [render.View].
func (l *Log) Applied(p *plan.Plan, outputs map[string]state.Output, destroy bool) {
	done := &summary{Totals: l.Done(p), Operation: "apply"}
	if destroy {
		done.Operation = "destroy"
	}
	values := outputValues(outputs)
	for name, value := range values {
		if value.Sensitive {
			values[name] = output{Sensitive: true, Type: value.Type}
		}
	}
	l.Print(func(out *bufio.Writer) {
		message{Type: "change_summary", Text: done.ApplyLine(destroy), Changes: done}.writeTo(out)
		if !destroy {
			writeOutputs(out, values)
		}
	})
}

func writeOutputs(out *bufio.Writer, outputs map[string]output) {
	message{Type: "outputs", Text: "Outputs: " + strconv.Itoa(len(outputs)), Outputs: outputs}.writeTo(out)
}

func writeChanges(out *bufio.Writer, p *plan.Plan) {
	for _, change := range p.Changes {
		if render.IsShown(change) {
			logged := newLoggedChange(change)
			message{Type: "planned_change", Text: logged.Resource.Addr + ": Plan to " + logged.Action, Change: logged}.writeTo(out)
		}
	}
}

var loggedActions = [...]string{
	plan.NoOp: "noop", plan.Create: "create", plan.Read: "read", plan.Update: "update", plan.Delete: "delete",
	plan.DeleteThenCreate: "replace", plan.CreateThenDelete: "replace", plan.Forget: "remove",
}

// loggedReasons holds the reasons that the log spells otherwise than a plan does.
var loggedReasons = map[plan.Reason]string{
	plan.ReplaceTainted:      "tainted",
	plan.ReplaceRequested:    "requested",
	plan.ReplaceTriggered:    "replace_triggered_by",
	plan.ReplaceCannotUpdate: "cannot_update",
}

func newLoggedChange(change *plan.Change) *loggedChange {
	logged := &loggedChange{
		Resource:  nameOf(change.Addr.Instance),
		Action:    loggedActions[change.Action],
		Reason:    string(change.Reason),
		Importing: importOf(change),
	}
	if reason, ok := loggedReasons[change.Reason]; ok {
		logged.Reason = reason
	}
	if change.Moved() {
		logged.Previous = new(nameOf(change.Previous))
	}
	switch {
	case change.Action != plan.NoOp:
	case change.Moved():
		logged.Action = "move"
	case logged.Importing != nil:
		logged.Action = "import"
	}
	return logged
}
