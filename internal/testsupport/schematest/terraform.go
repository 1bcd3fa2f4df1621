package schematest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// Script is one resource of a type of its own, with its provider's answers. Many share one run of Terraform.
type Script struct {
	Schema     *schema.Object
	Body       string // starts on line 2 of its file; it may use local.unknown and local.secret
	JSON       bool   // the body is the inside of a JSON object
	Data       bool   // a data source whose read is deferred
	Stored     cty.Value
	Complaints []cty.Path // validation fails at each, with the path as the summary
	Planned    cty.Value  // the configuration, if not set
	TrustPlan  bool       // Terraform is told not to judge the plan
	Applied    cty.Value

	// What Terraform last sent, and what it reported.
	Prior, Config, Proposed cty.Value
	Errors                  []Error
}

// Error is an error that Terraform reported.
type Error struct {
	Summary, Detail string
	Line, Column    int
}

// Terraform is a working directory whose provider follows scripts.
type Terraform struct {
	t                 *testing.T
	program, dir, env string
	scripts           []*Script
}

const (
	providerAddress = "registry.terraform.io/hashicorp/test"
	sharedFile      = `resource "terraform_data" "u" { input = "null" }
locals {
  unknown = jsondecode(terraform_data.u.output)
  secret  = sensitive(["s"])
}
`
)

// Start serves the scripts until the test ends, and writes their configuration and state.
func Start(t *testing.T, scripts []*Script) *Terraform {
	t.Helper()
	tf := &Terraform{t: t, program: testenv.Program(t, "terraform"), dir: t.TempDir(), scripts: scripts}
	t.Setenv("TF_LOG_SDK", "off")
	t.Setenv("TF_LOG_SDK_PROTO", "off")
	ctx, stop := context.WithCancel(context.Background())
	started, stopped := make(chan *plugin.ReattachConfig), make(chan struct{})
	failed := make(chan error, 1)
	go func() {
		failed <- tf6server.Serve(providerAddress, func() tfprotov6.ProviderServer { return server{scripts: scripts} },
			tf6server.WithDebug(ctx, started, stopped), tf6server.WithGoPluginLogger(hclog.NewNullLogger()), tf6server.WithoutLogStderrOverride())
	}()
	t.Cleanup(stop)
	var reattach *plugin.ReattachConfig
	select {
	case reattach = <-started:
		t.Cleanup(func() { stop(); <-stopped })
	case err := <-failed:
		t.Fatalf("the provider did not start: %v", err)
	}
	tf.env = fmt.Sprintf(`TF_REATTACH_PROVIDERS={%q: {"Protocol": "grpc", "ProtocolVersion": 6, "Pid": %d, "Test": true, "Addr": {"Network": %q, "String": %q}}}`,
		providerAddress, reattach.Pid, reattach.Addr.Network(), reattach.Addr.String())

	var stored []string
	for i, script := range scripts {
		tf.write(script.file(typeName(i)))
		if script.Stored != cty.NilVal && !script.Stored.IsNull() {
			stored = append(stored, fmt.Sprintf(`{"mode": "managed", "type": %q, "name": "x", "provider": %q, "instances": [{"attributes": %s}]}`,
				typeName(i), `provider["`+providerAddress+`"]`, must(ctyjson.Marshal(script.Stored, script.Schema.Type))))
		}
	}
	tf.write("main.tf", sharedFile)
	tf.write("terraform.tfstate", `{"version": 4, "serial": 1, "lineage": "test", "resources": [`+strings.Join(stored, ",")+`]}`)
	return tf
}

func (s *Script) file(typeName string) (name, text string) {
	switch {
	case s.JSON:
		return typeName + ".tf.json", fmt.Sprintf("{\"resource\": {%q: {\"x\": {\n%s\n}}}}", typeName, s.Body)
	case s.Data:
		return typeName + ".tf", fmt.Sprintf("data %q \"x\" {\n%s\ndepends_on = [terraform_data.u]\n}\n", typeName, s.Body)
	}
	return typeName + ".tf", fmt.Sprintf("resource %q \"x\" {\n%s\n}\n", typeName, s.Body)
}

