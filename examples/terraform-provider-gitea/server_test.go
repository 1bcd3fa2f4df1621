//go:build servers

package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/servers"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func TestMain(m *testing.M) { servers.Main(m) }

func TestGeneratedFilesAreCurrent(t *testing.T) {
	gitea, dir := servers.Gitea(t), t.TempDir()
	_, document := gitea.Call(http.MethodGet, gitea.DocumentURL, "")
	if err := os.CopyFS(dir, os.DirFS(".")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "swagger.v1.json"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command(testenv.Engine(t), "-chdir="+dir, "generate", "-check").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
