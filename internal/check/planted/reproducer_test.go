package planted

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/check/planted/service"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// Terraform may end before it has printed the stack of a provider that crashed.
const unanswered = `Plugin\s+did\s+not\s+respond|Request\s+cancelled`

// What Terraform says to the last command of a reproducer, by rule and type, by rule and provider, or by rule.
var verdicts = map[string]string{
	"unknown-value fw_route":  `Error: Missing target`,
	"unknown-value fw_quota":  `Received unknown value`,
	"unknown-value sdk_route": `Error: target must be set`,
	"null-element":            `Received\s+null\s+value`,
	"crash":                   `panic: runtime error|` + unanswered,
	"invalid-plan":            `Error: Provider produced invalid plan|produced an invalid plan for sdk_pool.test, but we are tolerating it[\s\S]*\.size: planned value`,
	"inconsistent-plan":       `Error: Provider produced inconsistent final plan`,
	"inconsistent-result":     `Error: Provider produced inconsistent result after apply|unexpected new value for \S+, but we are tolerating it[\s\S]*\.(revision|members\[0\]): was[\s\S]*Error: Provider produced inconsistent final plan`,
	"unknown-after-apply":     `Error: Provider returned invalid result object after apply`,
	"perpetual-diff":          `0 to add, 1 to change`,
	"import-mismatch":         `(?s)\+ (title|shell) .*0 to add, 1 to change`,
	"gone-not-detected fw":    `404 not found`,
	"gone-not-detected sdk":   `No changes`,
	"lost-on-failure":         `already exists`,

	"unknown-value fw_permit":      `Error: Missing name`,
	"unknown-value label":          `Received\s+unknown\s+value`,
	"crash fw_shelf":               `panic: interface conversion|` + unanswered,
	"write-only-leak fw_vault":     `"dsn": "vault://:never-shownplumb7`,
	"write-only-leak fw_keyring":   `^\{"last":"`,
	"write-only-leak fw_wallet":    `^[A-Za-z0-9+/]{15,}\n`,
	"write-only-leak fw_login":     `Sent the request.* password=\S*plumb7`,
	"write-only-leak fw_database":  `plumb7\w+ has no symbol`,
	"write-only-leak sdk_login":    `Authorization: Basic`,
	"write-only-leak sdk_safe":     `Error: Provider produced invalid plan[\s\S]*write-only`,
	"invalid-identity":             `Error: Unexpected Identity Change`,
	"invalid-identity fw_queue":    `Error: Missing Resource Identity After Create`,
	"invalid-identity fw_cache":    `< +"name": "PAGESPLUMBMADE"\s+---\s+> +"name": "pagesplumbmade"`,
	"identity-import":              `Error: Cannot import non-existent remote object`,
	"identity-import fw_lake":      `will be imported[\s\S]*"topic_ok-1"`,
	"invalid-move fw_archive":      `fw_archive.test will be created[\s\S]*1 to add, 0 to change, 0 to destroy`,
	"invalid-move fw_crate":        `Error: Provider returned invalid value`,
	"invalid-ephemeral":            `Error: Provider produced invalid ephemeral resource instance`,
	"invalid-ephemeral fw_session": `Error: Configuration contains unknown value`,
	"identity-import sdk_zone":     `missing an identifier`,
	"impure-function":              `returned\s+an\s+inconsistent\s+result`,
	"invalid-return region":        `Error: Configuration contains unknown value`,
	"invalid-return size":          `Error: Error in function call`,
}

var command = regexp.MustCompile(`(?m)^     ((?:TF_LOG\w*=\S+ )*(?:terraform|cp|grep|diff|sleep|unzip) .*)$`)

// follow runs the commands of a reproducer's README with Terraform, and returns the output of the last.
func follow(t *testing.T, dir, name string, api service.Client) (output string) {
	settings := filepath.Join(t.TempDir(), "settings.tfrc")
	must(0, os.WriteFile(settings, fmt.Appendf(nil, "provider_installation {\n dev_overrides {\n %q = %q\n }\n}\n", "example.com/plumb/"+name, binaries()), 0o644))
	for _, match := range command.FindAllStringSubmatch(string(must(os.ReadFile(filepath.Join(dir, "README.txt")))), -1) {
		shell := exec.Command(testenv.Program(t, "sh"), "-c", match[1])
		shell.Dir = dir
		shell.Env = append(os.Environ(), "TF_CLI_CONFIG_FILE="+settings, "TF_CLI_ARGS=-no-color", "CHECKPOINT_DISABLE=1", "TF_DISABLE_PLUGIN_TLS=1", "PLANTED_DIR="+api.Dir)
		shell.Env = append(shell.Env, "TF_VAR_example_pin=never-shown", "TF_VAR_example_password_wo=never-shown")
		printed, _ := shell.CombinedOutput()
		output = string(printed)
		t.Logf("$ %s\n%s", match[1], output)
	}
	return output
}

func TestCLIConfirmsEveryReproducer(t *testing.T) {
	testenv.Program(t, "terraform")
	each(t, func(t *testing.T, p planted) {
		for _, f := range p.checked().report(t, 2).Findings {
			t.Run(f.Key.String(), func(t *testing.T) {
				t.Parallel()
				if f.Type == "fw_wallet" {
					testenv.Program(t, "unzip") // with which its reproducer reads a saved plan
				}
				dir, api := filepath.Join(t.TempDir(), "copy"), service.Client{Dir: t.TempDir()}
				must(0, os.CopyFS(dir, os.DirFS(filepath.Join(p.checked().Dir, f.Reproducer))))
				rule := string(f.Rule)
				verdict := cmp.Or(verdicts[rule+" "+f.Type], verdicts[rule+" "+p.name], verdicts[rule])
				if output := follow(t, dir, p.name, api); verdict == "" || !regexp.MustCompile(verdict).MatchString(output) {
					t.Errorf("Terraform did not say %q", verdict)
				}
				if f.Rule == rules.GoneNotDetected.Name && len(api.List()) > 0 {
					t.Error("the object is not gone")
				}
				if f.Type == "fw_archive" && !slices.ContainsFunc(api.List(), func(o service.Object) bool { return o.Kind == "disk_ok" }) {
					t.Error("no object is forgotten")
				}
			})
		}
	})
}

func TestReproducersAreShrunk(t *testing.T) {
	t.Parallel()
	run := providers[0].checked()
	arguments := regexp.MustCompile(`(?m)^ +(\w+) +=`)
	for _, f := range run.report(t, 2).Findings {
		want, pinned := map[string][]string{
			"fw_firewall": {"name", "rules", "action"},
			"fw_user":     {"name", "pin", "title", "value", "sensitive"},
			"fw_disk":     {"depends_on", "name", "size", "topic_id"},
		}[f.Type]
		if !pinned {
			continue
		}
		text := string(must(os.ReadFile(filepath.Join(run.Dir, f.Reproducer, "main.tf"))))
		var got []string
		for _, match := range arguments.FindAllStringSubmatch(text[strings.LastIndex(text, `resource "fw_`):], -1) {
			got = append(got, match[1])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s sets %v, want %v:\n%s", f.Type, got, want, text)
		}
	}
}
