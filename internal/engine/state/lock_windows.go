package state

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// Windows keeps readers out of a locked range. One byte far past the end leaves the content
// readable, and still lies in the range that Terraform and OpenTofu lock.
func farByte() *windows.Overlapped { return &windows.Overlapped{OffsetHigh: 1 << 30} }

func lockFile(f *os.File) error {
	err := windows.LockFileEx(windows.Handle(f.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK|windows.LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, farByte())
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return errHeld
	}
	return err
}

func unlockFile(f *os.File, remove bool) {
	_ = windows.UnlockFileEx(windows.Handle(f.Fd()), 0, 1, 0, farByte())
	f.Close()
	if remove {
		os.Remove(f.Name()) // fails if another program has opened it meanwhile
	}
}
