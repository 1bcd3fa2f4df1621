package plumbtest

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/graph"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/redact"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/workspace"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
	"github.com/plumb-tf/plumb/plumbtest/internal/inspect"
)

// writeOnlyValues decides which values the rule write-only-leak looks for: those that write-only arguments
// have been given, unless one could be in a state for another reason than a leak.
type writeOnlyValues struct {
	providers driver.Providers
	secrets   *redact.Redactor // of the test's messages
	given     map[string]*writeOnlyValue
	ordinary  map[string]bool // the strings that were given to arguments which are stored
}

type writeOnlyValue struct {
	rules.Secret
	searched bool
	excused  bool // it has a way into the state that is not the provider's fault
}

// matters reports whether a configuration may give a value to a write-only argument, or show one that was given before.
func (w *writeOnlyValues) matters(c *config.Config) bool {
	for _, module := range c.Modules {
		for at, resource := range module.Resources {
			if found, err := render.SchemaOf(w.providers.Schema, resource.Provider.Provider, at); err == nil && found.Contains(schema.WriteOnlyField) {
				return true
			}
		}
	}
	return len(w.given) > 0
}

// learn notes the arguments that a command has validated, which it does before every plan and apply of an object.
func (w *writeOnlyValues) learn(job driver.Job, trace workspace.Trace) {
	for _, call := range trace.Calls {
		all, err := w.providers.Schema(call.Provider)
		if err != nil || !job.NeedsArguments {
			continue // the command has reported an error
		}
		if found := driver.ValidatedBy(all, call.Method, call.TypeName); found != nil {
			w.learnBlock(call.TypeName, found.Object, call.Config)
		}
	}
}

// learnBlock takes an empty typeName for a provider block.
func (w *writeOnlyValues) learnBlock(typeName string, body *schema.Object, arguments cty.Value) {
	for path, v := range cty.DeepValues(arguments) {
		isText := ctyvalue.IsPlain(v, cty.String)
		switch {
		case body.WriteOnlyAt(path):
			if isText && w.given[v.AsString()] == nil {
				w.given[v.AsString()] = &writeOnlyValue{Secret: rules.Secret{Value: v.AsString(), Type: typeName, Path: ctyvalue.Pattern(path)}}
				w.secrets.Add(v.AsString())
			}
		case typeName == "" && slices.ContainsFunc(body.Along(path), func(f *schema.Field) bool { return f != nil && f.Sensitive }):
			// A provider's credential is not stored either.
		case isText:
			w.ordinary[v.AsString()] = true
		case ctyvalue.IsPresent(v) && v.Type().IsMapType():
			for key := range v.AsValueMap() {
				w.ordinary[key] = true
			}
		}
	}
}

// prepare gives each pass of a command the values to look for. The attributes in exposed may hold them.
func (w *writeOnlyValues) prepare(c command, exposed []string) {
	secrets := w.unexcused(c)
	if len(secrets) == 0 {
		return
	}
	for at, pass := range c.passes {
		mayHold := slices.Clone(exposed)
		for _, f := range pass.Schema.Fields {
			if at.Mode == addr.Data && f.Contains(schema.SensitiveField) { // the configuration asks for that secret
				mayHold = append(mayHold, f.Name)
			}
		}
		for _, secret := range secrets {
			secret.Exposed = mayHold
			pass.WriteOnly = append(pass.WriteOnly, secret)
		}
	}
}

// unexcused returns the values that only a leak can have brought into a command's objects.
func (w *writeOnlyValues) unexcused(c command) (secrets []rules.Secret) {
	// Decoding is slow, so it is done once for all values.
	before := sync.OnceValue(func() contents { return contentsOfState(c.job.State) })
	after := sync.OnceValue(func() contents { return contentsOfCommand(c) })
	for _, text := range slices.DeleteFunc(slices.Sorted(maps.Keys(w.given)), isCommonplace) {
		value := w.given[text]
		if !value.searched { // what was stored before any provider was given it is no copy
			value.searched, value.excused = true, len(before().holders(text)) > 0
		}
		value.excused = value.excused || w.hasOtherSource(value.Secret, c.job, after().holders(text))
		if !value.excused {
			secrets = append(secrets, value.Secret)
		}
	}
	return secrets
}

// contents is all that each block's objects hold: attributes, identities and private state.
type contents map[addr.ConfigResource][]redact.Text

func contentsOfState(s *state.State) contents {
	all := contents{}
	for at, stored := range s.Objects {
		all.add(at, stored.Attributes, stored.Identity, stored.Private)
	}
	return all
}

func contentsOfCommand(c command) contents {
	all := contents{}
	for at, pass := range c.passes {
		all.add(at, inspect.ToJSON(pass.Object.Value), pass.Object.Identity.JSON, pass.Object.Private)
		if pass.Change != nil {
			all.add(at, inspect.ToJSON(pass.Change.After), pass.Change.Private)
		}
	}
	return all
}

func (c contents) add(at addr.Object, documents ...[]byte) {
	for _, document := range documents {
		c[at.Config()] = append(c[at.Config()], redact.Read(string(document)))
	}
}

// holders returns the blocks whose objects have a value.
func (c contents) holders(value string) (blocks []addr.ConfigResource) {
	for block, texts := range c {
		if slices.ContainsFunc(texts, func(text redact.Text) bool { return text.Find(value) != "" }) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// isCommonplace reports whether a value may turn up by chance, as "default" or "8080" would.
func isCommonplace(text string) bool {
	const shortestMixed, shortestPlain = 6, 11
	isOther := func(r rune) bool { return !unicode.IsLetter(r) }
	if strings.ContainsFunc(text, unicode.IsLetter) && strings.ContainsFunc(text, isOther) {
		return utf8.RuneCountInString(text) < shortestMixed
	}
	return utf8.RuneCountInString(text) < shortestPlain
}

// hasOtherSource reports whether the holders have a value because an ordinary argument was given it too, or
// because the value comes from one of them, as in password_wo = random_password.p.result.
func (w *writeOnlyValues) hasOtherSource(secret rules.Secret, job driver.Job, holders []addr.ConfigResource) bool {
	if len(holders) == 0 {
		return false
	}
	for given := range w.ordinary {
		if strings.Contains(strings.ToLower(given), strings.ToLower(secret.Value)) || redact.Read(given).Find(secret.Value) != "" {
			return true
		}
	}
	// No trace has terraform_data, which holds nothing but its arguments.
	isBuiltin := func(holder addr.ConfigResource) bool { return holder.Type == "terraform_data" }
	return slices.ContainsFunc(holders, isBuiltin) || !isWrittenByTest(job, secret.Value) && w.dependsOn(job.Config, secret.Type, holders)
}

// isWrittenByTest reports whether the test itself is the source of a value.
func isWrittenByTest(job driver.Job, text string) bool {
	for _, file := range job.Config.Files {
		if bytes.Contains(file.Bytes, []byte(`"`+text+`"`)) {
			return true
		}
	}
	return redact.Read(string(inspect.ToJSON(cty.ObjectVal(job.Variables)))).Find(text) != ""
}

// dependsOn reports whether a block of a type depends on one of the others.
func (w *writeOnlyValues) dependsOn(c *config.Config, typeName string, others []addr.ConfigResource) bool {
	g, _ := w.providers.Graph(c)
	return g != nil && slices.ContainsFunc(g.Nodes, func(n *graph.Node) bool {
		return n.Block.Type == typeName && slices.ContainsFunc(others, func(other addr.ConfigResource) bool { return slices.Contains(n.Dependencies, other) })
	})
}
