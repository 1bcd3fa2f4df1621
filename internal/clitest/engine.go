package clitest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// engine is the plumb command. PLUMB_TEST_ENGINE may name one that is built already.
var engine builtProgram

// builtProgram is built when first needed, and removed when the last test that holds it ends.
type builtProgram struct {
	mu      sync.Mutex
	holders int
	dir     string
	err     error
}

func (b *builtProgram) hold() (release func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.holders++
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.holders--; b.holders == 0 {
			_ = os.RemoveAll(b.dir) // at worst it stays among the temporary files
			b.dir = ""
		}
	}
}

func (b *builtProgram) find(t testing.TB) string {
	t.Helper()
	if given := os.Getenv("PLUMB_TEST_ENGINE"); given != "" {
		return given
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.dir == "" && b.err == nil {
		if b.dir, b.err = os.MkdirTemp("", "clitest"); b.err == nil {
			b.err = build(b.program())
		}
	}
	if b.err != nil {
		t.Fatal(b.err)
	}
	return b.program()
}

// program has the extension that Windows needs and the other systems do not mind.
func (b *builtProgram) program() string { return filepath.Join(b.dir, "plumb.exe") }

// build runs in the root module, since a nested one does not require the engine's dependencies.
func build(program string) error {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/plumb-tf/plumb").Output()
	if err != nil {
		return fmt.Errorf("cannot find the root module: %w", err)
	}
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", program, "./cmd/plumb")
	cmd.Dir = strings.TrimSpace(string(root))
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build the plumb command: %w\n%s", err, output)
	}
	return nil
}
