package command

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/config"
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
	if r.JSON {
		return failed(unwritable, jsonout.Version(r.env.Stdout, Release(), nil))
	}
	return r.print(fmt.Sprintf("Plumb v%s\non %s_%s\nfor the language of Terraform v%s\n", Release(), runtime.GOOS, runtime.GOARCH, config.LanguageVersion))
}}
