package command

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/inputs"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

func (r *run) loadOptions() config.Options {
	workspace, _ := r.workspace() // a command that needs it reports what is wrong with it
	return config.Options{
		DataDir: r.env.Getenv("TF_DATA_DIR"), Workspace: workspace,
		Inputs: func(root *config.Module) (map[string]config.Input, hcl.Diagnostics) {
			given, files, diags := inputs.Collect(r.dir, root, r.env.Environ, r.Variables)
			r.variableFiles = files
			return given, diags
		},
	}
}

func (r *run) loadConfig() hcl.Diagnostics {
	var diags hcl.Diagnostics
	r.config, diags = config.LoadWith(r.dir, r.loadOptions())
	return r.check(diags)
}

func (r *run) loadSnapshot(saved plan.Saved) hcl.Diagnostics {
	var diags hcl.Diagnostics
	r.config, diags = config.LoadSnapshot(saved.Files)
	return diags
}

// loadBackendConfig is for commands that need of the configuration only where the state is. They do
// without the modules if those are faulty or not installed, and without a faulty root module if that
// cannot be hiding a backend.
func (r *run) loadBackendConfig() hcl.Diagnostics {
	options := r.loadOptions()
	loaded, diags := config.LoadWith(r.dir, options)
	if diags.HasErrors() {
		options.RootOnly = true
		loaded, diags = config.LoadWith(r.dir, options)
	}
	r.config = loaded
	if !diags.HasErrors() {
		return nil
	}
	if slices.ContainsFunc(diags, func(d *hcl.Diagnostic) bool { return d.Subject == nil }) { // a file is unreadable
		return diags
	}
	for name, file := range loaded.Files {
		if mayNameBackend(name, file) {
			return diags
		}
	}
	r.config, _ = config.LoadSnapshot(nil)
	return nil
}

func mayNameBackend(name string, file *hcl.File) bool {
	parsed, diags := config.Parse(name, file.Bytes)
	if diags.HasErrors() || file.Bytes == nil {
		return true
	}
	blocks := func(body hcl.Body, headers ...hcl.BlockHeaderSchema) hcl.Blocks {
		content, _, more := body.PartialContent(&hcl.BodySchema{Blocks: headers})
		diags = append(diags, more...)
		return content.Blocks
	}
	type header = hcl.BlockHeaderSchema
	for _, settings := range blocks(parsed.Body, header{Type: "terraform"}) {
		label := []string{"type"}
		if len(blocks(settings.Body, header{Type: "backend", LabelNames: label}, header{Type: "state_store", LabelNames: label}, header{Type: "cloud"})) > 0 {
			return true
		}
	}
	return diags.HasErrors()
}
