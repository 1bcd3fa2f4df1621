package values

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/provider/mask"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Secrets holds the sensitive strings that a test has met, which a provider's messages may quote.
type Secrets map[string]bool

// Hide returns the text without them, in any spelling that the library would mask.
func (s Secrets) Hide(text string) string {
	var all []string
	for secret := range s {
		all = append(append(all, secret), respaced(secret, text)...)
	}
	return mask.New(all).Replace(text)
}

// respaced finds a secret in text whatever is between its words: a CLI wraps the lines of a
// message, and a failure indents them.
func respaced(secret, text string) []string {
	words := strings.Fields(strings.ToValidUTF8(secret, "\uFFFD"))
	if len(words) < 2 || !strings.Contains(text, words[0]) {
		return nil
	}
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	pattern, err := regexp.Compile(strings.Join(words, `[\s\pZ]+`))
	if err != nil {
		return nil // larger than a pattern can be, and than any message
	}
	return pattern.FindAllString(text, -1)
}

// Learn notes the marked strings of a scope.
func (s Secrets) Learn(scope Scope) {
	for _, v := range slices.AppendSeq(slices.Collect(maps.Values(scope.Objects)), maps.Values(scope.Outputs)) {
		s.learn(v)
	}
}

// LearnEphemeral notes the sensitive parts of what [Scope.AddEphemeral] takes.
func (s Secrets) LearnEphemeral(schemas render.Schemas, c *config.Config, opened map[string]cty.Value) {
	scope := Scope{Objects: map[addr.Instance]cty.Value{}}
	scope.AddEphemeral(schemas, c, opened)
	s.Learn(scope)
}

// Add notes strings that are known to be secret.
func (s Secrets) Add(texts ...string) {
	for _, text := range texts {
		s[text] = true
	}
}

func (s Secrets) learn(v cty.Value) {
	for _, part := range cty.DeepValues(v) {
		if part.IsMarked() {
			s.add(part)
		}
	}
}

func (s Secrets) add(secret cty.Value) {
	secret, _ = secret.UnmarkDeep()
	for _, part := range cty.DeepValues(secret) {
		if part.Type() == cty.String && part.IsKnown() && !part.IsNull() {
			s.Add(part.AsString())
		}
	}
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
		if variables[name] = v; declared.Sensitive || declared.Ephemeral {
			s.add(v)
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

func isSecret(f *schema.Field) bool { return f.Sensitive || f.WriteOnly }

func (s Secrets) learnBody(body hcl.Body, object *schema.Object, context *hcl.EvalContext) {
	var wanted hcl.BodySchema
	for _, f := range object.Fields {
		switch {
		case !f.Contains(schema.SensitiveField) && !f.Contains(schema.WriteOnlyField):
		case f.Block && f.Nesting != schema.Map:
			wanted.Blocks = append(wanted.Blocks, hcl.BlockHeaderSchema{Type: f.Name})
		case !f.Block:
			wanted.Attributes = append(wanted.Attributes, hcl.AttributeSchema{Name: f.Name})
		}
	}
	content, _, _ := body.PartialContent(&wanted) // the plan reports what is wrong
	for name, attr := range content.Attributes {
		v, _ := attr.Expr.Value(context)
		s.learnField(v, object.Field(name))
	}
	for _, block := range content.Blocks {
		s.learnBody(block.Body, object.Field(block.Type).Object, context)
	}
}

// learnField takes a value as it is written, which need not have the field's type.
func (s Secrets) learnField(v cty.Value, f *schema.Field) {
	if isSecret(f) {
		s.add(v)
		return
	}
	for _, object := range f.Objects(v) {
		if object.IsNull() || !object.IsKnown() || !isMapping(object) {
			continue
		}
		for name, inner := range object.AsValueMap() {
			if child := f.Object.Field(name); child != nil {
				s.learnField(inner, child)
			}
		}
	}
}
