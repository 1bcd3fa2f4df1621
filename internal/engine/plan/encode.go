package plan

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// encoder keeps the first error, and stores each type once.
type encoder struct {
	err     error
	types   [][]byte
	numbers map[string]int
	recent  []numberedType // neighbours mostly share types, and comparing is far cheaper than spelling
}

type numberedType struct {
	ty     cty.Type
	number int
}

const recentTypes = 8

func encodeDocument(saved Saved) (*document, error) {
	p, e := saved.Plan, &encoder{numbers: map[string]int{}}
	d := &document{
		Mode: modeNames[p.Mode], Time: p.Time, Workspace: p.Workspace, Errored: p.Errored, Files: saved.Files, FromImportIDs: p.FromImportIDs,
		Variables:       map[string]storedValue{},
		Withheld:        p.Withheld,
		UpdatesMetadata: p.UpdatesMetadata,
		Calls:           encodeCalls(p.Calls),
		Targets:         convert(p.Targets, addr.Target.String),
		Changes:         convert(p.Changes, e.change),
		Drift:           convert(p.Drift, e.change),
		Checks:          convert(p.Checks, encodeCheck),
		Outputs:         convert(p.Outputs, func(o *OutputChange) storedOutput { return storedOutput{o.Name, e.diff(o.Diff)} }),
		Relevant: convert(p.Relevant, func(a Attribute) storedAttribute {
			return storedAttribute{encodeInstance(a.Instance), e.path(a.Path), a.Instance.Mode == addr.Ephemeral}
		}),
		Moves: convert(p.Moves, func(m Move) [2]storedInstance {
			return [2]storedInstance{encodeInstance(m.From), encodeInstance(m.To)}
		}),
	}
	for name, value := range p.Variables {
		d.Variables[name] = e.value(value)
	}
	var err error
	d.Prior, err = state.EncodeCompact(cmp.Or(p.Prior, state.New()))
	d.Types = e.types
	return d, cmp.Or(e.err, err)
}

func (e *encoder) typeNumber(ty cty.Type) int {
	if i := slices.IndexFunc(e.recent, func(seen numberedType) bool { return seen.ty.Equals(ty) }); i >= 0 {
		return e.recent[i].number
	}
	spelling, err := ty.MarshalJSON()
	e.err = cmp.Or(e.err, err)
	number, ok := e.numbers[string(spelling)]
	if !ok {
		e.types = append(e.types, spelling)
		number = len(e.types)
		e.numbers[string(spelling)] = number
	}
	e.recent = slices.Insert(e.recent[:min(len(e.recent), recentTypes-1)], 0, numberedType{ty, number})
	return number
}

func (e *encoder) value(v cty.Value) storedValue {
	if v.Type() == cty.NilType {
		return storedValue{}
	}
	data, err := ctymsgpack.Marshal(v, v.Type())
	e.err = cmp.Or(e.err, err)
	return storedValue{Type: e.typeNumber(v.Type()), Data: data}
}

func (e *encoder) path(path cty.Path) []storedStep {
	return convert(path, func(step cty.PathStep) storedStep {
		if attribute, ok := step.(cty.GetAttrStep); ok {
			return storedStep{Name: attribute.Name}
		}
		return storedStep{Key: new(e.value(step.(cty.IndexStep).Key))}
	})
}

func (e *encoder) diff(d Diff) storedDiff {
	stored := storedDiff{
		Action: actionNames[d.Action], Before: e.value(d.Before),
		BeforeSensitive: convert(d.BeforeSensitive, e.path), AfterSensitive: convert(d.AfterSensitive, e.path),
	}
	if after := e.value(d.After); after.Type != stored.Before.Type || !bytes.Equal(after.Data, stored.Before.Data) {
		stored.After = &after
	}
	return stored
}

func (e *encoder) change(c *Change) storedChange {
	stored := storedChange{
		Instance: encodeInstance(c.Addr.Instance), Deposed: c.Addr.Deposed, Provider: c.Provider.String(), Diff: e.diff(c.Diff),
		Reason: string(c.Reason), ReplacePaths: convert(c.ReplacePaths, e.path), Private: c.Private, ImportID: c.ImportID, Identity: c.ImportIdentity,
		FromImportID:  convert(c.FromImportID, e.path),
		AfterIdentity: c.AfterIdentity, IdentityVersion: c.IdentityVersion,
	}
	if c.Moved() {
		stored.Previous = new(encodeInstance(c.Previous))
	}
	return stored
}

func encodeInstance(at addr.Instance) storedInstance {
	stored := storedInstance{Module: at.Module.String(), Data: at.Mode == addr.Data, Type: at.Type, Name: at.Name}
	switch at.Key.Kind {
	case addr.Numbered:
		stored.Index = new(at.Key.Index)
	case addr.Named:
		stored.Key = new(at.Key.Name)
	}
	return stored
}

func encodeCheck(c state.Check) storedCheck {
	return storedCheck{c.Kind, c.Block, string(c.Status), convert(c.Instances, func(i state.CheckInstance) storedOutcome {
		return storedOutcome{i.Address, string(i.Status), i.Failures}
	})}
}
