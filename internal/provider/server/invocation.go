package server

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// actionGrace is how long an interrupt waits for an action's own last words. Terraform stops its
// providers one after the other, so the others run on meanwhile.
const actionGrace = 2 * time.Second

// invocation is the stream of events of a running action.
type invocation struct {
	name   string
	cancel context.CancelFunc
	ended  chan struct{}

	// The author's goroutines may report at the same time, and after Invoke has returned.
	mu          sync.Mutex
	yield       func(tfprotov6.InvokeActionEvent) bool // nil once the stream has ended
	interrupted bool
}

func (v *invocation) progress(message string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	// Once interrupted, Terraform 1.15 stops listening at the next progress event, and crashes at the one after it.
	if v.yield == nil || v.interrupted {
		return
	}
	// gRPC would end the stream, and so the action, at a text that is not UTF-8.
	event := tfprotov6.ProgressInvokeActionEventType{Message: strings.ToValidUTF8(message, "\uFFFD")}
	if !v.yield(tfprotov6.InvokeActionEvent{Type: event}) {
		v.end()
	}
}

// complete sends the last event. An action that was interrupted fails even if Invoke returned no
// error, which it may have done only because its context ended.
func (v *invocation) complete(diagnostics []*tfprotov6.Diagnostic) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.yield == nil {
		return
	}
	if v.interrupted {
		diagnostics = slices.Insert(diagnostics, 0, &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: "The action was stopped",
			Detail: v.name + " was interrupted while it ran, and may not have finished. Check what it has done, and invoke it again if need be."})
	}
	v.yield(tfprotov6.InvokeActionEvent{Type: tfprotov6.CompletedInvokeActionEventType{Diagnostics: diagnostics}})
	v.end()
}

func (v *invocation) end() {
	v.yield = nil
	v.cancel()
	close(v.ended)
}

// interruptActions marks the running actions as interrupted, and returns them.
func (s *Server) interruptActions() (running []*invocation) {
	for key := range s.invocations.Range {
		v, _ := key.(*invocation)
		v.mu.Lock()
		v.interrupted = true
		v.mu.Unlock()
		running = append(running, v)
	}
	return running
}

// awaitActions returns once each action has sent its last event. As soon as StopProvider returns,
// terraform-plugin-go drops all further events, and Terraform takes a stream that just ends for a success.
func awaitActions(running []*invocation) {
	ctx, cancel := context.WithTimeout(context.Background(), actionGrace)
	defer cancel()
	for _, v := range running {
		select {
		case <-v.ended:
		case <-ctx.Done():
			v.complete(nil)
		}
	}
}
