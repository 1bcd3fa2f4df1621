package command

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/scaffold"
)

// NewOptions are the flags that only new has.
type NewOptions struct{ Plumb, From string }

// New writes the repository of a provider.
var New = Command{do: func(r *run) hcl.Diagnostics {
	const summary = "The provider was not created"
	project := scaffold.Project{Name: r.args[0], Parent: r.dir, Environ: r.env.Environ}
	err := project.Check()
	if err != nil {
		return failed(summary, err)
	}
	if r.New.Plumb != "" {
		project.Plumb, err = scaffold.Clone(filepath.Clean(r.path(r.New.Plumb)))
	} else {
		project.Plumb, err = scaffold.Own()
	}
	if err != nil {
		return failed(summary, err)
	}
	if r.New.From != "" {
		var errs hcl.Diagnostics
		if project.From, errs = r.describe(r.New.From); errs != nil {
			return errs
		}
	}
	gaps, err := project.Write(r.ctx)
	if err != nil {
		return failed(summary, err)
	}
	if len(gaps) > 0 {
		r.warn("Part of the schema was not carried over", "  %s", strings.Join(gaps, "\n  "))
		r.flush()
	}
	return r.print(fmt.Sprintf("Created %s. Its README.md says what to write. To try it:\n\n    cd %s\n    go test ./...\n    plumb check .\n    plumb docs\n",
		project.Module(), shellWord(resolve(r.Chdir, project.Module()))))
}}
