package funcs

import (
	"regexp"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
	"github.com/plumb-tf/plumb/internal/engine/budget"
)

const (
	maxText         = 256 << 20  // bytes in a file that is read whole, or in a string that a call inflates
	maxSource       = 32 << 20   // bytes in a template or in tfvars
	maxValues       = 5_000_000  // in a decoded document, with aliases expanded
	maxNesting      = 1000       // in a decoded document or a template
	maxOperators    = 2000       // chained in one expression of a template or of tfvars
	maxCombinations = 1_000_000  // from setproduct
	maxReplacements = 10_000_000 // by one replace
	maxWidth        = 1_000_000  // width or precision in format
	maxExponent     = 33_220     // binary: numbers from 1e-10000 to 1e10000
	maxBcryptCost   = 18         // each step doubles the time, which here is some 15 seconds
	maxDirectories  = 200_000    // read by one fileset
)

// checkText refuses a result that is about to grow to count pieces of the given size.
func checkText(count, size int) error {
	if float64(count)*float64(size) > maxText {
		return refuse(wholeCall, "the result would be longer than the limit of %d MiB", maxText>>20)
	}
	return nil
}

func checkMatches(count int) error {
	if count > maxReplacements {
		return refuse(wholeCall, "there are more than the limit of %d matches to replace", maxReplacements)
	}
	return nil
}

// checkNumbers refuses numbers that take too long to write out in digits.
func checkNumbers(v cty.Value, argument int) error {
	v, _ = v.Unmark()
	switch {
	case !ctyvalue.IsPresent(v) || !holdsNumbers(v.Type()):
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

var formatVerb = regexp.MustCompile(`%%|%[-+# 0]*(\d*)(?:\.(\d*))?`)

// checkFormat bounds what format and formatlist can make of short arguments.
func checkFormat(args []cty.Value) error {
	if !ctyvalue.IsPresent(args[0]) {
		return nil
	}
	rows, longest, listed := 1, 0, 0
	for i, arg := range args[1:] {
		if !ctyvalue.IsPresent(arg) {
			continue
		}
		cells := []cty.Value{arg}
		if ctyvalue.IsSequence(arg.Type()) {
			cells = arg.AsValueSlice()
			rows = max(rows, len(cells))
		}
		// A verb writes all of an argument, or in formatlist one element of it for each row.
		size := budget.Measure(arg)
		if ctyvalue.IsSequence(arg.Type()) {
			listed = max(listed, int(size.Text+size.Values))
		} else {
			longest = max(longest, int(size.Text+size.Values)-1)
		}
		for _, cell := range cells {
			if err := checkNumeral(cell, args[0].AsString(), i+1); err != nil {
				return err
			}
		}
	}
	size := len(args[0].AsString())
	verbs := formatVerb.FindAllStringSubmatch(args[0].AsString(), -1)
	if err := checkText(len(verbs), listed); err != nil {
		return err
	}
	for _, verb := range verbs {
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
func checkNumeral(v cty.Value, format string, argument int) error {
	v, _ = v.Unmark()
	if !ctyvalue.IsPlain(v, cty.String) || !hugeExponent.MatchString(v.AsString()) || !numericVerb.MatchString(format) {
		return nil
	}
	n, err := cty.ParseNumberVal(v.AsString())
	if err != nil {
		return nil
	}
	return checkNumbers(n, argument)
}
