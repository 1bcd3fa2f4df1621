package unknowns

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/secret"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
)

// A provider block is often given a token from another resource. The trial makes its arguments unknown
// one at a time. A provider may then refuse to be configured, or to read. It must not crash, and an
// argument that has no bearing on an object must neither replace it nor break its plan.

// argument is a site in a provider block.
type argument struct {
	site
	field *schema.Field
}

// Many providers take an unknown for an empty value, and fall back on a default. With an argument
// that says where the API is, the trial would send them to another server than the test's.
var (
	addressName  = regexp.MustCompile(`(?:^|[._])(?:endpoint|url|uri|host|hostname|addr|address|server|port|domain|region|socket|dsn|proxy|kubeconfig|context|profile|path|file)s?(?:$|[._\[])`)
	addressValue = regexp.MustCompile(`://|^localhost|:\d+$|^[\w-]+(?:\.[\w-]+)+$|^[.~]*/|^\w:\\`)

	credentialName = regexp.MustCompile(`(?:^|_)(?:token|password|secret|api_key|credentials?)$`)
)

func findArguments(job driver.Job, schemas render.Schemas) (arguments []argument) {
	variables := map[string]cty.Value{}
	for name, declared := range job.Config.Root.Variables {
		if v, given := job.Variables[name]; given {
			variables[name] = v
		} else if declared.Default.Type() != cty.NilType {
			variables[name] = declared.Default
		}
	}
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(variables)}}
	for filename, modules := range filesOf(job.Config) {
		for _, block := range blocksOf(job.Config.Files[filename], providerHeader) {
			requirement := modules[0].Requirements[block.Labels[0]]
			if requirement == nil {
				continue
			}
			found, err := schemas(requirement.Provider)
			if err != nil {
				continue // a block that nothing uses
			}
			f := newFinder(job.Config, filename, modules, func(m *config.Module) string { return m.Path.Prefix() + "provider." + block.Labels[0] })
			for _, s := range f.block(block, found.Config()) {
				if s.level == 0 && !isAddress(s, scope) {
					arguments = append(arguments, argument{s, found.Config().FieldAt(s.path)})
				}
			}
		}
	}
	return arguments
}

func isAddress(s site, scope *hcl.EvalContext) bool {
	v, _ := s.expr.Value(scope) // unknown if it needs more than variables
	v, _ = v.UnmarkDeep()
	return addressName.MatchString(schema.FormatPath(s.path)) || len(secret.Where(v, addressValue.MatchString)) > 0
}

// tryArgument returns what is wrong while one argument of a provider block is unknown.
func (t *trial) tryArgument(ctx context.Context, a argument) (problem string, err error) {
	unknown := newDraft(t.known.Job.Config, []site{a.site})
	early, reported, err := t.plan(ctx, unknown, true)
	if err != nil {
		return "", err
	}
	if len(t.known.Prior.Objects) > 0 && !slices.ContainsFunc(reported, driver.Diagnostic.IsCrash) {
		_, refreshed, err := t.plan(ctx, unknown, false)
		if err != nil {
			return "", err
		}
		reported = append(reported, slices.DeleteFunc(refreshed, func(d driver.Diagnostic) bool { return !d.IsCrash() })...)
	}
	if slices.ContainsFunc(reported, driver.Diagnostic.IsCrash) {
		return "the provider crashes:\n" + reported.Errors().Describe(nil), nil
	}
	if reported.Failed() {
		broken := slices.DeleteFunc(reported.Errors(), func(d driver.Diagnostic) bool { return !breaksPlan(d) })
		if len(broken) == 0 || t.bearsOnObjects(ctx, a) {
			return "", nil
		}
		return "the plan fails:\n" + broken.Describe(nil), nil
	}
	if replaced := t.replacedOnlyIn(early); len(replaced) > 0 && !t.bearsOnObjects(ctx, a) {
		return "the plan replaces objects on which that argument has no bearing:\n  " + strings.Join(replaced, "\n  ") +
			"\nPlan from the arguments that are known, or else keep the stored value.", nil
	}
	return t.judge(early)
}

// breaksPlan is false for an error of the provider block, a data source, an ephemeral resource or an expression.
func breaksPlan(d driver.Diagnostic) bool {
	at, err := addr.ParseInstance(d.Address)
	return err == nil && at.Mode == addr.Managed || d.Cause == client.Protected
}

// replacedOnlyIn names the objects that a plan replaces and the known one does not.
func (t *trial) replacedOnlyIn(p *driver.Plan) (lines []string) {
	for _, c := range p.Changes {
		if final := t.known.Change(c.Addr.Instance); c.Action.IsReplace() && final != nil && !final.Action.IsReplace() {
			line := c.Addr.String()
			if len(c.ReplacePaths) > 0 && len(c.ReplacePaths[0]) > 0 {
				line += fmt.Sprintf(", because of %s", schema.FormatPath(c.ReplacePaths[0][:1]))
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// bearsOnObjects plans with another known value for the argument, and reports whether that changes what
// is planned. If the provider takes no other value, it goes by whether the argument is a credential.
func (t *trial) bearsOnObjects(ctx context.Context, a argument) bool {
	if a.field == nil {
		return true
	}
	if around, can := alterations[a.field.Type.FriendlyName()]; can {
		altered := a.site
		altered.edits = a.wrap(around[0], around[1])
		other, reported, err := t.plan(ctx, newDraft(t.known.Job.Config, []site{altered}), true)
		if err == nil && !reported.Failed() {
			problem, _ := t.judge(other)
			return problem != "" || len(t.replacedOnlyIn(other)) > 0
		}
	}
	return !a.field.Sensitive && !credentialName.MatchString(a.field.Name)
}

// alterations has what to write around an expression of each type to get another value.
var alterations = map[string][2]string{"string": {`join("", [`, `, "x"])`}, "number": {"(1 + (", "))"}, "bool": {"(!(", "))"}}
