package inspect

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/decode"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/secret"
	"github.com/plumb-tf/plumb/internal/redact"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Secrets holds the sensitive values that a test has met, which a provider's messages may quote.
type Secrets struct{ *redact.Redactor }

// Learn notes the marked values of a scope.
func (s Secrets) Learn(scope Scope) {
	for _, v := range slices.AppendSeq(slices.Collect(maps.Values(scope.Objects)), maps.Values(scope.Outputs)) {
		s.AddLazily(func() []string { return secret.InValue(v, v.Type()) })
	}
}

// LearnEphemeral notes the sensitive parts of what [Scope.AddEphemeral] takes.
func (s Secrets) LearnEphemeral(schemas render.Schemas, c *config.Config, opened map[string]cty.Value) {
	scope := Scope{Objects: map[addr.Instance]cty.Value{}}
	scope.AddEphemeral(schemas, c, opened)
	s.Learn(scope)
}

// LearnConfig notes the sensitive variables, and what the root module gives to sensitive and
// write-only arguments. No plan holds the last, and a plan that fails holds none.
func (s Secrets) LearnConfig(c *config.Config, given map[string]cty.Value, schemas render.Schemas) {
	variables := map[string]cty.Value{}
	for name, declared := range c.Root.Variables {
		v, found := given[name]
		if !found {
			v = declared.Default
		}
		if v == cty.NilVal {
			continue
		}
		variables[name] = v
		if declared.Sensitive || declared.Ephemeral {
			s.AddLazily(func() []string { return secret.InValue(v.Mark(marks.Sensitive), declared.Type) })
		}
	}
	context := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(variables)}}
	for at, resource := range c.Root.Resources {
		if found, err := render.SchemaOf(schemas, resource.Provider.Provider, at); err == nil {
			s.learnBody(resource.Body, found.Object, context)
		}
	}
	for _, provider := range c.Root.Providers {
		if found, err := schemas(provider.Addr.Provider); err == nil {
			s.learnBody(provider.Body, found.Config(), context)
		}
	}
}

func (s Secrets) learnBody(body hcl.Body, object *schema.Object, context *hcl.EvalContext) {
	s.AddLazily(func() []string {
		arguments, _ := decode.Prepare(body, object).Value(context) // unknown where they need more than variables
		return secret.InBlock(arguments, object)
	})
}
