package mask

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"
	"github.com/hashicorp/terraform-plugin-log/tfsdklog"
	"pgregory.net/rapid"
)

func TestSecretsOfTheEnvironment(t *testing.T) {
	file := filepath.Join(t.TempDir(), "key-1.json")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"EDGE_TOKEN": "hunter2", "EDGE_URL": "pg://app:hunter3@db-12345", "PGPASSWORD": "postgres", "EDGE_CREDENTIALS": file, "EDGE_REGION": "north-1",
	} {
		t.Setenv(name, value)
	}
	rest := " postgres db-12345 north-1 " + file
	if got := New(nil).Replace("hunter2 hunter3" + rest); got != "(sensitive value) (sensitive value)"+rest {
		t.Errorf("got %q", got)
	}
}

func TestStandardLog(t *testing.T) {
	var out strings.Builder
	defer log.SetOutput(log.Writer())
	defer standardMasked.Store(false)
	log.SetOutput(&out)
	StandardLog()
	Logs(t.Context(), []string{"hunter&2"})
	log.Printf("[DEBUG] sent %s", url.QueryEscape("hunter&2"))
	slog.Info("sent", "password", "hunter&2")
	if got := out.String(); strings.Count(got, "(sensitive value)") != 2 || strings.Contains(got, "hunter") {
		t.Errorf("got %q", got)
	}
}

func TestLogLinesStayJSONAndHoldNoSecret(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`["\\<\n é{,]{0,3}QZQZ["\\<\n\x01 é}:]{0,3}`).Draw(t, "secret")
		var out bytes.Buffer
		ctx := Logs(tflogtest.RootLogger(t.Context(), &out), []string{secret, "987654", "info", "true"})
		fields := map[string]any{
			"error": errors.New("refused " + secret), "quoted": fmt.Sprintf("%q", secret), secret: true, "pin": 987654, "size": uint64(1<<63 + 1),
			"struct": struct{ Deep []map[string]string }{[]map[string]string{{secret: secret}}},
		}
		tflog.Info(tflog.SetField(ctx, "set", secret), "root "+secret, fields)
		tflog.SubsystemInfo(tflog.NewSubsystem(ctx, "api"), "api", "subsystem "+secret, fields)
		tflog.SubsystemInfo(ctx, "undeclared", secret, fields)

		lines := strings.Split(strings.TrimSpace(out.String()), "\n")
		if len(lines) != 3 {
			t.Fatalf("want 3 lines, got %s", &out)
		}
		for _, line := range lines {
			if !json.Valid([]byte(line)) || strings.Contains(line, "QZQZ") || strings.Contains(line, "987654") ||
				!strings.Contains(line, `"@level":"info"`) || !strings.Contains(line, `"size":9223372036854775809`) || !strings.Contains(line, "refused ") {
				t.Fatalf("wrong line: %s", line)
			}
		}
	})
}

func TestSubsystemOfASilentLoggerIsMasked(t *testing.T) {
	var out bytes.Buffer
	ctx := tflogtest.RootLogger(t.Context(), &out)
	logger, _ := ctx.Value(tflogKeys().logger).(hclog.Logger)
	logger.SetLevel(hclog.Off)
	ctx = Logs(ctx, []string{"hunter2"})
	tflog.Error(ctx, "root")
	tflog.SubsystemInfo(tflog.NewSubsystem(ctx, "api", tflog.WithLevel(hclog.Info)), "api", "sent hunter2")
	if text := out.String(); strings.Contains(text, "root") || !strings.Contains(text, "sent (sensitive value)") {
		t.Errorf("want only the subsystem's line, masked: %s", text)
	}
}

func TestSilentLoggerCostsNothingForEachSecret(t *testing.T) {
	ctx := tfsdklog.NewRootProviderLogger(t.Context(), tflog.WithLevel(hclog.Off))
	allocations := func(secrets int) float64 {
		all := strings.Fields(strings.Repeat("hunter2 ", secrets))
		return testing.AllocsPerRun(5, func() { tflog.Info(Logs(ctx, all), "unheard") })
	}
	if one, many := allocations(1), allocations(1000); one != many {
		t.Errorf("%v allocations for one secret, and %v for many", one, many)
	}
}

func TestPlainLogLine(t *testing.T) {
	var out strings.Builder
	if _, err := fmt.Fprintln(lineWriter{&out, New([]string{"hunter2"})}, "[INFO] sent hunter2"); err != nil || out.String() != "[INFO] sent (sensitive value)\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestTflogStillKeepsItsLoggerInTheContext(t *testing.T) {
	ctx, keys := tfsdklog.NewRootProviderLogger(t.Context()), tflogKeys()
	_, hasLogger := ctx.Value(keys.logger).(hclog.Logger)
	options, _ := ctx.Value(keys.options).(*hclog.LoggerOptions)
	if !hasLogger || options == nil || options.Output == nil {
		t.Fatal("terraform-plugin-log has changed, and Logs falls back on withOwnLogger; look for a public way to wrap its output")
	}
}

func TestOwnLoggerMasksFieldsAndSubsystems(t *testing.T) {
	var out strings.Builder
	ctx := withOwnLogger(t.Context(), []string{"hunter2"}, &out)
	tflog.Info(ctx, "sent", map[string]any{"error": errors.New("refused hunter2")})
	tflog.SubsystemInfo(tflog.NewSubsystem(ctx, "api"), "api", "sent hunter2")
	if got := out.String(); strings.Count(got, "(sensitive value)") != 2 || strings.Contains(got, "hunter2") {
		t.Errorf("got %q", got)
	}
}

func TestStandardLogKeepsItsMaskUntilTheSecretsChange(t *testing.T) {
	defer standardMasked.Store(false)
	standardMasked.Store(true)
	w := &standardWriter{}
	// The end of an earlier test's call may still change the secrets once.
	if first, second := w.currentMask(), w.currentMask(); first != second && second != w.currentMask() {
		t.Error("each line has a new mask")
	}
	track(t.Context(), []string{"hunter4"})
	if got := w.currentMask().Replace("hunter4"); got == "hunter4" {
		t.Error("the secret of a new call is shown")
	}
	t.Setenv("EDGE_TOKEN", "hunter5")
	if got := w.currentMask().Replace("hunter5"); got == "hunter5" {
		t.Error("the secret of a new variable is shown")
	}
}
