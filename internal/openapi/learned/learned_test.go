package learned

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// This file stands for what users have stored with version 1.
const stored = "../testdata/acme/plumb.learned.json"

func TestStoredFactsSurviveARoundTrip(t *testing.T) {
	f, err := Read(stored)
	if err != nil {
		t.Fatal(err)
	}
	if got := f.Resources["acme_role"].Gone.Or(Gone{}); got != (Gone{400, "no role"}) {
		t.Errorf("gone is %v", got)
	}
	content, err := f.Encode()
	if err != nil {
		t.Fatal(err)
	}
	again, err := decode(content)
	if err != nil || !reflect.DeepEqual(again.Resources["acme_role"], f.Resources["acme_role"]) {
		t.Fatalf("%v\n%s", err, content)
	}
	if second, _ := again.Encode(); string(second) != string(content) {
		t.Errorf("the bytes changed:\n%s\n%s", content, second)
	}
}

func TestRead(t *testing.T) {
	for content, want := range map[string]string{
		"\ufeff{\r\n\"version\": 1}\r\n": "",
		`{"version": 2, "more": 1}`:      "use the newer Plumb",
		`{}`:                             "it has no version",
		"<<<<<<< HEAD":                   "restore it from version control",
		`{"version": 1, "resources": {"a": {"verifed": true}}}`: "verifed",
	} {
		file := filepath.Join(t.TempDir(), FileName)
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(file); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}
