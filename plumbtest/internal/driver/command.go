package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/plumb-tf/plumb/internal/client/process"
	"github.com/plumb-tf/plumb/internal/reattach"
)

// interruptGrace is how long an interrupted CLI has to save its state.
const interruptGrace = 20 * time.Second

// steeringVariables are the variables with which a developer's shell would steer a command elsewhere.
var steeringVariables = []string{"TF_CLI_ARGS", "TF_WORKSPACE=", "TF_DATA_DIR="}

func environment(cmd *exec.Cmd) []string {
	return append(process.Host.Without(cmd.Environ(), steeringVariables...), "CHECKPOINT_DISABLE=1", "TF_INPUT=0")
}

// run runs one command, with new servers. It returns the standard output.
func (s *session) run(ctx context.Context, args ...string) ([]byte, Diagnostics) {
	name := filepath.Base(s.Program) + " " + args[0]
	servers, err := s.servers(ctx)
	if err != nil {
		return nil, failure("Failed to run "+name, err)
	}
	served, stop, err := reattach.Serve(servers)
	defer stop()
	if err != nil {
		return nil, failure("Failed to run "+name, err)
	}
	var stdout, stderr bytes.Buffer
	activity := activityOf(ctx)
	defer activity.end()
	cmd := exec.CommandContext(ctx, s.Program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.Dir, io.MultiWriter(&stdout, &process.Lines{Each: activity.follow}), &stderr
	cmd.SysProcAttr = process.NewGroup() // a terminal's interrupt would be its second, which loses its state
	cmd.Cancel, cmd.WaitDelay = func() error { return process.Interrupt(cmd.Process) }, interruptGrace
	cmd.Env = append(environment(cmd), "TF_CLI_CONFIG_FILE="+s.settingsFile(), served)
	err = cmd.Run()
	diags := loggedDiagnostics(stdout.Bytes())
	if err != nil && !diags.Failed() {
		diags = append(diags, failure(name+" failed", fmt.Errorf("%w\n%s", err, &stderr))...)
	}
	return stdout.Bytes(), diags
}

// overridesWarning is about how this package hands a CLI its executables.
const overridesWarning = "Provider development overrides are in effect"

func loggedDiagnostics(log []byte) (diags Diagnostics) {
	for line := range bytes.Lines(log) {
		var message struct{ Diagnostic *tfjson.Diagnostic }
		if json.Unmarshal(line, &message) != nil || message.Diagnostic == nil || message.Diagnostic.Summary == overridesWarning {
			continue
		}
		m := message.Diagnostic
		d := Diagnostic{Warning: m.Severity == tfjson.DiagnosticSeverityWarning, Summary: m.Summary, Detail: m.Detail, Address: m.Address}
		if m.Range != nil {
			d.File, d.Line = filepath.ToSlash(m.Range.Filename), m.Range.Start.Line
		}
		diags = append(diags, d)
	}
	return diags
}

var warningStart = regexp.MustCompile(`(?m)^Warning: `)

// printedWarnings reads the output of import, which has no -json.
func printedWarnings(output []byte) (diags Diagnostics) {
	for _, text := range warningStart.Split(string(output), -1)[1:] {
		if summary, detail, _ := strings.Cut(text, "\n"); summary != overridesWarning {
			diags = append(diags, Diagnostic{Warning: true, Summary: summary, Detail: detail})
		}
	}
	return diags
}
