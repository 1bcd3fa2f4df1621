package vary

import (
	"regexp"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/schema"
)

var (
	destroyName = regexp.MustCompile(`destroy|delet(?:e|ion)|removal|on_remove|abandon|orphan|purge|(?:termination|drop)_protection|final_(?:snapshot|backup)|recovery_window|cascade|skip_drop|(?:^|_)(?:keep|retain|preserve)(?:$|_)`)
	destroyText = regexp.MustCompile(`(?i)\b(?:on|upon|when|during|before|after|instead of|rather than|prevents?|protects?|against) (?:[\w']+ ){0,5}(?:destroy|delet(?:e|ed|ing|ion)\b)`)
	// These have the words, and are about something else.
	otherName = regexp.MustCompile(`keep_?alive|branch_after_merge|^(?:can|allow|allows)_delet|^timeouts$`)

	keepingName  = regexp.MustCompile(`^(?:(?:skip|prevent|no|soft)_(?:destroy|delet\w+|drop\w*)|(?:archive|keep|retain|preserve|abandon|orphan|disable)_on_(?:destroy|delet\w+)|(?:enable_)?(?:deletion|delete|termination)_protection(?:_enabled)?|keep|retain|abandon|orphan)$`)
	keepingValue = regexp.MustCompile(`(?i)^(?:abandon|retain|keep|orphan|archive|prevent)$`)
)

// ChangesDestroy reports whether an argument's name or description says that it changes what a destroy does.
func ChangesDestroy(f *schema.Field) bool {
	return !otherName.MatchString(f.Name) && (destroyName.MatchString(f.Name) || f.Object == nil && destroyText.MatchString(f.Description))
}

// Destroyable returns a configuration without the arguments that tell a destroy to leave the object.
func Destroyable(config *values.Tree) *values.Tree {
	for path, place := range config.All() {
		switch v := place.Value(); {
		case place.Inner || !ChangesDestroy(place.Field):
		case v.RawEquals(cty.True) && keepingName.MatchString(place.Field.Name):
			config = config.Set(path, cty.False)
		case keepingValue.MatchString(values.Text(v)) && config.CanRemove(path):
			config = config.With(path, nil)
		}
	}
	return config
}
