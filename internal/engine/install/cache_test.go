package install

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestCacheDropsWhatIsNoLongerUsed(t *testing.T) {
	f := newProject(t).finder()
	entries := map[string]string{}
	for _, name := range []string{"stale", "used again", "recent"} {
		entries[name] = must(f.cached("zip", name))
		if err := os.MkdirAll(filepath.Join(entries[name], "package"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"stale", "used again"} {
		if err := os.Chtimes(entries[name]+usedSuffix, time.Time{}, time.Now().Add(-longestUnused-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	must(f.cached("zip", "used again"))
	for name, dir := range entries {
		if want := name != "stale"; isDir(dir) != want {
			t.Errorf("%s: kept is %v, want %v", name, isDir(dir), want)
		}
	}
	if left := must(os.ReadDir(f.cacheDir())); len(left) != 4 {
		t.Errorf("got %v, want two entries and their markers", left)
	}
}
