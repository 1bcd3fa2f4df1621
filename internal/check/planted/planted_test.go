package planted

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

type planted struct {
	name          string
	types         int
	offline, live []string
	checked       func() *invocation // the whole live check, which tests share
}

var providers = []planted{{
	name: "fw", types: 53 + 8 + 18, checked: checkOnce("fw"),
	offline: []string{"unknown-value fw_route.target", "null-element fw_allowlist.members[*]", "crash fw_mailbox.address", "unknown-value ephemeral.fw_permit.name"},
	live: []string{
		"invalid-plan fw_host.hostname", "inconsistent-plan fw_endpoint.url", "inconsistent-result fw_group.members",
		"unknown-after-apply fw_firewall.rules[*].alert", "perpetual-diff fw_policy.body", "import-mismatch fw_user.title",
		"gone-not-detected fw_topic", "lost-on-failure fw_disk", "crash fw_volume.label", "unknown-value fw_quota.limits",
		"write-only-leak fw_vault.login.password_wo", "write-only-leak fw_keyring.password_wo", "write-only-leak fw_login.password_wo", "write-only-leak fw_database.password_wo",
		"write-only-leak fw_wallet.password_wo",
		"invalid-identity fw_bucket", "invalid-identity fw_queue", "invalid-identity fw_cache", "identity-import fw_zone", "identity-import fw_lake",
		"invalid-move fw_archive", "invalid-move fw_crate", "crash fw_shelf",
		"invalid-ephemeral ephemeral.fw_token.name", "invalid-ephemeral ephemeral.fw_session.secret", "crash ephemeral.fw_lease.renews",
		"crash function.initial.text", "crash function.account.text", "null-element function.join.parts[*]", "null-element function.address.peers[*].port",
		"unknown-value function.label.text", "impure-function function.salt", "impure-function function.stamp",
		"invalid-return function.region", "invalid-return function.size",
	},
}, {
	name: "sdk", types: 31, checked: checkOnce("sdk"),
	offline: []string{"unknown-value sdk_route.target", "null-element sdk_allowlist.members[*]", "crash sdk_mailbox.address"},
	live: []string{
		"invalid-plan sdk_pool.size", "inconsistent-plan sdk_endpoint.url", "inconsistent-result sdk_note.revision",
		"unknown-after-apply sdk_ticket.serial", "perpetual-diff sdk_group.members", "import-mismatch sdk_user.shell",
		"gone-not-detected sdk_topic", "lost-on-failure sdk_disk",
		"write-only-leak sdk_login.password_wo", "write-only-leak sdk_safe.password_wo", "invalid-identity sdk_bucket", "identity-import sdk_zone",
		// Terraform goes on after a breach by SDKv2, so these two faults each show under a second rule.
		"perpetual-diff sdk_pool.size", "inconsistent-result sdk_group.members",
	},
}}

func checkOnce(name string) func() *invocation {
	return sync.OnceValue(func() *invocation { return checkPlanted(name, "-live", "-auto-approve").run() })
}

func each(t *testing.T, test func(*testing.T, planted)) {
	t.Parallel()
	for _, p := range providers {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			test(t, p)
		})
	}
}

func TestOfflineFindsItsFaultsAndCreatesNothing(t *testing.T) {
	each(t, func(t *testing.T, p planted) {
		run := checkPlanted(p.name).run()
		expectFindings(t, run.report(t, 2), p.offline...)
		if touched := must(os.ReadDir(run.api.Dir)); len(touched) > 0 {
			t.Errorf("the service has %v", touched)
		}
	})
}

func TestLiveFindsEveryFaultAndNoOther(t *testing.T) {
	each(t, func(t *testing.T, p planted) {
		report := p.checked().report(t, 2)
		expectFindings(t, report, slices.Concat(p.offline, p.live)...)
		expectCovered(t, report, p.types)
		for _, f := range report.Findings {
			if f.Rule == rules.InconsistentPlan.Name && strings.Contains(f.Detail, "Return the planned value") {
				t.Errorf("%s has the advice for an apply:\n%s", f.Key, f.Detail)
			}
		}
		if strings.Contains(p.checked().stdout.String(), "never-shown") {
			t.Error("the report has a sensitive value")
		}
	})
}

func TestSeedDecidesTheReport(t *testing.T) {
	t.Parallel()
	report := func(seed string) string {
		run := checkPlanted("fw", "-live", "-auto-approve", "-type=fw_group", "-type=fw_firewall", "-type=fw_volume", "-budget=14", "-seed="+seed).run()
		for _, c := range run.report(t, 2).Coverage {
			if c.Live && (c.Trials != 14 || !c.Cut) {
				t.Errorf("%+v, want it cut after 14 lifecycles", c)
			}
		}
		return run.stdout.String()
	}
	first := report("1")
	if again := report("1"); again != first {
		t.Errorf("one seed gave two reports:\n%s\n%s", first, again)
	}
	if report("2") == first {
		t.Error("another seed tried the same variations")
	}
}

func TestInterruptLeavesNothing(t *testing.T) {
	if t.Parallel(); runtime.GOOS == "windows" {
		t.Skip("needs interrupts")
	}
	// A topic exists all along, and each disk for a moment.
	for _, object := range []string{"topic_ok-*.json", "disk_ok-[2-9].json"} {
		run := checkPlanted("fw", "-live", "-auto-approve", "-type=fw_disk_ok")
		must(0, run.Start())
		for deadline := time.Now().Add(time.Minute); len(must(filepath.Glob(filepath.Join(run.api.Dir, object)))) == 0 && time.Now().Before(deadline); {
			time.Sleep(200 * time.Microsecond)
		}
		must(0, run.Process.Signal(os.Interrupt))
		_ = run.Wait()
		if report := run.report(t, 1); !slices.ContainsFunc(report.Coverage, func(c finding.Coverage) bool { return strings.Contains(c.Uncovered, "interrupted") }) {
			t.Errorf("the type counts as covered: %+v", report.Coverage)
		}
	}
}

