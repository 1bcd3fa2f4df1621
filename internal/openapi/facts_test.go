package openapi

import (
	"bytes"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/openapi/learned"
)

// generated returns the new content of a file.
func generated(t *testing.T, p *Project, name string) string {
	t.Helper()
	for _, f := range must(p.Changes()).Files {
		if f.Path == name {
			return string(f.Content)
		}
	}
	t.Fatalf("%s does not change", name)
	return ""
}

func TestReportNamesTheAttributesThatAreLeftOut(t *testing.T) {
	p := started(t, acme, bytes.Clone)
	p.Learned.Resources["acme_project"] = &learned.Resource{Verified: true, Attributes: map[string]*learned.Attribute{
		"template": {Unsupported: learned.Known("the server\n# does not keep it", "seen")},
	}}
	want := "`acme_project`: verified.\n  - Without `template`: the server"
	if report := generated(t, p, reportFile); !strings.Contains(report, want) || strings.Contains(report, "\n# does") {
		t.Errorf("the report is\n%s", report)
	}
}

func TestDescriptionsCanBeLeftOut(t *testing.T) {
	p := started(t, acme, bytes.Clone)
	count := func() (n int) {
		for _, r := range must(p.Model()).Resources {
			n += len(r.Description)
			for _, a := range r.Attributes {
				n += len(a.Description)
			}
		}
		return n
	}
	if count() == 0 {
		t.Fatal("the document has no description")
	}
	p.Mapping.Provider.Descriptions, p.Mapping.Resources[0].Description = new(false), new("Mine.")
	if n := count(); n != len("Mine.") {
		t.Errorf("the descriptions have %d bytes, want only the mapping's", n)
	}
}
