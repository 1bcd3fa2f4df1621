package plumbtest

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/identifier"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/workspace"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
	"github.com/plumb-tf/plumb/plumbtest/internal/inspect"
)

// Import imports an object of the state a second time, and requires that the two be alike and have the
// same identity. It does so by the object's id and by its identity, as far as it has them, unless
// [ImportID] or [ImportIdentity] says how. Failing those, it goes by the attributes that the provider fills
// from an identifier. The state stays as it is. To adopt an object, apply an import block.
//
// An import cannot know how the configuration spelt things, so the order of a list does not count,
// an empty string or collection equals null, and timeouts is left out. Another spelling is accepted
// if the provider plans no change from it. [Ignore] leaves out more, such as a secret that the API never returns.
func (w *Workspace) Import(address string, options ...Option) {
	w.t.Helper()
	w.runStep(importStep, options, func(s *step) error { return s.importAgain(address) })
}

// ImportID gives an Import its identifier.
func ImportID(id string) Option { return importID(literal(id)) }

// ImportIdentity gives an Import an identity to go by, which may leave out its optional attributes.
func ImportIdentity[T any](identity T) Option { return importIdentity(literal(identity)) }

func importID(find wanted) Option {
	return importBy("ImportID", func(scope inspect.Scope) (cty.Value, error) {
		v, err := find(scope)
		if err != nil {
			return v, err
		}
		if id, isText := asText(v); isText {
			return cty.StringVal(id), nil
		}
		return v, errors.New("the import-id is not a string")
	})
}

func importIdentity(find wanted) Option {
	return importBy("ImportIdentity", func(scope inspect.Scope) (cty.Value, error) {
		if err := scope.Host.Identities(); err != nil {
			return cty.NilVal, err
		}
		v, err := find(scope)
		if err == nil && !v.Type().IsObjectType() && !v.Type().IsMapType() {
			err = errors.New("the identity is not an object; give its attributes by name")
		}
		return v, err
	})
}

func importBy(name string, key wanted) Option {
	return Option{name, importStep, func(e *expectations) error {
		e.importKeys = append(e.importKeys, key)
		return nil
	}}
}

func (s *step) importAgain(address string) error {
	at, err := addr.ParseInstance(address)
	if err != nil {
		return err
	}
	job, err := s.lastJob()
	if err != nil {
		return err
	}
	if s.state.Objects[at.Current()] == nil || at.Mode == addr.Data {
		var known []string
		for other := range s.state.Objects {
			known = append(known, other.String())
		}
		return fmt.Errorf("the state has no resource %s to compare the import with.%s", at, closest(at, known))
	}
	keys, err := s.keys(job, at)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if err := s.importOnce(job, at, key); err != nil || s.reported.HasErrors() {
			if key.Type() != cty.String {
				s.title += " by identity"
			}
			return err
		}
	}
	return nil
}

func (s *step) importOnce(job driver.Job, at addr.Instance, key cty.Value) error {
	without := job
	without.State = s.state.Clone()
	without.State.Apply(state.Edit{Addr: at.Current()})
	var after *state.State
	var trace workspace.Trace
	event := rules.Imported
	if key.Type() == cty.String {
		after, trace = s.driver.Import(s.ctx, without, at, key.AsString())
		if trace.Failed() && len(s.importKeys)+len(s.errors) == 0 { // an object with an id may be imported by something else
			if id := s.findIdentifier(job, at); id != "" && id != key.AsString() {
				after, trace = s.driver.Import(s.ctx, without, at, id)
			}
		}
	} else {
		event = rules.ImportedByIdentity
		after, trace = driver.ImportByIdentity(s.ctx, s.driver, without, at, key)
	}
	s.report(trace.Diagnostics)
	if trace.Failed() {
		return s.errIfUnchecked()
	}
	scope, err := s.scopeOf(after)
	if err != nil {
		return err
	}
	s.secrets.Learn(scope)
	pass := s.observe(event, job, trace, nil, after).passes[at.Current()]
	if pass == nil || pass.Object.Value.IsNull() {
		return fmt.Errorf("the import has succeeded, and the state has no %s to compare", at)
	}
	return errors.Join(judgeValues(s.stateValues, scope), s.judgeImported(job, at, pass))
}

