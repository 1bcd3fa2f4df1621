package command

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/privatefile"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

// workspaces returns the backend and the names of its workspaces, the default one first.
// It checks the name that the command was given, if any.
func (r *run) workspaces() (backend, []string, hcl.Diagnostics) {
	for _, name := range r.args {
		if errs := checkWorkspaceName(name, ""); errs != nil {
			return backend{}, nil, errs
		}
	}
	if errs := r.loadBackendConfig(); errs != nil {
		return backend{}, nil, errs
	}
	b, errs := r.backend()
	if errs != nil {
		return b, nil, errs
	}
	entries, err := os.ReadDir(b.workspaceDir)
	if err != nil && !os.IsNotExist(err) {
		return b, nil, failed("Failed to list workspaces", err)
	}
	names := []string{defaultWorkspace}
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != defaultWorkspace {
			names = append(names, entry.Name())
		}
	}
	return b, names, nil
}

// WorkspaceShow shows the name of the selected workspace.
var WorkspaceShow = Command{do: func(r *run) hcl.Diagnostics {
	name, errs := r.workspace()
	if errs != nil {
		return errs
	}
	return r.printLine(name)
}}

// WorkspaceList lists the workspaces, and stars the selected one.
var WorkspaceList = Command{do: func(r *run) hcl.Diagnostics {
	b, names, errs := r.workspaces()
	if errs != nil {
		return errs
	}
	var lines strings.Builder
	for _, name := range names {
		mark := "  "
		if name == b.workspace {
			mark = "* "
		}
		lines.WriteString(mark + name + "\n")
	}
	if lines.WriteString("\n"); r.env.Getenv(workspaceEnv) != "" {
		lines.WriteString("The active workspace is being overridden using the " + workspaceEnv + " environment\nvariable.\n")
	}
	return r.print(lines.String())
}}

// WorkspaceNew creates and selects a workspace: an empty one, or a copy of State.
var WorkspaceNew = Command{do: func(r *run) hcl.Diagnostics {
	b, names, errs := r.workspaces()
	if errs != nil {
		return errs
	}
	if name := r.args[0]; slices.Contains(names, name) {
		return failure(fmt.Sprintf("Workspace %q already exists", name), "To use it, run: plumb workspace select %s", shellWord(name))
	}
	return r.createWorkspace(b, r.args[0])
}}

func (r *run) createWorkspace(b backend, name string) hcl.Diagnostics {
	if errs := r.checkSelectable(name); errs != nil {
		return errs
	}
	const summary = "Failed to create workspace"
	if r.State != "" {
		first, err := state.Read(r.path(r.State))
		if err != nil {
			return failed(summary, err)
		}
		store, errs := r.openStore(b.pathOf(name), "workspace-new", "")
		if errs != nil {
			return errs
		}
		if present := store.State(); present.Lineage != "" || len(present.Objects) > 0 { // behind a link, say
			return failure(summary, "%s holds a state already, and is left as it is. Choose another name.", b.pathOf(name))
		}
		if err := store.Save(first); err != nil {
			return failed(summary, err)
		}
	}
	if err := os.MkdirAll(filepath.Dir(b.pathOf(name)), 0o755); err != nil {
		return failed(summary, err)
	}
	return r.selectWorkspace(name, "Created and switched to workspace %q!")
}

// WorkspaceSelect selects a workspace.
var WorkspaceSelect = Command{do: func(r *run) hcl.Diagnostics {
	b, names, errs := r.workspaces()
	if errs != nil {
		return errs
	}
	name := r.args[0]
	if errs := r.checkSelectable(name); errs != nil {
		return errs
	}
	switch {
	case slices.Contains(names, name):
		return r.selectWorkspace(name, "Switched to workspace %q.")
	case r.OrCreate:
		return r.createWorkspace(b, name)
	}
	return noWorkspace(name, names)
}}

func noWorkspace(name string, names []string) hcl.Diagnostics {
	return failure(fmt.Sprintf("Workspace %q doesn't exist", name), `"plumb workspace list" shows those that do, and "plumb workspace new" makes one.%s`, suggest.Closest(name, names))
}

func (r *run) checkSelectable(name string) hcl.Diagnostics {
	if forced := r.env.Getenv(workspaceEnv); forced != "" && forced != name {
		return failure("Workspace is overridden", "%s selects %q. Unset it, or set it to %q.", workspaceEnv, forced, name)
	}
	return nil
}

func (r *run) selectWorkspace(name, done string) hcl.Diagnostics {
	err := os.MkdirAll(r.dataPath(""), 0o755)
	if err == nil {
		err = privatefile.Write(r.dataPath(selectionName), []byte(name))
	}
	if err != nil {
		return failed("Error selecting workspace", err)
	}
	return r.printLine(fmt.Sprintf(done, name))
}

// WorkspaceDelete deletes a workspace that is not selected and, unless forced, manages nothing.
var WorkspaceDelete = Command{do: func(r *run) hcl.Diagnostics {
	b, names, errs := r.workspaces()
	if errs != nil {
		return errs
	}
	name := r.args[0]
	switch {
	case !slices.Contains(names, name):
		return noWorkspace(name, names)
	case name == b.workspace:
		return failure(fmt.Sprintf("Workspace %q is your active workspace", name), "Select another, then delete this one.")
	case name == defaultWorkspace:
		return failure("Cannot delete the default workspace", `It always exists. "plumb destroy" empties it.`)
	}
	store, errs := r.openStore(b.pathOf(name), "workspace-delete", "")
	if errs != nil {
		return errs
	}
	if store.Warning() != "" { // the journal may have objects to set aside
		if err := store.Save(store.State()); err != nil {
			return failed("Failed to save state", err)
		}
	}
	if other := otherState(b, name); other != "" {
		return failure("Workspace holds another state", "%s records objects that may exist, and would be deleted with workspace %q. Move that file elsewhere, or delete it.", other, name)
	}
	if managed := managedObjects(store.State()); len(managed) > 0 {
		if !r.Force {
			return failure("Workspace is not empty", "Workspace %q manages:%s\n\nDestroy these first, or pass -force to forget them.", name, strings.Join(managed, ""))
		}
		r.warn("Workspace was not empty", "These objects may still exist, and nothing manages them now:%s", strings.Join(managed, ""))
	}
	if errs := r.closeStores(); errs != nil { // Windows deletes no open file
		return errs
	}
	if err := os.RemoveAll(filepath.Dir(b.pathOf(name))); err != nil {
		return failed("Failed to delete workspace", err)
	}
	return r.printLine(fmt.Sprintf("Deleted workspace %q!", name))
}}

func managedObjects(s *state.State) (lines []string) {
	for _, at := range s.Addresses() {
		if at.Mode == addr.Managed {
			lines = append(lines, "\n  - "+at.String())
		}
	}
	return lines
}

// otherState returns a state with objects that lies in a workspace's directory and is not that
// workspace's own or a backup, such as one recovered from a journal. It returns "" if there is none.
func otherState(b backend, workspace string) (found string) {
	own := b.pathOf(workspace)
	_ = filepath.WalkDir(filepath.Dir(own), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || path == own && !sameFile(own, b.defaultPath) || hasEnding(path, ".backup") {
			return nil //nolint:nilerr // the deletion reports what cannot be read
		}
		if stored, err := state.Read(path); err == nil && len(managedObjects(stored)) > 0 {
			found = path
		}
		return nil
	})
	return found
}
