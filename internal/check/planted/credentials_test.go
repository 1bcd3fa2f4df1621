package planted

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/output"
	"github.com/plumb-tf/plumb/internal/check/output/sarif"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// Every credential in these examples has "sesame" in it.
var credentialed = map[string]string{
	"provider": `
variable "token" { default = "sesame-token" }
locals {
  half = "sesame-"
  key  = "${local.half}key"
}

provider "x" {
  region   = "west"
  retries  = 3
  token    = var.token # was "sesame-old"
  whatever = local.key
  endpoint = "https://ada:sesame-url@api.example.com"
  headers  = { Authorization = "Bearer sesame-header" }

  auth {
    user = "ada"
    code = <<-EOT
      sesame-nested
    EOT
  }

  dynamic "auth" {
    for_each = ["sesame-dynamic"]
    content {
      user = "bob"
      code = auth.value
    }
  }
}`,
	"x_hook": `
resource "x_user" "owner" {
  name     = "owner"
  password = "sesame-owner"
  note     = "uses ${var.token}"
}

resource "x_hook" "a" {
  name   = "hook"
  owner  = x_user.owner.id
  pin    = "sesame1"
  target = "https://hook:sesame-hook@example.com/"
}`,
}

// credentialedProvider insists on its credentials, quotes them in its errors, and has a hook whose Read
// changes the name. If it crashes, it does so when it validates the example's token.
func credentialedProvider(crashes bool) tfprotov5.ProviderServer {
	secret := func(s *schema.Schema) { s.Sensitive = true }
	nothing := func(context.Context, *schema.ResourceData, any) diag.Diagnostics { return nil }
	create := func(_ context.Context, d *schema.ResourceData, said any) diag.Diagnostics {
		if d.Get("pin") != nil && d.Get("note") != "" {
			return diag.Errorf("400 for %s", said)
		}
		d.SetId("made")
		return nil
	}
	return schema.NewGRPCProviderServer(&schema.Provider{
		Schema: fields{
			"region": text(optional), "retries": number(optional), "whatever": text(), "endpoint": text(),
			"token": text(secret, validated(func(v any, _ string) ([]string, []error) {
				if v == "sesame-token" && crashes {
					panic(fmt.Sprint("cannot parse ", v))
				}
				return nil, nil
			})),
			"headers": {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
			"auth":    {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: fields{"user": text(), "code": text(secret)}}},
		},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			said := fmt.Sprint(d.Get("token"), " ", d.Get("whatever"), " ", d.Get("endpoint"), " ", d.Get("headers"), " ", d.Get("auth"))
			if strings.Count(said, "sesame") != 6 {
				return nil, diag.Errorf("401 for %s", said)
			}
			return said, nil
		},
		ResourcesMap: map[string]*schema.Resource{
			"x_user": {
				Schema:        fields{"name": text(), "password": text(), "note": text()},
				CreateContext: create, ReadContext: nothing, UpdateContext: nothing, DeleteContext: nothing,
			},
			"x_hook": {
				Schema:        fields{"name": text(), "owner": text(), "pin": text(secret), "target": text(), "note": text(optional)},
				CreateContext: create, UpdateContext: nothing, DeleteContext: nothing,
				ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
					if d.Id() != "made" {
						d.SetId("")
						return nil
					}
					return diag.FromErr(d.Set("name", strings.ToLower(d.Get("name").(string))))
				},
			},
		},
	})
}

// serveCredentialed runs when Terraform starts the test binary as a provider.
func serveCredentialed() {
	must(0, tf5server.Serve("example.com/plumb/x", func() tfprotov5.ProviderServer { return credentialedProvider(os.Getenv("PLANTED_CRASH") == "true") }))
}

