package process

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// NewGroup returns attributes that start a process in a group of its own, which the console's
// Ctrl-C does not reach.
func NewGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// KillGroup kills a process that was started with NewGroup, and its children.
func KillGroup(leader *os.Process) error {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run() == nil {
		return nil
	}
	return leader.Kill()
}
