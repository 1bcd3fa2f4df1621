package command

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/openapi"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/internal/schemadiff"
)

// GenerateOptions are the flags that only generate has.
type GenerateOptions struct{ Check, AllowBreaking bool }

const notGenerated = "Nothing was generated"

// Generate rewrites the generated files of a provider from its document, mapping and learned facts.
var Generate = Command{do: func(r *run) hcl.Diagnostics {
	project, err := openapi.Load(r.dir)
	if err != nil {
		return r.mappingFailed(notGenerated, err)
	}
	changes, err := project.Changes()
	if err != nil {
		return r.mappingFailed(notGenerated, err)
	}
	r.warnOfFlaws(changes.Report)
	if len(changes.Files) == 0 {
		return r.printLine("The generated files are current.")
	}
	if r.Generate.Check {
		r.outcome = FoundChanges
		return r.print(listChanges(changes, "missing", "stale", "left over") + "\nThe generated files are out of date. Run plumb generate without -check.\n")
	}
	if !r.Generate.AllowBreaking && changes.HadSource && changes.ChangeSource() {
		if errs := r.refuseBreaking(changes); errs != nil {
			return errs
		}
	}
	if err := changes.Write(); err != nil {
		return failed("Not all files were generated", err)
	}
	return r.print(listChanges(changes, "created", "rewritten", "removed"))
}}

// mappingFailed keeps the places of a mapping's errors, and has them quote their lines.
func (r *run) mappingFailed(summary string, err error) hcl.Diagnostics {
	diags, ok := errors.AsType[hcl.Diagnostics](err)
	if !ok {
		return failed(summary, err)
	}
	if content, err := os.ReadFile(r.path(mapping.FileName)); err == nil {
		file, _ := hclsyntax.ParseConfig(content, mapping.FileName, hcl.InitialPos)
		r.config = &config.Config{Files: map[string]*hcl.File{mapping.FileName: file}}
	}
	return diags
}

func (r *run) warnOfFlaws(report openapi.Report) {
	const most = 10
	flaws := report.Flaws()
	if len(flaws) > most {
		flaws = append(flaws[:most], fmt.Sprintf("and %d more, which RESOURCES.md lists", len(flaws)-most))
	}
	if len(flaws) > 0 {
		r.warn("Parts of the document cannot be read", "  %s", strings.Join(flaws, "\n  "))
		r.flush()
	}
}

func listChanges(changes *openapi.Changes, created, rewritten, removed string) string {
	var list strings.Builder
	for _, f := range changes.Files {
		word := rewritten
		if f.IsNew {
			word = created
		} else if f.Content == nil {
			word = removed
		}
		fmt.Fprintf(&list, "%s: %s\n", f.Path, word)
	}
	return list.String()
}

// refuseBreaking builds the provider as it is and as it would be, so that the author's own declarations count too.
func (r *run) refuseBreaking(changes *openapi.Changes) hcl.Diagnostics {
	const override = "To generate it all the same, run: plumb generate -allow-breaking"
	before, errs := r.describe(".")
	if r.ctx.Err() != nil {
		return failure(notGenerated, "It was interrupted.")
	}
	if errs != nil {
		r.warn("Breaking changes were not looked for", "The provider does not build or start as it is, so there was no schema to compare with. Compare with your last release: plumb diff OLD_BINARY .")
		r.flush()
		return nil
	}
	scratch, err := os.MkdirTemp("", "plumb-generate-")
	if err != nil {
		return failed(notGenerated, err)
	}
	defer os.RemoveAll(scratch)
	program, err := changes.Build(r.ctx, scratch, r.env.Environ)
	if err != nil {
		return failure(notGenerated, "The provider would not build. %v\n\n%s", err, override)
	}
	after, errs := r.describe(program)
	if errs != nil {
		return append(errs, failure(notGenerated, "The provider would not start. %s", override)...)
	}
	breaking := slices.DeleteFunc(schemadiff.Compare(before, after), func(c schemadiff.Change) bool { return !c.IsBreaking() })
	if len(breaking) == 0 {
		return nil
	}
	var list strings.Builder
	for _, change := range breaking {
		fmt.Fprintf(&list, "  %s\n", change)
	}
	return failure(notGenerated, "These changes would break what the provider's users have:\n\n%s\n%s", &list, override)
}
