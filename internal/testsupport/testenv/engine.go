package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// engine is built when first needed, and removed when the last test that asked for it ends.
var engine struct {
	sync.Mutex
	holders int
	dir     string
}

// Engine returns the path of the plumb command. PLUMB_TEST_ENGINE may name one that is built already.
// Tests that ask before they call t.Parallel share one build. They are [Slow].
func Engine(t testing.TB) string {
	t.Helper()
	Slow(t)
	if given := os.Getenv("PLUMB_TEST_ENGINE"); given != "" {
		return given
	}
	engine.Lock()
	defer engine.Unlock()
	t.Cleanup(releaseEngine)
	if engine.holders++; engine.holders == 1 {
		var err error
		if engine.dir, err = os.MkdirTemp("", "plumb"); err == nil {
			err = build(enginePath())
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return enginePath()
}

func releaseEngine() {
	engine.Lock()
	defer engine.Unlock()
	if engine.holders--; engine.holders == 0 {
		_ = os.RemoveAll(engine.dir) // at worst it stays among the temporary files
	}
}

// enginePath has the extension that Windows needs and the other systems do not mind.
func enginePath() string { return filepath.Join(engine.dir, "plumb.exe") }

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
