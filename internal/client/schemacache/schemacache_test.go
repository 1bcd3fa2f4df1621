//go:build unix

package schemacache

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const program = "\x7fELF /tfplugin5.Provider/PlanResourceChange one"

var schema = []byte("a schema")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type fixture struct {
	*testing.T
	*Cache
	executable string
}

func newFixture(t *testing.T, content string) fixture {
	dir := t.TempDir()
	f := fixture{t, &Cache{Dir: filepath.Join(dir, "cache"), Reuse: true}, filepath.Join(dir, "provider")}
	check(t, os.WriteFile(f.executable, []byte(content), 0o700))
	f.entry().Store(schema)
	return f
}

// entry waits until the executable's stamp has settled.
func (f fixture) entry(environ ...string) *Entry {
	for range 1000 {
		if e := f.Entry(f.executable, "/project", append([]string{"A=1", "B=2"}, environ...)); e != nil {
			return e
		}
		time.Sleep(5 * time.Millisecond)
	}
	f.Fatal("the executable has no entry")
	return nil
}

func (f fixture) files(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(f.Dir, pattern))
	check(f.T, err)
	return paths
}

func TestASchemaServesOnlyTheSameRun(t *testing.T) {
	f := newFixture(t, program)
	for name, e := range map[string]*Entry{
		"another variable":  f.entry("C="),
		"another value":     f.entry("A=2"),
		"another directory": f.Entry(f.executable, "/other", []string{"A=1", "B=2"}),
		"no Reuse":          fixture{t, &Cache{Dir: f.Dir}, f.executable}.entry(),
	} {
		if e.Load() != nil || !e.Checked(schema) || e.Checked([]byte("another")) {
			t.Errorf("%s: loaded %q, checked %v", name, e.Load(), e.Checked(schema))
		}
	}
	if f.Reused() {
		t.Error("nothing was reused yet")
	}
	if got := f.Entry(f.executable, "/project", []string{"B=2", "_=time", "A=1"}).Load(); !bytes.Equal(got, schema) || !f.Reused() {
		t.Errorf("got %q", got)
	}
	if f.entry().Forget(); f.entry().Load() != nil {
		t.Error("a forgotten schema was loaded")
	}
}

func TestAChangeWithTheSameSizeAndTimeIsNoticed(t *testing.T) {
	f := newFixture(t, program)
	started := f.entry()
	before, err := os.Stat(f.executable)
	check(t, err)
	check(t, os.WriteFile(f.executable, []byte(strings.Replace(program, "one", "two", 1)), 0o700))
	check(t, os.Chtimes(f.executable, before.ModTime(), before.ModTime()))
	if started.Load() != nil || f.entry().Load() != nil {
		t.Error("the old executable's schema was loaded")
	}
	if started.Store([]byte("whose?")); started.Checked([]byte("whose?")) {
		t.Error("a schema was stored although the executable changed during its start")
	}
}

func TestOnlyAProvidersOwnExecutableIsCached(t *testing.T) {
	for content, want := range map[string]bool{
		"#!/bin/sh\nexec provider # " + program: false,
		"\x7fELF launcher":                      false,
		strings.Repeat("x", 1<<20-20) + program: true,
	} {
		if got := newFixture(t, content).entry().Load() != nil; got != want {
			t.Errorf("%.20q: cached = %v", content, got)
		}
	}
}

func TestDamageIsNoticedAndMended(t *testing.T) {
	for name, damage := range map[string]func(path string, content []byte) error{
		"removed":   func(path string, _ []byte) error { return os.Remove(path) },
		"emptied":   func(path string, _ []byte) error { return os.Truncate(path, 0) },
		"truncated": func(path string, content []byte) error { return os.Truncate(path, int64(len(content)-1)) },
		"flipped": func(path string, content []byte) error {
			content[3] ^= 1
			return os.WriteFile(path, content, 0o600)
		},
		"a pipe": func(path string, _ []byte) error {
			_ = os.Remove(path)
			return syscall.Mkfifo(path, 0o600)
		},
	} {
		f := newFixture(t, program)
		for _, path := range []string{f.files("run*")[0], f.files("schema*")[0]} {
			content, err := os.ReadFile(path)
			check(t, err)
			check(t, damage(path, content))
			if got := f.entry().Load(); got != nil {
				t.Errorf("%s %s: loaded %q", name, path, got)
			}
			if f.entry().Store(schema); !bytes.Equal(f.entry().Load(), schema) {
				t.Errorf("%s %s: not mended", name, path)
			}
		}
	}
}

func TestADirectoryThatIsNotPrivateIsLeftAlone(t *testing.T) {
	changes := map[string]func(dir string) error{
		"shared": func(dir string) error { return os.Chmod(dir, 0o777) },
		"a file": func(dir string) error {
			_ = os.RemoveAll(dir)
			return os.WriteFile(dir, nil, 0o600)
		},
	}
	if os.Geteuid() == 0 {
		changes["another user's"] = func(dir string) error { return os.Chown(dir, 12345, -1) }
	}
	for name, change := range changes {
		f := newFixture(t, program)
		check(t, change(f.Dir))
		before := len(f.files("*"))
		f.entry().Store([]byte("another"))
		if f.entry().Load() != nil || f.entry().Checked(schema) || len(f.files("*")) != before {
			t.Errorf("%s: it was used", name)
		}
	}
}

func TestWritersAndReadersAtOnce(t *testing.T) {
	f := newFixture(t, program)
	var all sync.WaitGroup
	for i := range 8 {
		e, own := f.entry(fmt.Sprint("N=", i%2)), bytes.Repeat([]byte{byte(i % 2)}, 100_000)
		all.Go(func() {
			for range 3 {
				if e.Store(own); !bytes.Equal(e.Load(), own) {
					t.Error("what was stored was not loaded")
				}
			}
		})
	}
	all.Wait()
}

func TestWhatWasUsedLongestAgoMakesRoom(t *testing.T) {
	f := newFixture(t, program)
	for i, path := range append(f.files("*"), filepath.Join(f.Dir, "large"), filepath.Join(f.Dir, "larger")) {
		if strings.Contains(filepath.Base(path), "large") {
			check(t, os.WriteFile(path, nil, 0o600))
			check(t, os.Truncate(path, mostBytes/2))
		}
		check(t, os.Chtimes(path, time.Time{}, time.Unix(int64(1000+i), 0)))
	}
	f.entry().Store(schema)
	if left := f.files("large*"); len(left) != 1 || filepath.Base(left[0]) != "larger" || f.entry().Load() == nil {
		t.Errorf("left %q", f.files("*"))
	}
}
