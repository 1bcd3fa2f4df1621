package client

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func TestFailedStarts(t *testing.T) {
	text := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(text, []byte("hello"), 0o700); err != nil {
		t.Fatal(err)
	}
	as := func(role string) Factory { return self(role, BinaryOptions{}) }
	for words, factory := range map[string]Factory{
		"must be an executable":           Binary(text, BinaryOptions{}),
		"no handshake (exit status 0)":    as("nothing"),
		"panic: bad start":                as("panic"),
		`printed "hello" in place of`:     as("say:hello\n"),
		`printed "yyyy`:                   as("flood"),
		`protocol "4"`:                    as("say:1|4|unix|none|grpc|\n"),
		`"nowhere", which is not a loopb`: as("say:1|6|tcp|nowhere|grpc|\n"),
		"error parsing server cert":       as("say:1|6|unix|none|grpc|" + strings.Repeat("A", 60) + "\n"),
		"not ready within 200ms":          self("say:", BinaryOptions{StartTimeout: 200 * time.Millisecond}),
	} {
		if _, err := factory(t.Context(), StartOptions{}); err == nil || !strings.Contains(err.Error(), words) || len(err.Error()) > 2*panicLimit {
			t.Errorf("want %q, got %.500v", words, err)
		}
	}
}

func TestCrashOutputIsBounded(t *testing.T) {
	for id, words := range map[string]string{"flood": "(exit status 2):\n\npanic: boom", "exit": "(exit status 3):\n\nlast words"} {
		p := start(t, self("6", BinaryOptions{}))
		for range 2 {
			_, diags := p.Import(t.Context(), thingType, id)
			if d := wanted(t, diags, words); d.Cause != Crashed || len(d.Detail) > panicLimit+200 {
				t.Errorf("%s: crashed=%v with %d bytes", id, d.Cause == Crashed, len(d.Detail))
			}
		}
	}
}

func TestTLSOnlyOutsideThePrivateDirectory(t *testing.T) {
	for role, expected := range map[string]bool{"6": runtime.GOOS == "windows", "old": true} {
		p := start(t, self(role, BinaryOptions{}))
		importName(t, p, "a")
		if got := p.(*instance).transport.(*binary).child.useTLS; got != expected {
			t.Errorf("%s: TLS is %v", role, got)
		}
	}
}

func TestWorkingDirectory(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	if got := importName(t, start(t, self("6", BinaryOptions{Dir: dir})), "dir"); got != dir {
		t.Errorf("ran in %s", got)
	}
}

func TestLogging(t *testing.T) {
	logged := func(options BinaryOptions) {
		p := start(t, self("6", options))
		importName(t, p, "log")
		_ = p.Close()
	}
	var printed strings.Builder
	if logged(BinaryOptions{Log: &printed}); strings.Contains(printed.String(), "tf_rpc") || printed.Len() == 0 {
		t.Errorf("with no TF_LOG the provider wrote %q", printed.String())
	}
	path := filepath.Join(t.TempDir(), "log")
	logged(BinaryOptions{Environ: []string{"TF_LOG=trace", "TF_LOG_PROVIDER=warn", "TF_LOG_PATH=" + path}})
	if text, _ := os.ReadFile(path); !strings.Contains(string(text), "[WARN] fake: warning tf_provider_addr=example.com/test/fake ") || strings.Contains(string(text), "debugging") {
		t.Errorf("the log has %s", text)
	}
}

func serveFake(t *testing.T) Running {
	ctx, stop := context.WithCancel(context.Background())
	ready, closed := make(chan *plugin.ReattachConfig), make(chan struct{})
	go tf6server.Serve(fakeAddress, func() tfprotov6.ProviderServer { return fake{} }, //nolint:errcheck // only options can fail
		tf6server.WithDebug(ctx, ready, closed), tf6server.WithGoPluginLogger(hclog.NewNullLogger()), tf6server.WithLoggingSink(t))
	t.Cleanup(func() { stop(); <-closed })
	config := <-ready
	running := Running{Protocol: "grpc", ProtocolVersion: 6}
	running.Addr.Network, running.Addr.String = config.Addr.Network(), config.Addr.String()
	return running
}

