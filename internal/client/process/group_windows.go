package process

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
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

// Interrupt asks a process that was started with NewGroup to stop, as Ctrl-C would. Windows can send a
// group only Ctrl-Break, which a Go program receives as os.Interrupt. It fails without a console.
func Interrupt(leader *os.Process) error {
	return windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(leader.Pid))
}
