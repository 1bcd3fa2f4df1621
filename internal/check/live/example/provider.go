package example

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/ledger"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

// ErrUnconfigured means that the provider refused its configuration, so that no type can be checked.
var ErrUnconfigured = errors.New("the provider cannot be configured")

// chooseProviders decides where the provider blocks come from: the user's file, provider/provider.tf, or nowhere.
// A provider block in any other place is never used, as it points at somebody else's server.
func (c *Catalog) chooseProviders() error {
	c.Configured = "The provider is configured by its environment variables alone."
	if slices.ContainsFunc(c.settings.declared, c.isProvider) {
		c.useProviders(c.job.Config, c.settings.declared)
		return c.checkDeclared(c.settings.declared)
	}
	// To pass over a misspelt block would send the check to whatever server the environment names.
	if at := slices.IndexFunc(c.settings.declared, func(d source.Declaration) bool { return d.Type == "provider" }); at >= 0 {
		return fmt.Errorf("%s: the block is not for this provider, which is called %q", c.settings.declared[at].Place(), c.job.Source.Type)
	}
	if c.job.Examples.Examples == "" {
		return nil
	}
	path := filepath.Join(c.job.Examples.Examples, "provider", "provider.tofu")
	if _, err := os.Stat(path); err != nil {
		path = strings.TrimSuffix(path, "ofu") + "f"
	}
	declared, err := readFile(path)
	named := !c.job.Examples.IsRoot
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && !slices.ContainsFunc(declared, c.isProvider):
		return nil
	case err != nil && (named || c.job.InOwnRepository):
		return fmt.Errorf("the provider's example is broken: %w", err)
	}
	// The file is the user's own if they named its directory. In a repository it is mostly the first page of the docs.
	reason, host := c.whyDocumentation(declared)
	switch {
	case err != nil:
		reason = "cannot be parsed"
	case named || reason == "":
		c.useProviders(path, declared)
		return nil
	case c.job.InOwnRepository && host != "":
		// To go on with the environment could reach another account than the user means.
		return fmt.Errorf("%s names the host %s. If the check is to use that, give -config=%[1]s. To configure the provider by its environment variables alone, give -examples=.", path, host) //nolint:staticcheck // it ends in a flag
	}
	c.Configured += fmt.Sprintf(" %s is not used, as it %s; -config=%[1]s would use it.", path, reason)
	return nil
}

// checkDeclared refuses a provider block of the user's that names a variable or a local which its file lacks. To
// drop the argument would send the provider to its default server.
func (c *Catalog) checkDeclared(declared []source.Declaration) error {
	for _, d := range declared {
		for _, address := range source.References(d.Block) {
			if c.isProvider(d) && isValue(address) && !source.Declares(declared, address) {
				return fmt.Errorf("%s: the provider block refers to %s, which the file does not declare", c.job.Config, address)
			}
		}
	}
	return nil
}

func (c *Catalog) isProvider(d source.Declaration) bool {
	isOurs := func(subject finding.Subject) bool { return implied(subject.Type) == d.Labels[0] }
	return d.Type == "provider" && len(d.Labels) == 1 && (d.Labels[0] == c.job.Source.Type || slices.ContainsFunc(c.job.Subjects, isOurs))
}

// whyDocumentation says why a provider's file is an illustration, and no configuration to run. host is set if
// the only reason is a real host, which may be the user's.
func (c *Catalog) whyDocumentation(declared []source.Declaration) (reason, host string) {
	for _, d := range declared {
		// A function may compute a host, or read any file. Examples may use the file's locals, so those count too.
		calls := source.Nodes[*hclsyntax.FunctionCallExpr](d.Value())
		if c.isProvider(d) {
			calls = source.Nodes[*hclsyntax.FunctionCallExpr](d.Body)
		}
		if len(calls) > 0 && !c.job.InOwnRepository {
			return "calls the function " + calls[0].Name, ""
		}
		if !c.isProvider(d) {
			continue
		}
		for _, a := range c.arguments(d) {
			// The user's own file keeps its other arguments, which may say where the test server is.
			if !isResolved(a, declared) && !c.job.InOwnRepository {
				return "needs variables that have no value", ""
			}
		}
		for quoted := range c.job.Examples.All(source.Docs) {
			if !c.job.InOwnRepository && slices.Equal(strings.Fields(quoted.Text), strings.Fields(d.Text)) {
				return "is quoted by the docs", ""
			}
		}
		for _, part := range source.Reachable(declared, []string{d.Address}) {
			for _, text := range c.textsOf(part) {
				for _, named := range providerHostsIn(text.name, text.written) {
					if isReserved(named) && !strings.HasSuffix(named, ".test") {
						return "names the host " + named, ""
					} else if !isLoopback(named) {
						reason, host = "names the host "+named, named
					}
				}
			}
		}
	}
	return reason, host
}

