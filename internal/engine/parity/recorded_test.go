package parity

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

var record = flag.Bool("record", false, "write each script's transcript from real Terraform")

func TestScriptsGiveWhatTerraformGave(t *testing.T) {
	// The test cache cannot see what the binary is built from, unless the test lists those files.
	if err := filepath.WalkDir("../..", func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
		t.Fatal(err)
	}
	playAll(t, testenv.Engine(t), false)
}

func TestCLITerraformStillGivesTheRecordings(t *testing.T) {
	playAll(t, testenv.Program(t, "terraform"), *record)
}

func playAll(t *testing.T, binary string, write bool) {
	scripts, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(scripts) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	for _, script := range scripts {
		stem := strings.TrimSuffix(script, ".txtar")
		t.Run(filepath.Base(stem), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(script)
			if err != nil {
				t.Fatal(err)
			}
			got := play(t, binary, archive)
			if write {
				if err := os.WriteFile(stem+".recorded", []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(stem + ".recorded")
			if err != nil {
				t.Fatal(err)
			}
			requireSame(t, string(want), got)
		})
	}
}

func requireSame(t *testing.T, want, got string) {
	t.Helper()
	if got != want {
		t.Fatalf("%s", diff.Diff("terraform", []byte(want), "got", []byte(got)))
	}
}
