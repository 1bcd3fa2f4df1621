package identifier

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Format says how an import identifier is made of an object's attributes. With none, any identifier will do.
type Format struct {
	Attributes []string
	Separator  string
}

// Of spells an object's identifier. It quotes a part as Schema.ImportBy asks, and stops at one that is not set.
func (f Format) Of(object cty.Value) string {
	if len(f.Attributes) == 0 {
		return "any"
	}
	var parts []string
	for i, name := range f.Attributes {
		part := ctyvalue.Text(object.GetAttr(name))
		if part == "" {
			break
		}
		isLast := i == len(f.Attributes)-1
		if len(f.Attributes) > 1 && (part[0] == '"' || !isLast && strings.Contains(part, f.Separator)) {
			part = `"` + strings.ReplaceAll(part, `"`, `""`) + `"`
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, f.Separator)
}

// Importer asks a configured provider about the import of one resource type. It only reads.
type Importer struct {
	Provider client.Provider
	Type     string
	Schema   *schema.Object
}

// stub returns what an import gives before it is read. Its value is null if that fails.
func (i Importer) stub(ctx context.Context, id string) (client.Object, client.Diagnostics) {
	stubs, diags := i.Provider.Import(ctx, i.Type, id)
	if diags.HasErrors() || len(stubs) == 0 || stubs[0].TypeName != i.Type {
		return client.Object{Value: cty.NullVal(i.Schema.Type)}, diags
	}
	return stubs[0].Object, diags
}

// Fetch imports and reads an object. Its value is null if that fails.
func (i Importer) Fetch(ctx context.Context, id string) (client.Object, client.Diagnostics) {
	stub, diags := i.stub(ctx, id)
	if stub.Value.IsNull() {
		return stub, diags
	}
	return i.Provider.Read(ctx, i.Type, client.ReadRequest{Prior: stub})
}

// Find returns the format by which an object can be imported, or nil if the type seems to have no import.
// The format that the importer itself takes is returned even if the import then fails, as that is a fault.
func (i Importer) Find(ctx context.Context, object cty.Value) *Format {
	guesses := i.guesses(object)
	taken := i.takenFormat(ctx)
	if taken != nil {
		guesses = slices.Insert(guesses, min(len(guesses), 1), *taken)
	}
	for n, guess := range guesses {
		found, diags := i.Fetch(ctx, guess.Of(object))
		switch {
		case i.isSame(found.Value, object), i.isSameUnder(guess.Of(object), found.Value, object), n == 0 && slices.ContainsFunc(diags, client.Diagnostic.IsPanic):
			return &guess
		case slices.ContainsFunc(diags, func(d client.Diagnostic) bool { return phrases.NoImport.MatchString(d.Summary) }):
			return nil
		}
	}
	return taken
}

// isSame reports whether an import has found an object, and not somebody else's.
func (i Importer) isSame(found, object cty.Value) bool {
	if found.IsNull() || Attribute(i.Schema) != "" {
		return !found.IsNull() && Of(i.Schema, found) == Of(i.Schema, object)
	}
	return !slices.ContainsFunc(i.Schema.Fields, func(f *schema.Field) bool {
		return f.Required && !compare.IsZero(f.In(found)) && !compare.Semantic.Same(f.In(found), f.In(object))
	})
}

// isSameUnder reports whether an import has found an object, and kept the text that it was given for its identifier.
// A create may give another one, which Read does not go by.
func (i Importer) isSameUnder(id string, found, object cty.Value) bool {
	return !found.IsNull() && Of(i.Schema, found) == id && !slices.ContainsFunc(i.Schema.Fields, func(f *schema.Field) bool {
		return f.Required && !f.Sensitive && !compare.Semantic.Same(f.In(found), f.In(object))
	})
}

// mostParts bounds the attributes that are tried in an identifier.
const mostParts = 6

// guesses returns the usual formats: the identifying attribute, each required one, and pairs of them.
func (i Importer) guesses(object cty.Value) []Format {
	var names []string
	if Of(i.Schema, object) != "" {
		names = append(names, Attribute(i.Schema))
	}
	for _, f := range i.Schema.Fields {
		if f.Required && !f.Sensitive && ctyvalue.Text(f.In(object)) != "" && !slices.Contains(names, f.Name) && len(names) < mostParts {
			names = append(names, f.Name)
		}
	}
	var singles, pairs []Format
	for n, first := range names {
		singles = append(singles, Format{Attributes: []string{first}})
		for _, second := range slices.Delete(slices.Clone(names), n, n+1) {
			for _, separator := range []string{"/", ":", ",", "."} {
				pairs = append(pairs, Format{[]string{first, second}, separator})
			}
		}
	}
	return append(singles, pairs...)
}

// takenFormat offers the importer 101, 101/102 and so on, and sees which attribute it fills with each part.
// These suit both strings and numbers. It returns the longest format that the importer takes, or nil.
func (i Importer) takenFormat(ctx context.Context) (taken *Format) {
	var parts []string
	for len(parts) < mostParts {
		parts = append(parts, strconv.Itoa(101+len(parts)))
		stub, _ := i.stub(ctx, strings.Join(parts, "/"))
		names := make([]string, len(parts))
		for _, f := range i.Schema.Fields {
			if n := slices.Index(parts, ctyvalue.Text(f.In(stub.Value))); n >= 0 && names[n] != "id" {
				names[n] = f.Name
			}
		}
		if !slices.Contains(names, "") {
			taken = &Format{names, "/"}
		} else if taken != nil {
			break
		}
	}
	if taken == nil && i.ignoresIdentifier(ctx) {
		return &Format{}
	}
	return taken
}

// ignoresIdentifier reports whether different identifiers import the same stub, as for a singleton.
func (i Importer) ignoresIdentifier(ctx context.Context) bool {
	first, _ := i.stub(ctx, "101")
	second, _ := i.stub(ctx, "102")
	return !first.Value.IsNull() && first.Value.RawEquals(second.Value) && slices.Equal(first.Private, second.Private)
}
