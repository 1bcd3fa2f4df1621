package plumbtest

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/render"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
	"github.com/plumb-tf/plumb/plumbtest/internal/values"
)

// speller asks a provider which differences between an imported and an applied object are only of spelling.
type speller struct {
	*step
	job     driver.Job
	at      addr.Instance
	object  *state.Object // the imported one
	schema  *schema.Object
	applied cty.Value
}

// respelt returns imported with the original's spelling of whatever the provider takes for the same.
func (s *step) respelt(job driver.Job, at addr.Instance, object *state.Object, imported, original cty.Value) cty.Value {
	found, err := render.SchemaOf(s.schemas, object.Provider.Provider, at.Resource)
	if err != nil {
		return imported
	}
	applied, secret := marks.Split(original, marks.Sensitive)
	sp := speller{s, job, at, object, found.Object, applied}
	v, _ := imported.UnmarkDeep()
	v = values.Align(v, applied)
	for _, ask := range []func(cty.Value) cty.Value{sp.byRead, sp.byPlan} {
		if len(sp.differing(v)) > 0 {
			v = ask(v)
		}
	}
	return marks.Apply(v, marks.Sensitive, slices.Concat(secret, found.SensitivePaths(v)))
}

// differing returns the fields that differ in more than what the import left unset.
func (s speller) differing(imported cty.Value) []*schema.Field {
	comparison := s.importComparison()
	comparison.Ignore = append(comparison.Ignore, comparison.Unset(imported, s.applied)...)
	return slices.DeleteFunc(slices.Clone(s.schema.Fields), func(f *schema.Field) bool { return alikeIn(f, comparison, imported, s.applied) })
}

func alikeIn(f *schema.Field, c values.Comparison, a, b cty.Value) bool {
	only := func(v cty.Value) cty.Value { return cty.ObjectVal(map[string]cty.Value{f.Name: f.In(v)}) }
	return len(c.Differences(only(a), only(b))) == 0
}

// byPlan plans the last configuration from the imported object, and as if that had to be made anew.
func (s speller) byPlan(imported cty.Value) cty.Value {
	module := s.job.Config.Modules[s.at.Module.Module()]
	attributes, err := ctyjson.Marshal(imported, s.schema.Type)
	if err != nil || module == nil || module.Resources[s.at.Resource] == nil || module.Resources[s.at.Resource].IgnoreAll {
		return imported
	}
	kept, fresh := s.plannedFrom(attributes, false), s.plannedFrom(attributes, true)
	if kept.IsNull() {
		return imported
	}
	planned := kept.AsValueMap()
	for _, ignored := range module.Resources[s.at.Resource].IgnoreChanges { // which would keep any value
		if first, ok := ignored[0].(hcl.TraverseAttr); ok {
			planned[first.Name] = cty.DynamicVal
		}
	}
	return values.Respell(imported, s.applied, cty.ObjectVal(planned), fresh)
}

// plannedFrom returns what is planned for an object with these attributes, or null.
func (s speller) plannedFrom(attributes []byte, tainted bool) cty.Value {
	job, object := s.job, *s.object
	object.Attributes, object.Tainted = attributes, tainted
	job.State, job.SkipRefresh, job.Validated = job.State.Clone(), true, true
	job.State.Objects[s.at.Current()] = &object
	if p, diags := s.driver.Plan(s.ctx, job); !diags.Failed() && p.Change(s.at) != nil {
		return p.Change(s.at).After
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// byRead is for the strings inside collections, which a plan may take from the configuration though they mean
// the same. Two spellings are the same if Read puts the imported one in place of a wrong one, and yet keeps the applied one.
func (s speller) byRead(imported cty.Value) cty.Value {
	fields := slices.DeleteFunc(s.differing(imported), func(f *schema.Field) bool { return f.Type.IsPrimitiveType() })
	if len(fields) == 0 {
		return imported
	}
	same := map[string]cty.Value{}
	s.engine().Visit(s.ctx, s.job, engine.Visit{Addr: s.at.Current(), Object: s.object, Do: func(provider client.Provider, object client.Object) {
		readWith := func(value func(*schema.Field) cty.Value) cty.Value {
			attributes := imported.AsValueMap()
			for _, f := range fields {
				attributes[f.Name] = value(f)
			}
			object.Value = cty.ObjectVal(attributes)
			read, _ := provider.Read(s.ctx, s.at.Type, client.ReadRequest{Prior: object}) // null if it fails
			return read.Value
		}
		filled := readWith(func(f *schema.Field) cty.Value { return replaceAll(f.In(imported), cty.StringVal("")) })
		if filled.IsNull() { // an empty string may be no time or address
			filled = readWith((*schema.Field).Empty)
		}
		kept := readWith(func(f *schema.Field) cty.Value { return f.In(s.applied) })
		for _, f := range fields {
			if alikeIn(f, s.importComparison(), filled, imported) && alikeIn(f, s.importComparison(), kept, s.applied) {
				same[f.Name] = replaceAll(replaceAll(f.In(imported), cty.UnknownVal(cty.Number)), cty.UnknownVal(cty.Bool))
			}
		}
	}})
	attributes := imported.AsValueMap()
	for name, texts := range same {
		attributes[name] = values.Respell(attributes[name], s.applied.GetAttr(name), texts, s.applied.GetAttr(name))
	}
	return cty.ObjectVal(attributes)
}

// replaceAll puts a value in the place of each part that has its type and is not null.
func replaceAll(v, with cty.Value) cty.Value {
	v, _ = cty.Transform(v, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if part.Type().Equals(with.Type()) && !part.IsNull() {
			return with, nil
		}
		return part, nil
	})
	return v
}
