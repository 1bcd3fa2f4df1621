//go:build servers

package servertest

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumb-tf/plumb/internal/learn"
	"github.com/plumb-tf/plumb/internal/testsupport/servers"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
	"github.com/plumb-tf/plumb/internal/wire"
)

var all = flag.Bool("all", false, "learn every resource type")

func TestMain(m *testing.M) { servers.Main(m) }

func TestGitea(t *testing.T) {
	judge(t, "gitea", servers.Gitea,
		strings.Fields(`org org_label org_hook org_block org_actions_variable org_actions_secret team team_member
			user user_key user_following user_actions_variable user_applications_oauth2`),
		strings.Fields(`/admin/users /admin/orgs /repos/search /user/keys /user/hooks /admin/hooks?type=all /user/applications/oauth2 /user/actions/variables`),
		`
		org erases=true
		org_label attributes.color.spelling=["case","prefix:#"]
		org_hook attributes.events.unordered=true attributes.events.default=["push"]
		org_hook attributes.events.implies.value.issues=["issue_assign","issue_comment","issue_label","issue_milestone"]
		org_actions_variable attributes.value.read_as="data"
		user_key attributes.key.spelling=["space"]
		user_applications_oauth2 attributes.client_secret.shown_once=true attributes.client_secret.volatile=true
		repo_branch_protection attributes.push_whitelist_usernames.unordered=true
		repo_release attributes.body.chosen=true`)
}

func TestVault(t *testing.T) {
	judge(t, "vault", servers.Vault,
		strings.Fields(`auth_approle_role auth_token_role identity_entity identity_entity_by_name identity_group
			identity_oidc_assignment identity_oidc_client identity_oidc_provider identity_oidc_scope pki_role secret_metadata ssh_role
			sys_mount sys_policies_acl sys_quotas_rate_limit`),
		strings.Fields(`/auth/approle/role?list=true /auth/token/roles?list=true /auth/userpass/users?list=true /identity/entity/name?list=true
			/identity/group/name?list=true /identity/oidc/client?list=true /pki/roles?list=true /secret/metadata?list=true /ssh/roles?list=true
			/sys/policies/acl?list=true /transit/keys?list=true /sys/mounts /sys/auth /sys/quotas/rate-limit?list=true`),
		`
		pki_role unwrap="data" erases=true attributes.ttl.spelling=["seconds"]
		sys_mount gone.value.status=400
		sys_quotas_rate_limit attributes.path.spelling=["suffix:/"]`)
}