// isResolved reports whether all that an argument refers to is a variable or a local with a value.
func isResolved(a argument, declared []source.Declaration) bool {
	addresses := source.References(a.Expr)
	for _, d := range source.Reachable(declared, addresses) {
		addresses = append(addresses, source.References(d.Value())...)
	}
	return !slices.ContainsFunc(addresses, func(address string) bool {
		d, found := source.Find(declared, address)
		if isValue(address) {
			return !found || d.Value() == nil
		}
		return strings.Contains(address, "_") && !strings.HasSuffix(address, ".value") && !strings.HasSuffix(address, ".key")
	})
}

var isValue = regexp.MustCompile(`^(?:var|local)\.`).MatchString

// useProviders takes the provider blocks of a file. A variable may be set with TF_VAR_NAME. An argument that
// is left without a value is dropped, so that the provider looks for it in its environment.
func (c *Catalog) useProviders(path string, declared []source.Declaration) {
	c.Configured = "The provider is configured by " + path + " and by its environment variables."
	c.dir = filepath.Dir(path)
	for _, d := range declared {
		if text, set := os.LookupEnv("TF_VAR_" + strings.TrimPrefix(d.Address, "var.")); set && d.Type == "variable" {
			d = d.WithArgument("default", ctyvalue.Literal(cty.StringVal(text)))
		}
		if d.IsValue() {
			c.shared = append(c.shared, d.WithArgument("ephemeral", ""))
		}
	}
	var wanted []string
	for _, d := range declared {
		if !c.isProvider(d) {
			continue
		}
		edits := []source.Edit{{At: d.LabelRanges[0], Text: ctyvalue.Literal(cty.StringVal(c.job.Source.Type))}}
		for _, a := range c.arguments(d) {
			if !isResolved(a, c.shared) {
				edits = append(edits, source.Remove(a.Attribute))
			}
		}
		d = d.With(edits...)
		c.providers, wanted = append(c.providers, d), append(wanted, source.References(d.Block)...)
	}
	c.providers = append(c.providers, source.Reachable(c.shared, wanted)...)
}

// mostProbes is the number of types that are read to see whether the provider reaches its API.
const mostProbes = 3

// Connect configures the provider, and creates nothing. Many providers first connect when they are used, so it
// also reads a few objects that do not exist, and fails if each read says that the API is out of reach.
func (c *Catalog) Connect(ctx context.Context, run *ledger.Run) error {
	subject := c.job.Subjects[0]
	o := c.job.Object(subject)
	declared, _ := source.Parse("", 1, repro.HCL(c.job.Source.Type, repro.Block{Subject: subject, Schema: o, Value: values.Minimal(o)}))
	s := (&Example{Subject: subject, Name: repro.Name, Catalog: c, target: declared[0], needed: c.providers}).newFixture(ctx, run)
	_, trace := s.workspace.PlanFiles(ctx, files(s.declarations()))
	if s.badConfig || slices.ContainsFunc(trace.Diagnostics, func(diag *hcl.Diagnostic) bool {
		d, _ := s.declarationAt(diag)
		return diag.Severity == hcl.DiagError && d != s.target
	}) {
		return c.unconfigured(s.describe(trace.Diagnostics))
	}
	if s.Provider == cty.NilVal {
		return nil // the first example will tell
	}
	provider := s.ledger.NewGuard(ctx, client.StartOptions{}, s.Provider)
	defer provider.Close()
	var refusal error
	probed := c.job.Only(finding.Resource).Subjects
	for _, subject := range probed[:min(len(probed), mostProbes)] {
		state := values.Sample(values.Root(c.job.Object(subject)), 0)
		if id := state.Object.Field("id"); id != nil && id.Type == cty.String {
			state = state.Set(values.Path{"id"}, cty.StringVal(run.Markers.Next()))
		}
		_, diags := provider.Read(ctx, subject.Type, client.ReadRequest{Prior: client.Object{Value: state.Value()}})
		switch {
		case !diags.HasErrors() || diags.Has(client.Crashed):
			return nil
		case diags.Has(client.TimedOut):
			return c.unconfigured("a read of " + subject.Type + " got no answer. If the API is only slow, raise -timeout.")
		case diags.Matches(phrases.Unreachable):
			refusal = c.unconfigured(strings.TrimSuffix(diags[0].Summary+": "+diags[0].Detail, ": "))
		}
	}
	return refusal
}

func (c *Catalog) unconfigured(cause string) error {
	return fmt.Errorf("%w: %s\n%s To give it a provider block, name a file with -config=FILE", ErrUnconfigured, cause, c.Configured)
}