func checkCredentialed(t *testing.T) (report finding.Report, out string) {
	out = filepath.Join(t.TempDir(), "out")
	for typeName, live := range map[string]bool{"provider": false, "x_hook": true} {
		start := client.InProcess5(func() tfprotov5.ProviderServer { return credentialedProvider(!live) })
		part, err := check.Run(t.Context(), start, check.Options{
			Live: live, Examples: writeExamples(t.TempDir(), credentialed), Out: out, Source: "example.com/plumb/x", Types: []string{typeName}, Timeout: 2 * time.Second,
		})
		if err != nil {
			t.Fatal(err)
		}
		report.Merge(part)
	}
	expectFindings(t, report, "perpetual-diff x_hook.name", "crash provider.token")
	return report, out
}

func TestNoCredentialIsWritten(t *testing.T) {
	t.Parallel()
	report, out := checkCredentialed(t)
	var written bytes.Buffer
	must(0, errors.Join(output.Text(&written, report), output.JSON(&written, report), sarif.Write(&written, report, "1", true)))
	must(0, filepath.WalkDir(out, func(path string, entry fs.DirEntry, _ error) error {
		if mode := must(entry.Info()).Mode(); path != out && mode.Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", path, mode)
		}
		if !entry.IsDir() {
			written.Write(must(os.ReadFile(path)))
		}
		return nil
	}))
	for _, line := range regexp.MustCompile(`(?i).*sesame.*`).FindAllString(written.String(), -1) {
		t.Errorf("it wrote: %s", line)
	}
	for _, want := range []string{`400 for (sensitive value)`, `= "west"`, `user = "ada"`, `retries  = 3`, "TF_VAR_x_token"} {
		if !strings.Contains(written.String(), want) {
			t.Errorf("it did not write %s:\n%s", want, &written)
		}
	}
}

func TestCLIRunsReproducersOnceTheirSecretsAreGiven(t *testing.T) {
	terraform := testenv.Program(t, "terraform")
	t.Parallel()
	report, _ := checkCredentialed(t)
	dir := t.TempDir()
	must(0, os.Symlink(must(os.Executable()), filepath.Join(dir, "terraform-provider-x")))
	settings := filepath.Join(dir, "settings.tfrc")
	must(0, os.WriteFile(settings, fmt.Appendf(nil, "provider_installation {\n dev_overrides {\n \"example.com/plumb/x\" = %q\n }\n}\n", dir), 0o644))
	given := map[string]string{
		"token": "sesame-token", "x_token": "sesame-token", "x_whatever": "sesame-key", "x_endpoint": "https://ada:sesame-url@api.example.com",
		"x_headers": `{ Authorization = "Bearer sesame-header" }`, "x_auth_code": "sesame-nested", "x_auth": `["sesame-dynamic"]`,
		"x_user_owner_password": "sesame-owner", "example_pin": "sesame1", "example_target": "sesame-hook",
		"example_token": "sesame-token", "example_endpoint": "https://ada:sesame-url@api.example.com", "example_whatever": "sesame-key",
	}
	for _, f := range report.Findings {
		readme := string(must(os.ReadFile(filepath.Join(f.Reproducer, "README.txt"))))
		env := append(os.Environ(), "TF_CLI_CONFIG_FILE="+settings, "TF_CLI_ARGS=-no-color", "TF_INPUT=0", "CHECKPOINT_DISABLE=1", fmt.Sprint("PLANTED_CRASH=", !f.Live))
		for _, match := range regexp.MustCompile(`TF_VAR_(\w+)`).FindAllStringSubmatch(readme, -1) {
			env = append(env, match[0]+"="+given[match[1]])
		}
		for _, match := range regexp.MustCompile(`(\w+)\.secret`).FindAllStringSubmatch(readme, -1) {
			must(0, os.WriteFile(filepath.Join(f.Reproducer, match[0]), []byte(given[match[1]]), 0o600))
		}
		var printed []byte
		for _, match := range command.FindAllStringSubmatch(readme, -1) {
			run := exec.Command(terraform, strings.Fields(match[1])[1:]...)
			run.Dir, run.Env = f.Reproducer, env
			printed, _ = run.CombinedOutput()
		}
		if verdict := verdicts[string(f.Rule)]; !regexp.MustCompile(verdict).Match(printed) {
			t.Errorf("Terraform did not say %q:\n%s\n%s\n%s", verdict, printed, readme, f.Steps[0].Config)
		}
	}
}
