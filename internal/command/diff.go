package command

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schemadiff"
)

// Diff lists the changes between the schemas of two providers.
var Diff = Command{do: func(r *run) hcl.Diagnostics {
	if r.JSON {
		r.keepStdoutClean()
	}
	before, errs := r.describe(r.args[0])
	if errs != nil {
		return errs
	}
	after, errs := r.describe(r.args[1])
	if errs != nil {
		return errs
	}
	changes := schemadiff.Compare(before, after)
	if slices.ContainsFunc(changes, schemadiff.Change.IsBreaking) {
		r.outcome = FoundChanges
	}
	if r.JSON {
		return failed(unwritable, schemadiff.JSON(r.env.Stdout, changes))
	}
	return r.print(schemadiff.Text(changes))
}}

// describe asks a binary or a Go package for its schema, and for nothing else.
func (r *run) describe(path string) (*client.Schema, hcl.Diagnostics) {
	const summary = "Failed to load plugin schemas"
	if path == "" {
		// It would stand for the working directory, and an unset variable in a script would compare that with itself.
		return nil, failure(summary, "The provider's path is empty. Give an executable file or a Go package, such as \".\".")
	}
	if r.finder == nil {
		if errs := r.openFinder(); errs != nil {
			return nil, errs
		}
	}
	start, err := r.finder.Open(r.ctx, path)
	if err != nil {
		return nil, failed(summary, err)
	}
	schemas, err := r.started.track(start).Schema(r.ctx)
	if err != nil {
		return nil, failed(summary, fmt.Errorf("%s: %w", path, err))
	}
	return schemas, nil
}
