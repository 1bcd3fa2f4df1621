package command

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/plan"
)

func (r *run) loadConfig() hcl.Diagnostics {
	var diags hcl.Diagnostics
	r.config, diags = config.Load(r.dir)
	return r.check(diags)
}

func (r *run) loadSnapshot(saved plan.Saved) hcl.Diagnostics {
	var diags hcl.Diagnostics
	if r.config, diags = config.LoadSnapshot(saved.Files); diags.HasErrors() {
		return diags
	}
	return nil // its warnings came with the plan
}

// loadBackendConfig is for commands that need of the configuration only where the state is. They
// go on with an empty one in place of a faulty one, if that cannot be hiding a backend.
func (r *run) loadBackendConfig() hcl.Diagnostics {
	loaded, diags := config.Load(r.dir)
	if r.config = loaded; !diags.HasErrors() {
		return nil
	}
	if slices.ContainsFunc(diags, func(d *hcl.Diagnostic) bool { return d.Subject == nil }) { // a file is unreadable
		return diags
	}
	for name, file := range loaded.Files {
		if !strings.Contains(name, "/") && mayNameBackend(name, file) {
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
