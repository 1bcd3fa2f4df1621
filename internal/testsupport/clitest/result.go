package clitest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// Result is the outcome of one command. Its checks return it, so that they chain.
type Result struct {
	Stdout, Stderr string
	Failed         bool

	t       *testing.T
	command string
}

func (r *Result) fatalf(format string, args ...any) {
	r.t.Helper()
	r.t.Fatalf("%s %s\n%s%s", r.command, fmt.Sprintf(format, args...), r.Stdout, r.Stderr)
}

// OK requires success.
func (r *Result) OK() *Result {
	r.t.Helper()
	if r.Failed {
		r.fatalf("failed")
	}
	return r
}

// Fails requires failure, with each of the texts in the output, and without the CLI's blaming the provider.
func (r *Result) Fails(texts ...string) *Result {
	r.t.Helper()
	if !r.Failed {
		r.fatalf("succeeded, want an error with %q", texts)
	}
	return r.Says(texts...).Omits("Provider produced", "Provider returned", "Plugin did not respond")
}

// Says requires each of the texts in the output, however its lines are wrapped and aligned.
func (r *Result) Says(texts ...string) *Result {
	r.t.Helper()
	return r.find(texts, true, "did not say %q")
}

// Omits requires that none of the texts be in the output.
func (r *Result) Omits(texts ...string) *Result {
	r.t.Helper()
	return r.find(texts, false, "said %q")
}

func (r *Result) find(texts []string, wanted bool, complaint string) *Result {
	r.t.Helper()
	output := oneLine(r.Stdout + r.Stderr)
	for _, text := range texts {
		if strings.Contains(output, oneLine(text)) != wanted {
			r.fatalf(complaint, text)
		}
	}
	return r
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Decode requires success, and parses the standard output as JSON.
func (r *Result) Decode(into any) {
	r.t.Helper()
	decoder := json.NewDecoder(strings.NewReader(r.OK().Stdout))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		r.fatalf("printed no JSON: %v", err)
	}
}
