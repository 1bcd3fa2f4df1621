package command

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/state"
)

const (
	defaultWorkspace = "default"
	stateName        = "terraform.tfstate"
	selectionName    = "environment"
	workspaceEnv     = "TF_WORKSPACE"
)

// backend says where the state of each workspace is, and which is selected.
type backend struct {
	defaultPath, workspaceDir string
	workspace                 string
}

func (b backend) pathOf(workspace string) string {
	if workspace == defaultWorkspace {
		return b.defaultPath
	}
	return filepath.Join(b.workspaceDir, workspace, stateName)
}

// backend follows the loading of the configuration.
func (r *run) backend() (backend, hcl.Diagnostics) {
	if r.config.RemoteState != nil {
		return backend{}, r.config.RemoteState
	}
	recorded, errs := r.recordedBackend()
	if errs != nil {
		return backend{}, errs
	}
	for _, pair := range [][2]string{{r.config.StatePath, recorded.Path}, {r.config.WorkspaceDir, recorded.WorkspaceDir}} {
		if pair[0] != "" && pair[1] != "" && r.path(pair[0]) != r.path(pair[1]) {
			return backend{}, failure("Backend initialization required",
				"The backend block says %q, but this directory was initialized with %q, where the state may still be. "+
					`Run "terraform init -migrate-state", or move the state yourself and delete %s.`, pair[0], pair[1], r.dataPath(stateName))
		}
	}
	workspace, errs := r.workspace()
	b := backend{
		r.path(cmp.Or(r.config.StatePath, recorded.Path, stateName)),
		r.path(cmp.Or(r.config.WorkspaceDir, recorded.WorkspaceDir, stateName+".d")),
		workspace,
	}
	if errs == nil && recorded == (localSettings{}) {
		errs = r.checkStateWasMoved(b)
	}
	return b, errs
}

// checkStateWasMoved refuses a new backend block that names no state yet, while the usual file has objects.
// A plan from the empty state would create them all again.
func (r *run) checkStateWasMoved(b backend) hcl.Diagnostics {
	usual := backend{defaultPath: r.path(stateName), workspaceDir: r.path(stateName + ".d")}
	from, to := usual.pathOf(b.workspace), b.pathOf(b.workspace)
	if _, err := os.Stat(to); from == to || err == nil {
		return nil
	}
	if left, err := state.Read(from); err != nil || len(left.Objects) == 0 {
		return nil
	}
	return failure("Backend initialization required",
		`The backend block keeps the state in %s, which does not exist, but %s has objects. Move that file there, or run "terraform init -migrate-state".`, to, from)
}

type localSettings struct {
	Path         string `json:"path"`
	WorkspaceDir string `json:"workspace_dir"`
}

// recordedBackend reads what Terraform's or OpenTofu's init noted. It knows of a backend whose
// block has since been removed, and of settings given as -backend-config.
func (r *run) recordedBackend() (settings localSettings, errs hcl.Diagnostics) {
	path := r.dataPath(stateName)
	data, err := readText(path)
	var record struct {
		Backend struct {
			Type   string
			Config json.RawMessage
		}
		Store struct{ Type string } `json:"state_store"`
	}
	if len(data) > 0 {
		err = json.Unmarshal(data, &record)
	}
	if kind := cmp.Or(record.Store.Type, record.Backend.Type); kind != "" && kind != "local" {
		return settings, failure("Unsupported backend type",
			"%s says that the state is in the %q backend, and Plumb keeps only local state. Use Terraform or OpenTofu here, "+
				`or remove the backend block and run "terraform init -migrate-state" to fetch the state. `+
				"To work on a separate, local state, set TF_DATA_DIR to another directory.", path, kind)
	}
	if err == nil && record.Backend.Config != nil {
		err = json.Unmarshal(record.Backend.Config, &settings)
	}
	if err != nil {
		return settings, failure("Failed to load the backend state file",
			"%s says where the state is, and cannot be read: %s. If the state is local, delete that file.", path, err)
	}
	return settings, nil
}

// readText reads a small file that may be absent.
func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff"))), err
}

func (r *run) workspace() (string, hcl.Diagnostics) {
	if name := r.env.Getenv(workspaceEnv); name != "" {
		return name, checkWorkspaceName(name, " in "+workspaceEnv)
	}
	path := r.dataPath(selectionName)
	data, err := readText(path)
	if err != nil {
		return "", failed("Error selecting workspace", err)
	}
	name := cmp.Or(string(data), defaultWorkspace)
	return name, checkWorkspaceName(name, " in "+path)
}

func checkWorkspaceName(name, where string) hcl.Diagnostics {
	if name != url.PathEscape(name) || strings.Trim(name, ".") == "" {
		return failure("Invalid workspace name", "The name %q%s is not allowed. Use letters, digits, hyphens and underscores.", name, where)
	}
	return nil
}
