package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// The script has a home of its own, and so is told where the go command keeps its caches.
func TestAuthoring(t *testing.T) {
	testenv.Slow(t)
	environment := []string{"GOPROXY=off", "GOWORK=off", "TMPDIR=" + os.TempDir()}
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := exec.CommandContext(t.Context(), "go", "env", name).Output()
		check(t, err)
		environment = append(environment, name+"="+strings.TrimSpace(string(value)))
	}
	scripts(t, "testdata/authoring", environment...)
}
