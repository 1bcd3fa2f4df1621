package builtin

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

func remoteConfig(arguments string) cty.Value {
	return st.Value(remoteStateSchema.Object, `{backend = "local", `+arguments+`}`)
}

func TestRemoteState(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{stateFile, "my net/ü.tfstate", stateFile + ".d/dev/" + stateFile, "envs/dev/" + stateFile} {
		write(t, dir, name, fmt.Sprintf(`{"version": 4, "serial": 1, "lineage": "l", "outputs": {"file": {"value": %q, "type": "string", "sensitive": true}}}`, name))
	}
	write(t, dir, "empty", "")
	write(t, dir, "broken", "{")
	absolute := st.Expression(cty.StringVal(filepath.Join(dir, stateFile)))
	for arguments, want := range map[string]string{
		``:                                     `{"file" = "terraform.tfstate"}`,
		`workspace = "default"`:                `{"file" = "terraform.tfstate"}`,
		`config = {path = null}`:               `{"file" = "terraform.tfstate"}`,
		`config = {path = ` + absolute + `}`:   `{"file" = "terraform.tfstate"}`,
		`config = {path = "my net/ü.tfstate"}`: `{"file" = "my net/ü.tfstate"}`,
		`workspace = "dev"`:                    `{"file" = "terraform.tfstate.d/dev/terraform.tfstate"}`,
		`workspace = "dev", config = {path = "x", workspace_dir = "envs"}`: `{"file" = "envs/dev/terraform.tfstate"}`,
		`defaults = {file = 1, other = 2}`:                                 `{"file" = "terraform.tfstate", "other" = 2}`,

		`workspace = "prod"`:         "Unable to find remote state at workspace",
		`config = {path = "none"}`:   "Unable to find remote state at workspace",
		`config = {path = "empty"}`:  "Unable to find remote state at workspace",
		`config = {path = "broken"}`: "Unsupported state file format at ",
		`config = {path = ""}`:       "Invalid local state file path at ",
		`config = {pth = "x"}`:       "Invalid backend configuration at config",
		`config = {path = [1]}`:      "Invalid backend configuration at config",
		`config = "x"`:               "Invalid backend configuration at config",
		`backend = null`:             "Invalid backend configuration at backend",
		`defaults = "x"`:             "Invalid default values at defaults",
	} {
		result, diags := provider{dir: dir}.ReadDataSource(t.Context(), remoteStateType, client.DataSourceRequest{Config: remoteConfig(arguments)})
		var got string
		if diags.HasErrors() {
			got = summary(diags) + " at " + schema.FormatPath(diags[0].Path)
		} else {
			got = st.Expression(result.GetAttr("outputs"))
		}
		if got != want || result.IsNull() != diags.HasErrors() {
			t.Errorf("%s\ngot  %s\nwant %s", arguments, got, want)
		}
	}
}

func TestRemoteBackendsAreRefused(t *testing.T) {
	for _, arguments := range []string{`backend = "s3"`, `backend = "s3", config = {bucket = unknown}`} {
		diags := p.ValidateDataSource(t.Context(), remoteStateType, remoteConfig(arguments))
		if len(diags) != 1 || !strings.Contains(diags[0].Detail, "Terraform's and OpenTofu's job") {
			t.Errorf("%s gives %v", arguments, diags)
		}
	}
}

func TestUnknownSettingsAreCheckedLater(t *testing.T) {
	for _, arguments := range []string{`backend = unknown`, `config = unknown`, `config = {path = unknown}`, `defaults = unknown, workspace = unknown`} {
		if diags := p.ValidateDataSource(t.Context(), remoteStateType, remoteConfig(arguments)); diags != nil {
			t.Errorf("%s gives %v", arguments, diags)
		}
	}
}
