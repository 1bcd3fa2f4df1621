package command

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// One rule guards every path that a user names for writing. A file with content is overwritten only
// by a later one of its kind. One without is written unless its name gives it another purpose.

// fileKind is what a command means to write at a path.
type fileKind struct {
	name     string
	reserved func(path string) bool // beyond the names that no kind may take
	replaces func(path string) bool // whether the content there is an earlier one of this kind
}

// reservedEndings are those of the configuration's files, and of the files that go with a state.
var reservedEndings = []string{
	".tf", ".tf.json", ".tofu", ".tofu.json", ".tfvars", ".tfvars.json", ".tfbackend", ".tftest.hcl", ".lock.hcl",
	".journal", ".lock.info",
}

func hasEnding(path string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(path), ending) })
}

// claim refuses a path at which a file of this kind would destroy or pass for another, or which
// the command writes already.
func (r *run) claim(path string, kind fileKind) hcl.Diagnostics {
	refuse := func(cause string) hcl.Diagnostics {
		return failure("Invalid "+kind.name+" file", "%s %s, so nothing was written. Give the %s another name.", path, cause, kind.name)
	}
	info, err := os.Stat(path)
	taken := slices.Concat(r.claimed, []string{r.dataPath(stateName), r.dataPath(selectionName)})
	for _, flag := range r.Variables {
		if flag.File {
			taken = append(taken, r.path(flag.Text))
		}
	}
	reserved := func(name string) bool { return hasEnding(name, reservedEndings...) || kind.reserved(name) }
	switch {
	case err == nil && info.IsDir():
		return refuse("is a directory")
	case err == nil && !info.Mode().IsRegular(): // such as /dev/null
		return nil
	case slices.ContainsFunc(taken, func(other string) bool { return sameFile(other, path) }):
		return refuse("has another use in this command")
	case err == nil && info.Size() > 0 && !kind.replaces(path):
		return refuse("holds something other than an earlier " + kind.name + " that may be replaced")
	case (err != nil || info.Size() == 0) && (reserved(path) || reserved(realPath(path))):
		return refuse("has the name of a part of a configuration or its state")
	}
	r.claimed = append(r.claimed, path)
	return nil
}

func (r *run) planFile() fileKind {
	return fileKind{
		name:     "plan",
		reserved: func(path string) bool { return r.isLiveState(path) || hasEnding(path, ".tfstate", ".backup") },
		replaces: func(path string) bool { return isPlumbPlan(path) || isTerraformPlan(path) },
	}
}

// isPlumbPlan counts a damaged plan too, and one of a later format.
func isPlumbPlan(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, 32)
	n, _ := f.Read(start)
	_, err = plan.Decode(bytes.NewReader(start[:n]))
	return !errors.Is(err, plan.ErrNotPlan) && !bytes.HasPrefix(start, []byte("PK"))
}

func isTerraformPlan(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer archive.Close()
	_, err = fs.Stat(archive, "tfplan")
	return err == nil
}

// stateFile leaves most content to be judged when it is read, which says better what is wrong with it.
var stateFile = fileKind{
	name:     "state",
	reserved: func(string) bool { return false },
	replaces: func(path string) bool {
		if !hasEnding(path, reservedEndings...) && !hasEnding(realPath(path), reservedEndings...) {
			return true
		}
		stored, err := state.Read(path)
		return err == nil && stored.Lineage != ""
	},
}

// backupFile is a backup of the state at a path. The one that has that state's own name for a backup
// is replaced whatever it holds, as a damaged or outdated one must not stop an apply.
func (r *run) backupFile(of string) fileKind {
	isLive := func(path string) bool { return r.isLiveState(path) || r.isLiveState(realPath(path)) }
	return fileKind{
		name:     "backup",
		reserved: r.isLiveState,
		replaces: func(path string) bool {
			if realPath(path) == filepath.Join(realPath(filepath.Dir(of)), filepath.Base(of)+".backup") {
				return true
			}
			earlier, err := state.Read(path)
			if err != nil || earlier.Lineage == "" || isLive(path) {
				return false
			}
			current, err := state.Read(of)
			if err != nil || current.Lineage == "" {
				return true // there is nothing to back up
			}
			// A copy that has gone its own way has the same lineage, and may have the same serial.
			return earlier.Lineage == current.Lineage && (earlier.Serial < current.Serial || earlier.Serial == current.Serial && state.Equal(earlier, current))
		},
	}
}

// isLiveState reports whether a path is where some workspace has its state, names a state that is
// the only record of its objects, or has beside it what a command on a state leaves.
func (r *run) isLiveState(path string) bool {
	b, _ := r.backend()
	dir, name := filepath.Split(path)
	if sameFile(path, b.defaultPath) || strings.EqualFold(name, stateName) || hasEnding(name, state.RecoveredSuffix) || isRescued(name) {
		return true
	}
	left := regexp.MustCompile(`^(\.\d+)?\.backup$|^\.journal$`)
	entries, _ := os.ReadDir(filepath.Clean(dir))
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		ending, beside := strings.CutPrefix(entry.Name(), name)
		return beside && left.MatchString(ending) || entry.Name() == "."+name+".lock.info"
	})
}

// sameFile reports whether two paths name one file, which need not exist yet.
func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y) || realPath(a) == realPath(b)
}

// realPath follows symbolic links, also to a file that does not exist yet.
func realPath(path string) string {
	const maxLinks = 40
	for range maxLinks {
		resolved, err := filepath.EvalSymlinks(path)
		if err == nil {
			return resolved
		}
		dir, name := filepath.Split(path)
		if !errors.Is(err, fs.ErrNotExist) || dir == "" || name == "" {
			break
		}
		dir = realPath(strings.TrimSuffix(dir, string(filepath.Separator)))
		target, err := os.Readlink(path)
		if err != nil {
			return filepath.Join(dir, name)
		}
		path = resolve(dir, target)
	}
	return path
}
