package testenv

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyTheDescribedReleaseJudges(t *testing.T) {
	Program(t, "sh")
	for _, c := range []struct {
		name, prints string
		judges       bool
	}{
		{"terraform", "Terraform v1.15.9", true},
		{"terraform", "Terraform v1.11.4", false},
		{"terraform", "Terraform v1.150.0", false},
		{"terraform", "OpenTofu v1.11.5", false},
		{"tofu", "OpenTofu v1.11.5", true},
		{"tofu", "OpenTofu v1.12.0", false},
		{"psql", "psql 18", true},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(path, []byte("#!/bin/sh\necho "+c.prints+"\necho on linux_amd64\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		if reason := otherRelease(c.name, path); (reason == "") != c.judges || (!c.judges && !strings.Contains(reason, c.prints)) {
			t.Errorf("%s that prints %s: %q", c.name, c.prints, reason)
		}
	}
}
