package install

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-version"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

func TestInitKeepsItsSelection(t *testing.T) {
	p := newProject(t)
	p.publish("m", terraformHost, "1.0.0", "2.0.0")
	p.refuses("> 2", "m", queryFailed)
	p.refuses("", "absent", "not a directory")
	if p.installs("~> 1", false, "m", "1.0.0").Reused || !p.installs("", false, "m", "1.0.0").Reused {
		t.Error("only the second init reuses")
	}
	p.installs("", false, ".terraform/providers", "1.0.0")
	p.finds("", "m 1.0.0")
	p.finds("2.0.0", "error: Inconsistent dependency lock file")
	p.refuses("2.0.0", "m", "-upgrade")
	p.installs("", true, "m", "2.0.0")
	p.finds("", "m 2.0.0")
	if text := p.locked(); strings.Count(text, "h1:") != 1 {
		t.Errorf("want one checksum, at one host:\n%s", text)
	}

	p.write("m/"+widget.String()+"/2.0.0/"+platform+"/terraform-provider-widget_v2.0.0", "tampered with")
	p.finds("", "error: matches none of the checksums")
	p.refuses("", "m", "matches none of the checksums")
	_ = os.RemoveAll(p.path(".terraform"))
	p.finds("", "error: Required plugins are not installed")
}

func TestInitKeepsAForeignLockFile(t *testing.T) {
	p := newProject(t)
	packed := p.publishZip("m", "1.0.0", "terraform-provider-widget", "zipped")
	p.publish("m", terraformHost, "2.0.0")
	foreign := fmt.Sprintf("# Theirs.\n\nprovider \"%s/hashicorp/widget\" {\n  version = \"1.0.0\"\n  hashes = [\n    \"zh:0\",\n    \"zh:%x\",\n  ]\n}\n", openTofuHost, sha256.Sum256([]byte(packed)))
	p.write(lockFile, foreign)
	p.installs("", false, "m", "1.0.0")
	updated := p.locked()
	if lines := strings.SplitAfter(updated, "\n"); !strings.HasPrefix(lines[5], `    "h1:`) || strings.Replace(updated, lines[5], "", 1) != foreign {
		t.Errorf("want only an h1 added:\n%s", updated)
	}

	saved := "\uFEFF" + strings.ReplaceAll(updated, "\n", "\r\n") + "# A note.\r\n"
	p.write(lockFile, saved)
	_ = os.RemoveAll(p.path("cache"))
	_ = os.RemoveAll(p.path("m/" + terraformHost))
	p.installs("", false, "m", "1.0.0")
	p.finds("", "zipped")
	if p.locked() != saved {
		t.Error("a lock file that was right has been rewritten")
	}
}

func TestBadPackagesAndLockFiles(t *testing.T) {
	p := newProject(t)
	p.publishZip("escapes", "1.0.0", "../../terraform-provider-widget", "")
	p.installs("", false, "escapes", "1.0.0") // with its name cleaned
	p.finds("", "")
	_ = os.Remove(p.path(lockFile))
	p.publishZip("empty", "2.0.0", "README", "")
	p.refuses("", "empty", "holds no executable")
	p.write("broken/"+widget.String()+"/terraform-provider-widget_2.0.0_"+platform+".zip", "no zip")
	p.refuses("", "broken", "cannot unpack")

	block := "provider \"a.b/c/d\" { version = \"1.0.0\" }\n"
	for _, text := range []string{"<<<<<<< HEAD", `provider "a/b" {}`, `provider "a" { version = "1.0.0" }`, `provider "a.b/c/d" { version = "x" }`, block + block} {
		p.write(lockFile, text)
		p.refuses("", "escapes", "Failed to read dependency lock file; "+lockFile+":")
	}
}

func TestNothingNeededTouchesNothing(t *testing.T) {
	p := newProject(t)
	p.write("home/.terraformrc", "{{{")
	p.write(lockFile, "{{{")
	installed, diags := p.finder().Init(map[addr.Provider]version.Constraints{addr.Builtin: nil}, []string{"absent"}, false)
	if len(installed)+len(diags) > 0 || isDir(p.path(".terraform")) {
		t.Errorf("got %v, %v", installed, diags)
	}
}

func TestNormalFormKeepsTheMeaning(t *testing.T) {
	term := rapid.StringMatching(`(|=|!=|>|>=|<|<=|~>) ?[0-2]\.[0-2](\.[0-2])?`)
	rapid.Check(t, func(t *rapid.T) {
		given := versions(strings.Join(rapid.SliceOfN(term, 1, 3).Draw(t, "terms"), ","))
		v := must(version.NewVersion(rapid.StringMatching(`[0-2]\.[0-2]\.[0-2]`).Draw(t, "version")))
		normal := newConstraints(given)
		if normal.allow(v) != given.Check(v) || newConstraints(versions(normal.String())).String() != normal.String() {
			t.Fatalf("%q became %q", given, normal)
		}
	})
}

func TestAChangeWithTheSameSizeAndTimeBreaksTheChecksum(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no change time")
	}
	p := newProject(t)
	p.publish("mirror", terraformHost, "1.0.0")
	p.installs("", false, "mirror", "1.0.0")
	p.finds("", "mirror 1.0.0")
	name := filepath.Join("mirror", terraformHost, "hashicorp/widget/1.0.0", platform, "terraform-provider-widget_v1.0.0")
	before := must(os.Stat(p.path(name))).ModTime()
	time.Sleep(20 * time.Millisecond) // a tick of the file system's clock
	p.write(name, "MIRROR 1.0.0")
	if err := os.Chtimes(p.path(name), before, before); err != nil {
		t.Fatal(err)
	}
	p.finds("", "error: matches none of the checksums")
}
