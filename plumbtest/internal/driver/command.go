package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/plumb-tf/plumb/internal/client/process"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/reattach"
)

// interruptGrace is how long an interrupted CLI has to save its state.
const interruptGrace = 20 * time.Second

// steeringVariables are the variables with which a developer's shell would steer a command elsewhere.
var steeringVariables = []string{"TF_CLI_ARGS", "TF_WORKSPACE=", "TF_DATA_DIR="}

func environment(cmd *exec.Cmd) []string {
	return append(process.Host.Without(cmd.Environ(), steeringVariables...), "CHECKPOINT_DISABLE=1", "TF_INPUT=0")
}

// run runs one command, with new servers, and keeps what it reports. It returns the standard output.
// An error means that the command could not be started.
func (s *session) run(ctx context.Context, args ...string) ([]byte, error) {
	servers, err := s.servers()
	if err != nil {
		return nil, err
	}
	served, stop, err := reattach.Serve(servers)
	defer stop()
	if err != nil {
		return nil, err
	}
	var stdout, stderr bytes.Buffer
	defer s.Activity.end()
	cmd := exec.CommandContext(ctx, s.Program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.Dir, io.MultiWriter(&stdout, &process.Lines{Each: s.Activity.follow}), &stderr
	cmd.SysProcAttr = process.NewGroup() // a terminal's interrupt would be its second, which loses its state
	cmd.Cancel, cmd.WaitDelay = func() error { return process.Interrupt(cmd.Process) }, interruptGrace
	cmd.Env = append(environment(cmd), "TF_CLI_CONFIG_FILE="+s.settingsFile(), served)
	err = cmd.Run()
	s.diags = append(s.diags, loggedDiagnostics(stdout.Bytes())...)
	if err != nil && !s.diags.HasErrors() {
		s.diags = append(s.diags, problem.Error(filepath.Base(s.Program)+" "+args[0]+" failed", nil, "%s\n%s", err, &stderr)...)
	}
	return stdout.Bytes(), nil
}

// overridesWarning is about how this package hands a CLI its executables.
const overridesWarning = "Provider development overrides are in effect"

// address is that of an object, as a CLI spells it.
type address string

func (a address) String() string { return string(a) }

func loggedDiagnostics(log []byte) (diags hcl.Diagnostics) {
	for line := range bytes.Lines(log) {
		var message struct{ Diagnostic *tfjson.Diagnostic }
		if json.Unmarshal(line, &message) != nil || message.Diagnostic == nil || message.Diagnostic.Summary == overridesWarning {
			continue
		}
		m := message.Diagnostic
		d := &hcl.Diagnostic{Severity: hcl.DiagError, Summary: m.Summary, Detail: m.Detail}
		if m.Severity == tfjson.DiagnosticSeverityWarning {
			d.Severity = hcl.DiagWarning
		}
		if m.Range != nil {
			d.Subject = &hcl.Range{Filename: filepath.ToSlash(m.Range.Filename), Start: hcl.Pos(m.Range.Start)}
		}
		diags = append(diags, problem.About(address(m.Address), hcl.Diagnostics{d})...)
	}
	return diags
}

var warningStart = regexp.MustCompile(`(?m)^Warning: `)

// printedWarnings reads the output of import, which has no -json.
func printedWarnings(output []byte) (diags hcl.Diagnostics) {
	for _, text := range warningStart.Split(string(output), -1)[1:] {
		if summary, detail, _ := strings.Cut(text, "\n"); summary != overridesWarning {
			diags = append(diags, problem.Warning(summary, nil, "%s", detail)...)
		}
	}
	return diags
}
