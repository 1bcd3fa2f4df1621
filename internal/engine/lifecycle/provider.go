package lifecycle

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/eval"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/providers"
)

// provider validates a provider's configuration and, unless the run only validates, configures it.
func (r *Run) provider(n *graph.Node) hcl.Diagnostics {
	validating := r.Phase == eval.Validating
	if validating && isEmpty(n) {
		return nil // the module may be meant to be called, with a configuration from its caller
	}
	var block *hcl.Range
	if n.ProviderBlock != nil {
		block = &n.Range
	}
	config, diags := r.Scopes(n.Module)[0].Body(n.Body, eval.Bindings{})
	if !diags.HasErrors() {
		config, secrets := unmark(config)
		send := r.setup.Pool.Configure
		if validating {
			send = r.setup.Pool.Validate
		}
		reported, failures := send(r.calls, n.ProviderAddr, config)
		if failures.HasErrors() {
			return append(diags, failures...)
		}
		r.note(n.ProviderSchema.Config(), config, secrets.all())
		diags = append(diags, providers.Place(r.redact(reported), n.Body.Range, block)...)
	}
	if block == nil && diags.HasErrors() {
		for _, d := range diags {
			d.Subject, d.Context = nil, nil
		}
		diags = append(diags, problem.Error("Invalid provider configuration", nil,
			"%s does not work without arguments. Add a provider %q block to the root module.", n.ProviderAddr.Provider.ForDisplay(), n.ProviderAddr.Provider.Type)...)
	}
	return diags
}

func isEmpty(provider *graph.Node) bool {
	if provider.ProviderBlock == nil {
		return true
	}
	_, unexpected := provider.ProviderBlock.Body.Content(&hcl.BodySchema{})
	return !unexpected.HasErrors()
}