func (tf *Terraform) write(name, text string) {
	if err := os.WriteFile(filepath.Join(tf.dir, name), []byte(text), 0o600); err != nil {
		tf.t.Fatal(err)
	}
}

var scriptName = regexp.MustCompile(`\btest_(\d+)\b`)

// Run runs a command that prints JSON, gives each script its errors, and returns the output.
func (tf *Terraform) Run(args ...string) []byte {
	tf.t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(tf.t.Context(), tf.program, args...)
	command.Dir, command.Env, command.Stderr = tf.dir, append(os.Environ(), tf.env, "CHECKPOINT_DISABLE=1"), &stderr
	output, err := command.Output()
	if stderr.Len() > 0 || len(output) == 0 {
		tf.t.Fatalf("terraform %v: %v\n%.3000s", args, err, &stderr)
	}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var message struct {
			Diagnostic  diagnostic
			Diagnostics []diagnostic
		}
		if err := decoder.Decode(&message); err != nil {
			tf.t.Fatalf("terraform %v: %v\n%s", args, err, output)
		}
		for _, d := range append(message.Diagnostics, message.Diagnostic) {
			tf.record(d)
		}
	}
	return output
}

type diagnostic struct {
	Severity, Summary, Detail string
	Range                     struct {
		Filename string
		Start    struct{ Line, Column int }
	}
}

func (tf *Terraform) record(d diagnostic) {
	if d.Severity != "error" {
		return
	}
	name := scriptName.FindStringSubmatch(d.Range.Filename + " " + d.Detail)
	if name == nil {
		tf.t.Fatalf("an error belongs to no script: %+v", d)
	}
	script := tf.scripts[must(strconv.Atoi(name[1]))]
	script.Errors = append(script.Errors, Error{d.Summary, d.Detail, d.Range.Start.Line, d.Range.Start.Column})
}

// Change is what a plan's JSON says of a planned value.
type Change struct {
	Unknown   any `json:"after_unknown"`
	Sensitive any `json:"after_sensitive"`
}

// Changes makes a plan, which must succeed, and returns each script's change.
func (tf *Terraform) Changes() []Change {
	tf.t.Helper()
	tf.Run("plan", "-json", "-out=plan")
	for _, script := range tf.scripts {
		if len(script.Errors) > 0 {
			tf.t.Fatalf("%s\n%s\n%+v", Describe(script.Schema), script.Body, script.Errors)
		}
	}
	var plan struct {
		Changes []struct {
			Type   string
			Change Change
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal(tf.Run("show", "-json", "plan"), &plan); err != nil {
		tf.t.Fatal(err)
	}
	changes := make([]Change, len(tf.scripts))
	for _, resource := range plan.Changes {
		if name := scriptName.FindStringSubmatch(resource.Type); name != nil {
			changes[must(strconv.Atoi(name[1]))] = resource.Change
		}
	}
	return changes
}

// Flagged returns the places that are true in a field of a Change, spelt as by Place and sorted.
func Flagged(tree any) []string {
	var places []string
	var visit func(at cty.Path, tree any)
	visit = func(at cty.Path, tree any) {
		switch tree := tree.(type) {
		case bool:
			if tree {
				places = append(places, Place(at))
			}
		case []any:
			for i, part := range tree {
				visit(at.IndexInt(i), part)
			}
		case map[string]any:
			for name, part := range tree {
				visit(at.GetAttr(name), part)
			}
		}
	}
	visit(nil, tree)
	slices.Sort(places)
	return places
}

// Place spells a path as far as JSON can tell it: keys and attributes look the same.
func Place(path cty.Path) string {
	return strings.NewReplacer(`["`, ".", `"]`, "").Replace(schema.FormatPath(path))
}
