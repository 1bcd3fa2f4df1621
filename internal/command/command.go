// Package command is what each of plumb's commands does. It touches no state of the process, so
// several commands can run side by side in one.
package command

import (
	"io"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/inputs"
	"github.com/plumb-tf/plumb/internal/learn"
)

// Env is the surroundings of a command.
type Env struct {
	Dir            string    // where the user stands
	Stdin          io.Reader // may be nil
	Stdout, Stderr io.Writer
	Environ        []string
	Providers      map[addr.Provider]client.Factory // used in place of installed ones
	// Abort, once closed, ends the command at once. Cancelling its context stops it gracefully.
	Abort <-chan struct{}
	// BeforeApply, if it is set, is called as a command begins that will hold a plan and two states.
	BeforeApply func()
}

// Getenv returns the value of a variable, or "".
func (e Env) Getenv(name string) string { return client.Getenv(e.Environ, name) }

// Options are the flags of all commands. The zero value of each is its default.
type Options struct {
	Chdir                    string
	JSON, Raw                bool
	NoColor, CompactWarnings bool
	NoInput                  bool

	Providers  []string // NAME=PATH
	PluginDirs []string
	Upgrade    bool
	NoBackend  bool

	Variables            []inputs.Flag
	Targets, Replace     []string
	Destroy, RefreshOnly bool
	NoRefresh            bool
	Parallelism          int
	Out                  string
	DetailedExitCode     bool
	AutoApprove          bool
	GraphType            string
	DrawCycles           bool

	State, StateOut      string
	Backup, BackupOut    string
	NoLock               bool
	LockTimeout          time.Duration
	ID                   string
	DryRun, AllowMissing bool
	Force, OrCreate      bool

	Check    CheckOptions
	New      NewOptions
	Learn    learn.Options
	Generate GenerateOptions
	Docs     DocsOptions
}

// Outcome is how a command ended.
type Outcome uint8

// The outcomes.
const (
	Succeeded Outcome = iota
	Failed
	FoundChanges // with DetailedExitCode, or the findings of a check
)

// Command is one of the commands.
type Command struct {
	do   func(*run) hcl.Diagnostics
	logs bool // with JSON it writes a log, rather than one document
}
