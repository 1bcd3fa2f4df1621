// Package check looks for the faults of a provider. See docs/reference/checker.md.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/generate"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/live"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/offline"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/check/secrets"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

// DefaultTimeout is how long a provider has for each validation. It has twice that to start and give its schema.
const DefaultTimeout = 20 * time.Second

// Options says what to check. The zero value checks every type offline, and writes no file.
type Options struct {
	Types    []string // globs
	Examples string   // a directory of examples, or a provider's repository
	Out      string   // the directory for reproducers; none is written if it is empty
	Source   string   // the provider's address; hashicorp/PREFIX, after the prefix of its types, if empty
	Timeout  time.Duration
	// Executable is the provider's file, which tells its library. Without it, a finding has the fix for each.
	Executable string

	Baseline       string // a file of findings to accept
	UpdateBaseline bool   // accept all that is found, and write that file

	Live   bool
	Budget string
	Seed   uint64
	// TakeOver names the resource types that may change and destroy an object which exists already.
	TakeOver []string
	// Config is a file with the provider block, examples, and what to pin or exclude.
	Config string
	// SkipOffline runs lifecycles and calls functions, and does not first look for faults in validation.
	SkipOffline bool
	// InOwnRepository says that Examples is the working directory, which the user has not named.
	InOwnRepository bool

	// Approve, if there is one, is asked before a live check, once the options and the examples are known to be sound.
	// It is given the letters that the names of the run's objects have.
	Approve  func(marker string) error
	Progress func(finding.Progress)
	// Note, if there is one, is told before that what a live check starts from, and which examples it cannot use.
	Note func(string)
}

// Run checks a provider, and leaves no instance of it running. An error means that the check is
// incomplete: the report then has what was found until then, if anything.
func Run(ctx context.Context, start client.Factory, options Options) (finding.Report, error) {
	if flag := options.LiveFlag(); flag != "" && !options.Live {
		return finding.Report{}, NeedsLive(flag)
	}
	accepted, err := readBaseline(options)
	if err != nil {
		return finding.Report{}, err
	}
	j, err := prepare(ctx, start, options)
	if err != nil {
		return finding.Report{}, err
	}
	if options.Live {
		j.Scratch, err = os.MkdirTemp("", "plumb-check")
		if err != nil {
			return finding.Report{}, err
		}
		defer os.RemoveAll(j.Scratch)
	}
	hide := concealer{j, naming.NewMarkers()}
	lifecycles, err := options.admit(ctx, j, hide)
	if err != nil {
		return finding.Report{}, hide.error(err)
	}
	report, err := options.validateAndCall(ctx, j)
	if err == nil && lifecycles != nil {
		var lived finding.Report
		lived, err = lifecycles.Run(ctx)
		report.Merge(lived)
	}
	report.Warnings = append(report.Warnings, j.Examples.Warnings...)
	hide.report(&report)
	linked := sync.OnceValue(func() []finding.Library { return Libraries(options.Executable) })
	for i, f := range report.Findings {
		report.Findings[i].Libraries = librariesOf(j, f.Subject, linked())
	}
	err = hide.error(err)
	if err == nil && !slices.ContainsFunc(report.Coverage, func(c finding.Coverage) bool { return c.Uncovered == "" }) && len(report.Findings) == 0 {
		err = errors.New("none of the selected types could be checked; give valid configurations with -examples")
	}
	if options.UpdateBaseline && err == nil {
		accepted, err = writeBaseline(options.Baseline, accepted, report)
	}
	if options.Out != "" {
		err = errors.Join(err, repro.Write(options.Out, j.Source, report.Findings, j.Scratch))
	}
	return accept(report, accepted), err
}

// NeedsLive is the error for a flag that was given without -live.
func NeedsLive(flag string) error {
	return fmt.Errorf("-%s applies only to the live check: add -live, which creates real objects, or leave -%[1]s out", flag)
}

// LiveFlag names an option that is set, and that means nothing without Live.
func (o Options) LiveFlag() string {
	switch {
	case o.Budget != "":
		return "budget"
	case o.Seed != 0:
		return "seed"
	case len(o.TakeOver) > 0:
		return "take-over"
	case o.Config != "":
		return "config"
	case o.SkipOffline:
		return "skip-offline"
	}
	return ""
}

