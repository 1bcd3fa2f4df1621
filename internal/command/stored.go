package command

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/state"
)

// What the holder of a lock is doing, in Terraform's words.
const (
	planning   = "OperationTypePlan"
	applying   = "OperationTypeApply"
	refreshing = "OperationTypeRefresh"
	importing  = "import"
)

// location is the state file that a command works on.
type location struct {
	workspace, path string
	missing         bool // set by readState
}

func (r *run) locate() (location, hcl.Diagnostics) {
	if r.config == nil {
		if errs := r.loadBackendConfig(); errs != nil {
			return location{}, errs
		}
	}
	b, errs := r.backend()
	at := location{workspace: b.workspace, path: b.pathOf(b.workspace)}
	if r.State != "" {
		at.path = r.path(r.State)
	}
	return at, errs
}

// readState reads the state without a lock. A missing one is empty.
func (r *run) readState() (location, *state.State, hcl.Diagnostics) {
	at, errs := r.locate()
	if errs != nil {
		return at, nil, errs
	}
	stored, warning, err := state.Inspect(at.path)
	if at.missing = errors.Is(err, fs.ErrNotExist); at.missing {
		return at, state.New(), nil
	}
	r.warnOfJournal(warning)
	return at, stored, failed("Failed to load state", err)
}

func (r *run) warnOfJournal(warning string) {
	if warning != "" {
		r.warn("State changed after an interrupted run", "%s", warning)
	}
}

// lockState opens the selected state until the command ends.
func (r *run) lockState(operation string) (location, *state.Store, hcl.Diagnostics) {
	if operation == applying && r.env.BeforeApply != nil {
		r.env.BeforeApply()
	}
	at, errs := r.locate()
	if errs != nil {
		return at, nil, errs
	}
	store, errs := r.openStore(at.path, operation, at.path+".backup")
	return at, store, errs
}

func (r *run) openStore(path, operation, backup string) (*state.Store, hcl.Diagnostics) {
	switch r.Backup {
	case "":
	case "-":
		backup = ""
	default:
		backup = r.path(r.Backup)
	}
	errs := r.claim(path, stateFile)
	if errs == nil && backup != "" {
		errs = r.claim(backup, r.backupFile(path))
	}
	if errs != nil {
		return nil, errs
	}
	store, err := state.Open(r.ctx, path, state.Options{
		NoLock: r.NoLock, LockTimeout: r.LockTimeout, Operation: operation, Backup: backup,
		Waiting: func() { r.view.Message("Acquiring state lock. This may take a few moments...") },
	})
	if _, locked := errors.AsType[*state.LockError](err); locked {
		return nil, failed("Error acquiring the state lock", err)
	} else if err != nil {
		return nil, failed("Failed to load state", err)
	}
	r.stores = append(r.stores, store)
	r.warnOfJournal(store.Warning())
	return store, nil
}

func (r *run) closeStores() (diags hcl.Diagnostics) {
	for _, store := range r.stores {
		if err := store.Close(); err != nil {
			diags = append(diags, failure("Failed to save state", "%s. %s", err, safeInJournal)...)
		}
	}
	r.stores = nil
	return diags
}

const safeInJournal = "Every finished operation is in the journal beside it, which Plumb's commands read. " +
	`Free some space or mend the cause, then run "plumb plan", which completes the state file, and so lets Terraform and OpenTofu read it again.`

// saveApplied stores the result of operations that cannot be taken back.
func (r *run) saveApplied(store *state.Store, final *state.State) hcl.Diagnostics {
	err := store.Save(final)
	if err == nil {
		return nil
	}
	if !store.Lost() {
		return failure("Failed to save state", "%s. %s", err, safeInJournal)
	}
	rescued := final.Clone()
	rescued.Lineage, rescued.Serial = store.State().Lineage, store.State().Serial+2 // past the journal's own
	path := r.rescuePath()
	rescue := state.WriteFile(path, rescued)
	if rescue != nil {
		var dir string
		if dir, rescue = os.MkdirTemp(cmp.Or(r.env.Getenv("TMPDIR"), os.TempDir()), "plumb-"); rescue == nil {
			path = filepath.Join(dir, filepath.Base(path))
			rescue = state.WriteFile(path, rescued)
		}
	}
	if rescue != nil {
		return failure("Failed to save state", "%s. No copy could be written either (%s). The last operations above may be missing from the state: import their objects.", err, rescue)
	}
	return failure("Failed to save state", "%s. The whole state is in %s. Before the next apply, copy that over the state file and delete the journal beside it.", err, path)
}

// rescuePath spares the state that an earlier run rescued.
func (r *run) rescuePath() string {
	path := r.path("errored.tfstate")
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = r.path(fmt.Sprintf("errored.%d.tfstate", n))
	}
}

func isRescued(name string) bool {
	return strings.HasPrefix(name, "errored.") && strings.HasSuffix(name, ".tfstate")
}
