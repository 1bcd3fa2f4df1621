package plumbtest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/output"
)

// CheckOptions are the flags of plumb check that have the same names. The zero value checks every
// type offline: the provider is never configured.
type CheckOptions struct {
	Types    []string // globs that select resource types and data sources
	Examples string   // the provider's repository, or a directory with resources/TYPE/resource.tf
	Baseline string   // a file of findings to accept, which plumb check writes
	Out      string   // a directory for reproducers, besides those that the test prints

	Live   bool   // also run lifecycles, which creates real objects, without asking
	Budget string // how many lifecycles for each type, or a time for all, such as "10m"
	Seed   uint64 // chooses which variations the lifecycles try
	// TakeOver names the resource types that may change and destroy an object which exists already, such as settings.
	TakeOver []string
	Config   string // a file with the provider block, examples and values, and arguments to pin or exclude
	// SkipOffline runs the lifecycles without first looking for faults in validation.
	SkipOffline bool
}

// Check runs plumb check on a provider. The test fails on a finding, with the configuration that
// shows it, and on an object that could not be destroyed. PLUMBTEST_CLI does not affect it.
func Check(t testing.TB, provider Provider, options CheckOptions) {
	t.Helper()
	opened, err := provider.start(t.TempDir())
	if err != nil {
		t.Fatal("Check: " + err.Error())
	}
	if options.Live {
		defer delayInterrupt()()
	}
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	report, err := check.Run(ctx, opened.Start, check.Options{
		Source: provider.name, Types: options.Types, Examples: options.Examples, Baseline: options.Baseline, Out: options.Out,
		Live: options.Live, Budget: options.Budget, Seed: options.Seed, TakeOver: options.TakeOver, Config: options.Config, SkipOffline: options.SkipOffline,
	})
	var text strings.Builder
	err = errors.Join(err, output.Text(&text, report))
	for _, f := range report.Findings {
		text.WriteString(reproducer(f))
	}
	printIfEnding(t.Name(), text.String())
	switch {
	case err != nil:
		t.Fatal("Check: " + err.Error() + "\n" + text.String())
	case len(report.Findings)+len(report.Leftovers) > 0:
		t.Fatal("Check:\n" + text.String())
	}
	t.Log(text.String())
}

func reproducer(f finding.Finding) string {
	text := fmt.Sprintf("\nTo reproduce %s:\n", f.Key)
	for _, step := range f.Steps {
		text += "\n# " + step.Note + "\n" + step.Config
		for _, command := range step.Commands {
			text += "$ " + command + "\n"
		}
	}
	return text
}
