package offline

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
)

// setting is a value of one place on which a rule for other places may depend.
type setting struct {
	path  values.Path
	value cty.Value
	guess bool // nothing lists the value as a choice
}

const maxSettingsPerPlace = 24

// settings returns the first value of every place before the second of any, so that a long list of
// choices does not use up the budget. Listed choices and bools come before guesses.
func (x *explorer) settings() []setting {
	var sure, guessed [maxSettingsPerPlace][]setting
	for _, path := range x.places {
		if x.exhausted() {
			return nil
		}
		shape := x.root.At(path)
		if !shape.Type.IsPrimitiveType() {
			continue
		}
		var seen []cty.Value
		add := func(into *[maxSettingsPerPlace][]setting, candidates []cty.Value) {
			for _, v := range candidates {
				if v.Type() == shape.Type && len(seen) < maxSettingsPerPlace && !slices.ContainsFunc(seen, v.RawEquals) {
					into[len(seen)] = append(into[len(seen)], setting{path, v, into == &guessed})
					seen = append(seen, v)
				}
			}
		}
		x.askForChoices(path)
		add(&sure, append(stringValues(x.choices(path)...), cty.True, cty.False))
		if accepted := x.accepted[x.root.Pattern(path)]; len(accepted) > 1 {
			add(&sure, accepted)
		}
		said := x.saidOf(path)
		add(&guessed, slices.Concat(stringValues(comparands(said)...), numberValues(append(numbersIn(said), 0, 2, 100)...)))
	}
	return slices.Concat(append(sure[:], guessed[:]...)...)
}

// askForChoices sends a string that no list of choices has, to be told the list.
func (x *explorer) askForChoices(path values.Path) {
	full := x.fullestWith(path)
	if full == nil || x.root.At(path).Type != cty.String || full.Get(path).Value().RawEquals(cty.StringVal("example")) {
		return
	}
	for _, c := range x.try(full.Set(path, cty.StringVal("example"))) {
		x.hear(path, c.text())
	}
}

// saidOf returns the quoted words and numbers of a field's description, and what the descriptions
// of the fields around it say after its name.
func (x *explorer) saidOf(path values.Path) string {
	field := x.root.At(path).Field
	var said strings.Builder
	for _, word := range phrases.Quoted(field.Description) {
		said.WriteString("`" + word + "` ")
	}
	if field.Type == cty.Number {
		said.WriteString(field.Description + "\n")
	}
	for scope := path.Parent(); ; scope = scope.Parent() {
		if o := x.root.At(scope).Object; o != nil {
			descriptions := []string{o.Description}
			for _, f := range o.Fields {
				if f != field {
					descriptions = append(descriptions, f.Description)
				}
			}
			for _, description := range descriptions {
				if _, after, named := strings.Cut(description, field.Name); named {
					sentence, _, _ := strings.Cut(strings.TrimLeft(after, "`\"'"), ". ")
					said.WriteString(clip(sentence, 60) + "\n")
				}
			}
		}
		if len(scope) == 0 {
			return said.String()
		}
	}
}
