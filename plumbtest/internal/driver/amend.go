package driver

import "github.com/plumb-tf/plumb/internal/workspace"

// amend returns the job with its configuration's files edited.
func (job Job) amend(edit func(files map[string]string)) (Job, Diagnostics) {
	files := workspace.Files(job.Config)
	edit(files)
	amended, diags := workspace.Parse(files)
	if diags.HasErrors() {
		return job, failure("plumbtest cannot add to the configuration", diags)
	}
	job.Config = amended
	return job, nil
}
