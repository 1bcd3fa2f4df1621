package vary

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// ChangesDestroy reports whether an argument's name or description says that it changes what a destroy does.
func ChangesDestroy(f *schema.Field) bool {
	return !phrases.NotAboutDestroy.MatchString(f.Name) && (phrases.DestroyName.MatchString(f.Name) || f.Object == nil && phrases.DestroyText.MatchString(f.Description))
}

// Destroyable returns a configuration without the arguments that tell a destroy to leave the object.
func Destroyable(config *values.Tree) *values.Tree {
	for path, place := range config.All() {
		switch v := place.Value(); {
		case place.Inner || !ChangesDestroy(place.Field):
		case v.RawEquals(cty.True) && phrases.KeepingName.MatchString(place.Field.Name):
			config = config.Set(path, cty.False)
		case phrases.KeepingValue.MatchString(ctyvalue.Text(v)) && config.CanRemove(path):
			config = config.With(path, nil)
		}
	}
	return config
}
