package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// difference is a place at which two objects of the pass's type differ, with what the schema says of it.
type difference struct {
	compare.Difference
	path       string        // as a finding has it
	top, field *schema.Field // the first and the last on the path; nil if one of the objects is null
	secret     bool
}

func (p *Pass) differences(how compare.Comparison, a, b cty.Value) (found []difference) {
	for _, plain := range how.Differences(a, b) {
		d := difference{Difference: plain, path: ctyvalue.Pattern(plain.Path), secret: len(plain.Path) == 0}
		for i, f := range p.Schema.Along(d.Path) {
			if f == nil {
				continue
			}
			d.top, d.field, d.secret = p.Schema.FieldAt(d.Path[:1]), f, d.secret || f.Sensitive
			if f.Object == nil && f.Type == cty.DynamicPseudoType {
				d.path = ctyvalue.Pattern(d.Path[:i+1]) // the names inside it are the user's
			}
		}
		d.secret = d.secret || d.field.Contains(schema.SensitiveField) || anyOverlaps(p.Sensitive, d.path)
		found = append(found, d)
	}
	return found
}

// describe shows both values, each on a line with its label.
func (d difference) describe(labelA, labelB string) string {
	width := max(len(labelA), len(labelB)) + 1
	return fmt.Sprintf("%-*s %s\n%-*s %s", width, labelA+":", d.spell(d.A), width, labelB+":", d.spell(d.B))
}

func (d difference) spell(v cty.Value) string {
	switch {
	case d.secret && !v.IsNull():
		return "(sensitive value)"
	case !v.IsWhollyKnown():
		return "(known after apply)"
	}
	text, _ := ctyjson.SimpleJSONValue{Value: v}.MarshalJSON()
	return fmt.Sprintf("%.300s", text)
}

// touches reports whether one of the differences is at a path, inside it or around it.
func touches(differences []difference, path string) bool {
	return slices.ContainsFunc(differences, func(d difference) bool { return Overlap(d.path, path) })
}

// anyOverlaps is touches for the paths that a plan or a state lists.
func anyOverlaps(paths []cty.Path, path string) bool {
	return slices.ContainsFunc(paths, func(other cty.Path) bool { return Overlap(ctyvalue.Pattern(other), path) })
}

// Within reports whether a path, as findings have them, is another or is inside it.
func Within(path, outer string) bool {
	rest, inside := strings.CutPrefix(path, outer)
	return inside && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Overlap reports whether one of two paths is within the other.
func Overlap(a, b string) bool { return Within(a, b) || Within(b, a) }

// place words a finding's path for its summary.
func place(path string) string {
	if path == "" {
		return "the object"
	}
	return path
}

// manyComputed is how many computed attributes must go wrong at once to count as one mistake.
const manyComputed = 3

// ComputedValues is the Cause of such a finding.
const ComputedValues = "computed values"

// reportBreaches reports what package contract has found, each as a copy of template with its path and values
// added. seen are the objects that the breaches may quote.
func (p *Pass) reportBreaches(template Finding, breaches []contract.Breach, seen ...cty.Value) {
	secrets := slices.Clone(p.Sensitive)
	for _, v := range seen {
		secrets = append(secrets, p.Schema.SensitivePaths(v)...)
	}
	isComputed := func(b contract.Breach) bool {
		return slices.ContainsFunc(p.Schema.Along(b.Path), func(f *schema.Field) bool { return f != nil && f.IsReadOnly() })
	}
	var computed []string
	for _, b := range breaches {
		if path := ctyvalue.Pattern(b.Path); isComputed(b) && !slices.Contains(computed, path) {
			computed = append(computed, path)
		}
	}
	for _, b := range breaches {
		if p.Schema.WriteOnlyAt(b.Path) {
			continue // that is a write-only-leak
		}
		f := template
		f.Path = ctyvalue.Pattern(b.Path)
		f.Summary, f.Detail = template.Summary+place(f.Path)+" "+b.Problem, b.Describe(secrets)+template.Detail
		if len(computed) >= manyComputed && isComputed(b) {
			f.Cause, f.Detail = ComputedValues, f.Detail+"\nThe same goes for "+strings.Join(computed[1:], ", ")+"."
		}
		p.Report(f)
	}
}
