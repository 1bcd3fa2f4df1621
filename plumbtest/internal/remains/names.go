package remains

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// No schema says which attribute finds an object, or whether that is its own or its owner's. Names do, by custom.

var (
	settingsType = regexp.MustCompile(`_(default|defaults|setting|settings)(_|$)`)
	keepingWord  = regexp.MustCompile(`(?i)(^|_)(skip|keep|retain|abandon|preserve)(_|$)`)
	deletingWord = regexp.MustCompile(`delet|destroy|remov`)
)

func (d Deleted) noun() string { return d.Type[strings.LastIndexByte(d.Type, '_')+1:] }

// ownNames are the arguments with which a user names an object of this type, and not its owner.
func (d Deleted) ownNames() []string {
	return []string{"name", d.noun(), d.noun() + "_name", d.noun() + "name", "slug", "key", "path", "filename"}
}

// identifiers returns the attributes that may find the object, likeliest first.
func (d Deleted) identifiers() []string {
	return slices.DeleteFunc(append([]string{"id", d.noun() + "_id", "uuid"}, d.ownNames()...), func(name string) bool {
		field := d.Schema.Field(name)
		return field == nil || field.Sensitive
	})
}

// borrows reports whether an identifier is made of other arguments than the object's own name, as when
// the id of a project's settings is the project.
func (d Deleted) borrows(identifier string) (borrows bool) {
	if slices.Contains(d.ownNames(), identifier) {
		return false
	}
	id := textOf(d.Object.Value.GetAttr(identifier))
	for _, field := range d.Schema.Fields {
		v := field.In(d.Object.Value)
		part := textOf(v)
		if field.Name == identifier || field.IsReadOnly() || part == "" || v.Type() == cty.Number && !strings.HasSuffix(field.Name, "id") || !hasWord(id, part) {
			continue
		}
		if slices.Contains(d.ownNames(), field.Name) {
			return false
		}
		borrows = true
	}
	return borrows
}

func hasWord(text, word string) bool {
	if len(word) > len(text) {
		return false
	}
	found, _ := regexp.MatchString(`(?i)(^|[^0-9a-z])`+regexp.QuoteMeta(word)+`($|[^0-9a-z])`, text)
	return found
}

// meantToStay knows types such as aws_default_vpc, and arguments such as skip_destroy and deletion_policy.
func (d Deleted) meantToStay() bool {
	for name, v := range d.Object.Value.AsValueMap() {
		if v.RawEquals(cty.True) && keepingWord.MatchString(name) || deletingWord.MatchString(name) && keepingWord.MatchString(textOf(v)) {
			return true
		}
	}
	return settingsType.MatchString(d.Type)
}

// textOf returns nothing for what is not a string or a number.
func textOf(v cty.Value) string {
	switch {
	case v.IsNull():
	case v.Type() == cty.String:
		return v.AsString()
	case v.Type() == cty.Number:
		return v.AsBigFloat().Text('f', -1)
	}
	return ""
}
