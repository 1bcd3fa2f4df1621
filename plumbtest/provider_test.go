package plumbtest_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
	pt "github.com/plumb-tf/plumb/plumbtest"
)

// TestMain lets the test's own program be a provider that leaks.
func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != "" {
		(&bank{leak: intoNote}).declare().Main()
		return
	}
	m.Run()
}

func published(t *testing.T, name string) pt.Provider {
	pattern := filepath.Join(testenv.Mirror(t), "*", "*", name, "*", runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-*")
	paths := must(filepath.Glob(pattern))
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return pt.Binary(name, paths[0])
}

func testBinaries(t *testing.T, cli string) {
	w := pt.NewUnder(t, cli, published(t, "random"), published(t, "local"))
	w.Apply(`
		resource "random_id" "r" { byte_length = 4 }
		ephemeral "random_password" "p" { length = 8 }
		resource "local_file" "f" {
		  filename = "out.txt"
		  content  = random_id.r.hex
		}`, pt.NoWarnings(), pt.Unknown("local_file.f.content"), pt.Equal("length(random_id.r.hex)", 8),
		pt.Equal("length(ephemeral.random_password.p.result)", 8))
	made := filepath.Join(w.Dir(), "out.txt")
	if got, want := string(must(os.ReadFile(made))), pt.Get[string](w, "random_id.r.hex"); got != want {
		t.Errorf("the file holds %q, want %q", got, want)
	}
	w.Import("random_id.r", pt.NoWarnings())
	w.Destroy()
	if _, err := os.Stat(made); err == nil {
		t.Error("the file is still there")
	}
}

func TestBinaries(t *testing.T)    { t.Parallel(); testBinaries(t, "") }
func TestCLIBinaries(t *testing.T) { eachCLI(t, testBinaries) }

func TestCLIIsChosenByTheEnvironment(t *testing.T) {
	for _, cli := range []string{"", "terraform", testenv.Program(t, "tofu")} {
		if cli != "" {
			testenv.Program(t, cli)
		}
		t.Setenv("PLUMBTEST_CLI", cli)
		t.Setenv("TF_CLI_ARGS_apply", "-no-such-flag")
		w := pt.New(t)
		w.Apply(`output "o" { value = 1 }`, pt.Equal("output.o", 1))
		if _, err := os.Stat(filepath.Join(w.Dir(), "terraform.tfstate")); (err == nil) != (cli != "") {
			t.Errorf("PLUMBTEST_CLI=%s: looking for the state file that only a CLI writes: %v", cli, err)
		}
	}
	t.Setenv("PLUMBTEST_CLI", "terrafrom")
	if got := record(t, func(t testing.TB) { pt.New(t) }); !strings.Contains(got, "set it to terraform, tofu or the path") {
		t.Errorf("got %q", got)
	}
}

func TestProviderLogsOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	for level, want := range map[string]bool{"": false, "debug": true} {
		cmd := exec.Command(os.Args[0], "-test.run=^TestScenarios$/^modules")
		cmd.Env = append(cmd.Environ(), "TF_LOG="+level)
		if output := must(cmd.CombinedOutput()); bytes.Contains(output, []byte("echoing")) != want {
			t.Errorf("TF_LOG=%s printed:\n%s", level, output)
		}
	}
}

// hurried is a test whose deadline can be set.
type hurried struct {
	testing.TB
	deadline *time.Time
}

func (h hurried) Deadline() (time.Time, bool) { return *h.deadline, !h.deadline.IsZero() }

func TestStepEndsInTimeToCleanUp(t *testing.T) {
	t.Parallel()
	api := newShop()
	got := record(t, func(t testing.TB) {
		var deadline time.Time
		w := pt.NewUnder(hurried{t, &deadline}, "", api.provider())
		w.Apply(hatWith(""))
		api.intercept(func(ctx context.Context, operation string, _ item) error {
			if operation == "update" {
				<-ctx.Done()
			}
			return ctx.Err()
		})
		deadline = time.Now().Add(time.Second)
		w.Apply(hatWith("price = 1"))
	})
	if !strings.Contains(got, "before go test's -timeout") || len(api.ids()) > 0 {
		t.Errorf("left %v, and failed with %q", api.ids(), got)
	}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	pt.Check(t, newShop().provider(), pt.CheckOptions{})

	faulty := refusing(func(config fields) bool { return !config["list"].IsKnown() }).provider()
	got := record(t, func(t testing.TB) { pt.Check(t, faulty, pt.CheckOptions{}) })
	t.Log(got)
	for _, want := range []string{"To reproduce unknown-value raw_thing.list", "list = var.unknown"} {
		if !strings.Contains(got, want) {
			t.Errorf("the failure lacks %q", want)
		}
	}
	got = record(t, func(t testing.TB) { pt.Check(t, faulty, pt.CheckOptions{Types: []string{"raw_think"}}) })
	if !strings.Contains(got, "matches none") {
		t.Errorf("with a wrong type: %q", got)
	}
}

func TestCheckLive(t *testing.T) {
	t.Parallel()
	examples := t.TempDir()
	if err := os.CopyFS(examples, fstest.MapFS{"resources/raw_thing/resource.tf": {Data: []byte(thing(`"one"`))}}); err != nil {
		t.Fatal(err)
	}
	drifting := raw{read: func(have fields) {
		if have["id"].Equal(text("thing")) {
			have["a"] = text("other")
		}
	}}.provider()
	pt.Check(t, drifting, pt.CheckOptions{Examples: examples})
	got := record(t, func(t testing.TB) {
		pt.Check(t, drifting, pt.CheckOptions{Examples: examples, Live: true, Budget: "3", Seed: 1})
	})
	if !strings.Contains(got, "To reproduce perpetual-diff raw_thing.a") {
		t.Errorf("got %s", got)
	}
}
