package builtin

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/schema"
)

const (
	remoteStateType = "terraform_remote_state"
	invalidBackend  = "Invalid backend configuration"
	stateFile       = "terraform.tfstate"
)

var remoteStateSchema = &schema.Resource{Object: schema.NewObject(
	&schema.Field{Name: "backend", Type: cty.String, Required: true, Docs: schema.Docs{Description: `The kind of backend that holds the state. Only "local" is supported.`}},
	&schema.Field{Name: "config", Type: cty.DynamicPseudoType, Optional: true, Docs: schema.Docs{Description: "The backend's settings: path and workspace_dir."}},
	&schema.Field{Name: "defaults", Type: cty.DynamicPseudoType, Optional: true, Docs: schema.Docs{Description: "Values for the outputs that the state lacks."}},
	&schema.Field{Name: "outputs", Type: cty.DynamicPseudoType, Computed: true, Docs: schema.Docs{Description: "The outputs of the state's root module."}},
	&schema.Field{Name: "workspace", Type: cty.String, Optional: true, Docs: schema.Docs{Description: "The workspace whose state is read."}},
)}

func (provider) ValidateDataSource(_ context.Context, typeName string, config cty.Value) (diags client.Diagnostics) {
	if typeName != remoteStateType {
		return unsupported(typeName)
	}
	if config.GetAttr("backend").IsKnown() {
		_, diags = backendSettings(config)
	}
	if defaults := config.GetAttr("defaults"); defaults.Type() != cty.DynamicPseudoType && !ctyvalue.IsMapping(defaults.Type()) {
		diags = append(diags, failure("defaults", "Invalid default values", "Give the defaults as an object, such as { name = \"value\" }, not as a %s.", defaults.Type().FriendlyName())...)
	}
	return diags
}

// backendSettings returns the settings of the local backend that are set, once all are known.
func backendSettings(config cty.Value) (map[string]string, client.Diagnostics) {
	if !config.GetAttr("backend").RawEquals(cty.StringVal("local")) {
		return nil, failure("backend", invalidBackend, "Plumb reads only the \"local\" backend: remote backends are Terraform's and OpenTofu's job. "+
			"Run this configuration with one of them, or save the state with \"terraform state pull\" and read that file with backend = \"local\".")
	}
	given := config.GetAttr("config")
	if given.IsNull() || !given.IsWhollyKnown() {
		return nil, nil
	}
	if !ctyvalue.IsMapping(given.Type()) {
		return nil, failure("config", invalidBackend, "Give the settings as an object, such as { path = \"../network/terraform.tfstate\" }, not as a %s.", given.Type().FriendlyName())
	}
	settings := map[string]string{}
	for key, v := range given.Elements() {
		name := key.AsString()
		summaryIfEmpty, valid := map[string]string{"path": "Invalid local state file path", "workspace_dir": "Invalid local workspace directory path"}[name]
		switch text, err := convert.Convert(v, cty.String); {
		case !valid:
			return nil, failure("config", invalidBackend, "The local backend has the settings path and workspace_dir, but no %q.", name)
		case err != nil:
			return nil, failure("config", invalidBackend, "The setting %s must be a string, not a %s.", name, v.Type().FriendlyName())
		case text.IsNull():
		case text.AsString() == "":
			return nil, failure("", summaryIfEmpty, "The setting %s is empty. Give a path, or leave the setting out.", name)
		default:
			settings[name] = text.AsString()
		}
	}
	return settings, nil
}

func (p provider) ReadDataSource(ctx context.Context, typeName string, request client.DataSourceRequest) (cty.Value, client.Diagnostics) {
	failed := cty.NullVal(remoteStateSchema.Type)
	if diags := p.ValidateDataSource(ctx, typeName, request.Config); diags.HasErrors() {
		return failed, diags
	}
	stored, diags := readState(p.statePath(request.Config))
	if diags.HasErrors() {
		return failed, diags
	}
	outputs := map[string]cty.Value{}
	if defaults := request.Config.GetAttr("defaults"); !defaults.IsNull() {
		maps.Copy(outputs, defaults.AsValueMap())
	}
	for name, output := range stored.Outputs {
		outputs[name] = output.Value
	}
	result := request.Config.AsValueMap()
	result["outputs"] = cty.ObjectVal(outputs)
	return cty.ObjectVal(result), nil
}

func (p provider) statePath(config cty.Value) string {
	settings, _ := backendSettings(config)
	path := cmp.Or(settings["path"], stateFile)
	if workspace := config.GetAttr("workspace"); !workspace.IsNull() && workspace.AsString() != "default" && workspace.AsString() != "" {
		path = filepath.Join(cmp.Or(settings["workspace_dir"], stateFile+".d"), workspace.AsString(), stateFile)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.dir, path)
}

func readState(path string) (*state.State, client.Diagnostics) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil, failure("workspace", "Unable to find remote state", "There is no state at %s. Apply the configuration that writes it first, or correct the path or the workspace.", path)
	}
	stored, err := state.Read(path)
	if err != nil {
		return nil, failure("", "Unsupported state file format", "%s.", err)
	}
	return stored, nil
}
