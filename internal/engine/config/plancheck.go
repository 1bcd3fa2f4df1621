package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// CheckForPlan reports what needs no evaluation, but what Terraform refuses only when it plans and
// not when it validates. It is for a configuration that loaded without errors.
func (c *Config) CheckForPlan() hcl.Diagnostics {
	var r report
	for _, module := range c.Modules {
		for _, removed := range module.Removed {
			r.checkGone(c, module, removed)
		}
		for _, resource := range module.Resources {
			for _, trigger := range resource.ReplaceTriggeredBy {
				if !isAddress(trigger) {
					r.fail(trigger.Range(), "Invalid replace_triggered_by expression", "A trigger is an address, not a value to compute. Write only the resource, instance or attribute.")
				}
			}
		}
	}
	for _, i := range c.Root.Imports {
		r.checkImportTarget(c, i)
	}
	for _, requirement := range c.Root.Requirements {
		for alias := range requirement.Aliases {
			if c.Root.Providers[alias] == nil {
				r.fail(hcl.Range{}, "Undefined provider configuration",
					"At %s, configuration_aliases asks a caller for %s, but the root module has no caller. Add a provider block with that alias.", line(requirement.Range), alias)
			}
		}
	}
	return r.sorted()
}

func (r *report) checkGone(c *Config, module *Module, removed *Removed) {
	const stillDeclared = "The block at %s says that %s was removed. Delete one of the two."
	gone := removed.From.Config(module.Path)
	switch home := c.Modules[gone.Module]; {
	case home == nil:
	case removed.From.IsModule():
		r.fail(home.Call.Range, "Removed module still exists", stillDeclared, line(removed.Range), gone.Module)
	case home.Resources[gone.Resource] != nil:
		r.fail(home.Resources[gone.Resource].Range, "Removed resource still exists", stillDeclared, line(removed.Range), gone)
	}
}

// isAddress reports whether an expression has only names and keys.
func isAddress(expr hcl.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.IndexExpr:
		return isAddress(expr.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		return isAddress(expr.Source)
	}
	_, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	return ok
}
