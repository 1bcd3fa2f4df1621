//go:build unix

package process

import (
	"os"
	"syscall"
)

// NewGroup returns attributes that start a process in a group of its own, which the terminal's
// Ctrl-C does not reach.
func NewGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// KillGroup kills a process that was started with NewGroup, and its children.
func KillGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// Interrupt asks a process that was started with NewGroup to stop, as Ctrl-C would.
func Interrupt(leader *os.Process) error { return leader.Signal(os.Interrupt) }
