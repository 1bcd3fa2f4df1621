package command

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/output"
	"github.com/plumb-tf/plumb/internal/check/output/sarif"
)

// CheckOptions are the flags that only check has.
type CheckOptions struct {
	check.Options
	SARIF  bool
	Seeded bool // -seed was given, if only as 0
}

const defaultFindingsDir = "plumb-findings"

// Check looks for the faults of a provider.
var Check = Command{do: func(r *run) hcl.Diagnostics {
	if r.JSON && r.Check.SARIF {
		return failure("Incompatible command-line flags", "Give -json or -sarif, not both.")
	}
	if r.JSON || r.Check.SARIF {
		r.keepStdoutClean()
	}
	if flag := r.liveFlag(); flag != "" && !r.Check.Live {
		return failure("Incompatible command-line flags", "%s.", check.NeedsLive(flag))
	}
	if diags := r.openFinder(); diags.HasErrors() {
		return diags
	}
	start, err := r.finder.Open(r.ctx, r.args[0])
	if err != nil {
		return incomplete(err)
	}
	options := r.checkOptions()
	if options.Examples != "" && r.Check.Examples == "" {
		fmt.Fprintf(r.env.Stderr, "The examples are those of %s.\n", options.Examples)
	}
	options.Executable = r.finder.Executable()
	_, isTerminal := terminal(r.env.Stderr)
	progress := output.NewProgress(r.env.Stderr, isTerminal && r.env.Getenv("TERM") != "dumb")
	options.Progress, options.Note = progress.Update, progress.Note
	var refusal hcl.Diagnostics
	options.Approve = func(marker string) error {
		progress.Pause()
		defer progress.Resume()
		refusal = r.approveLive(marker)
		if refusal.HasErrors() {
			return refusal
		}
		return nil
	}
	progress.Resume()
	report, err := check.Run(r.ctx, r.started.track(start), options)
	progress.Pause()
	if refusal.HasErrors() {
		return refusal
	}
	if r.ctx.Err() != nil && (err == nil || errors.Is(err, r.ctx.Err())) {
		err = errors.New("it was interrupted")
	}
	if len(report.Findings) > 0 {
		r.outcome = FoundChanges
	}
	if len(report.Coverage) == 0 {
		return incomplete(err)
	}
	return append(failed(unwritable, r.writeReport(report, err == nil)), incomplete(err)...)
}}

// liveFlag names a flag that was given, and that means nothing without -live.
func (r *run) liveFlag() string {
	switch {
	case r.Check.Seeded:
		return "seed"
	case r.AutoApprove:
		return "auto-approve"
	}
	return r.Check.LiveFlag()
}

// incomplete shows an error as it is, since it may end in a question or in a provider's output.
func incomplete(err error) hcl.Diagnostics {
	if err == nil {
		return nil
	}
	return failure("The check could not be completed", "%s", err)
}

func (r *run) checkOptions() check.Options {
	options := r.Check.Options
	if options.Out == "" {
		options.Out = defaultFindingsDir
	}
	if options.Live && options.Examples == "" {
		options.Examples = r.ownRepository()
		options.InOwnRepository = options.Examples != "" && sameFile(options.Examples, r.path("."))
	}
	for _, path := range []*string{&options.Out, &options.Examples, &options.Baseline, &options.Config} {
		if *path != "" {
			*path = r.path(*path)
		}
	}
	if options.Source == "" {
		options.Source = mirroredSource(r.path(r.args[0]))
	}
	return options
}

// ownRepository returns where the provider's examples are by default. For a Go package, that is the nearest
// directory of its module that has examples or docs. Otherwise it is the working directory, if that has examples.
func (r *run) ownRepository() string {
	has := func(dir string, names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			_, err := os.Stat(filepath.Join(dir, name))
			return err == nil
		})
	}
	provider := r.path(r.args[0])
	if has(provider, "examples") {
		return provider
	}
	if has(r.path("examples"), finding.Resource.Folder(), finding.Ephemeral.Folder(), finding.Function.Folder()) {
		return r.path(".")
	}
	if info, err := os.Stat(provider); err != nil || !info.IsDir() {
		return ""
	}
	for dir := provider; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if has(dir, "examples", "docs", "website", "go.mod") {
			return dir
		}
	}
	return ""
}

// mirroredSource returns the address in a path such as HOST/NAMESPACE/TYPE/VERSION/OS_ARCH/FILE, or "".
func mirroredSource(path string) string {
	parts := strings.Split(filepath.ToSlash(path), "/")
	if parts = parts[max(len(parts)-6, 0):]; len(parts) < 6 || !strings.Contains(parts[0], ".") || !strings.HasPrefix(parts[5], "terraform-provider-"+parts[2]) {
		return ""
	}
	source := strings.Join(parts[:3], "/")
	if _, err := tfaddr.ParseProviderSource(source); err != nil {
		return ""
	}
	return source
}

func (r *run) approveLive(marker string) hcl.Diagnostics {
	const unapproved = "The live check was not approved"
	notice := "With -live, the check creates, changes and destroys real objects, with the provider's credentials."
	notice += fmt.Sprintf(" It puts %q in their names.", marker)
	if len(r.Check.TakeOver) > 0 {
		notice += " It may also change and destroy existing objects of " + strings.Join(r.Check.TakeOver, ", ") + "."
	}
	if r.AutoApprove {
		fmt.Fprintln(r.env.Stderr, notice)
		return nil
	}
	if !r.mayAsk() || r.Check.SARIF {
		return failure(unapproved, "%s Plumb cannot ask for approval here: give -auto-approve.", notice)
	}
	if answer, _ := r.ask(notice+"\n  Only 'yes' will be accepted to approve.", false); answer != "yes" {
		return failure(unapproved, "Nothing was created. To run it without the question, give -auto-approve.")
	}
	return nil
}

func (r *run) writeReport(report finding.Report, complete bool) error {
	// A reproducer's path is shown as the user gave it: from where they stand, unless it was absolute.
	for _, findings := range [][]finding.Finding{report.Findings, report.Accepted} {
		for i, f := range findings {
			if relative, err := filepath.Rel(r.env.Dir, f.Reproducer); err == nil && !filepath.IsAbs(r.Check.Out) {
				findings[i].Reproducer = relative
			}
		}
	}
	switch {
	case r.JSON:
		return output.JSON(r.env.Stdout, report)
	case r.Check.SARIF:
		return sarif.Write(r.env.Stdout, report, Release(), complete)
	}
	return output.Text(r.env.Stdout, report)
}
