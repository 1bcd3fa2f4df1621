//go:build !linux

package process

import "syscall"

// DieWithParent does nothing outside Linux.
func DieWithParent(*syscall.SysProcAttr) {}
