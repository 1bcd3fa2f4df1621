package example

import (
	"context"
	"errors"
	"slices"

	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// Validator validates examples with one provider, which it never configures. It must be closed.
type Validator struct {
	Ledger   *ledger.Ledger
	provider client.Provider
}

// Close ends the provider.
func (v *Validator) Close() {
	if v.provider != nil {
		_ = v.provider.Close()
		v.provider = nil
	}
}

// Validate returns the errors that terraform validate would find in an example, but for those that depend on
// unknown values. A crash is none: a trial will show it.
func (v *Validator) Validate(ctx context.Context, e *Example) error {
	texts := files(e.declarations())
	texts["requirements.tf"] = repro.Requirements(e.job.Source)
	parsed, diags := workspace.Parse(texts)
	if diags.HasErrors() {
		return errors.New(e.describe(diags))
	}
	if v.provider == nil {
		started, err := v.Ledger.Start(ctx, client.StartOptions{})
		if err != nil {
			return err
		}
		v.provider = started
	}
	e.noteSecretValues()
	lost := false
	known := client.Intercept(unclosed{v.provider}, func(ctx context.Context, call *client.Call, next client.Provider) {
		e.noteSecrets(call)
		if lost || !slices.Contains(validations, call.Method) || !call.Config.IsWhollyKnown() {
			return
		}
		call.Send(ctx, next)
		lost = call.Diagnostics.Has(client.Crashed, client.TimedOut)
		if lost {
			call.Diagnostics = nil
		}
	})
	validating := engine.New(parsed, engine.Options{Dir: e.dir, Parallelism: 1, Providers: func(_ context.Context, provider addr.Provider) (client.Factory, error) {
		return func(context.Context, client.StartOptions) (client.Provider, error) { return known, nil }, e.refuseOther(provider)
	}})
	diags = validating.Validate(ctx)
	if lost {
		v.Close()
	}
	if diags.HasErrors() {
		return errors.New(e.describe(diags))
	}
	return nil
}

var validations = []client.Method{client.ValidateResource, client.ValidateDataSource, client.ValidateEphemeral}

// unclosed is a provider that outlives the engine which uses it.
type unclosed struct{ client.Provider }

func (unclosed) Close() error { return nil }
