package probe

import (
	"maps"

	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// Setting is an argument with values that the server was seen to keep.
type Setting struct {
	Name string
	// Start has its first value, and the values that others must have for that to count.
	Start Values
	// Changed is a second value, if an update can set one.
	Changed any
	// IsFixed says that no update was seen to change it.
	IsFixed bool
	// TakesAnyText says that made-up words came back, and the empty one too unless it is required.
	TakesAnyText bool
}

func (s *study) settings() (all []Setting) {
	for _, t := range s.trials {
		a, facts := t.argument, t.facts()
		if len(t.kept) == 0 || facts.Unsupported != nil || t.isRequired() && t.updated == nil {
			continue
		}
		first := t.kept[0].template
		setting := Setting{Name: a.name, Start: t.values(first), IsFixed: t.updated == nil || a.update == ""}
		maps.DeleteFunc(setting.Start, func(name string, _ any) bool { return name != a.name && t.least[name] != nil && t.given[name] == nil })
		for name, condition := range facts.OnlyIf.Or(nil) {
			if values, _ := wire.Decode(condition); setting.Start[name] == nil {
				setting.Start[name] = wire.AsList(values)[0]
			}
		}
		switch {
		case setting.IsFixed:
		case t.several != nil:
			setting.Changed = t.several
		case len(t.kept) > 1:
			setting.Changed = t.updated
		}
		setting.TakesAnyText = a.Type.Kind == model.String && isMadeUp(first) && len(t.ignored) == 0 && t.given == nil && (t.isRequired() || facts.Default != nil)
		all = append(all, setting)
	}
	return all
}
