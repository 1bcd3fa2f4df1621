package lifecycle

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/secret"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/redact"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Marks do not cross the wire, so a provider cannot know which values are secret, and may quote any
// that it has met in a message about any object. So a run notes all secrets in one redactor. They are
// taken from their values only once there is a message to show.

// secrets is where a value had marks.
type secrets struct {
	sensitive, ephemeral []cty.Path
}

func unmark(v cty.Value) (cty.Value, secrets) {
	if !v.ContainsMarked() {
		return v, secrets{}
	}
	var s secrets
	_, s.ephemeral = marks.Split(v, marks.Ephemeral)
	v, s.sensitive = marks.Split(v, marks.Sensitive)
	return v, s
}

func (s secrets) all() []cty.Path { return slices.Concat(s.sensitive, s.ephemeral) }

var wholly = []cty.Path{{}}

func mayHaveSecrets(body *schema.Object, paths []cty.Path) bool {
	return len(paths) > 0 || body != nil && body.Contains(schema.SensitiveField|schema.WriteOnlyField)
}

// note notes the secrets of a block's value: those at the paths, and those that its schema declares.
func (r *Run) note(body *schema.Object, v cty.Value, paths []cty.Path) {
	if v.Type() != cty.NilType && mayHaveSecrets(body, paths) {
		r.Secrets.AddLazily(func() []string { return secret.InBlock(marks.Apply(v, marks.Sensitive, paths), body) })
	}
}

func (i *Instance) note(v cty.Value, paths []cty.Path) {
	i.run.note(i.schema.Object, v, slices.Concat(paths, i.fromImportID(v)))
}

// noteOpened notes what the provider has added to the arguments of an ephemeral resource.
func (i *Instance) noteOpened(v cty.Value) {
	var results []cty.Path
	for _, f := range i.schema.Fields {
		if f.IsReadOnly() {
			results = append(results, cty.GetAttrPath(f.Name))
		}
	}
	i.note(v, results)
}

func (r *Run) noteVariables() {
	for name, declared := range r.Graph.Config.Root.Variables {
		if declared.Sensitive || declared.Ephemeral {
			v := declared.Default
			if input, given := r.Inputs[name]; given {
				v = input.Value
			}
			r.Secrets.AddLazily(func() []string { return secret.InVariable(v) })
		}
	}
}

// NoteState notes the secrets of a state, which must not change during the run.
func (r *Run) NoteState(s *state.State) {
	r.Secrets.AddLazily(func() (texts []string) {
		for at, stored := range s.Objects {
			if body := r.bodyOf(at, stored.Provider); mayHaveSecrets(body, stored.Sensitive) {
				texts = append(texts, secret.InBlock(marks.Apply(decodeStored(stored, body), marks.Sensitive, stored.Sensitive), body)...)
			}
		}
		for _, output := range s.Outputs {
			if output.Sensitive {
				texts = append(texts, secret.InVariable(output.Value)...)
			}
		}
		return texts
	})
}

// NotePlan notes the secrets of a plan that is to be applied.
func (r *Run) NotePlan(p *plan.Plan) {
	r.NoteState(p.Prior)
	for _, c := range p.Changes {
		body := r.bodyOf(c.Addr, c.Provider)
		r.note(body, c.Before, slices.Concat(c.BeforeSensitive, c.FromImportID))
		r.note(body, c.After, c.AfterSensitive)
	}
}

// bodyOf returns nil if the run does not have the schema.
func (r *Run) bodyOf(at addr.Object, provider addr.ProviderConfig) *schema.Object {
	n := r.Graph.Provider(provider)
	if n == nil || n.ProviderSchema == nil {
		return nil
	}
	find := n.ProviderSchema.Resource
	if at.Mode == addr.Data {
		find = n.ProviderSchema.DataSource
	}
	if found := find(at.Type); found != nil {
		return found.Object
	}
	return nil
}

// decodeStored also reads an object whose schema is gone or has changed.
func decodeStored(stored *state.Object, body *schema.Object) cty.Value {
	if body != nil {
		if v, err := ctyjson.Unmarshal(stored.Attributes, body.Type); err == nil {
			return v
		}
	}
	var untyped ctyjson.SimpleJSONValue
	if untyped.UnmarshalJSON(stored.Attributes) == nil {
		return untyped.Value
	}
	flat := map[string]cty.Value{}
	for name, text := range stored.FlatAttributes {
		flat[name] = cty.StringVal(text)
	}
	return cty.ObjectVal(flat)
}

// noteImportID notes an import's identifier or identity, as far as it is sensitive.
func (r *Run) noteImportID(to addr.Instance, id cty.Value) {
	if id.Type() == cty.NilType {
		return
	}
	if texts := secret.InValue(id, id.Type()); len(texts) > 0 {
		r.Secrets.Add(texts...)
		r.importIDs.Store(to, texts)
	}
}

// fromImportID returns where an object has its sensitive import identifier, or a part of it. These
// places are only kept from view. To mark them would change the outputs and resources that use them.
func (i *Instance) fromImportID(v cty.Value) []cty.Path {
	return i.run.whereImportID(i.Addr.Instance, v)
}

// FromImportIDs returns what the objects of a state have in those places.
func (r *Run) FromImportIDs(s *state.State) map[addr.Instance][]string {
	texts := map[addr.Instance][]string{}
	for key := range r.importIDs.Range {
		at := key.(addr.Instance)
		if stored := s.Objects[at.Current()]; stored != nil {
			v := decodeStored(stored, r.bodyOf(at.Current(), stored.Provider))
			texts[at] = secret.InValue(marks.Apply(v, marks.Sensitive, r.whereImportID(at, v)), v.Type())
		}
	}
	return texts
}

func (r *Run) whereImportID(at addr.Instance, v cty.Value) []cty.Path {
	stored, _ := r.importIDs.Load(at)
	ids, _ := stored.([]string)
	if len(ids) == 0 || v.Type() == cty.NilType {
		return nil
	}
	whole, parts := redact.New(ids...), redact.Read(strings.Join(ids, "\n"))
	return secret.Where(v, func(text string) bool { return whole.Holds(text) || parts.Find(text) != "" })
}

// redact hides the run's secrets in a provider's messages.
func (r *Run) redact(reported client.Diagnostics) client.Diagnostics {
	redacted := slices.Clone(reported)
	for i, d := range redacted {
		redacted[i].Summary, redacted[i].Detail = r.Secrets.Hide(d.Summary), r.Secrets.Hide(d.Detail)
	}
	return redacted
}
