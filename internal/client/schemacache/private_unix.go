//go:build unix

package schemacache

import (
	"os"
	"syscall"
)

// isPrivate reports whether dir is a directory of this user's, in which nobody else can write.
func isPrivate(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && info.Mode()&0o022 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
