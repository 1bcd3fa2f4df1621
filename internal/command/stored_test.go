package command

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/hcl/v2"
)

func TestRescuedStatesAreNeverOverwritten(t *testing.T) {
	s := newSession(t, `resource "terraform_data" "a" {}`)
	s.expect(Succeeded, "1 added", Apply, Options{AutoApprove: true})
	stored, err := os.ReadFile(filepath.Join(s.Dir, stateName))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"errored.tfstate", "errored.2.tfstate", "errored.3.tfstate"} {
		var path string
		s.expect(Succeeded, "", Command{do: func(r *run) hcl.Diagnostics { path = r.rescuePath(); return nil }}, Options{})
		if filepath.Base(path) != want {
			t.Fatalf("the state would be rescued to %s, want %s", path, want)
		}
		if err := os.WriteFile(path, stored, 0o600); err != nil {
			t.Fatal(err)
		}
		s.expect(Failed, "Invalid backup file", Apply, Options{AutoApprove: true, Backup: want})
		s.expect(Failed, "Invalid plan file", Plan, Options{Out: want})
	}
}
