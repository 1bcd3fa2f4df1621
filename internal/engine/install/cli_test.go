package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/hashicorp/go-version"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// These put every operator at one version, to try the order of the normal form.
const awkward = "< 99, ~> 3, >= 3.0.0, != 3, > 3.0, <= 99.0, >=3, != 99"

func nullProject(t *testing.T) (*project, map[addr.Provider]version.Constraints) {
	p := newProject(t)
	p.write("main.tf", fmt.Sprintf(`
		terraform {
		  required_providers {
		    null = { source = "hashicorp/null", version = %q }
		  }
		}
		resource "null_resource" "a" {}`, awkward))
	return p, map[addr.Provider]version.Constraints{addr.ImpliedProvider("null"): versions(awkward)}
}

func (p *project) run(program string, args ...string) {
	p.Helper()
	cmd := exec.Command(testenv.Program(p, program), args...)
	cmd.Dir, cmd.Env = p.dir, append([]string{"CHECKPOINT_DISABLE=1"}, p.environ...)
	if output, err := cmd.CombinedOutput(); err != nil {
		p.Fatalf("%s %s: %v\n%s", program, args, err, output)
	}
}

func TestCLIRunsAfterOurInit(t *testing.T) {
	t.Parallel()
	p, needs := nullProject(t)
	if _, diags := p.finder().Init(needs, []string{testenv.Mirror(t)}, false); diags.HasErrors() {
		t.Fatal(diags)
	}
	p.run("terraform", "plan")
	p.run("tofu", "plan")
}

func TestCLIRunsAfterOurInitFromAnArchive(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	programs := must(filepath.Glob(filepath.Join(testenv.Mirror(t), terraformHost, "hashicorp/null/*", platform, "terraform-provider-*")))
	p.publishZip("m", "1.0.0", "terraform-provider-widget", string(must(os.ReadFile(programs[0]))))
	p.write("main.tf", `resource "null_resource" "a" { provider = widget }`)
	p.installs("", false, "m", "1.0.0")
	p.run("terraform", "validate")
}

func TestCLIInitServesUs(t *testing.T) {
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			p, needs := nullProject(t)
			p.run(program, "init", "-plugin-dir="+testenv.Mirror(t))
			theirs := p.locked()
			if got := must(parseLocks([]byte(theirs))).render(); string(got) != theirs {
				t.Errorf("we would write\n%s\nfor\n%s", got, theirs)
			}

			provider := must(must(p.finder().Find(t.Context(), addr.ImpliedProvider("null"), versions(awkward)))(t.Context(), client.StartOptions{}))
			defer provider.Close()
			if s, diags := provider.Schema(t.Context()); diags.HasErrors() || s.Resource("null_resource") == nil {
				t.Fatal(diags)
			}

			_ = os.RemoveAll(p.path(".terraform"))
			if _, diags := p.finder().Init(needs, []string{testenv.Mirror(t)}, true); diags.HasErrors() || p.locked() != theirs {
				t.Fatalf("%v; the lock file was\n%s\nand is\n%s", diags, theirs, p.locked())
			}
			p.run(program, "validate")
		})
	}
}
