package attrtree

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var tagOptions = map[string]Trait{
	"required":  Required,
	"optional":  Optional,
	"computed":  Computed,
	"volatile":  Volatile,
	"sensitive": Sensitive,
	"noread":    NoRead,
	"writeonly": WriteOnly,
	"identity":  Identity,
	"local":     Local,
	"nowait":    NoWait,
	"object":    asObject,
	"list":      asList,
	"set":       asSet,
	"tuple":     asTuple,
	"group":     asGroup,
	"unordered": Unordered,
	"block":     Block,
	"key":       Key,
	"replace":   Replace,
	"private":   private,
}

var validName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

// IsValidName reports whether Terraform accepts name for an attribute or a resource type.
func IsValidName(name string) bool { return validName.MatchString(name) }

// Tag applies the text of a tf struct tag that Describe gives to n.
func (s *Scope) Tag(n *Node, tag string) {
	n.madeOptional = n.madeOptional || slices.Contains(strings.Split(tag, ",")[1:], "optional")
	s.applyTag(n, tag)
}

func (s *Scope) applyTag(n *Node, tag string) {
	name, options, _ := strings.Cut(tag, ",")
	// Many an attribute is called group or tuple.
	nameIsOption := tagOptions[name]&^(asGroup|asTuple) != 0
	switch {
	case name != "" && !n.isField():
		s.Failf(n, "only a field can be named or ignored; start the tag with a comma")
	case name == "-":
		n.traits |= ignored
	case nameIsOption && name != n.Name && name+"s" != n.Name && !strings.HasSuffix(tag, ","):
		s.Failf(n, `the tag names the attribute %q; write tf:",%s" for the option, or tf:"%[2]s," if you mean the name`, name, tag)
	case name != "":
		n.Name = name
	}
	for option := range strings.SplitSeq(options, ",") {
		trait, known := tagOptions[option]
		levels, isDepth := strings.CutPrefix(option, "depth=")
		switch {
		case option == "":
		case isDepth:
			s.setDepth(n, levels)
		case !known:
			s.Failf(n, "the tag has the unknown option %q; %s", option, optionAdvice(option))
		case trait == Replace:
			s.AddTrigger(n, Replacement{}, "")
		default:
			n.traits |= trait
		}
	}
}

func optionAdvice(unknown string) string {
	options := slices.Sorted(maps.Keys(tagOptions))
	if i := slices.IndexFunc(options, func(option string) bool { return IsTypoOf(strings.TrimSpace(unknown), option) }); i >= 0 {
		return fmt.Sprintf("did you mean %q?", options[i])
	}
	return "use any of " + strings.Join(options, ", ") + ", depth=N"
}

var (
	quotedValue = regexp.MustCompile(`"(\\.|[^"\\])*"`)
	emptiedTag  = regexp.MustCompile(`^ *([^\s:",]+:"" *)*$`)
	tfKey       = regexp.MustCompile(`(?i)(^|[\s,;"])tf\s*[:="]`)
)

// isMalformed reports whether a struct tag mentions the key tf, and says more than Go found under it.
func isMalformed(whole reflect.StructTag, found string, tagged bool) bool {
	if tagged && len(whole) == len(`tf:""`)+len(found) || !strings.Contains(strings.ToLower(string(whole)), "tf") {
		return false
	}
	emptied := quotedValue.ReplaceAllString(string(whole), `""`)
	if !emptiedTag.MatchString(emptied) {
		return tfKey.MatchString(string(whole))
	}
	mentions := len(tfKey.FindAllString(emptied, 2))
	return mentions > 1 || mentions == 1 && !tagged
}

// SnakeCase turns HTTPMethods into http_methods, UserIDs into user_ids and IPv6Range into ipv6_range.
func SnakeCase(name string) string {
	letters := []rune(name)
	is := func(i int, class func(rune) bool) bool { return i < len(letters) && class(letters[i]) }
	var b strings.Builder
	for i, letter := range letters {
		if i > 0 && unicode.IsUpper(letter) && letters[i-1] != '_' {
			startsWord := is(i+1, unicode.IsLower)
			plural := startsWord && letters[i+1] == 's' && !is(i+2, unicode.IsLower)
			version := startsWord && letters[i+1] == 'v' && is(i+2, unicode.IsDigit)
			if !unicode.IsUpper(letters[i-1]) || startsWord && !plural && !version {
				b.WriteByte('_')
			}
		}
		b.WriteRune(unicode.ToLower(letter))
	}
	return b.String()
}
