package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/command"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func directory(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755))
	}
	return dir
}

// inProcess runs plumb in this process.
func inProcess(t *testing.T, dir string, args ...string) (stdout, stderr string, code int) {
	var out, complaints bytes.Buffer
	code = run(t.Context(), command.Env{Dir: dir, Stdout: &out, Stderr: &complaints}, args)
	return out.String(), complaints.String(), code
}

func succeed(t *testing.T, dir string, args ...string) string {
	t.Helper()
	stdout, stderr, code := inProcess(t, dir, args...)
	if code != 0 {
		t.Fatalf("plumb %v exited with %d:\n%s", args, code, stderr)
	}
	return stdout
}

type interruptingReader struct {
	io.Reader
	interrupt func()
}

func (r interruptingReader) Read(p []byte) (int, error) {
	r.interrupt()
	return r.Reader.Read(p)
}

func TestInterruptAtTheQuestion(t *testing.T) {
	dir := directory(t, map[string]string{"main.tf": `resource "terraform_data" "a" {}`})
	ctx, cancel := context.WithCancel(t.Context())
	silent, user := io.Pipe()
	defer user.Close()
	var stderr bytes.Buffer
	code := run(ctx, command.Env{Dir: dir, Stdin: interruptingReader{silent, cancel}, Stdout: io.Discard, Stderr: &stderr}, []string{"apply"})
	if left, _ := os.ReadDir(dir); code != 1 || !strings.Contains(stderr.String(), "interrupted") || len(left) != 1 {
		t.Errorf("exit %d, leaving %v:\n%s", code, left, &stderr)
	}
}
