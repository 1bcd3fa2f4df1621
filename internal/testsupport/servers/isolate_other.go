//go:build !linux

package servers

import (
	"os"
	"os/exec"
	"testing"
)

// Main is for TestMain. Only Linux has network namespaces, so here the tests that start a server are skipped.
func Main(m *testing.M) { os.Exit(m.Run()) }

func dieWithTest(*exec.Cmd) {}