func TestLiveAsksFirst(t *testing.T) {
	t.Parallel()
	for answer, creates := range map[string]bool{"yes\n": true, "no\n": false, "": false} {
		run := checkPlanted("sdk", "-live", "-type=sdk_topic_ok", "-budget=1")
		run.Args = slices.DeleteFunc(run.Args, func(arg string) bool { return arg == "-json" })
		run.Stdin = strings.NewReader(answer)
		said := run.run().stdout.String() + run.stderr.String()
		if touched := must(os.ReadDir(run.api.Dir)); len(touched) > 0 != creates || !strings.Contains(said, "real objects") {
			t.Errorf("after the answer %q the service has %v\n%s", answer, touched, said)
		}
	}
}

func TestExampleProviderIsClean(t *testing.T) {
	t.Parallel()
	examples := must(filepath.Abs("../../../examples/terraform-provider-edge/examples"))
	report := plumbCheck(binary("terraform-provider-edge"), nil, "-examples="+examples, "-live", "-auto-approve").run().report(t, 0)
	expectFindings(t, report)
	expectCovered(t, report, 3)
}

// These have nothing remote, and lose arguments in an import.
func TestPublishedLogicalResourcesRaiseNoAlarm(t *testing.T) {
	t.Parallel()
	for typeName, body := range map[string]string{
		"null_resource": `triggers = { a = "b" }`,
		"random_id":     "byte_length = 4\nprefix = \"p\"",
		"time_static":   `triggers = { a = "b" }`,
		"time_offset":   "base_rfc3339 = \"2030-01-02T03:04:05Z\"\noffset_days = 7",
		"local_file":    "content = \"text\"\nfilename = \"${path.module}/file.txt\"",
	} {
		name, _, _ := strings.Cut(typeName, "_")
		example := map[string]string{typeName: "resource \"" + typeName + "\" \"example\" {\n" + body + "\n}\n"}
		// Three lifecycles are the example, its deletion and its import. Variations meet true faults.
		expectFindings(t, plumbCheck(published(t, name), example, "-live", "-auto-approve", "-budget=3", "-type="+typeName).run().report(t, 0))
	}
}

// Each offset of time_offset shows one fault, first at the day, the hour or another part of the time.
func TestFaultInComputedValuesIsTheSameWhicheverEditShowsIt(t *testing.T) {
	t.Parallel()
	baseline, paths := "-baseline="+filepath.Join(t.TempDir(), "baseline.json"), map[string]bool{}
	for i, offset := range []string{"offset_years", "offset_hours"} {
		example := map[string]string{"time_offset": block("time_offset", `base_rfc3339 = "2030-01-02T03:04:05Z"; `+offset+" = 1")}
		flags := []string{"-live", "-auto-approve", "-skip-offline", "-type=time_offset", "-seed=" + fmt.Sprint(i), baseline, fmt.Sprint("-update-baseline=", i == 0)}
		for _, f := range plumbCheck(published(t, "time"), example, flags...).run().report(t, 0).Accepted {
			paths[f.Path] = true
		}
	}
	if len(paths) < 2 {
		t.Errorf("both runs show it at %v, which proves nothing", paths)
	}
}

func TestBaselineKeepsWhatARunDidNotLookFor(t *testing.T) {
	t.Parallel()
	baseline := "-baseline=" + filepath.Join(t.TempDir(), "baseline.json")
	live := []string{"-live", "-auto-approve", "-type=fw_volume", "-type=fw_policy_ok", "-type=function.initial", baseline}
	checkPlanted("fw", append(live, "-update-baseline")...).run().report(t, 0)
	// None of these sees the crashes: one is offline, one is cut short, and one moves no fw_policy_ok to fw_shelf.
	for _, flags := range [][]string{{"-type=fw_volume"}, {"-live", "-auto-approve", "-type=fw_volume", "-budget=1"}, {"-live", "-auto-approve", "-type=fw_shelf"}} {
		checkPlanted("fw", append(flags, baseline, "-update-baseline")...).run().report(t, 0)
	}
	accepted := checkPlanted("fw", live...).run().report(t, 0).Accepted
	expectFindings(t, finding.Report{Findings: accepted}, "crash fw_volume.label", "crash fw_shelf", "invalid-move fw_crate", "crash function.initial.text")
}

// The functions of time and local, and these ephemeral resources of random and tls, are correct.
func TestPublishedFunctionsAndEphemeralsRaiseNoAlarm(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		examples map[string]string
		glob     string
		types    int
	}{
		"time":   {nil, "function.*", 3},
		"local":  {nil, "function.*", 1},
		"random": {map[string]string{"ephemeral.random_bytes": `ephemeral "random_bytes" "a" { length = 12 }`}, "ephemeral.random_bytes", 1},
		"tls":    {map[string]string{"ephemeral.tls_private_key": `ephemeral "tls_private_key" "a" { algorithm = "ED25519" }`}, "ephemeral.tls_private_key", 1},
	} {
		report := plumbCheck(published(t, name), c.examples, "-live", "-auto-approve", "-type="+c.glob).run().report(t, 0)
		expectCovered(t, report, c.types)
	}
}

func published(t *testing.T, name string) string {
	return must(filepath.Glob(filepath.Join(testenv.Mirror(t), "*", "hashicorp", name, "*", "*", "terraform-provider-*")))[0]
}