func TestReattach(t *testing.T) {
	running := serveFake(t)
	for range 2 {
		p := start(t, Reattach(running))
		create(t, p)
		_ = p.Close()
	}
	running.Addr.Network, running.Addr.String = "unix", filepath.Join(t.TempDir(), "gone")
	if _, err := Reattach(running)(t.Context(), StartOptions{}); err == nil || !strings.Contains(err.Error(), "does not answer") {
		t.Errorf("got %v", err)
	}
}

func TestCLIStoresTheSameIdentity(t *testing.T) {
	running, dir := serveFake(t), t.TempDir()
	reattach, _ := json.Marshal(map[string]any{"hashicorp/fake": struct {
		Running
		Pid  int
		Test bool
	}{running, os.Getpid(), true}})
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(`resource "fake_thing" "a" { name = "a" }`), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(testenv.Program(t, "terraform"), "-chdir="+dir, "apply", "-auto-approve")
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_REATTACH_PROVIDERS="+string(reattach))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	var state struct {
		Resources []struct {
			Instances []struct {
				Identity json.RawMessage
				Version  int64 `json:"identity_schema_version"`
				Private  []byte
			}
		}
	}
	text, _ := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	if err := json.Unmarshal([]byte(strings.Join(strings.Fields(string(text)), "")), &state); err != nil {
		t.Fatal(err)
	}
	stored := state.Resources[0].Instances[0]
	same(t, create(t, start(t, Reattach(running))), Object{thing("a"), stored.Private, Identity{Version: stored.Version, JSON: stored.Identity}})
}

func published(t testing.TB, name string) Factory {
	paths, _ := filepath.Glob(filepath.Join(testenv.Mirror(t), "registry.terraform.io/hashicorp", name, "*/*/terraform-provider-*"))
	if len(paths) == 0 {
		t.Fatalf("the mirror has no %s", name)
	}
	return Binary(paths[0], BinaryOptions{})
}

func TestPublishedProviders(t *testing.T) {
	ctx := t.Context()
	for _, name := range []string{"local", "null", "random", "time", "tls"} {
		p := start(t, published(t, name))
		s, diags := p.Schema(ctx)
		clean(t, diags)
		for _, typeName := range s.ResourceNames() {
			unset := map[string]cty.Value{}
			required := false
			for _, f := range s.Resource(typeName).Fields {
				unset[f.Name], required = cty.NullVal(f.Type), required || f.Required
			}
			diags := p.ValidateResource(ctx, typeName, cty.ObjectVal(unset))
			if required && !slices.ContainsFunc(diags, func(d Diagnostic) bool { return strings.Contains(d.Summary, "Required") && len(d.Path) == 1 }) {
				t.Errorf("%s with nothing set gave %+v", typeName, diags)
			}
		}
	}

	p := start(t, published(t, "time"))
	clean(t, p.Configure(ctx, cty.EmptyObjectVal))
	stubs, diags := p.Import(ctx, "time_static", "2020-02-03T04:05:06Z")
	clean(t, diags)
	read, diags := p.Read(ctx, "time_static", ReadRequest{Prior: stubs[0].Object})
	clean(t, diags)
	parse, _ := p.Function(ctx, "rfc3339_parse")
	parsed, err := parse.Call([]cty.Value{read.Value.GetAttr("rfc3339")})
	if err != nil || !parsed.GetAttr("year").RawEquals(cty.NumberIntVal(2020)) {
		t.Fatalf("got %#v, %v", parsed, err)
	}
	gone := cty.NullVal(read.Value.Type())
	planned, diags := p.Plan(ctx, "time_static", PlanRequest{Prior: read, Config: gone, Proposed: gone})
	clean(t, diags)
	applied, diags := p.Apply(ctx, "time_static", ApplyRequest{Prior: read.Value, Config: gone, Planned: planned.Object})
	clean(t, diags)
	same(t, applied.Object, Object{Value: gone})
}

func BenchmarkStartSchemaClose(b *testing.B) {
	for b.Loop() {
		p := start(b, published(b, "random"))
		_, diags := p.Schema(b.Context())
		clean(b, diags)
		_ = p.Close()
	}
}
