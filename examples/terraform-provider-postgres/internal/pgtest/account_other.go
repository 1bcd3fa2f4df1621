//go:build !linux

package pgtest

import (
	"os"
	"os/exec"
	"path/filepath"
)

var shutdown = os.Kill

// unprivileged returns a maker of commands that run the programs of bin in dir.
func unprivileged(bin, dir string) (func(string, ...string) *exec.Cmd, error) {
	return func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, program), args...)
		cmd.Dir = dir
		return cmd
	}, nil
}
