package state

import (
	"os"

	"golang.org/x/sys/unix"
)

// An open file description lock conflicts with the fcntl lock of Terraform and OpenTofu, which
// flock does not on Linux. Unlike theirs, it outlives the closing of other descriptors of the file.
func setLock(f *os.File, hold bool) error {
	whole := unix.Flock_t{Type: unix.F_UNLCK}
	if hold {
		whole.Type = unix.F_WRLCK
	}
	return unix.FcntlFlock(f.Fd(), unix.F_OFD_SETLK, &whole)
}
