package plan

import (
	"cmp"
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// decoder keeps the first error, and parses each distinct address once.
type decoder struct {
	err      error
	types    []cty.Type
	module   func(string) (addr.ModuleInstance, error)
	provider func(string) (addr.ProviderConfig, error)
}

func try[In, Out any](d *decoder, parse func(In) (Out, error), in In) Out {
	out, err := parse(in)
	d.err = cmp.Or(d.err, err)
	return out
}

func decodeDocument(stored *document) (Saved, error) {
	d := &decoder{module: state.Memo(addr.ParseModuleInstance), provider: state.Memo(addr.ParseProviderConfig)}
	d.types = convert(stored.Types, func(spelling []byte) cty.Type { return try(d, ctyjson.UnmarshalType, spelling) })
	p := &Plan{
		Mode: Mode(d.oneOf(modeNames, stored.Mode)), Time: stored.Time.UTC(), Workspace: stored.Workspace, Errored: stored.Errored, FromImportIDs: stored.FromImportIDs,
		Variables:       map[string]cty.Value{},
		Withheld:        stored.Withheld,
		UpdatesMetadata: stored.UpdatesMetadata,
		Calls:           decodeCalls(stored.Calls),
		Prior:           try(d, state.Decode, stored.Prior),
		Targets:         convert(stored.Targets, func(text string) addr.Target { return try(d, addr.ParseTargetText, text) }),
		Changes:         convert(stored.Changes, d.change),
		Drift:           convert(stored.Drift, d.change),
		Checks:          convert(stored.Checks, decodeCheck),
		Outputs:         convert(stored.Outputs, func(o storedOutput) *OutputChange { return &OutputChange{o.Name, d.diff(o.Diff)} }),
		Relevant:        convert(stored.Relevant, d.attribute),
		Moves:           convert(stored.Moves, func(m [2]storedInstance) Move { return Move{d.instance(m[0]), d.instance(m[1])} }),
	}
	for name, value := range stored.Variables {
		p.Variables[name] = d.value(value)
	}
	return Saved{p, stored.Files}, d.err
}

func (d *decoder) oneOf(names []string, name string) int {
	i := slices.Index(names, name)
	if i < 0 {
		d.err = errors.New("unknown name")
	}
	return i
}

func (d *decoder) value(stored storedValue) cty.Value {
	if stored.Type < 0 || stored.Type > len(d.types) {
		d.err = errors.New("unknown type")
	}
	if stored.Type == 0 || d.err != nil {
		return cty.NilVal
	}
	var v cty.Value
	v, d.err = ctymsgpack.Unmarshal(stored.Data, d.types[stored.Type-1])
	return v
}

func (d *decoder) path(steps []storedStep) cty.Path {
	return convert(steps, func(step storedStep) cty.PathStep {
		if step.Key == nil {
			return cty.GetAttrStep{Name: step.Name}
		}
		return cty.IndexStep{Key: d.value(*step.Key)}
	})
}

func (d *decoder) diff(stored storedDiff) Diff {
	diff := Diff{
		Action: Action(d.oneOf(actionNames, stored.Action)), Before: d.value(stored.Before),
		BeforeSensitive: convert(stored.BeforeSensitive, d.path), AfterSensitive: convert(stored.AfterSensitive, d.path),
	}
	if diff.After = diff.Before; stored.After != nil {
		diff.After = d.value(*stored.After)
	}
	return diff
}

func (d *decoder) change(stored storedChange) *Change {
	c := &Change{
		Addr: addr.Object{Instance: d.instance(stored.Instance), Deposed: stored.Deposed}, Provider: try(d, d.provider, stored.Provider),
		Diff: d.diff(stored.Diff), Reason: Reason(stored.Reason), ReplacePaths: convert(stored.ReplacePaths, d.path),
		Private: stored.Private, ImportID: stored.ImportID, ImportIdentity: stored.Identity, FromImportID: convert(stored.FromImportID, d.path),
		AfterIdentity: stored.AfterIdentity, IdentityVersion: stored.IdentityVersion,
	}
	if c.Previous = c.Addr.Instance; stored.Previous != nil {
		c.Previous = d.instance(*stored.Previous)
	}
	return c
}

func (d *decoder) attribute(stored storedAttribute) Attribute {
	a := Attribute{d.instance(stored.Instance), d.path(stored.Path)}
	if stored.Ephemeral {
		a.Instance.Mode = addr.Ephemeral
	}
	return a
}

func (d *decoder) instance(stored storedInstance) (at addr.Instance) {
	at.Module, at.Type, at.Name = try(d, d.module, stored.Module), stored.Type, stored.Name
	if stored.Data {
		at.Mode = addr.Data
	}
	if stored.Index != nil {
		at.Key = addr.IntKey(*stored.Index)
	} else if stored.Key != nil {
		at.Key = addr.StringKey(*stored.Key)
	}
	return at
}

func decodeCheck(c storedCheck) state.Check {
	return state.Check{Kind: c.Kind, Block: c.Block, Status: state.Status(c.Status), Instances: convert(c.Instances, func(o storedOutcome) state.CheckInstance {
		return state.CheckInstance{Address: o.Address, Status: state.Status(o.Status), Failures: o.Failures}
	})}
}
