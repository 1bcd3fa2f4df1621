// Package localexec is the local-exec provisioner.
package localexec

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client/process"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Schema is the body of a provisioner "local-exec" block.
var Schema = schema.NewObject(
	&schema.Field{Name: "command", Type: cty.String, Required: true},
	&schema.Field{Name: "interpreter", Type: cty.List(cty.String), Optional: true},
	&schema.Field{Name: "working_dir", Type: cty.String, Optional: true},
	&schema.Field{Name: "environment", Type: cty.Map(cty.String), Optional: true},
	&schema.Field{Name: "quiet", Type: cty.Bool, Optional: true},
)

const (
	outputLimit = 8 << 10
	// How long to go on reading once the command has ended, if a child of it holds the pipe open.
	backgroundGrace = time.Second
)

// ErrEmptyCommand is Run's error for a command that is null or empty. Terraform's summary for it
// is "Invalid local-exec provisioner command", and "local-exec provisioner error" for an *Error.
var ErrEmptyCommand = errors.New("the command is empty: give it a non-empty string")

// Error is a command that failed or could not start.
type Error struct {
	Command string
	Output  string // the end of what it printed
	Err     error
}

func (e *Error) Error() string {
	return fmt.Sprintf("Error running command '%s': %v. Output: %s", e.Command, e.Err, e.Output)
}

func (e *Error) Unwrap() error { return e.Err }

// Brief describes the failure with nothing of the configuration or the output, which may be sensitive.
func (e *Error) Brief() string {
	if exit, ok := errors.AsType[*exec.ExitError](e.Err); ok {
		return fmt.Sprintf("Error running command: %v.", exit)
	}
	if errors.Is(e.Err, context.Canceled) || errors.Is(e.Err, context.DeadlineExceeded) {
		return "The command was interrupted."
	}
	return "The command could not start. Check its interpreter, working_dir and environment."
}

// Run runs the command of config, a known and unmarked value of Schema's type. A relative
// working_dir starts at dir. print gets the output line by line, and never after Run returns.
func Run(ctx context.Context, dir string, config cty.Value, print func(line string)) error {
	command := text(config.GetAttr("command"))
	if command == "" {
		return ErrEmptyCommand
	}
	words := append(interpreter(config.GetAttr("interpreter")), command)
	if quiet := config.GetAttr("quiet"); quiet.IsNull() || quiet.False() {
		print(fmt.Sprintf("Executing: %q", words))
	} else {
		print("local-exec: Executing: Suppressed by quiet=true")
	}

	tail := process.Tail{Limit: outputLimit}
	lines := &process.Lines{Each: func(line []byte) {
		tail.Add(line)
		print(strings.ToValidUTF8(string(line), "\uFFFD"))
	}}
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	if cmd.Dir = text(config.GetAttr("working_dir")); !filepath.IsAbs(cmd.Dir) {
		cmd.Dir = filepath.Join(dir, cmd.Dir)
	}
	cmd.Env = append(cmd.Environ(), environment(config.GetAttr("environment"))...)
	cmd.Stdout, cmd.Stderr = lines, lines
	group := process.InGroup(cmd)
	cmd.Cancel, cmd.WaitDelay = group.Kill, backgroundGrace

	err := cmd.Run()
	if group.Close() {
		// Ctrl-C reached the command first. Its end must not pass for a failure that may be ignored.
		_ = group.Kill()
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
	lines.Flush()
	if cmd.ProcessState != nil && cmd.ProcessState.Success() {
		return nil
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	} else if missing := checkDir(cmd.Dir); cmd.Process == nil && missing != nil {
		err = missing // exec blames the interpreter for this
	}
	return &Error{Command: command, Output: tail.String(), Err: err}
}

func checkDir(dir string) error {
	if _, err := os.Stat(filepath.Clean(dir)); err != nil {
		return fmt.Errorf("working_dir: %w", err)
	}
	return nil
}

func text(v cty.Value) string {
	if v.IsNull() {
		return ""
	}
	return v.AsString()
}

func interpreter(list cty.Value) []string {
	var words []string
	if !list.IsNull() {
		for _, word := range list.Elements() {
			if !word.IsNull() {
				words = append(words, word.AsString())
			}
		}
	}
	switch {
	case len(words) > 0:
		return words
	case runtime.GOOS == "windows":
		return []string{"cmd", "/C"}
	}
	return []string{"/bin/sh", "-c"}
}

func environment(variables cty.Value) []string {
	if variables.IsNull() {
		return nil
	}
	var pairs []string
	for name, value := range variables.Elements() {
		if !value.IsNull() {
			pairs = append(pairs, name.AsString()+"="+value.AsString())
		}
	}
	return pairs
}
