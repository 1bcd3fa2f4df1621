package main

import (
	"testing"

	"github.com/plumb-tf/plumb/rest/resttest"
)

func TestDeclarations(t *testing.T) {
	if err := newProvider().Validate(); err != nil {
		t.Fatal(err)
	}
}

func TestRecorded(t *testing.T) {
	resttest.Replay(t, "gitea", newProvider().Server, "testdata/recordings")
}