// judge runs plumb new and plumb learn with no edit between them. The types must be verified, Terraform must
// agree on each that is, and the lists at the paths must be as they were. For facts, see [checkFacts].
func judge(t *testing.T, name string, start func(testing.TB) servers.Server, types, lists []string, facts string) {
	plumb, terraform := testenv.Engine(t), testenv.Program(t, "terraform")
	t.Parallel()
	server, parent := start(t), t.TempDir()
	dir := filepath.Join(parent, "terraform-provider-"+name)
	run := runner(t, strings.ToUpper(name)+"_ENDPOINT="+server.Endpoint, strings.ToUpper(name)+"_HEADER="+server.Header, "TF_CLI_CONFIG_FILE="+filepath.Join(parent, "terraformrc"))
	_, document := server.Call(http.MethodGet, server.DocumentURL, "")
	write(t, filepath.Join(parent, "openapi.json"), document)
	root, _ := filepath.Abs("../../..")
	run(parent, plumb, "new", "-plumb="+root, "-openapi=openapi.json", name)

	args := []string{"learn", "-auto-approve", "-json"}
	if !*all {
		for _, noun := range types {
			args = append(args, "-type="+name+"_"+noun)
		}
	}
	before, began := inventory(server, lists), time.Now()
	var report learn.Report
	if err := json.Unmarshal([]byte(run(dir, plumb, args...)), &report); err != nil {
		t.Fatal(err)
	}
	t.Logf("plumb learn took %s:\n%s", time.Since(began).Round(time.Second), report.Table())
	if report.Verified() < len(types) {
		t.Errorf("%d types are verified, want %d", report.Verified(), len(types))
	}
	if len(report.Leftovers) > 0 {
		t.Errorf("it left %v", report.Leftovers)
	}
	checkFacts(t, name, report, read(t, filepath.Join(dir, "plumb.learned.json")), facts)

	run(dir, "go", "build", "-o", parent+"/bin/", ".")
	write(t, filepath.Join(parent, "terraformrc"), fmt.Sprintf("provider_installation {\n  dev_overrides { \"hashicorp/%s\" = %q }\n}\n", name, parent+"/bin"))
	_, credential, _ := strings.Cut(server.Header, ": ")
	for _, verdict := range report.Resources {
		if !verdict.Verified {
			continue
		}
		work := t.TempDir()
		write(t, filepath.Join(work, "main.tf"), read(t, filepath.Join(dir, "examples/resources", verdict.Type, "resource.tf")))
		run(work, terraform, "apply", "-auto-approve")
		run(work, terraform, "plan", "-detailed-exitcode")
		run(work, terraform, "destroy", "-auto-approve")
		for _, file := range []string{"testdata/recordings/" + verdict.Type + ".json", "plumb.learned.json"} {
			if strings.Contains(read(t, filepath.Join(dir, file)), strings.TrimPrefix(credential, "token ")) {
				t.Errorf("%s has the credentials", file)
			}
		}
	}
	if after := inventory(server, lists); after != before {
		t.Errorf("the server had\n%s\nand has\n%s", before, after)
	}
	runner(t)(dir, "go", "test", "-run=TestRecorded", ".")
	runner(t)(dir, plumb, "generate", "-check")
}

// checkFacts takes lines with a type and its facts, each as PATH=JSON. If the type was learned, it must
// be verified with those facts, and with their attributes served.
func checkFacts(t *testing.T, provider string, report learn.Report, learned, facts string) {
	file, _ := wire.Decode([]byte(learned))
	for line := range strings.Lines(strings.TrimSpace(facts)) {
		words := strings.Fields(line)
		i := slices.IndexFunc(report.Resources, func(v learn.Verdict) bool { return v.Type == provider+"_"+words[0] })
		if i < 0 && !*all {
			continue
		}
		verdict := report.Resources[i]
		for _, fact := range words[1:] {
			path, want, _ := strings.Cut(fact, "=")
			attribute, _, _ := strings.Cut(strings.TrimPrefix(path, "attributes."), ".")
			if !strings.Contains(path, ".value.") || attribute == "value" {
				path += ".value"
			}
			got, _ := wire.Path("resources." + verdict.Type + "." + path).Get(file)
			if wire.JSON(got) != want || !verdict.Verified || verdict.LeftOut[attribute] != "" {
				t.Errorf("%s is %s, want %s, in %+v", path, wire.JSON(got), want, verdict)
			}
		}
	}
}

// inventory counts the items of each list.
func inventory(server servers.Server, lists []string) (counts string) {
	for _, list := range lists {
		_, text := server.Call(http.MethodGet, server.Endpoint+list, "")
		items, _ := wire.Decode([]byte(text))
		for _, envelope := range []wire.Path{"data", "keys"} {
			if object, isObject := items.(map[string]any); isObject && object[string(envelope)] != nil {
				items, _ = envelope.Get(items)
			}
		}
		elements, _ := items.([]any)
		members, _ := items.(map[string]any)
		delete(members, "errors")
		counts += fmt.Sprintf("%s: %d\n", list, len(elements)+len(members))
	}
	return counts
}

// runner returns a function that runs a program with more variables, requires success, and returns its standard output.
func runner(t *testing.T, variables ...string) func(dir, program string, args ...string) string {
	return func(dir, program string, args ...string) string {
		t.Helper()
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), variables...), &stderr
		stdout, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s%s", cmd, err, stdout, stderr.String())
		}
		return string(stdout)
	}
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func write(t *testing.T, path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
