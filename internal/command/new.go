package command

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/openapi"
	"github.com/plumb-tf/plumb/internal/scaffold"
)

// NewOptions are the flags that only new has.
type NewOptions struct{ Plumb, From, OpenAPI string }

// New writes the repository of a provider.
var New = Command{do: func(r *run) hcl.Diagnostics {
	const summary = "The provider was not created"
	project := scaffold.Project{Name: r.args[0], Parent: r.dir, Environ: r.env.Environ}
	err := project.Check()
	if err != nil {
		return failed(summary, err)
	}
	if r.New.From != "" && r.New.OpenAPI != "" {
		return failure(summary, "Give either -from or -openapi, as each supplies the provider's types.")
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
	var generated openapi.Start
	if r.New.OpenAPI != "" {
		if generated, err = openapi.New(r.path(r.New.OpenAPI), project.Name, project.Address()); err != nil {
			return failed(summary, err)
		}
		project.Generated = generated.Files
	}
	gaps, err := project.Write(r.ctx)
	if err != nil {
		return failed(summary, err)
	}
	if len(gaps) > 0 {
		r.warn("Part of the schema was not carried over", "  %s", strings.Join(gaps, "\n  "))
		r.flush()
	}
	dir := shellWord(resolve(r.Chdir, project.Module()))
	if project.Generated != nil {
		r.warnOfFlaws(generated.Report)
		return r.print(fmt.Sprintf("%s\nCreated %s. Its RESOURCES.md has the whole list, and plumb.hcl is yours to edit. To verify it against a test server:\n\n"+
			"    cd %s\n    export %s_ENDPOINT=URL %[4]s_HEADER='Authorization: ...'\n    plumb learn\n    go test ./...\n    plumb docs\n",
			generated.Report.Summary(), project.Module(), dir, project.EnvPrefix()))
	}
	return r.print(fmt.Sprintf("Created %s. Its README.md says what to write. To try it:\n\n    cd %s\n    go test ./...\n    plumb check .\n    plumb docs\n", project.Module(), dir))
}}
