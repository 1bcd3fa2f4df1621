package naming

import (
	"cmp"
	"encoding/json"
	"iter"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/schema"
)

// Style says which arguments get a new value, and what kind. No schema tells an object's own name from
// that of something which must exist, nor what its API takes for a name. So the styles are tried in
// this order until the API accepts one.
type Style int

// The styles.
const (
	Everywhere  Style = iota // a marker in each name, and in each required string, which may be one
	NamesOnly                // a marker in each name
	SameLength               // each name with other characters, but as many
	MainName                 // a marker in the likeliest name, as the others may be those of its parents
	MainAltered              // the likeliest name with other characters
	AsWritten
)

// IsName reports whether an argument is called what names an object, such as key, or bucket in x_bucket.
func IsName(typeName string, f *schema.Field) bool {
	switch {
	case f.WriteOnly || f.Sensitive && !strings.HasSuffix(f.Name, "name") || phrases.CryptographicKey.MatchString(f.Name):
		return false
	case isCalledAfter(typeName, f.Name):
		return f.Type == cty.String || f.Type == cty.Number
	case f.Type == cty.Number:
		return f.Required && phrases.NamingNumber.MatchString(f.Name)
	}
	return f.Type == cty.String && phrases.NamingText.MatchString(f.Name)
}

func isCalledAfter(typeName, argument string) bool {
	noun := strings.TrimSuffix(strings.TrimSuffix(argument, "_id"), "_name")
	return argument == "id" || argument == "name" || strings.HasSuffix(typeName, "_"+noun)
}

// Text returns a scalar as text, or "" if it is not set.
func Text(place *values.Tree) string {
	if place == nil {
		return ""
	}
	return ctyvalue.Text(place.Value())
}

// Places yields the scalars that may name a configuration's object: those at its top, and a name in a
// block that it has once, such as metadata. The configuration may be nil.
func Places(config *values.Tree) iter.Seq2[values.Path, *values.Tree] {
	return func(yield func(values.Path, *values.Tree) bool) {
		for path, place := range cmp.Or(config, &values.Tree{}).All() {
			top := config.Get(path[:1]).Field
			once := top.Object != nil && (top.MaxItems == 1 || !top.IsCollection())
			nested := once && slices.Contains([]string{top.Name + ".name", top.Name + "[*].name"}, config.Pattern(path))
			if (len(path) == 1 || nested) && place.Type != cty.Bool && Text(place) != "" && !yield(path, place) {
				return
			}
		}
	}
}

// Request is a block whose object needs names.
type Request struct {
	Type   string
	Config *values.Tree
	Style  Style
	Fixed  func(values.Path) bool  // the value there comes from another object of the check
	Valid  func(*values.Tree) bool // the provider's validation
}

// Assign returns the configuration with new names. They have the Placeholder in them, or else are only unusual.
// It also turns off the arguments that would keep the object after a destroy.
func Assign(r Request) *values.Tree {
	if config := destroyable(r.Config); r.Valid(config) {
		r.Config = config
	}
	config := r.Config
	for _, path := range r.chosen() {
		place := config.Get(path)
		var candidates []cty.Value
		if r.Style != SameLength && r.Style != MainAltered {
			candidates = Marked(place)
		}
		if IsName(r.Type, place.Field) {
			candidates = append(candidates, unusual(place.Value())...)
		}
		for _, candidate := range candidates {
			if renamed := config.Set(path, candidate); r.Valid(renamed) {
				config = renamed
				break
			}
		}
	}
	return config
}

func (r Request) chosen() []values.Path {
	var names, required []values.Path
	for path, place := range Places(r.Config) {
		switch f := place.Field; {
		case r.Fixed(path):
		case IsName(r.Type, f) && isCalledAfter(r.Type, f.Name):
			names = slices.Insert(names, 0, path)
		case IsName(r.Type, f):
			names = append(names, path)
		case f.Required && !f.Sensitive && !f.WriteOnly:
			required = append(required, path)
		}
	}
	switch r.Style {
	case Everywhere:
		// A marked kind is mostly refused, and that error would hide why the example fails.
		return append(names, slices.DeleteFunc(required, func(path values.Path) bool {
			return len(names) > 0 && phrases.ChoiceName.MatchString(path[0])
		})...)
	case NamesOnly, SameLength:
		return names
	case MainName, MainAltered:
		main := max(slices.IndexFunc(names, func(path values.Path) bool { return path.String() == "name" }), 0)
		return names[main:min(main+1, len(names))]
	}
	return nil
}

