// Package jsonout writes Terraform's JSON documents and its machine-readable log.
package jsonout

import (
	"errors"
	"io"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

var errUnwritten = errors.New("not written yet")

// Log is the view of -json: one message a line.
type Log struct{ render.View }

// NewLog starts a log with its version message, which names this version of Plumb.
func NewLog(w io.Writer, plumbVersion string) *Log { return &Log{} }

// Plan writes "show -json" for a saved plan and the configuration that it was made from.
func Plan(w io.Writer, p *plan.Plan, c *config.Config, schemas render.Schemas) error {
	return errUnwritten
}

// State writes "show -json" for a state, which may be nil.
func State(w io.Writer, s *state.State, schemas render.Schemas) error { return errUnwritten }

// Outputs writes "output -json".
func Outputs(w io.Writer, outputs map[string]state.Output) error { return errUnwritten }

// Value writes "output -json NAME".
func Value(w io.Writer, v cty.Value) error { return errUnwritten }

// Validation writes "validate -json". The files, which may be nil, give the snippets.
func Validation(w io.Writer, diags hcl.Diagnostics, files map[string]*hcl.File) error {
	return errUnwritten
}

// ProviderSchemas writes "providers schema -json".
func ProviderSchemas(w io.Writer, providers []addr.Provider, schemas render.Schemas) error {
	return errUnwritten
}

// Version writes "version -json", with the version of each provider that init selected.
func Version(w io.Writer, plumbVersion string, selections map[addr.Provider]string) error {
	return errUnwritten
}
