package funcs

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

func stringFunctions() library {
	return library{
		"chomp":       stdlib.ChompFunc,
		"endswith":    define(cty.Bool, predicate(strings.HasSuffix), text("str"), text("suffix")),
		"format":      checked(stdlib.FormatFunc, checkFormat),
		"formatlist":  checked(stdlib.FormatListFunc, checkFormat),
		"indent":      checked(stdlib.IndentFunc, checkIndent),
		"join":        checked(stdlib.JoinFunc, checkJoin),
		"lower":       stdlib.LowerFunc,
		"regex":       stdlib.RegexFunc,
		"regexall":    stdlib.RegexAllFunc,
		"replace":     define(cty.String, replace, text("str"), text("substr"), text("replace")),
		"split":       stdlib.SplitFunc,
		"startswith":  define(cty.Bool, startsWith, param("str", cty.String, unknowns), text("prefix")),
		"strcontains": nullable(cty.Bool, predicate(strings.Contains), text("str"), text("substr")),
		"strrev":      stdlib.ReverseFunc,
		"substr":      stdlib.SubstrFunc,
		"title":       stdlib.TitleFunc,
		"trim":        stdlib.TrimFunc,
		"trimprefix":  stdlib.TrimPrefixFunc,
		"trimspace":   stdlib.TrimSpaceFunc,
		"trimsuffix":  stdlib.TrimSuffixFunc,
		"upper":       stdlib.UpperFunc,
	}
}

func predicate(holds func(a, b string) bool) implementation {
	return func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(holds(args[0].AsString(), args[1].AsString())), nil
	}
}

func startsWith(args []cty.Value) (cty.Value, error) {
	if args[0].IsKnown() {
		return predicate(strings.HasPrefix)(args)
	}
	known, wanted := args[0].Range().StringPrefix(), args[1].AsString()
	if len(known) < len(wanted) {
		return cty.UnknownVal(cty.Bool), nil
	}
	return cty.BoolVal(strings.HasPrefix(known, wanted)), nil
}

func checkIndent(args []cty.Value) error {
	if !ctyvalue.IsPresent(args[0]) || !ctyvalue.IsPresent(args[1]) {
		return nil
	}
	spaces, _ := whole(args[0])
	if spaces < 0 {
		return refuse(wholeCall, "the number of spaces must not be negative")
	}
	return checkText(1+strings.Count(args[1].AsString(), "\n"), spaces)
}

func checkJoin(args []cty.Value) error {
	if !ctyvalue.IsPresent(args[0]) {
		return nil
	}
	pieces := 0
	for _, list := range args[1:] {
		if ctyvalue.IsPresent(list) {
			pieces += list.LengthInt()
		}
	}
	return checkText(pieces, len(args[0].AsString()))
}

func replace(args []cty.Value) (cty.Value, error) {
	s, old, replacement := args[0].AsString(), args[1].AsString(), args[2].AsString()
	if len(old) < 2 || old[0] != '/' || old[len(old)-1] != '/' {
		matches := strings.Count(s, old)
		if err := cmp.Or(checkText(matches, len(replacement)), checkMatches(matches)); err != nil {
			return cty.NilVal, err
		}
		return cty.StringVal(strings.ReplaceAll(s, old, replacement)), nil
	}
	pattern, err := regexp.Compile(old[1 : len(old)-1])
	if err != nil {
		return cty.NilVal, err
	}
	// Counting the matches is worth its cost only when one at every byte would be too many.
	if len(s) > maxReplacements {
		if err := checkMatches(len(pattern.FindAllStringIndex(s, maxReplacements+1))); err != nil {
			return cty.NilVal, err
		}
	}
	if checkText(len(s)+1, len(replacement)) != nil {
		if err := checkText(len(pattern.FindAllStringIndex(s, maxText/len(replacement)+1)), len(replacement)); err != nil {
			return cty.NilVal, err
		}
		if err := checkText(strings.Count(replacement, "$"), len(s)); err != nil {
			return cty.NilVal, err
		}
	}
	return cty.StringVal(pattern.ReplaceAllString(s, replacement)), nil
}