// Marked returns a string with the Placeholder in it, in the ways that keep most of its form first. There
// are none for a string that has a syntax of its own, or that is one of a list of choices.
func Marked(place *values.Tree) (all []cty.Value) {
	text := Text(place)
	if place.Value().Type() != cty.String || hasSyntax(text) || slices.Contains(phrases.Choices(place.Field.Description), text) {
		return nil
	}
	marker := Placeholder
	if text == strings.ToUpper(text) && text != strings.ToLower(text) {
		marker = strings.ToUpper(marker)
	}
	before, word, after := split(text)
	forms := []string{before + word + marker + after}
	if len(word) > len(marker) {
		forms = append(forms, before+word[:len(word)-len(marker)]+marker+after)
	}
	forms = append(forms, before+marker+after)
	if isHost(text) {
		forms = []string{marker + "." + text} // any other change would leave the example's domain
	}
	for _, form := range forms {
		all = append(all, cty.StringVal(form))
	}
	return all
}

var (
	// The word of a text is in the last part of a path, and before an extension or the @ of an address.
	parts = regexp.MustCompile(`(?s)^((?:[^@]*[/\\])?\.?)([^/\\.@]+)([.@].*|[/\\]*)$`)
	host  = regexp.MustCompile(`(?i)^[\w-]+\.(?:com|net|org|io|dev|test|example|local|internal|[a-z]{2})\.?$`)
	file  = regexp.MustCompile(`\.(?:md|sh|tf|py|js|go|rb|gz)$`)
	uuid  = regexp.MustCompile(`(?i)^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
)

func split(text string) (before, word, after string) {
	if match := parts.FindStringSubmatch(text); match != nil {
		return match[1], match[2], match[3]
	}
	return "", text, ""
}

func isHost(text string) bool { return host.MatchString(text) && !file.MatchString(text) }

func hasSyntax(text string) bool {
	address, _, _ := strings.Cut(text, "/")
	_, notAddress := netip.ParseAddr(address)
	_, notTime := time.Parse(time.RFC3339, text)
	_, notDuration := time.ParseDuration(text)
	return notAddress == nil || notTime == nil || notDuration == nil || json.Valid([]byte(text)) || uuid.MatchString(text) ||
		strings.Contains(text, "://") || strings.Contains(text, "\n")
}

// unusual returns values of a name's form that few would choose. They prove nothing, so they are the
// same in every run, and the ledger looks for an object that has one before it creates any.
func unusual(v cty.Value) (all []cty.Value) {
	if v.Type() == cty.Number {
		for _, step := range []int64{7919, 1009, 211, 37, 7, -7} {
			if other := v.Add(cty.NumberIntVal(step)); other.GreaterThan(cty.Zero).True() {
				all = append(all, other)
			}
		}
		return all
	}
	text := v.AsString()
	before, word, after := split(text)
	if isHost(text) || strings.Contains(text, "://") {
		return nil
	}
	if other, ok := values.OtherIdentifier(cty.StringVal(word)); ok {
		all = append(all, cty.StringVal(before+other.AsString()+after))
	}
	if digits := strings.Map(otherDigit, word); digits != word {
		all = append(all, cty.StringVal(before+digits+after)) // for a fixed number of them
	}
	return all
}

func otherDigit(r rune) rune {
	if r < '0' || r > '9' {
		return r
	}
	return '0' + (r-'0'+7)%10
}

// ChangesDestroy reports whether an argument's name or description says that it changes what a destroy does.
func ChangesDestroy(f *schema.Field) bool {
	return !phrases.NotAboutDestroy.MatchString(f.Name) && (phrases.DestroyName.MatchString(f.Name) || f.Object == nil && phrases.DestroyText.MatchString(f.Description))
}

// destroyable returns a configuration without the arguments that tell a destroy to leave the object.
func destroyable(config *values.Tree) *values.Tree {
	for path, place := range config.All() {
		switch v := place.Value(); {
		case place.Inner || !ChangesDestroy(place.Field):
		case v.RawEquals(cty.True) && phrases.KeepingName.MatchString(place.Field.Name):
			config = config.Set(path, cty.False)
		case phrases.KeepingValue.MatchString(Text(place)) && config.CanRemove(path):
			config = config.With(path, nil)
		}
	}
	return config
}
