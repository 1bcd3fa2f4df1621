package behaviour

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

// These are the changes that the docs tell users to expect.
func TestCLIWhatGeneratedConfigurationCannotKeep(t *testing.T) {
	type model struct {
		ID       string `tf:",computed"`
		Word     string `tf:",optional,sensitive"`
		Text     string
		Document json.RawMessage
		Unread   int `tf:",noread"`
	}
	clitest.Only(t, onlyTerraform, func(t *testing.T, w *workspace) {
		const spaced = `{"b": 1, "a": 2}`
		api := &fake[model]{}
		api.post(model{Word: "hunter2", Text: spaced, Document: json.RawMessage(spaced)})
		w.Serve(address, provider(api.resource(plumb.Describe(func(s *plumb.Schema, m *model) { plumb.Int(s, &m.Unread).Default(7) }))).Server)
		w.Write("provider \"test\" {}\nimport {\n to = test_thing.it\n id = \"1\"\n}").TryPlan("-generate-config-out=generated.tf").Fails(erasure)
		w.TryApply().Fails(erasure)
		filled := strings.ReplaceAll(w.ReadFile("generated.tf"), "null # sensitive", `"hunter2"`)
		w.WriteFile("generated.tf", filled).TryPlan().OK().Says("~ text = jsonencode(", "+ unread = 7").Omits("~ document", "- word")
	})
}
