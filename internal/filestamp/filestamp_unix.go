//go:build unix

package filestamp

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// Of returns the stamp of the file that path leads to.
func Of(path string) (Stamp, error) {
	var s unix.Stat_t
	if err := unix.Stat(path, &s); err != nil {
		return Stamp{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return Stamp{uint64(s.Dev), s.Ino, s.Size, s.Mtim.Nano(), s.Ctim.Nano()}, nil //nolint:unconvert // Dev has another type on macOS
}
