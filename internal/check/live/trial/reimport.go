package trial

import (
	"context"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/declared"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// importID says how to make an import identifier from an object. It has no attributes if the type cannot be imported.
type importID struct {
	attributes []string
	separator  string
}

func (i importID) of(object cty.Value) string {
	var parts []string
	for _, name := range i.attributes {
		parts = append(parts, ctyvalue.Text(object.GetAttr(name)))
	}
	return strings.Join(parts, i.separator)
}

const mostIdentifyingAttributes = 5

// findImportID tries the identifier, the required attributes, and pairs of them.
func (l *Lab) findImportID(ctx context.Context, object cty.Value) importID {
	var names []string
	if l.id(object) != "" {
		names = append(names, l.key)
	}
	for _, f := range l.root.Object.Fields {
		if f.Required && !f.Sensitive && f.Name != l.key && ctyvalue.Text(f.In(object)) != "" && len(names) < mostIdentifyingAttributes {
			names = append(names, f.Name)
		}
	}
	var singles, pairs []importID
	for _, first := range names {
		singles = append(singles, importID{attributes: []string{first}})
		for _, second := range names {
			for _, separator := range []string{"/", ":", ","} {
				if first != second {
					pairs = append(pairs, importID{[]string{first, second}, separator})
				}
			}
		}
	}
	for _, guess := range slices.Concat(singles, pairs) {
		found, diags := l.fetch(ctx, guess.of(object))
		if !found.Value.IsNull() && l.id(found.Value) == l.id(object) && !l.hasOtherName(found.Value, object) {
			return guess
		}
		if slices.ContainsFunc(diags, isCrash) && slices.Equal(guess.attributes, []string{l.key}) {
			return guess // so that the trial shows the crash
		}
		if slices.ContainsFunc(diags, func(d client.Diagnostic) bool { return phrases.NoImport.MatchString(d.Summary) }) {
			return importID{}
		}
	}
	// An importer that takes the identifier as it is has promised that Read needs no more.
	if stubs, _ := l.provider.Import(ctx, l.Type, l.id(object)); l.detectsGone && l.id(object) != "" && len(stubs) == 1 && stubs[0].TypeName == l.Type && l.id(stubs[0].Value) == l.id(object) {
		return singles[0]
	}
	return importID{}
}

// hasOtherName reports whether an import has found somebody else's object, which the identifier does not show if there is none.
func (l *Lab) hasOtherName(found, own cty.Value) bool {
	return l.key == "" && slices.ContainsFunc(l.ownNames(), func(path values.Path) bool {
		name := values.From(l.root, found).Get(path)
		return name != nil && !isBlank(name.Value()) && !l.hasMarker(name) && values.From(l.root, own).Get(path) != nil
	})
}

// fetch imports and reads an object, outside any workspace. It is null if that fails.
func (l *Lab) fetch(ctx context.Context, id string) (client.Object, client.Diagnostics) {
	stubs, diags := l.provider.Import(ctx, l.Type, id)
	if len(stubs) == 0 || stubs[0].TypeName != l.Type || stubs[0].Value.IsNull() {
		return client.Object{Value: cty.NullVal(l.root.Type)}, diags
	}
	return l.provider.Read(ctx, l.Type, client.ReadRequest{Prior: stubs[0].Object})
}

// reimport imports the object into a second state, and compares it with the one that was created.
func (r *run) reimport(ctx context.Context, stage Stage, created cty.Value) {
	if r.importID == nil {
		r.importID = new(r.findImportID(ctx, created))
	}
	if len(r.importID.attributes) == 0 {
		return
	}
	twin := r.newWorkspace()
	twin.Config = r.workspace.Config
	calls, diags := unpack(twin.Import(ctx, r.address, r.importID.of(created)))
	if diags.HasErrors() {
		r.add(atImport, crashes(calls, diags)...)
		refusal := workspace.Describe(diags)
		if read, tried := last(calls, client.Read); tried && !read.cutShort() && len(r.importID.attributes) == 1 && r.importID.attributes[0] == r.key && !phrases.Transient.MatchString(refusal) {
			r.add(atImport, Fault{Rule: finding.ImportMismatch, Summary: "An import by the identifier fails, as Read needs more than the import gives it", Detail: refusal})
		}
		return
	}
	p, calls, diags := planFiles(ctx, twin, r.files(stage))
	if r.add(atImport, crashes(calls, diags)...); diags.HasErrors() {
		return
	}
	next := r.change(p)
	if next.Before.IsNull() {
		return
	}
	pending := r.pending(next, calls)
	for _, d := range semantically.between(r.root, r.readable(created), r.readable(next.Before)) {
		top := r.root.Object.Field(d.top())
		f := Fault{Rule: finding.ImportMismatch, Path: d.path, Detail: d.describe("created", "imported")}
		switch {
		case declared.Explains(d.field, d.before, d.after), declared.Explains(top, top.In(created), top.In(next.Before)):
			continue
		case !isBlank(d.after) && r.isReadFromAPI(ctx, d.top(), created, next.Before):
			continue
		case slices.ContainsFunc(pending, func(other difference) bool { return overlap(d.path, other.path) }):
			f.Summary = "After an import, " + place + " differs from what was created, so the first plan changes the object"
		case d.field.Computed && !d.field.Optional && isBlank(d.after) && !phrases.TimestampName.MatchString(d.field.Name):
			f.Summary, f.tolerated = "After an import, "+place+" has no value", true
		default:
			continue
		}
		r.add(atImport, f)
	}
}

// isReadFromAPI reports whether Read answers with the imported value when the state has a wrong one.
// Then it carries nothing over, and the created value is another spelling that the provider keeps.
func (l *Lab) isReadFromAPI(ctx context.Context, name string, created, imported cty.Value) bool {
	attributes := created.AsValueMap()
	attributes[name], _ = cty.Transform(attributes[name], spoil)
	if attributes[name].RawEquals(created.GetAttr(name)) {
		return false
	}
	read, diags := l.provider.Read(ctx, l.Type, client.ReadRequest{Prior: client.Object{Value: cty.ObjectVal(attributes)}})
	return !diags.HasErrors() && ctyvalue.IsPresent(read.Value) && len(semantically.between(l.root.Child(name), read.Value.GetAttr(name), imported.GetAttr(name))) == 0
}

// spoil changes a string, or the keys of a map.
func spoil(_ cty.Path, v cty.Value) (cty.Value, error) {
	const suffix = "plumb"
	switch {
	case isText(v):
		return cty.StringVal(v.AsString() + suffix), nil
	case ctyvalue.IsPresent(v) && v.Type().IsMapType() && v.LengthInt() > 0:
		renamed := map[string]cty.Value{}
		for key, element := range v.AsValueMap() {
			renamed[key+suffix] = element
		}
		return cty.MapVal(renamed), nil
	}
	return v, nil
}

func isUnreadable(f *schema.Field) bool {
	return f.Sensitive || f.WriteOnly || phrases.UnreadableName.MatchString(f.Name) || phrases.UnreadableText.MatchString(f.Description)
}

// IsTrigger reports whether a field looks like one that the user changes to have a write-only value sent again.
func (l *Lab) IsTrigger(f *schema.Field) bool {
	return l.root.Object.Contains(schema.WriteOnlyField) && !f.Computed && !f.WriteOnly && phrases.TriggerName.MatchString(f.Name)
}

// readable returns an object without what an import cannot be expected to bring.
func (l *Lab) readable(object cty.Value) cty.Value {
	whole := values.From(l.root, object)
	kept := whole
	for path, part := range whole.All() {
		if !part.Inner && (isUnreadable(part.Field) || l.IsTrigger(part.Field)) && kept.Get(path) != nil {
			kept = kept.With(path, nil)
		}
	}
	return kept.Value()
}
