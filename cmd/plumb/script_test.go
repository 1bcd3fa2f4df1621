package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// TestMain puts this test binary on PATH as plumb, and as a provider.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"plumb": main, worldProgram: serveWorld, largeProgram: serveLarge})
}

func scripts(t *testing.T, dir string, environment ...string) {
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, "HOME="+env.WorkDir, "CHECKPOINT_DISABLE=1", "GORACE=atexit_sleep_ms=0"), environment...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE PROGRAM ARGS...
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...))
				if !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
					ts.Fatalf("got %v, want exit status %s", exit, args[0])
				}
			},
			// replace FILE OLD NEW
			"replace": func(ts *testscript.TestScript, _ bool, args []string) {
				text := ts.ReadFile(args[0])
				if !strings.Contains(text, args[1]) {
					ts.Fatalf("%s lacks %s", args[0], args[1])
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o600))
			},
			// private FILE...
			"private": func(ts *testscript.TestScript, _ bool, args []string) {
				for _, name := range args {
					info, err := os.Stat(ts.MkAbs(name))
					if ts.Check(err); info.Mode() != 0o600 && runtime.GOOS != "windows" {
						ts.Fatalf("%s has mode %s", name, info.Mode())
					}
				}
			},
		},
	})
}

func TestCommands(t *testing.T) { scripts(t, "testdata/script") }

func TestCLIScripts(t *testing.T) {
	testdata, err := filepath.Abs("../../internal/engine/state/testdata")
	check(t, err)
	for _, cli := range []string{"terraform", "tofu"} {
		t.Run(cli, func(t *testing.T) {
			scripts(t, "testdata/cli", "CLI="+testenv.Program(t, cli), "MIRROR="+testenv.Mirror(t), "TESTDATA="+testdata)
		})
	}
}
