package process

import "syscall"

// DieWithParent has the kernel kill the process when the thread that started it ends.
func DieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