// admit finds the mistakes that would otherwise show only after the offline half, which can take minutes, and
// then asks for approval. It returns the lifecycles to run, if there are any.
func (o Options) admit(ctx context.Context, j job.Job, hide concealer) (lifecycles *live.Check, err error) {
	onlyFunctions := len(j.Only(finding.Function).Subjects) == len(j.Subjects)
	switch {
	case !o.Live && onlyFunctions:
		return nil, errors.New("only functions are selected, and they are called only with -live")
	case !o.Live:
		return nil, nil
	case !onlyFunctions:
		lifecycles, err = live.Prepare(ctx, j.Only(finding.Resource, finding.Ephemeral), hide.markers)
	}
	if lifecycles != nil && o.Note != nil {
		for _, note := range lifecycles.Notes {
			o.Note(hide.text(note))
		}
	}
	if err == nil && o.Approve != nil {
		err = o.Approve(hide.markers.Run)
	}
	if err == nil && lifecycles != nil {
		err = lifecycles.Connect(ctx)
	}
	return lifecycles, err
}

// validateAndCall runs the offline half, which calls functions only in a live check.
func (o Options) validateAndCall(ctx context.Context, j job.Job) (finding.Report, error) {
	if o.SkipOffline {
		j = j.Only(finding.Function)
	}
	if o.Live {
		return offline.Run(ctx, j)
	}
	report, err := offline.Run(ctx, j.Only(finding.Provider, finding.Resource, finding.DataSource, finding.Ephemeral))
	for _, function := range j.Only(finding.Function).Subjects {
		report.Coverage = append(report.Coverage, finding.Coverage{Subject: function, Live: true, Uncovered: "it was not called, which only -live does"})
	}
	return report, err
}

func prepare(ctx context.Context, start client.Factory, options Options) (job.Job, error) {
	j := job.Job{
		Start: start, Examples: &source.Repository{}, Config: options.Config, InOwnRepository: options.InOwnRepository, Timeout: cmp.Or(options.Timeout, DefaultTimeout),
		Progress: options.Progress, Budget: options.Budget, Seed: options.Seed, TakeOver: options.TakeOver, Secrets: &secrets.Set{},
	}
	if options.Live {
		j.Learned = map[finding.Subject]generate.Known{}
	}
	if j.Progress == nil {
		j.Progress = func(finding.Progress) {}
	}
	var err error
	if options.Examples != "" {
		j.Examples, err = source.Open(options.Examples)
		if err != nil {
			return j, err
		}
	}
	j.Lenient = options.Live || j.Examples.IsRoot
	j.Schema, err = fetchSchema(ctx, start, 2*j.Timeout)
	if err != nil {
		return j, err
	}
	address := cmp.Or(options.Source, impliedName(j.Schema))
	j.Source, err = tfaddr.ParseProviderSource(address)
	if err != nil {
		return j, fmt.Errorf("%q is not a provider's address, such as example.com/acme/edge; set one with -source: %w", address, err)
	}
	if !j.Source.HasKnownNamespace() {
		j.Source.Namespace = "hashicorp"
	}
	for _, glob := range options.Types {
		if _, err := path.Match(glob, ""); err != nil {
			return j, fmt.Errorf("-type=%s is not a glob, such as aws_s3_*: %w", glob, err)
		}
		if len(job.Subjects(j.Schema, glob)) == 0 {
			if strings.Contains(glob, ",") {
				return j, fmt.Errorf("-type=%s is a list. Repeat the flag for each glob", glob)
			}
			var names []string
			for _, subject := range job.Subjects(j.Schema) {
				names = append(names, subject.Type, subject.String())
			}
			return j, fmt.Errorf("-type=%s matches none of the provider's types.%s", glob, suggest.Closest(glob, names))
		}
	}
	for _, name := range options.TakeOver {
		if j.Schema.Resource(name) == nil {
			return j, fmt.Errorf("-take-over=%s must be the whole name of a resource type.%s", name, suggest.Closest(name, j.Schema.ResourceNames()))
		}
	}
	j.Subjects = job.Subjects(j.Schema, options.Types...)
	return j, nil
}

// fetchSchema is the provider's first start, so the timeout covers that too.
func fetchSchema(ctx context.Context, start client.Factory, timeout time.Duration) (*client.Schema, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it gave no answer in %v; it hangs, is no provider, or needs a longer -timeout", timeout))
	defer cancel()
	schema, err := start.Schema(ctx)
	if err != nil {
		return nil, abridged(err)
	}
	return schema, nil
}

// abridged shortens an error that quotes a provider's output, which must not push the cause off the screen.
func abridged(err error) error {
	const head, tail = 20, 5
	lines := slices.Compact(strings.Split(err.Error(), "\n"))
	if omitted := len(lines) - head - tail; omitted > 1 {
		lines = slices.Replace(lines, head, head+omitted, fmt.Sprintf("(%d more lines)", omitted))
	}
	return reworded{err, strings.Join(lines, "\n")}
}

func impliedName(s *client.Schema) string {
	for _, name := range slices.Concat(s.ResourceNames(), s.DataSourceNames(), s.EphemeralNames()) {
		prefix, _, _ := strings.Cut(name, "_")
		return prefix
	}
	return "provider"
}
