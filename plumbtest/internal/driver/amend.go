package driver

import (
	"github.com/plumb-tf/plumb/internal/engine/config"
)

// amend returns the job with its configuration's files edited. The bytes of a file are not edit's to change.
func (job Job) amend(edit func(files map[string][]byte)) (Job, Diagnostics) {
	files := map[string][]byte{}
	for name, file := range job.Config.Files {
		files[name] = file.Bytes
	}
	edit(files)
	amended, diags := config.LoadSnapshot(files)
	if diags.HasErrors() {
		return job, failure("plumbtest cannot add to the configuration", diags)
	}
	job.Config = amended
	return job, nil
}
