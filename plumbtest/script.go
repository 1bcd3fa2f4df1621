package plumbtest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Scripts runs each txtar file that matches a glob as a subtest, in the workspace that setUp makes for it.
//
// A line at the margin is a step, and the indented lines below it are its options. Both have the names
// of their Go functions, in lower case with dashes. Files that no step names are written to [Workspace.Dir].
//
//	apply policy.tf
//	    var priority = "low"
//	    creates edge_policy.p
//	    equal edge_policy.p.order == 1
//	import edge_policy.p
//
//	-- policy.tf --
//	...
func Scripts(t *testing.T, glob string, setUp func(t *testing.T) *Workspace) {
	t.Helper()
	paths, err := filepath.Glob(glob)
	if err != nil || len(paths) == 0 {
		t.Fatalf("Scripts: no file matches %s", glob)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), func(t *testing.T) {
			t.Helper()
			setUp(t).runScript(path)
		})
	}
}

// Command adds a step for [Scripts], with which they change or inspect the remote side. A script
// gives it expressions with commas between them, and run gets their values: strings as they are,
// and others as JSON. An error fails the test.
func (w *Workspace) Command(name string, run func(args ...string) error) {
	w.t.Helper()
	if _, taken := scriptSteps[name]; taken || run == nil || len(strings.Fields(name)) != 1 {
		w.failIf("Command", fmt.Errorf("%q needs a function, and a name of one word that no step has", name))
	}
	w.commands[name] = run
}

func (w *Workspace) runScript(path string) {
	w.t.Helper()
	content, err := os.ReadFile(path)
	w.failIf("Scripts", err)
	s, err := parseScript(w, path, content)
	w.failIf("Scripts", err)
	for name, content := range s.files {
		if target := filepath.Join(w.dir, name); !s.named[name] {
			w.failIf("Scripts", errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, []byte(content), 0o600)))
		}
	}
	for _, line := range s.lines {
		w.place = fmt.Sprintf("%s:%d: ", path, line.number)
		line.run(line.options...)
	}
	w.place = ""
}
