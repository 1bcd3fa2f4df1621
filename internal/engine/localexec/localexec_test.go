//go:build unix

package localexec

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

func config(t *testing.T, json string) cty.Value {
	t.Helper()
	v, err := ctyjson.Unmarshal([]byte(json), Schema.Type)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func run(t *testing.T, dir, json string) (lines []string, err error) {
	err = Run(t.Context(), dir, config(t, json), func(line string) { lines = append(lines, line) })
	return lines, err
}

func TestRun(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "a b"), 0o700); err != nil {
		t.Fatal(err)
	}
	const quiet = "local-exec: Executing: Suppressed by quiet=true"
	for json, want := range map[string][]string{
		`{"command": "echo \"a\"; printf b >&2"}`:                                      {`Executing: ["/bin/sh" "-c" "echo \"a\"; printf b >&2"]`, "a", "b"},
		`{"command": "$x", "interpreter": ["echo", null, "y"]}`:                        {`Executing: ["echo" "y" "$x"]`, "y $x"},
		`{"command": "basename \"$PWD\"", "working_dir": "a b", "quiet": true}`:        {quiet, "a b"},
		`{"command": "echo $A$B", "environment": {"A": "1", "B": null}, "quiet":true}`: {quiet, "1"},
	} {
		if got, err := run(t, dir, json); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s printed %q, %v", json, got, err)
		}
	}
}

func TestFailures(t *testing.T) {
	for json, want := range map[string][2]string{
		`{"command": "echo secret; exit 3"}`:                   {"Error running command 'echo secret; exit 3': exit status 3. Output: secret\n", "exit status 3"},
		`{"command": "seq 100000; echo secret; false"}`:        {"100000\nsecret\n", "exit status 1"},
		`{"command": "true", "working_dir": "secret"}`:         {"working_dir: stat ", "could not start"},
		`{"command": "true", "interpreter": ["secret-tool0"]}`: {"not found", "could not start"},
	} {
		_, err := run(t, t.TempDir(), json)
		failure, ok := errors.AsType[*Error](err)
		if !ok || !strings.Contains(err.Error(), want[0]) || len(failure.Output) > outputLimit {
			t.Fatalf("%s gave %.300v", json, err)
		}
		if brief := failure.Brief(); !strings.Contains(brief, want[1]) || strings.Contains(brief, "secret") {
			t.Errorf("%s in brief: %s", json, brief)
		}
	}
	if _, err := run(t, "", `{}`); !errors.Is(err, ErrEmptyCommand) {
		t.Errorf("got %v", err)
	}
}

func TestBackgroundChildIsLeftRunning(t *testing.T) {
	lines, err := run(t, "", `{"command": "sleep 60 & echo $!"}`)
	if err != nil {
		t.Fatal(err)
	}
	if pid, err := strconv.Atoi(lines[1]); err != nil || syscall.Kill(pid, syscall.SIGKILL) != nil {
		t.Errorf("the child %s had ended", lines[1])
	}
}

func TestCancelKillsChildren(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	left := make(chan []byte)
	go func() {
		file, _ := os.Open(pipe)
		defer file.Close()
		cancel()
		text, _ := io.ReadAll(file)
		left <- text
	}()
	err := Run(ctx, dir, config(t, `{"command": "(sleep 20; echo survived) >pipe & wait"}`), func(string) {})
	if text := <-left; !errors.Is(err, context.Canceled) || len(text) > 0 {
		t.Errorf("got %v, and the child said %q", err, text)
	}
}
