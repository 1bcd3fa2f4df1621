package command

import (
	"fmt"
	"maps"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/install"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Init makes the providers of the configuration and the state ready.
var Init = Command{logs: true, do: func(r *run) hcl.Diagnostics {
	if errs := r.loadConfig(); errs != nil {
		return errs
	}
	stored := state.New()
	if !r.NoBackend {
		var errs hcl.Diagnostics
		if _, stored, errs = r.readState(); errs != nil {
			return errs
		}
	}
	needs := r.needs(stored)
	maps.DeleteFunc(needs, func(provider addr.Provider, _ version.Constraints) bool {
		return provider == addr.Builtin || r.inProcess(provider) != nil
	})
	if r.config.Empty() && len(needs) == 0 {
		r.view.Message("Plumb initialized in an empty directory!\n\nWrite a .tf file to begin.")
		return nil
	}
	if errs := r.openFinder(); errs != nil {
		return errs
	}
	installed, diags := r.finder.Init(needs, r.PluginDirs, r.Upgrade)
	for _, one := range installed {
		r.view.Message(describeInstalled(one))
	}
	if errs := r.check(diags); errs != nil {
		return errs
	}
	r.flush()
	r.view.Message("Plumb has been successfully initialized!")
	return nil
}}

func describeInstalled(one install.Installed) string {
	switch name := one.Provider.ForDisplay(); {
	case one.Version == "":
		return fmt.Sprintf("- Using %s from %s", name, one.Source)
	case one.Reused:
		return fmt.Sprintf("- Using previously-installed %s v%s", name, one.Version)
	default:
		return fmt.Sprintf("- Installed %s v%s from %s", name, one.Version, one.Source)
	}
}
