package command

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

const seeList = `"plumb state list" shows what it has.`

func noStateFile(path string) hcl.Diagnostics {
	return failure("No state file was found!", "There is no %s. Run this where the configuration was applied, or pass -state=FILE.", path)
}

func (r *run) readExistingState() (*state.State, hcl.Diagnostics) {
	r.keepStdoutClean()
	at, stored, errs := r.readState()
	if at.missing {
		return nil, noStateFile(at.path)
	}
	return stored, errs
}

// StateList lists the instances in the state, or those at the addresses given.
var StateList = Command{do: func(r *run) hcl.Diagnostics {
	stored, errs := r.readExistingState()
	if errs != nil {
		return errs
	}
	targets, errs := parseTargets(r.args)
	if errs != nil {
		return errs
	}
	var found []addr.Instance
	if len(targets) == 0 {
		found = stored.Instances()
	}
	for _, target := range targets {
		inside := stored.Instances(target)
		if found = append(found, inside...); len(inside) == 0 {
			return failure(unknownSummary(target), "The state has no %s. %s", target, seeList)
		}
	}
	var lines strings.Builder
	for _, instance := range found {
		if object := stored.Objects[instance.Current()]; r.ID == "" || object != nil && object.ID() == r.ID {
			lines.WriteString(instance.String() + "\n")
		}
	}
	return r.print(lines.String())
}}

func unknownSummary(target addr.Target) string {
	switch {
	case target.IsModule():
		return "Unknown module"
	case target.Key == addr.NoKey:
		return "Unknown resource"
	}
	return "Unknown resource instance"
}

// StateShow shows the object at an address.
var StateShow = Command{do: func(r *run) hcl.Diagnostics {
	instance, err := addr.ParseInstance(r.args[0])
	if err != nil {
		return failed("Invalid address", quotingHint(r.args[0], err))
	}
	stored, errs := r.readExistingState()
	if errs != nil {
		return errs
	}
	object := stored.Objects[instance.Current()]
	if object == nil {
		return failure("No instance found for the given address!", "The state has no object at exactly %s. %s", instance, seeList)
	}
	if errs := r.startEngine(defaultWorkspace); errs != nil {
		return errs
	}
	return failed("Failed to show the state", r.text.Object(instance.Current(), object, r.schemas))
}}

// StatePull writes the state as its file would hold it, with the operations in its journal.
var StatePull = Command{do: func(r *run) hcl.Diagnostics {
	r.keepStdoutClean()
	at, stored, errs := r.readState()
	if errs != nil || at.missing {
		return errs
	}
	data, err := state.Encode(stored)
	if err != nil {
		return failed("Failed to write state", err)
	}
	return r.print(string(data))
}}

// openForSurgery keeps a backup of its own for each edit, as edits come in series.
func (r *run) openForSurgery(path, operation string) (*state.Store, hcl.Diagnostics) {
	for stamp := time.Now().Unix(); ; stamp++ {
		backup := fmt.Sprintf("%s.%d.backup", path, stamp)
		if _, err := os.Lstat(backup); err != nil {
			return r.openStore(path, operation, backup)
		}
	}
}

func (r *run) openExistingState(operation string) (string, *state.Store, hcl.Diagnostics) {
	at, errs := r.locate()
	if errs != nil {
		return "", nil, errs
	}
	if _, err := os.Stat(at.path); os.IsNotExist(err) {
		return "", nil, noStateFile(at.path)
	}
	store, errs := r.openForSurgery(at.path, operation)
	return at.path, store, errs
}

// StateMove gives a module, resource or instance a new address, in the same state or in StateOut.
var StateMove = Command{do: func(r *run) hcl.Diagnostics {
	targets, errs := parseTargets(r.args)
	if errs != nil {
		return errs
	}
	path, from, errs := r.openExistingState("state-mv")
	if errs != nil {
		return errs
	}
	source := from.State()
	to, destination := from, source
	if r.StateOut != "" && !sameFile(path, r.path(r.StateOut)) {
		r.Backup = r.BackupOut
		if to, errs = r.openForSurgery(r.path(r.StateOut), "state-mv"); errs != nil {
			return errs
		}
		destination = to.State()
	}
	renamed, errs := state.Move(source, targets[0], destination, targets[1])
	if errs != nil {
		return errs
	}
	describe := func(verb string) string {
		var lines strings.Builder
		for _, pair := range renamed {
			fmt.Fprintf(&lines, "%s %q to %q\n", verb, pair[0], pair[1])
		}
		return lines.String()
	}
	if r.DryRun {
		return r.print(describe("Would move"))
	}
	// The destination goes first: an object in both states can be mended, and one in neither cannot.
	err := to.Save(destination)
	if err == nil && to != from {
		err = from.Save(source)
	}
	if err != nil {
		return failed("Failed to save state", err)
	}
	return r.print(fmt.Sprintf("%sSuccessfully moved %d object(s).\n", describe("Move"), len(renamed)))
}}

// StateRemove forgets the instances at the addresses given, without destroying them.
var StateRemove = Command{do: func(r *run) hcl.Diagnostics {
	targets, errs := parseTargets(r.args)
	if errs != nil {
		return errs
	}
	_, store, errs := r.openExistingState("state-rm")
	if errs != nil {
		return errs
	}
	stored := store.State()
	verb := "Removed "
	if r.DryRun {
		verb = "Would remove "
	}
	var lines []string
	for _, instance := range stored.Forget(targets...) {
		lines = append(lines, verb+instance.String())
	}
	switch {
	case r.DryRun && lines == nil:
		lines = []string{"Would have removed nothing."}
	case lines == nil:
		return failure("Invalid target address", "The state has nothing at %s. %s", strings.Join(r.args, " or "), seeList)
	case !r.DryRun:
		if err := store.Save(stored); err != nil {
			return failed("Failed to save state", err)
		}
		lines = append(lines, fmt.Sprintf("Successfully removed %d resource instance(s).", len(lines)))
	}
	return r.printLine(strings.Join(lines, "\n"))
}}
