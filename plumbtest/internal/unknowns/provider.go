package unknowns

import (
	"context"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/problem"
	"github.com/plumb-tf/plumb/internal/engine/providers"
	"github.com/plumb-tf/plumb/internal/engine/secret"
	"github.com/plumb-tf/plumb/internal/redact"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/workspace"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
)

// A provider block is often given a token from another resource. The trial makes its arguments unknown
// one at a time. A provider may then refuse to be configured, or to read. It must not crash, and an
// argument that has no bearing on an object must neither replace it nor break its plan.

// Many providers take an unknown for an empty value, and fall back on a default. With an argument
// that says where the API is, the trial would send them to another server than the test's.
var (
	addressName  = regexp.MustCompile(`(?:^|[._])(?:endpoint|url|uri|host|hostname|addr|address|server|port|domain|region|socket|dsn|proxy|kubeconfig|context|profile|path|file)s?(?:$|[._\[])`)
	addressValue = regexp.MustCompile(`://|^localhost|:\d+$|^[\w-]+(?:\.[\w-]+)+$|^[.~]*/|^\w:\\`)
)

// providerArguments returns the arguments of provider blocks, but for those whose name is that of an address.
func providerArguments(g *graph.Graph) (sites []site) {
	for _, n := range g.Nodes {
		if n.Kind == graph.Provider {
			sites = append(sites, sitesOf(n)...)
		}
	}
	return slices.DeleteFunc(sites, func(s site) bool { return s.level != 0 || addressName.MatchString(schema.FormatPath(s.path)) })
}

// unlessAddress leaves a value that holds an address as it is.
func unlessAddress(replace func(cty.Value) cty.Value) func(cty.Value) cty.Value {
	return func(v cty.Value) cty.Value {
		if len(secret.Where(v, addressValue.MatchString)) > 0 {
			return v
		}
		return replace(v)
	}
}

func (t *trial) tryArguments(ctx context.Context, arguments []site) error {
	for _, argument := range arguments {
		if wrong := t.tryArgument(ctx, argument); wrong != "" {
			return fault([]site{argument}, wrong)
		}
	}
	return nil
}

// tryArgument returns what is wrong while one argument of a provider block is unknown.
func (t *trial) tryArgument(ctx context.Context, argument site) (wrong string) {
	unknown := replacing([]site{argument}, unlessAddress(makeUnknown))
	early, reported := t.planner.Plan(ctx, false, unknown)
	if len(t.known.Prior.Objects) > 0 && !workspace.HasCause(reported, client.Crashed) {
		_, refreshed := t.planner.Plan(ctx, true, unknown)
		reported = append(reported, slices.DeleteFunc(refreshed, func(d *hcl.Diagnostic) bool { return providers.CauseOf(d) != client.Crashed })...)
	}
	if workspace.HasCause(reported, client.Crashed) {
		return "the provider crashes:\n" + driver.DescribeErrors(reported, nil)
	}
	if reported.HasErrors() {
		broken := slices.DeleteFunc(driver.Only(hcl.DiagError, reported), func(d *hcl.Diagnostic) bool { return !breaksPlan(d) })
		if len(broken) == 0 || t.bearsOnObjects(ctx, argument) {
			return ""
		}
		return "the plan fails:\n" + driver.Describe(broken, nil)
	}
	replaced := t.replacedOnlyIn(early)
	if len(replaced) == 0 || t.bearsOnObjects(ctx, argument) {
		return t.judge(early)
	}
	wrong = "the plan replaces objects on which that argument has no bearing:"
	for _, c := range replaced {
		wrong += "\n  " + c.Addr.String()
		if len(c.ReplacePaths) > 0 && len(c.ReplacePaths[0]) > 0 {
			wrong += ", because of " + schema.FormatPath(c.ReplacePaths[0][:1])
		}
	}
	return wrong + "\nPlan from the arguments that are known, or else keep the stored value."
}

// breaksPlan is false for an error of the provider block, a data source, an ephemeral resource or an expression.
func breaksPlan(d *hcl.Diagnostic) bool {
	at, err := addr.ParseInstance(problem.AddressOf(d))
	return err == nil && at.Mode == addr.Managed || providers.CauseOf(d) == client.Protected
}

// bearsOnObjects plans with another known value for the argument, and reports whether that changes what
// is planned. If the provider takes no other value, it goes by whether the argument is a credential.
func (t *trial) bearsOnObjects(ctx context.Context, argument site) bool {
	field := argument.node.ProviderSchema.Config().FieldAt(argument.path)
	if field == nil {
		return true
	}
	altered := false
	other, reported := t.planner.Plan(ctx, false, replacing([]site{argument}, unlessAddress(func(v cty.Value) cty.Value {
		v, altered = anotherValue(v, field.Type)
		return v
	})))
	if altered && !reported.HasErrors() {
		return t.judge(other) != "" || len(t.replacedOnlyIn(other)) > 0
	}
	return !field.Sensitive && !redact.IsCredentialName(field.Name)
}

// anotherValue returns a string, number or bool that differs from v, if v is one.
func anotherValue(v cty.Value, ty cty.Type) (other cty.Value, differs bool) {
	typed, err := convert.Convert(v, ty)
	switch {
	case err != nil || !ty.IsPrimitiveType() || !ctyvalue.IsPresent(typed):
		return v, false
	case ty == cty.String:
		return cty.StringVal(typed.AsString() + "x"), true
	case ty == cty.Number:
		return typed.Add(cty.NumberIntVal(1)), true
	}
	return typed.Not(), true
}
