package command

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/jsonout"
)

// Release returns the version of Plumb that this program was built from.
func Release() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if number, tagged := strings.CutPrefix(module.Version, "v"); tagged && module.Path == "github.com/plumb-tf/plumb" {
				return number
			}
		}
	}
	return "0.0.0-dev"
}

// Version shows the versions of Plumb and of the language that it speaks.
var Version = Command{do: func(r *run) hcl.Diagnostics {
	var selections map[addr.Provider]string
	if r.openFinder() == nil { // faulty settings are for the commands that need providers to report
		selections, _ = r.finder.Selections()
		r.finder.Close()
	}
	if r.finder = nil; r.JSON {
		return failed(unwritable, jsonout.Version(r.env.Stdout, Release(), selections))
	}
	var providers []string
	for provider, version := range selections {
		providers = append(providers, fmt.Sprintf("+ provider %s v%s\n", provider, version))
	}
	slices.Sort(providers)
	return r.print(fmt.Sprintf("Plumb v%s\non %s_%s\nfor the language of Terraform v%s\n%s", Release(), runtime.GOOS, runtime.GOARCH, contract.TerraformVersion, strings.Join(providers, "")))
}}
