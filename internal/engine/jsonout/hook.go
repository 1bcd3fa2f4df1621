package jsonout

import (
	"bufio"
	"strings"
	"time"

	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
)

type hook struct {
	Resource    resourceName `json:"resource"`
	Action      string       `json:"action,omitempty"`
	IDKey       string       `json:"id_key,omitempty"`
	ID          string       `json:"id_value,omitempty"`
	Elapsed     *int64       `json:"elapsed_seconds,omitempty"`
	Provisioner string       `json:"provisioner,omitempty"`
	Output      *string      `json:"output,omitempty"`
}

var leaseActions = map[plan.Action]string{plan.Open: "open", plan.Renew: "renew", plan.Close: "close"}

func writeStep(out *bufio.Writer, step render.Step) {
	h := &hook{Resource: nameOf(step.Addr.Instance)}
	var kind, text string
	switch step.Phase {
	case plan.Applying:
		kind, text = h.applying(step)
		h.Action = loggedActions[step.Action]
	case plan.Leasing:
		kind, text = h.applying(step)
		kind, h.Action = strings.Replace(kind, "apply", "ephemeral_op", 1), leaseActions[step.Action]
	case plan.Refreshing:
		kind, text = h.refreshing(step)
	case plan.Provisioning:
		kind, text = h.provisioning(step)
	}
	if kind != "" {
		message{Type: kind, Text: h.Resource.Addr + ": " + text, Hook: h}.writeTo(out)
	}
}

func (h *hook) applying(step render.Step) (kind, text string) {
	words := step.Words()
	if step.Action == plan.Read {
		words = render.Words{Starting: "Refreshing", Ongoing: "refreshing", Noun: "Refresh"}
	}
	if step.Status == plan.Started && !step.Reminder {
		h.IDKey, h.ID = step.IDKey, step.ID
		return "apply_start", words.Starting + "..." + step.Label()
	}
	elapsed := step.Elapsed.Round(time.Second)
	h.Elapsed = new(int64(elapsed.Seconds()))
	switch {
	case step.Reminder:
		return "apply_progress", "Still " + words.Ongoing + "... [" + elapsed.String() + " elapsed]"
	case step.Status == plan.Failed:
		return "apply_errored", words.Noun + " errored after " + elapsed.String()
	}
	h.IDKey, h.ID = step.IDKey, step.ID
	return "apply_complete", words.Noun + " complete after " + elapsed.String() + step.Label()
}

func (h *hook) refreshing(step render.Step) (kind, text string) {
	h.IDKey, h.ID = step.IDKey, step.ID
	switch step.Status {
	case plan.Started:
		return "refresh_start", "Refreshing state..." + step.Label()
	case plan.Finished:
		return "refresh_complete", "Refresh complete" + step.Label()
	}
	return "", ""
}

func (h *hook) provisioning(step render.Step) (kind, text string) {
	h.Provisioner = "local-exec"
	switch step.Status {
	case plan.Started:
		return "provision_start", "Provisioning with 'local-exec'..."
	case plan.Printed:
		h.Output = &step.Text
		return "provision_progress", "(local-exec): " + step.Text
	case plan.Finished:
		return "provision_complete", "(local-exec) Provisioning complete"
	}
	return "provision_errored", "(local-exec) Provisioning errored"
}
