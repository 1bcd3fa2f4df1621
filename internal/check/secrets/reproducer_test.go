package secrets

import (
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/check/finding"
)

func TestMadeUpKeyStaysBesideASecretThatStartsAlike(t *testing.T) {
	var s Set
	s.Publish("-----BEGIN made up")
	s.Add("key", "-----BEGIN sesame")
	steps := []finding.Step{{Config: "resource \"x\" \"a\" {\nkey = \"-----BEGIN made up\"\nother_key = \"-----BEGIN sesame\"\n}\n"}}
	s.Conceal(steps)
	if got := steps[0].Config; !strings.Contains(got, `"-----BEGIN made up"`) || strings.Contains(got, "sesame") {
		t.Errorf("got\n%s", got)
	}
}

func TestValueOfASecretDocumentIsNotTakenForTheWhole(t *testing.T) {
	var s Set
	s.Add("document", `{"owner":"open-sesame","policies":["default"]}`)
	steps := []finding.Step{{Config: `resource "x" "a" {
document = "{ \"policies\": [\"default\"], \"owner\": \"open-sesame\" }"
name = "open-sesame"
policy = "default"
}`}}
	s.Conceal(steps)
	want := `document = var.example_document name = var.example_name policy = "default"`
	if got := strings.Join(strings.Fields(steps[0].Config), " "); !strings.Contains(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}
