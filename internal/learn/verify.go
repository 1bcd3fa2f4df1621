package learn

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/oneline"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

const (
	// DefaultBudget is the number of lifecycles that the live check has for each type.
	DefaultBudget = 10
	// DefaultParallelism is the number of types that are verified at once.
	DefaultParallelism = 3
	// maxRounds is how often the provider is built. After the first, only the types whose facts were amended are checked.
	maxRounds = 4
)

// verify gives each open type a verdict.
func (r *run) verify(ctx context.Context) error {
	for _, c := range r.types {
		r.project.Learned.Resources[c.name] = c.Facts
	}
	for round := 1; slices.ContainsFunc(r.types, (*candidate).isOpen); round++ {
		r.Progress("Building the provider")
		provider, err := r.project.Model()
		if err = cmp.Or(err, r.generate()); err != nil {
			return err
		}
		start, err := r.Build(ctx)
		if err != nil {
			return err
		}
		if err := r.verifyOpen(ctx, build{start, provider}, round < maxRounds); err != nil {
			return err
		}
	}
	r.rejectOrphans()
	return nil
}

// build is the provider as it was last compiled.
type build struct {
	start    client.Factory
	provider *model.Provider
}

// outcome is what one attempt to verify a type has shown.
type outcome struct {
	faults []fault
	reason string // why it is not verified
	left   []finding.Leftover
	files  map[string][]byte
}

// verifyOpen tries several types at once. They may get in each other's way, as when a server locks its database, so
// only a success counts: a type that fails is tried again alone. It stays open only if its facts were amended.
func (r *run) verifyOpen(ctx context.Context, b build, mayAmend bool) error {
	open := slices.DeleteFunc(slices.Clone(r.types), func(c *candidate) bool { return !c.isOpen() })
	// The slowest start first, so that none runs alone at the end.
	slices.SortStableFunc(open, func(x, y *candidate) int { return cmp.Compare(y.probedIn, x.probedIn) })
	parallelism := min(cmp.Or(r.Parallelism, DefaultParallelism), len(open))
	outcomes, slots := make([]outcome, len(open)), make(chan struct{}, parallelism)
	var running sync.WaitGroup
	for i, c := range open {
		slots <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		r.Progress(fmt.Sprintf("[%d/%d] Verifying %s", i+1, len(open), c.name))
		running.Go(func() {
			outcomes[i] = r.attempt(ctx, b, c)
			<-slots
		})
	}
	running.Wait()
	for _, o := range outcomes {
		r.leftovers = append(r.leftovers, o.left...)
	}
	for i, c := range open {
		o := outcomes[i]
		if o.reason != "" && len(o.left) == 0 && parallelism > 1 && r.prober.Ping() == nil {
			r.Progress("Verifying " + c.name + " again, alone")
			o = r.attempt(ctx, b, c)
			r.leftovers = append(r.leftovers, o.left...)
		}
		// An interrupt, or a server that has gone away, says nothing about the type.
		if err := r.prober.Ping(); err != nil {
			return err
		}
		if mayAmend && len(o.left) == 0 && c.amend(b.provider.Resource(c.name), o.faults) {
			continue
		}
		c.Facts.Verified, c.Facts.Reason, c.files = o.reason == "", o.reason, o.files
	}
	return nil
}

