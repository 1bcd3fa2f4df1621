//go:build unix

package state

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func lockFile(f *os.File) error {
	err := setLock(f, true)
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES) {
		return errHeld
	}
	return err
}

func unlockFile(f *os.File, remove bool) {
	if remove {
		os.Remove(f.Name())
	}
	_ = setLock(f, false) // a child between fork and exec shares the descriptor, so closing may not be enough
	f.Close()
}
