package process

import (
	"os"
	"os/exec"

	"github.com/plumb-tf/plumb/internal/interrupt"
)

// Group is a child and its descendants, in a process group of their own. So no signal that is meant
// for this process's group ends an operation under way, and they can all be killed at once. They can
// still ask the user for a password: the group is lent the terminal when one of them wants it.
type Group struct {
	cmd      *exec.Cmd
	terminal *borrower // nil if this process has no terminal
}

// InGroup makes cmd start in a new group. Call Close once it has ended, or has failed to start.
func InGroup(cmd *exec.Cmd) *Group {
	cmd.SysProcAttr = NewGroup()
	return &Group{cmd, newBorrower(cmd.SysProcAttr)}
}

// StartWithoutHangup starts the command so that it survives a terminal that closes while it has it.
func (g *Group) StartWithoutHangup() error {
	if g.terminal == nil {
		return g.cmd.Start()
	}
	return interrupt.WithoutHangup(g.cmd.Start)
}

// Kill kills all of the group. It follows the start of the command.
func (g *Group) Kill() error {
	if g.terminal != nil {
		return KillGroup(&os.Process{Pid: g.terminal.group})
	}
	return KillGroup(g.cmd.Process)
}

// ReturnTerminal takes the terminal back, if the group has it. The group may ask for it again.
func (g *Group) ReturnTerminal() {
	if g.terminal != nil {
		g.terminal.giveBack()
	}
}

// Close takes the terminal back for good. It reports whether the user interrupted the group while it
// had the terminal, in which case this process has been sent the same signal.
func (g *Group) Close() (interrupted bool) {
	return g.terminal != nil && g.terminal.close()
}
