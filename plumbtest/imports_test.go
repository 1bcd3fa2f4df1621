package plumbtest_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// Every provider's tests compile and link what plumbtest imports, and its go.mod lists it.
func TestLinksNothingThatOnlyTheCommandNeeds(t *testing.T) {
	listed, err := exec.Command(testenv.Program(t, "go"), "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", ".").Output()
	if err != nil || !strings.Contains(string(listed), "github.com/hashicorp/hcl/v2") {
		t.Fatalf("go list: %v\n%s", err, listed)
	}
	for module := range strings.FieldsSeq(string(listed)) {
		if module == "github.com/hashicorp/hcl" || strings.Contains(module, "sarif") {
			t.Fatalf("plumbtest imports %s", module)
		}
	}
}
