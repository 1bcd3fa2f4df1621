package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/compare"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// ImportMismatch is the rule import-mismatch.
var ImportMismatch = &Rule{
	Name: "import-mismatch",
	Run:  findImportMismatches,
	Advice: finding.Advice{
		Title:     "An imported object differs from the one that was created",
		Why:       "After an import, Read starts from little more than the identifier. It leaves out attributes that it otherwise carries over from the state, so the first plan changes or replaces the object.",
		Framework: "In Read, set every attribute from the API's answer, and expect null in the prior state.",
		SDK:       "Call d.Set for every attribute in Read, those with a Default too.",
		Plumb:     "Fill in every field in Read. Declare a secret that the API never returns as not read back.",
	},
}

// findImportMismatches compares an imported object with the original. An import cannot know how the
// configuration spelled a value, so a difference counts only if the provider does not take both for the same.
func findImportMismatches(p *Pass) {
	switch {
	case p.Event != Imported && (p.Event != ImportedByIdentity || !p.Required) || p.cutShort():
	case !p.Object.Value.IsNull() && !p.Required && p.importsItsSecret():
	case !p.Object.Value.IsNull() && p.Experiments != nil && p.Experiments.IsLogical():
		findReplacementOfLogical(p)
	case !p.Object.Value.IsNull():
		compareImported(p)
	case p.Diagnostics.HasErrors() && !phrases.Transient.MatchString(p.errors()):
		if _, wasRead := p.Last(client.Read); wasRead {
			p.reportError("", "An import by the identifier fails, as Read needs more than the import gives it")
		}
	}
}

// importsItsSecret reports whether the import has taken the object's id for its secret, as that of a generated
// password does. It then wants the secret for an identifier, and what it made of the id is another object.
func (p *Pass) importsItsSecret() bool {
	id := p.Schema.Field("id")
	return id != nil && slices.ContainsFunc(p.Schema.Fields, func(f *schema.Field) bool {
		imported := f.In(p.Object.Value)
		return f.Sensitive && f.IsReadOnly() && imported.RawEquals(id.In(p.Original.Value)) && !imported.RawEquals(f.In(p.Original.Value))
	})
}

func compareImported(p *Pass) {
	how := compare.Semantic
	if p.Required {
		how = compare.Lenient
	}
	how.Ignore = append([]string{"timeouts"}, p.Ignore...)
	if !p.Required {
		how.Ignore = append(how.Ignore, unreadablePaths(p.Schema, "")...)
	}
	provider := equivalence{Pass: p, how: how, reads: map[*schema.Field]answer{}}
	for _, d := range p.differences(how, p.Original.Value, p.Object.Value) {
		f := Finding{Path: d.path, Detail: d.describe("applied", "imported"), Hint: importHint(d)}
		switch {
		case provider.takesForSame(d):
			continue
		case p.Required:
			f.Summary = p.Name + " is imported otherwise than it was applied"
			f.Detail = fmt.Sprintf("%s: got %s, want %s", d.path, d.spell(d.B), d.spell(d.A))
		case p.forcesReplacement(d):
			f.Replaces = true
			f.Summary = "After an import, " + d.path + " differs from what was applied, so the first plan replaces the object"
		case p.Change != nil && touches(p.pending(), d.path):
			f.Summary = "After an import, " + d.path + " differs from what was applied, so the first plan changes the object"
			if _, kept := p.readOverWrongValue(p.Original, d.top); kept || compare.IsZero(d.A) {
				p.reportUnread(d, f)
				continue
			}
		case d.field.IsReadOnly() && compare.IsZero(d.B) && !phrases.TimestampName.MatchString(d.field.Name):
			f.Severity, f.Summary = Tolerated, "After an import, "+d.path+" has no value"
		default:
			continue
		}
		p.Report(f)
	}
}

func (p *Pass) forcesReplacement(d difference) bool {
	return p.Change != nil && p.Change.Action.IsReplace() && anyOverlaps(p.Change.ReplacePaths, d.path)
}

// findReplacementOfLogical is for a type with nothing remote, whose import has only the identifier to go by. It
// is right to leave an argument empty. But one that it guesses wrongly replaces the value that was to be kept.
func findReplacementOfLogical(p *Pass) {
	var guessed []string
	for _, d := range p.differences(compare.Lenient, p.Original.Value, p.Object.Value) {
		if d.field.IsReadOnly() {
			return // the identifier was not the one that this import takes
		}
		if !d.A.IsNull() && !compare.IsEmpty(d.B) && p.forcesReplacement(d) {
			guessed = append(guessed, d.path+":\n"+d.describe("applied", "imported"))
		}
	}
	if len(guessed) > 0 {
		p.Report(Finding{Replaces: true, Summary: "An import guesses an argument wrongly, so the first plan replaces the object", Detail: strings.Join(guessed, "\n")})
	}
}

func importHint(d difference) string {
	if d.secret { // the keys of a sensitive map are secret too
		if i := slices.IndexFunc(d.Path, isMapKey); i >= 0 {
			d.Path = d.Path[:i]
		}
	}
	if compare.IsEmpty(d.B) {
		return fmt.Sprintf("If the API never returns %s, as with a secret or a noread field, no import can have it: add Ignore(%[1]q). "+
			"Otherwise have Read set it from the API's answer.", compare.Names(d.Path))
	}
	return "Have Read set each value from the API's answer. If the API only spells it otherwise, tell the provider that both mean the same, as with IgnoreCase."
}

func isMapKey(step cty.PathStep) bool {
	index, isIndex := step.(cty.IndexStep)
	return isIndex && index.Key.Type() == cty.String
}

// unreadablePaths returns the attributes that an API is unlikely to return, by their flags, names and descriptions.
// The name of a bool says nothing: an experiment tells whether only the provider acts on it.
func unreadablePaths(o *schema.Object, prefix string) (paths []string) {
	for _, f := range o.Fields {
		isHinted := f.Type != cty.Bool && phrases.UnreadableName.MatchString(f.Name) || phrases.UnreadableText.MatchString(f.Description)
		// Plumb gives the tag noread the same sentence as NoReadIf, with a capital.
		isDeclared := strings.Contains(f.Description, summaries.SometimesUnread[1:])
		if f.Sensitive || f.WriteOnly || isDeclared || isHinted || IsTrigger(o, f) {
			paths = append(paths, prefix+f.Name)
		} else if f.Object != nil {
			paths = append(paths, unreadablePaths(f.Object, prefix+f.Name+".")...)
		}
	}
	return paths
}

// IsTrigger reports whether a field looks like one that the user changes to have a write-only value sent again.
func IsTrigger(o *schema.Object, f *schema.Field) bool {
	return o.Contains(schema.WriteOnlyField) && !f.Computed && !f.WriteOnly && phrases.TriggerName.MatchString(f.Name)
}
