// Package testenv finds the programs that some tests need. A test skips when an outside one is
// absent, and fails when CI=true, so that CI cannot pass by skipping.
package testenv

import (
	"flag"
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of a program on PATH. A terraform or tofu of another release than the
// one that the tests describe counts as absent, and a test that runs either is [Slow].
func Program(t testing.TB, name string) string {
	t.Helper()
	if _, isJudge := judges[name]; isJudge {
		Slow(t)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		Absent(t, name+" is not on PATH")
	}
	if reason := otherRelease(name, path); reason != "" {
		Absent(t, reason)
	}
	return path
}

// Mirror returns the provider mirror that PLUMB_TEST_MIRROR names. It holds the local, null,
// random, time and tls providers.
func Mirror(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("PLUMB_TEST_MIRROR")
	if dir == "" {
		Absent(t, "PLUMB_TEST_MIRROR does not name a provider mirror")
	}
	return dir
}

// Slow skips a test that takes seconds, unless -run has chosen it, PLUMB_TEST_SLOW is set or CI=true.
// That keeps a plain "go test ./..." short.
func Slow(t testing.TB) {
	t.Helper()
	isChosen := flag.Lookup("test.run").Value.String() != ""
	if !isChosen && os.Getenv("PLUMB_TEST_SLOW") == "" && os.Getenv("CI") != "true" {
		t.Skip("this test is slow; set PLUMB_TEST_SLOW=1 to run it")
	}
}

// Absent skips a test that lacks something outside it, or fails it when CI=true.
func Absent(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