// judgeImported has the rules compare an imported object with the one in the job's state.
func (s *step) judgeImported(job driver.Job, at addr.Instance, pass *rules.Pass) error {
	var failure error
	diags := s.visit(job, at, func(provider client.Provider, original client.Object) {
		if !compare.Lenient.Same(original.Value, pass.Object.Value) { // the remote object may have changed since it was stored
			read, diags := provider.Read(s.ctx, at.Type, client.ReadRequest{Prior: original})
			if diags.HasErrors() || read.Value.IsNull() {
				failure = fmt.Errorf("the refresh of the object to compare with fails, or finds none: %v", diags)
				return
			}
			if len(original.Identity.JSON) == 0 { // a CLI without identities has given the import none either
				read.Identity = original.Identity
			}
			original = read
		}
		pass.Provider, pass.Original, pass.Required, pass.Ignore = provider, original, true, s.ignore
		pass.Sensitive = append(pass.Sensitive, job.State.Objects[at.Current()].Sensitive...)
		failure = s.judge(command{job, map[addr.Object]*rules.Pass{at.Current(): pass}})
	})
	s.report(diags)
	return failure
}

// visit hands an object of the job's state to do, with its provider.
func (s *step) visit(job driver.Job, at addr.Instance, do func(client.Provider, client.Object)) hcl.Diagnostics {
	return s.engine.Visit(s.ctx, job, engine.Visit{Addr: at.Current(), Object: job.State.Objects[at.Current()], Do: do})
}

// findIdentifier asks the provider what an object is imported by. It returns "" if that cannot be told.
func (s *step) findIdentifier(job driver.Job, at addr.Instance) (id string) {
	found, err := render.SchemaOf(s.providers.Schema, job.State.Objects[at.Current()].Provider.Provider, at.Resource)
	if err != nil {
		return ""
	}
	// A provider that fails here fails the import too, which reports it.
	_ = s.visit(job, at, func(provider client.Provider, object client.Object) {
		importer := identifier.Importer{Provider: provider, Type: at.Type, Schema: found.Object}
		if format := importer.Find(s.ctx, object.Value); format != nil {
			id = format.Of(object.Value)
		}
	})
	return id
}

// keys returns what the options say to import by, or else all that the object offers.
func (s *step) keys(job driver.Job, at addr.Instance) (keys []cty.Value, err error) {
	scope, err := s.scopeOf(s.state)
	if err != nil {
		return nil, err
	}
	for _, find := range s.importKeys {
		key, err := find(scope)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	if len(keys) > 0 {
		return keys, nil
	}
	stored, original := s.state.Objects[at.Current()], scope.Objects[at]
	if original.Type().HasAttribute("id") {
		if id, ok := asText(original.GetAttr("id")); ok {
			keys = append(keys, cty.StringVal(id))
		}
	}
	if identity := inspect.Identity(stored); !identity.IsNull() {
		keys = append(keys, identity)
	}
	if len(keys) > 0 {
		return keys, nil
	}
	if found, err := s.providers.Schema(stored.Provider.Provider); err == nil && found.Identity(at.Type) != nil {
		if err := s.driver.Identities(); err != nil {
			return nil, err
		}
	}
	if id := s.findIdentifier(job, at); id != "" {
		return []cty.Value{cty.StringVal(id)}, nil
	}
	return nil, errors.New("the object has neither an id nor an identity, and its import takes no plain attributes; give its identifier with ImportID")
}

// asText spells a string, a number or a bool, even if it is sensitive.
func asText(v cty.Value) (string, bool) {
	v, _ = v.UnmarkDeep()
	return ctyvalue.Text(v), ctyvalue.IsPresent(v) && v.Type().IsPrimitiveType()
}
