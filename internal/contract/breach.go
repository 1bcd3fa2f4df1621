package contract

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
)

// maxBreaches bounds a verdict: one fault in a provider can show in every element of a collection.
const maxBreaches = 20

// Breach is one way in which a provider broke the contract.
type Breach struct {
	Path    cty.Path // never leads into a set
	Problem string   // what is wrong with the value there, as the rest of a sentence; it quotes no value
	Fix     string   // what the provider's author most likely has to do
	// Want is the configured or planned value, and Got what the provider made of it. Either is
	// cty.NilVal where it would say nothing. They may be sensitive: show them through Describe.
	Want, Got cty.Value

	wantLabel, gotLabel string
	secrets             []cty.Path // what the schema alone says to hide
}

// judge collects the breaches of one walk.
type judge struct {
	path                cty.Path
	breaches            []Breach
	wantLabel, gotLabel string
	quiet               bool // it only matters whether there is a breach
}

func (j *judge) enter(step cty.PathStep) { j.path = append(j.path, step) }
func (j *judge) leave()                  { j.path = j.path[:len(j.path)-1] }

func stepTo(parent, key cty.Value) cty.PathStep {
	if parent.Type().IsObjectType() {
		return cty.GetAttrStep{Name: key.AsString()}
	}
	return cty.IndexStep{Key: key}
}

func (j *judge) report(want, got cty.Value, problem, fix string) {
	if len(j.breaches) < maxBreaches {
		j.breaches = append(j.breaches, Breach{
			Path: slices.Clone(j.path), Problem: problem, Fix: fix,
			Want: want, Got: got, wantLabel: j.wantLabel, gotLabel: j.gotLabel,
		})
	}
}

// verdict returns the breaches. They hide what the schema calls sensitive even if the caller, who
// may have looked at only one of the values, does not ask for it.
func (j *judge) verdict(o *schema.Object) []Breach {
	for i := range j.breaches {
		b := &j.breaches[i]
		holdsSecret := o.Contains(schema.SensitiveField)
		for depth, f := range o.Along(b.Path) {
			if f == nil {
				continue
			}
			if holdsSecret = f.Contains(schema.SensitiveField); f.Sensitive {
				b.secrets = append(b.secrets, b.Path[:depth+1])
			}
		}
		if holdsSecret {
			b.secrets = append(b.secrets, b.Path)
		}
	}
	return j.breaches
}
