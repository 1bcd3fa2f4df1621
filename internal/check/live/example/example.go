// Package example chooses and completes the examples of a resource type, creates what one depends on, and evaluates it.
package example

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/source"
)

// Example is one resource or ephemeral block of the type that is checked, with all that it refers to. It is not changed once it is built.
type Example struct {
	finding.Subject
	Name   string
	Origin source.Origin
	// Adapted is set if the check has filled something in or replaced it, so that an error need not be the author's.
	Adapted bool

	*Catalog
	target source.Declaration
	added  []string             // the addresses of the blocks that make an object which the example took to exist
	needed []source.Declaration // by the target and by the provider blocks, which are among them
}

// Unusable is an example that is sound, but that the check cannot run.
type Unusable string

func (u Unusable) Error() string { return string(u) }

// IsMain reports whether the example is where authors put those that are meant to be checked.
func (e *Example) IsMain() bool { return e.Origin <= source.MainExample }

// IsOwn reports whether the example is a main one that the user vouches for: they have named its file or its
// directory, or it is in their working directory. In any other repository it is mostly a page of the docs.
func (e *Example) IsOwn() bool {
	return e.Origin == source.UserFile || e.IsMain() && (!e.job.Examples.IsRoot || e.job.InOwnRepository)
}

// Place says where the example is written.
func (e *Example) Place() string {
	if e.Origin == source.Generated {
		return "a configuration made from the schema"
	}
	return e.target.Place()
}

// Needs reports whether the example depends on a resource of a type.
func (e *Example) Needs(typeName string) bool {
	return slices.ContainsFunc(e.needed, func(d source.Declaration) bool { return strings.HasPrefix(d.Address, typeName+".") })
}

// declarations returns those that the example needs, and then its target.
func (e *Example) declarations() []source.Declaration {
	return append(slices.Clone(e.needed), e.target)
}

// Text returns the example's blocks. Two examples with one text do the same.
func (e *Example) Text() string {
	var text strings.Builder
	for _, d := range e.declarations() {
		text.WriteString(d.Text + "\n")
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// implied returns the local name of the provider that a type's name implies.
func implied(typeName string) string {
	name, _, _ := strings.Cut(typeName, "_")
	return name
}

// aliasOf returns ".west" for a block that sets provider = x.west, and "" for one that uses no alias.
func aliasOf(d source.Declaration) string {
	if chosen := d.Body.Attributes["provider"]; chosen != nil {
		return filepath.Ext(strings.Trim(source.Slice(d.Text, chosen.Expr.Range()), `"`))
	}
	return ""
}

func subjectOf(d source.Declaration) finding.Subject {
	if d.Type == "provider" || len(d.Labels) == 0 {
		return finding.Subject{Kind: finding.Kind(d.Type), Type: d.Type}
	}
	return finding.Subject{Kind: finding.Kind(d.Type), Type: d.Labels[0]}
}
