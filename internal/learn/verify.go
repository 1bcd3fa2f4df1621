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

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/oneline"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
)

const (
	// DefaultBudget is the number of lifecycles that the live check has for each type.
	DefaultBudget = 60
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
		open := slices.DeleteFunc(slices.Clone(r.types), func(c *candidate) bool { return !c.isOpen() })
		for i, c := range open {
			r.Progress(fmt.Sprintf("[%d/%d] Verifying %s", i+1, len(open), c.name))
			if err := r.verifyType(ctx, start, provider, c, round < maxRounds); err != nil {
				return err
			}
		}
	}
	r.rejectOrphans()
	return nil
}

// verifyType leaves the type open only if it has amended its facts. An error ends the run.
func (r *run) verifyType(ctx context.Context, start client.Factory, provider *model.Provider, c *candidate, mayAmend bool) error {
	configuration, _ := r.configuration(provider, c.name, c.Example)
	if i := slices.IndexFunc(c.needs, func(parent string) bool { return !provider.Resource(parent).Served }); i >= 0 {
		c.Facts.Reason = orphaned(c.needs[i])
		return nil
	}
	example, isAuthored := r.authoredExample(c.name)
	if !isAuthored {
		example = []byte(unmarked(configuration))
	}
	report, failure := r.check(ctx, start, provider, c.name, example)
	r.leftovers = append(r.leftovers, report.Leftovers...)
	// An interrupt, or a server that has gone away, says nothing about the type.
	if err := r.prober.Ping(); err != nil {
		return err
	}
	if mayAmend && len(report.Leftovers) == 0 && c.amend(provider.Resource(c.name), report.Findings) {
		return nil
	}
	if c.Facts.Reason = verdict(c.name, report, failure); c.Facts.Reason != "" {
		return nil
	}
	recorded, err := r.record(ctx, start, provider, c)
	if err != nil {
		c.Facts.Reason = "its lifecycle could not be recorded: " + brief(r.markers.Hide(err.Error()))
		return r.prober.Ping()
	}
	c.Facts.Verified, c.files = true, map[string][]byte{recordingPath(c.name): recorded}
	if !isAuthored {
		c.files[examplePath(c.name)] = example
	}
	return nil
}

// check runs plumb check -live on one type. The example is in a directory of its own until it is known to be right.
func (r *run) check(ctx context.Context, start client.Factory, provider *model.Provider, typeName string, example []byte) (finding.Report, error) {
	dir, err := os.MkdirTemp("", "plumb-learn-")
	if err != nil {
		return finding.Report{}, err
	}
	defer os.RemoveAll(dir)
	if err := writeFile(filepath.Join(dir, examplePath(typeName)), example); err != nil {
		return finding.Report{}, err
	}
	report, err := check.Run(ctx, start, check.Options{
		Types: []string{typeName}, Examples: filepath.Join(dir, "examples"), Source: provider.Address,
		Live: true, SkipOffline: true, Budget: strconv.Itoa(cmp.Or(r.Budget, DefaultBudget)),
	})
	for i, coverage := range report.Coverage {
		report.Coverage[i].Uncovered = strings.ReplaceAll(coverage.Uncovered, dir+string(filepath.Separator), "")
	}
	return report, err
}

// verdict returns the reason why a check does not verify its type, or "".
func verdict(typeName string, report finding.Report, failure error) string {
	live := slices.IndexFunc(report.Coverage, func(c finding.Coverage) bool { return c.Live && c.Kind == finding.Resource && c.Type == typeName })
	switch {
	case len(report.Findings) > 0:
		return "the live check found " + brief(report.Findings[0].String())
	case len(report.Leftovers) > 0:
		return "the live check left an object: " + brief(report.Leftovers[0].Reason)
	case live >= 0 && report.Coverage[live].Uncovered != "":
		return "the live check could not cover it: " + brief(report.Coverage[live].Uncovered)
	case failure != nil:
		return "the live check failed: " + brief(failure.Error())
	case live < 0 || report.Coverage[live].Trials == 0:
		return "the live check ran no lifecycle of it"
	}
	return ""
}

// amend answers findings that lie in attributes which the type can do without. It hides none: an output becomes
// volatile, and any other attribute is left out, with the finding as the reason.
func (c *candidate) amend(resource *model.Resource, findings []finding.Finding) (amended bool) {
	for _, f := range findings {
		name := f.Path[:strings.IndexAny(f.Path+".", ".[")]
		a := resource.Attributes.Named(name)
		if a == nil || a.Required || a.InRoute || c.Needs(name) {
			continue
		}
		facts := cmp.Or(c.Facts.Attributes[name], &learned.Attribute{})
		evidence := brief("The live check found " + f.String() + ". " + f.Detail)
		switch {
		case !a.IsArgument() && !a.Volatile && !facts.Volatile.Or(false):
			facts.Volatile = learned.Known(true, evidence)
		case facts.Unsupported == nil:
			facts.Unsupported = learned.Known("it fails the live check with "+string(f.Rule), evidence)
		default:
			continue // the mapping asks for it
		}
		c.Facts.Attributes[name], amended = facts, true
		delete(c.Example, name)
		delete(c.Change, name)
	}
	return amended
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
