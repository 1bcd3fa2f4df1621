package funcs

import (
	"regexp"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

const (
	maxText         = 256 << 20 // bytes in a file that is read whole, or in a string that a call inflates
	maxValues       = 5_000_000 // in a decoded document, with aliases expanded
	maxNesting      = 1000      // in a decoded document or a template
	maxCombinations = 1_000_000 // from setproduct
	maxWidth        = 1_000_000 // width or precision in format
	maxExponent     = 33_220    // binary: numbers from 1e-10000 to 1e10000
	maxBcryptCost   = 18        // each step doubles the time, which here is some 15 seconds
	maxDirectories  = 200_000   // read by one fileset
)

// checkText refuses a result that is about to grow to count pieces of the given size.
func checkText(count, size int) error {
	if float64(count)*float64(size) > maxText {
		return refuse(wholeCall, "the result would be longer than the limit of %d MiB", maxText>>20)
	}
	return nil
}

// checkNumbers refuses numbers that take too long to write out in digits.
func checkNumbers(v cty.Value, argument int) error {
	v, _ = v.Unmark()
	switch {
	case !present(v) || !holdsNumbers(v.Type()):
	case v.Type() == cty.Number:
		if exponent := v.AsBigFloat().MantExp(nil); max(exponent, -exponent) > maxExponent {
			return refuse(argument, "a number's magnitude is outside the limits of 1e-10000 and 1e10000")
		}
	default:
		for _, element := range v.Elements() {
			if err := checkNumbers(element, argument); err != nil {
				return err
			}
		}
	}
	return nil
}

// holdsNumbers may say yes wrongly, where finding out would cost as much as looking.
func holdsNumbers(ty cty.Type) bool {
	for ty.IsCollectionType() {
		ty = ty.ElementType()
	}
	return ty == cty.Number || ty.IsObjectType() || ty.IsTupleType()
}

// countDown subtracts the number of values in a document of the given type from left. It
// stops early below zero, since aliases can make a short document describe a vast value.
func countDown(ty cty.Type, left int) int {
	left--
	switch {
	case left < 0:
	case ty.IsTupleType():
		for _, element := range ty.TupleElementTypes() {
			left = countDown(element, left)
		}
	case ty.IsObjectType():
		for _, attribute := range ty.AttributeTypes() {
			left = countDown(attribute, left)
		}
	}
	return left
}

func tooDeep(argument int) error {
	return refuse(argument, "the text is nested deeper than the limit of %d levels", maxNesting)
}

func checkJSONNesting(src string) error {
	depth, quoted := 0, false
	for i := 0; i < len(src); i++ {
		switch c := src[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			if depth++; depth > maxNesting {
				return tooDeep(wholeCall)
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return nil
}

// checkYAMLNesting bounds the two kinds of nesting that cost only a byte or two a level:
// brackets, and entries opened on one line ("- - - a").
func checkYAMLNesting(src string) error {
	brackets, entries := 0, 0
	for i := range len(src) {
		switch c := src[i]; c {
		case '[', '{':
			brackets++
		case ']', '}':
			brackets = max(brackets-1, 0)
		case ' ', '\t':
			if i > 0 && (src[i-1] == '-' || src[i-1] == '?') {
				entries++
			}
		case '-', '?':
		default:
			entries = 0
		}
		if brackets+entries > maxNesting {
			return tooDeep(wholeCall)
		}
	}
	return nil
}

var formatVerb = regexp.MustCompile(`%%|%[-+# 0]*(\d*)(?:\.(\d*))?`)

// checkFormat bounds what format and formatlist can make of short arguments.
func checkFormat(args []cty.Value) error {
	if !present(args[0]) {
		return nil
	}
	rows, longest := 1, 0
	for i, arg := range args[1:] {
		switch {
		case !present(arg):
		case isSequence(arg.Type()):
			rows = max(rows, arg.LengthInt())
		case arg.Type() == cty.String:
			longest = max(longest, len(arg.AsString()))
			if err := checkNumeral(arg.AsString(), args[0].AsString(), i+1); err != nil {
				return err
			}
		}
	}
	size := len(args[0].AsString())
	for _, verb := range formatVerb.FindAllStringSubmatch(args[0].AsString(), -1) {
		for _, digits := range verb[1:] {
			width, _ := strconv.Atoi(digits) // saturates
			if width > maxWidth {
				return refuse(0, "a width or precision is above the limit of %d", maxWidth)
			}
			size += width
		}
		size += longest
	}
	return checkText(rows, size)
}

var (
	numericVerb  = regexp.MustCompile(`%[-+# \d.\[\]]*[bdoxXeEfgG]`)
	hugeExponent = regexp.MustCompile(`^[-+]?[\d.]+[eEpP][-+]?0*[1-9]\d{5,}$`)
)

// checkNumeral refuses a string such as "1e999999999" that a numeric verb may be given.
func checkNumeral(s, format string, argument int) error {
	if !hugeExponent.MatchString(s) || !numericVerb.MatchString(format) {
		return nil
	}
	n, err := cty.ParseNumberVal(s)
	if err != nil {
		return nil
	}
	return checkNumbers(n, argument)
}
