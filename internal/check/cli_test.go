package check_test

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/testsupport/checktest"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// TestMain serves the toys when the test binary is started as a provider.
func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "" {
		os.Exit(m.Run())
	}
	misbehave(os.Getenv(misbehaviour))
	p, _ := toys()
	if err := tf6server.Serve(checktest.Source, func() tfprotov6.ProviderServer { return p }); err != nil {
		panic(err)
	}
}

// confirm has a real CLI validate each reproducer, which must give the finding's error and no other sort.
func confirm(t *testing.T, cli, source, binaryDir string, findings []finding.Finding) {
	settings := filepath.Join(t.TempDir(), "cli.tfrc")
	write(t, settings, fmt.Sprintf("provider_installation {\ndev_overrides {\n%q = %q\n}\n}\n", source, binaryDir))
	for _, f := range findings {
		cmd := exec.CommandContext(t.Context(), cli, "validate", "-json")
		cmd.Dir, cmd.Env = f.Reproducer, append(os.Environ(), "TF_CLI_CONFIG_FILE="+settings, "CHECKPOINT_DISABLE=1")
		output, _ := cmd.Output()
		type diagnostic struct{ Severity, Summary string }
		var result struct{ Diagnostics []diagnostic }
		if err := json.Unmarshal(output, &result); err != nil {
			t.Fatalf("%s: %v\n%s", f, err, output)
		}
		want, _, _ := strings.Cut(f.Detail, "\n")
		if !slices.ContainsFunc(result.Diagnostics, func(d diagnostic) bool {
			crashed := d.Summary == "Plugin did not respond" || d.Summary == "Request cancelled"
			return d.Severity == "error" && (f.Rule == rules.Crash.Name && crashed || strings.HasPrefix(strings.TrimSpace(d.Summary), want))
		}) {
			t.Errorf("%s does not confirm %s\n%s\n%s", filepath.Base(cli), f, f.Steps[0].Config, output)
		}
	}
}

func TestCLIConfirmsTheToys(t *testing.T) {
	terraform, dir := testenv.Program(t, "terraform"), t.TempDir()
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(dir, "terraform-provider-toy"))
	}
	if err != nil {
		t.Fatal(err)
	}
	report, err := check.Run(t.Context(), client.Binary(self, client.BinaryOptions{}), check.Options{Out: t.TempDir(), Source: checktest.Source})
	if err != nil {
		t.Fatal(err)
	}
	_, want := toys()
	equal(t, keys(report.Findings), want)
	confirm(t, terraform, checktest.Source, dir, report.Findings)
}

// survey checks a provider of a mirror, confirms its findings, and logs its row of the table in docs/reference/checker.md.
func survey(t *testing.T, mirror, name string, leastFindings int, leastCovered float64) {
	terraform, source := testenv.Program(t, "terraform"), "hashicorp/"+name
	binaries, _ := filepath.Glob(filepath.Join(mirror, "registry.terraform.io", source, "*", "*", "terraform-provider-*"))
	if len(binaries) != 1 {
		t.Fatalf("%s must hold one version of %s, and has %q", mirror, source, binaries)
	}
	began, before := time.Now(), usage()
	report, err := check.Run(t.Context(), client.Binary(binaries[0], client.BinaryOptions{}), check.Options{Out: t.TempDir(), Source: source})
	if err != nil {
		t.Fatal(err)
	}
	wall, after := time.Since(began), usage()
	var sum finding.Coverage
	covered := 0
	report.Coverage = slices.DeleteFunc(report.Coverage, func(c finding.Coverage) bool { return c.Kind == finding.Function })
	for _, c := range report.Coverage {
		sum.Paths, sum.Reached, sum.Trials = sum.Paths+c.Paths, sum.Reached+c.Reached, sum.Trials+c.Trials
		if c.Uncovered == "" {
			covered++
		} else {
			t.Logf("%s: %s", c.Subject, c.Uncovered)
		}
	}
	for _, f := range report.Findings {
		t.Log(f, when(f.Framework, "(framework)"))
	}
	t.Logf("| %s | %d of %d | %d of %d | %d | %d | %.0f s | %.0f s | %d MiB |", filepath.Base(binaries[0]), covered, len(report.Coverage),
		sum.Reached, sum.Paths, sum.Trials, len(report.Findings), (after.cpu - before.cpu).Seconds(), wall.Seconds(), after.peakMiB)
	if len(report.Findings) < leastFindings || float64(covered) < leastCovered*float64(len(report.Coverage)) {
		t.Errorf("want at least %d findings, and %v of the types covered", leastFindings, leastCovered)
	}
	confirm(t, terraform, source, filepath.Dir(binaries[0]), report.Findings)
}

type resources struct {
	cpu     time.Duration // of this process and its finished children
	peakMiB int64         // of this process
}

func TestCLISmallProviders(t *testing.T) {
	for _, name := range []string{"local", "null", "random", "time", "tls"} {
		t.Run(name, func(t *testing.T) { survey(t, testenv.Mirror(t), name, 0, 1) })
	}
}

// TestLargeProviders takes minutes. docs/reference/checker.md says how to run it.
func TestLargeProviders(t *testing.T) {
	mirror := os.Getenv("PLUMB_TEST_LARGE_MIRROR")
	if mirror == "" {
		t.Skip("PLUMB_TEST_LARGE_MIRROR does not name a mirror with the aws, google, helm and kubernetes providers")
	}
	if interfaces, err := net.Interfaces(); err != nil || slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 }) {
		t.Fatalf("run this test with no network, inside unshare -n (%v)", err)
	}
	for _, p := range []struct {
		name     string
		findings int
	}{{"helm", 9}, {"kubernetes", 5}, {"google", 3}, {"aws", 11}} {
		t.Run(p.name, func(t *testing.T) { survey(t, mirror, p.name, p.findings, 0.97) })
	}
}
