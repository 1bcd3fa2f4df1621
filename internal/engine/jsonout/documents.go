// Package jsonout writes Terraform's JSON documents and its machine-readable log.
package jsonout

import (
	"encoding/json"
	"io"
	"runtime"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/render/tree"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// Outputs writes "output -json".
func Outputs(w io.Writer, outputs map[string]state.Output) error {
	return writeIndented(w, outputValues(outputs))
}

// Value writes "output -json NAME".
func Value(w io.Writer, v cty.Value) error { return write(w, valueJSON(v)) }

// Validation writes "validate -json". The files, which may be nil, give the snippets.
func Validation(w io.Writer, diags hcl.Diagnostics, files map[string]*hcl.File) error {
	document := struct {
		FormatVersion string       `json:"format_version"`
		Valid         bool         `json:"valid"`
		Errors        int          `json:"error_count"`
		Warnings      int          `json:"warning_count"`
		Diagnostics   []diagnostic `json:"diagnostics"`
	}{FormatVersion: "1.0", Valid: !diags.HasErrors(), Diagnostics: []diagnostic{}}
	for _, report := range render.Reports(diags, files) {
		if report.Severity == hcl.DiagWarning {
			document.Warnings++
		} else {
			document.Errors++
		}
		document.Diagnostics = append(document.Diagnostics, newDiagnostic(report))
	}
	return writeIndented(w, document)
}

// Version writes "version -json", with the version of each provider that init selected.
func Version(w io.Writer, plumbVersion string, selections map[addr.Provider]string) error {
	versions := map[string]string{}
	for provider, version := range selections {
		versions[provider.String()] = version
	}
	return writeIndented(w, struct {
		Terraform  string            `json:"terraform_version"`
		Plumb      string            `json:"plumb_version"`
		Platform   string            `json:"platform"`
		Selections map[string]string `json:"provider_selections"`
		Outdated   bool              `json:"terraform_outdated"`
	}{contract.TerraformVersion, plumbVersion, runtime.GOOS + "_" + runtime.GOARCH, versions, false})
}

type output struct {
	Sensitive bool            `json:"sensitive"`
	Type      *cty.Type       `json:"type,omitempty"`
	Value     json.RawMessage `json:"value,omitempty"`
	Action    string          `json:"action,omitempty"`
}

func newOutput(v cty.Value, sensitive bool) output {
	return output{Sensitive: sensitive, Type: new(v.Type()), Value: valueJSON(v)}
}

func outputValues(outputs map[string]state.Output) map[string]output {
	values := make(map[string]output, len(outputs))
	for name, stored := range outputs {
		values[name] = newOutput(stored.Value, stored.Sensitive)
	}
	return values
}

func valueJSON(v cty.Value) json.RawMessage { return tree.New(v, nil).AppendJSON(nil) }

// keyJSON is nil for the key of an only instance.
func keyJSON(key addr.Key) json.RawMessage {
	if key == addr.NoKey {
		return nil
	}
	return valueJSON(key.Value())
}

func write(w io.Writer, document any) error { return json.NewEncoder(w).Encode(document) }

func writeIndented(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}
