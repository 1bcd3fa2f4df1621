//go:build unix && !linux

package state

import (
	"os"

	"golang.org/x/sys/unix"
)

// On macOS and the BSDs, flock conflicts with the fcntl lock of Terraform and OpenTofu. Unlike
// theirs, it outlives the closing of other descriptors of the file.
func setLock(f *os.File, hold bool) error {
	if hold {
		return unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	}
	return unix.Flock(int(f.Fd()), unix.LOCK_UN)
}
