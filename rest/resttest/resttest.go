// Package resttest runs the tests that plumb learn has recorded. They need no server.
package resttest

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb/internal/recording"
	"github.com/plumb-tf/plumb/plumbtest"
)

// Replay runs each recording in a directory as a subtest. It applies the recorded configurations with
// [plumbtest], and destroys them. The provider must send the writes that it sent to the real server,
// and gets the answers that it got.
//
// name and newServer are as for [plumbtest.Protocol6]. Without recordings, the test is skipped.
func Replay(t *testing.T, name string, newServer func() tfprotov6.ProviderServer, dir string) {
	files, err := filepath.Glob(filepath.Join(dir, "*.json"))
	if err != nil {
		t.Fatal(err)
	}
	if len(files) == 0 {
		t.Skipf("%s has no recordings; plumb learn writes them", dir)
	}
	// Real credentials are not needed, and some would have the provider ask a real server for a token.
	prefix := strings.ToUpper(strings.ReplaceAll(name, "-", "_")) + "_"
	for _, variable := range os.Environ() {
		if key, _, _ := strings.Cut(variable, "="); strings.HasPrefix(key, prefix) {
			t.Setenv(key, "")
		}
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".json"), func(t *testing.T) {
			replay(t, name, newServer, read(t, file))
		})
	}
}

func read(t *testing.T, file string) (recorded recording.Recording) {
	content, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(content, &recorded)
	}
	if err != nil || len(recorded.Steps) == 0 {
		t.Fatalf("%s is no recording (%v); plumb learn writes it again", file, err)
	}
	return recorded
}

func replay(t *testing.T, name string, newServer func() tfprotov6.ProviderServer, recorded recording.Recording) {
	player := recording.NewPlayer(recorded)
	server := httptest.NewServer(player)
	t.Cleanup(server.Close)
	t.Cleanup(func() {
		if problems := player.Problems(); len(problems) > 0 {
			t.Errorf("%s\n\nIf that change is meant, record again with plumb learn.", strings.Join(problems, "\n"))
		}
	})
	w := plumbtest.New(t, plumbtest.Protocol6(name, newServer))
	providerBlock := fmt.Sprintf("provider %q {\n  endpoint = %q\n}\n", name, server.URL+recording.BasePath)
	for _, step := range recorded.Steps {
		w.Apply(step+"\n"+providerBlock, plumbtest.SkipUnknowns("provider."+name+".endpoint"))
	}
	w.Destroy()
}