// attempt takes a type through its settings, the live check and its recording. It changes nothing in the run.
func (r *run) attempt(ctx context.Context, b build, c *candidate) outcome {
	if i := slices.IndexFunc(c.needs, func(parent string) bool { return !b.provider.Resource(parent).Served }); i >= 0 {
		return outcome{reason: orphaned(c.needs[i])}
	}
	settings := r.checkSettings(ctx, b, c)
	o := outcome{faults: settings.faults, left: settings.left}
	if o.reason = o.flaw(); o.reason != "" {
		return o
	}

	example, isAuthored := r.authoredExample(c.name)
	checked := example
	if !isAuthored {
		configuration, _ := r.configuration(b.provider, c.name, c.Example)
		example, checked = []byte(unmarked(configuration)), []byte(r.checkedExample(b.provider, c))
	}
	report, failure := r.check(ctx, b, c.name, checked, settings.pinned())
	o = outcome{faults: faultsIn(report, b.provider.Resource(c.name).Attributes), left: report.Leftovers}
	if o.reason = cmp.Or(o.flaw(), uncovered(c.name, report, failure)); o.reason != "" {
		return o
	}

	recorded, left, err := r.record(ctx, b, c)
	if err != nil {
		return outcome{reason: "its lifecycle could not be recorded: " + brief(r.markers.Hide(err.Error())), left: left}
	}
	o.files = map[string][]byte{recordingPath(c.name): recorded}
	if !isAuthored {
		o.files[examplePath(c.name)] = example
	}
	return o
}

// flaw returns the first fault or leftover as a reason, or "".
func (o outcome) flaw() string {
	switch {
	case len(o.faults) > 0:
		return o.faults[0].String()
	case len(o.left) > 0:
		return "an object was left: " + brief(o.left[0].Reason)
	}
	return ""
}

// nextMarker is safe for concurrent use.
func (r *run) nextMarker() string {
	r.marking.Lock()
	defer r.marking.Unlock()
	return r.markers.Next()
}

// check runs plumb check -live on one type. The example is in a directory of its own until it is known to be right.
func (r *run) check(ctx context.Context, b build, typeName string, example []byte, pinned []string) (finding.Report, error) {
	dir, err := os.MkdirTemp("", "plumb-learn-")
	if err != nil {
		return finding.Report{}, err
	}
	defer os.RemoveAll(dir)
	if err := writeFile(filepath.Join(dir, examplePath(typeName)), example); err != nil {
		return finding.Report{}, err
	}
	config := filepath.Join(dir, "check.hcl")
	if err := writeFile(config, fmt.Appendf(nil, "type %q {\n  pin = %s\n}\n", typeName, wire.JSON(append([]string{}, pinned...)))); err != nil {
		return finding.Report{}, err
	}
	report, err := check.Run(ctx, b.start, check.Options{
		Config: config,
		Types:  []string{typeName}, Examples: filepath.Join(dir, "examples"), Source: b.provider.Address,
		Live: true, SkipOffline: true, Budget: strconv.Itoa(cmp.Or(r.Budget, DefaultBudget)),
	})
	for i, coverage := range report.Coverage {
		report.Coverage[i].Uncovered = strings.ReplaceAll(coverage.Uncovered, dir+string(filepath.Separator), "")
	}
	return report, err
}

// uncovered returns the reason why a check with no finding does not verify its type, or "".
func uncovered(typeName string, report finding.Report, failure error) string {
	live := slices.IndexFunc(report.Coverage, func(c finding.Coverage) bool { return c.Live && c.Kind == finding.Resource && c.Type == typeName })
	switch {
	case live >= 0 && report.Coverage[live].Uncovered != "":
		return "the live check could not cover it: " + brief(report.Coverage[live].Uncovered)
	case failure != nil:
		return "the live check failed: " + brief(failure.Error())
	case live < 0 || report.Coverage[live].Trials == 0:
		return "the live check ran no lifecycle of it"
	}
	return ""
}

// rejectOrphans withdraws the types whose examples need one that is not served.
func (r *run) rejectOrphans() {
	isServed := func(name string) bool {
		provider, err := r.project.Model()
		return err == nil && provider.Resource(name).Served
	}
	for again := true; again; {
		again = false
		for _, c := range r.types {
			failed := func(parent string) bool {
				facts := r.project.Learned.Resources[parent]
				return facts != nil && facts.Reason != "" && !isServed(parent)
			}
			if i := slices.IndexFunc(c.needs, failed); i >= 0 && c.Facts.Verified {
				c.Facts.Verified, c.Facts.Reason, again = false, orphaned(c.needs[i]), true
			}
		}
	}
}

func orphaned(parent string) string { return "its example needs " + parent + ", which is not verified" }

func brief(text string) string { return oneline.Cut(text, 500) }
