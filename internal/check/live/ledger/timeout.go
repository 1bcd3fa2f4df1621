package ledger

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/plumb-tf/plumb/internal/client"
)

// How long a call may take, in multiples of the limit for a validation.
const (
	applyLimit = 60
	otherLimit = 6
)

// callNames start the message for a call that was given up.
var callNames = map[client.Method]string{
	client.ValidateConfig: "Validation", client.ValidateResource: "Validation",
	client.ValidateDataSource: "Validation", client.ValidateEphemeral: "Validation",
	client.Configure: "Configure", client.Upgrade: "An upgrade", client.Move: "A move",
	client.Read: "A read", client.Plan: "A plan", client.Apply: "An apply",
	client.Import: "An import", client.ImportByIdentity: "An import", client.ReadDataSource: "A data source",
	client.OpenEphemeral: "Open", client.RenewEphemeral: "Renew", client.CloseEphemeral: "Close",
}

// withTimeouts makes every call end in bounded time. One that is late is asked to stop, which lets it return
// what it has made, and is given up one unit later. When interrupt ends, a call that is under way still
// has one unit to finish, because a create that is cut short can lose its object.
func withTimeouts(interrupt context.Context, unit time.Duration) client.Interceptor {
	return func(_ context.Context, call *client.Call, next client.Provider) {
		limit := otherLimit * unit
		if call.Method == client.Apply {
			limit = applyLimit * unit
		}
		ctx, cancel := context.WithCancel(context.WithoutCancel(interrupt))
		defer cancel()
		var late atomic.Bool
		timer := time.AfterFunc(limit, func() {
			late.Store(true)
			time.AfterFunc(unit, cancel)
			_ = next.Stop(ctx)
		})
		defer timer.Stop()
		if interrupt.Err() == nil { // otherwise this call cleans up, and gets its full time
			defer context.AfterFunc(interrupt, func() { timer.Reset(unit) })()
		}
		call.Send(ctx, next)
		if !late.Load() || !call.Diagnostics.HasErrors() {
			return
		}
		detail := fmt.Sprintf("%s took over %v. If it needs longer, raise -timeout.", callNames[call.Method], limit)
		if interrupt.Err() != nil {
			detail = callNames[call.Method] + " was cut short by the interrupt."
		}
		call.Diagnostics = client.Diagnostics{{Summary: "The provider did not answer", Detail: detail, Cause: client.TimedOut}}
	}
}
