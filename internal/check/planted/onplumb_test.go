package planted

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/planted/service"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// checkOnPlumb checks some types of the provider on Plumb. Their examples do not show the faults, where that can be helped.
func checkOnPlumb(types ...string) *invocation {
	examples := map[string]string{}
	flags := []string{"-live", "-auto-approve", "-source=example.com/plumb/pl", "-timeout=4s"}
	for _, name := range types {
		body, before := "", ""
		switch strings.TrimSuffix(name, "_ok") {
		case "group":
			body = `members = ["a", "b"]`
		case "disk":
			body = "size = 5"
		case "child":
			body, before = "note = pl_topic.parent.id", "resource \"pl_topic\" \"parent\" { name = \"parent\" }\n"
		}
		examples["pl_"+name] = fmt.Sprintf("%sresource \"pl_%s\" \"a\" {\n  name = \"one\"\n  %s\n}\n", before, name, body)
		flags = append(flags, "-type=pl_"+name)
	}
	return plumbCheck(binary("terraform-provider-pl"), examples, flags...).run()
}

// What the library says of each fault, in the report and under Terraform.
var admissions = map[string]string{
	"inconsistent-result pl_group.members": `Tag\(",unordered"\)`,
	"inconsistent-result pl_host.hostname": `hostname: the API stored something other`,
	"inconsistent-result pl_login.secret":  `sent: +\(sensitive value\)\s+received: null`,
	"inconsistent-result pl_note.revision": `revision: the API changed a value`,
	"inconsistent-result pl_disk.size":     `sent: +null\s+received: 10`,
	"invalid-plan pl_pool.note":            `Faulty plan modifier`,
	"crash pl_volume.name":                 `The provider panicked`,
	"invalid-identity pl_cache":            `identity has changed`,
	"provider-bug pl_alarm":                `Wrong use of plumb.Changed`,
	"provider-bug pl_gauge.load":           `Terraform cannot hold`,
}

var admitted = sync.OnceValue(func() *invocation {
	types := []string{"plain_ok", "volume", "cache", "alarm"}
	for _, name := range []string{"group", "host", "login", "note", "disk", "pool", "gauge"} {
		types = append(types, name, name+"_ok")
	}
	return checkOnPlumb(types...)
})

func TestLibrarysOwnErrorsAreFindings(t *testing.T) {
	t.Parallel()
	report := admitted().report(t, 2)
	expectFindings(t, report, slices.Collect(maps.Keys(admissions))...)
	for _, f := range report.Findings {
		if !regexp.MustCompile(admissions[f.Key.String()]).MatchString(f.Detail) {
			t.Errorf("%s lacks the library's words:\n%s", f.Key, f.Detail)
		}
	}
	for _, c := range report.Coverage {
		if strings.HasSuffix(c.Type, "_ok") && (c.Uncovered != "" || c.Reached < c.Paths) {
			t.Errorf("not covered: %+v", c)
		}
	}
	warned := slices.DeleteFunc(report.Warnings, func(w string) bool { return !strings.Contains(w, "_ok") })
	if len(warned) != 1 || !strings.HasPrefix(warned[0], "pl_disk_ok.size: The API stored another value") {
		t.Errorf("the warnings are %q, want one for a size of zero", warned)
	}
}

var leaking = sync.OnceValue(func() *invocation { return checkOnPlumb("topic", "queue", "child_ok") })

func TestEveryObjectThatStaysIsListed(t *testing.T) {
	t.Parallel()
	run := leaking()
	report := run.parse(t, 2)
	expectFindings(t, report, "not-deleted pl_topic", "lost-on-failure pl_queue")
	left := run.api.List()
	for _, o := range left {
		if !slices.ContainsFunc(report.Leftovers, func(l finding.Leftover) bool { return l.Type == "pl_"+o.Kind && (l.ID == o.ID || l.ID == o.Name) }) {
			t.Errorf("%s is not among %v", o.ID, report.Leftovers)
		}
	}
	if len(left) != 7 || len(report.Leftovers) != 7 {
		t.Errorf("the service has %v, want three topics, two of the child's parent and two queues; the report lists %v", left, report.Leftovers)
	}
}

func TestUpdateThatNeverWorksFailsTheCheck(t *testing.T) {
	t.Parallel()
	run := checkOnPlumb("route", "plain_ok")
	expectFindings(t, run.report(t, 1))
	if said := strings.Join(strings.Fields(run.stderr.String()), " "); !regexp.MustCompile(`pl_route: none of its updates succeeded.*Cannot update pl_route`).MatchString(said) || regexp.MustCompile(`Error:.*pl_plain_ok`).MatchString(said) {
		t.Errorf("it said: %s", said)
	}
}

func TestCLIConfirmsReproducersOnPlumb(t *testing.T) {
	testenv.Program(t, "terraform")
	t.Parallel()
	verdicts := map[string]string{"not-deleted pl_topic": `No changes`, "lost-on-failure pl_queue": `id += null|id += ""|tainted`}
	maps.Copy(verdicts, admissions)
	for _, run := range []*invocation{admitted(), leaking()} {
		for _, f := range run.parse(t, 2).Findings {
			t.Run(f.Key.String(), func(t *testing.T) {
				t.Parallel()
				dir := filepath.Join(t.TempDir(), "copy")
				must(0, os.CopyFS(dir, os.DirFS(filepath.Join(run.Dir, f.Reproducer))))
				if verdict := verdicts[f.Key.String()]; verdict == "" || !regexp.MustCompile(verdict).MatchString(follow(t, dir, "pl", service.Client{Dir: t.TempDir()})) {
					t.Errorf("Terraform did not say %q", verdict)
				}
			})
		}
	}
}
