// Package remains finds out whether a deleted object is still there.
//
// That Read still returns it proves little. Many types have nothing remote, and Read gives back what
// it is given; others are the settings of something else, and Delete only forgets or resets them.
package remains

import (
	"context"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Verdict is what became of an object.
type Verdict int

// The verdicts.
const (
	Unread   Verdict = iota // Read fails, or does not answer
	Gone                    // Read says so
	Local                   // Read returns it, and nothing shows that it asks anyone
	Doubtful                // it exists, and may be meant to
	Left                    // it exists, and should not
)

// Deleted is an object whose Delete has succeeded.
type Deleted struct {
	Provider client.Provider
	Type     string
	Schema   *schema.Object
	Object   client.Object
	// Required says that the test expects it to be gone, so that no evidence is needed.
	Required bool
	// Warned says that there was a warning about it, which is how a provider tells that it only forgets.
	Warned bool
	// InUse reports whether an object that stays has the text as an attribute.
	InUse func(text string) bool
}

// Judge gives the object until the deadline to go. The diagnostics are those of a Read that failed.
func (d Deleted) Judge(ctx context.Context, deadline time.Time, readLimit time.Duration) (Verdict, client.Diagnostics) {
	read := func(v cty.Value) (cty.Value, client.Diagnostics) {
		ctx, cancel := context.WithTimeout(ctx, readLimit) // a Read may retry what it does not find
		defer cancel()
		asked := d.Object
		asked.Value = v
		found, diags := d.Provider.Read(ctx, d.Type, client.ReadRequest{Prior: asked})
		return found.Value, diags
	}
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		now, diags := read(d.Object.Value)
		switch {
		case diags.HasErrors():
			return Unread, diags
		case now.IsNull():
			return Gone, nil
		case !d.Required:
			if verdict := d.weigh(now, read); verdict != Left {
				return verdict, nil
			}
			d.Required = true
		}
		if time.Now().After(deadline) {
			return Left, nil
		}
		select {
		case <-ctx.Done():
			return Unread, nil
		case <-time.After(pause):
		}
	}
}

// weigh judges an object that Read has returned. Read asks someone if it reports another identifier as gone.
func (d Deleted) weigh(now cty.Value, read func(cty.Value) (cty.Value, client.Diagnostics)) Verdict {
	for _, name := range d.identifiers() {
		attributes := d.Object.Value.AsValueMap()
		text := textOf(attributes[name])
		other, ok := values.OtherIdentifier(attributes[name])
		if !ok {
			continue
		}
		attributes[name] = other
		if found, diags := read(cty.ObjectVal(attributes)); diags.HasErrors() || !found.IsNull() {
			continue
		}
		switch {
		case d.InUse(text): // its successor, or what it is a part of
			return Local
		case d.Warned || d.meantToStay() || d.borrows(name) || !contract.Same(contract.NormalizeLegacy(d.Schema, now), d.Object.Value):
			return Doubtful
		}
		return Left
	}
	return Local
}
