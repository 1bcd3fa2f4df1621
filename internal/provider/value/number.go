package value

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// maxDigits bounds a number's length in plain decimal notation, so that 1e999999999 is refused and not expanded.
const maxDigits = 10_000

var (
	errNotNumber  = errors.New("the value is not a decimal number")
	errLongNumber = fmt.Errorf("the number has more than %d digits", maxDigits)
	decimalSyntax = regexp.MustCompile(`^([-+]?)(\d*)(?:\.(\d*))?(?:[eE]([-+]?\d+))?$`)
)

// NewInt returns a Number.
func NewInt(i int64) Value { return Value{kind: Number, text: strconv.FormatInt(i, 10)} }

// NewUint returns a Number.
func NewUint(u uint64) Value { return Value{kind: Number, text: strconv.FormatUint(u, 10)} }

// NewFloat returns the shortest decimal that identifies f among floats of the given size.
// Terraform compares fractions in that form. f must not be NaN.
func NewFloat(f float64, bits int) Value {
	if f == 0 {
		return NewInt(0)
	}
	return Value{kind: Number, text: strconv.FormatFloat(f, 'f', -1, bits)}
}

// IsInfinite reports whether v is an infinite Number, which can travel but cannot be stored.
func (v Value) IsInfinite() bool { return v.kind == Number && strings.HasSuffix(v.text, "Inf") }

// ParseNumber returns the Number that s spells in decimal, with or without an exponent.
func ParseNumber(s string) (Value, error) {
	if len(s) > 2*maxDigits {
		return Value{}, errLongNumber
	}
	if isPlain(s) {
		return Value{kind: Number, text: s}, nil
	}
	parts := decimalSyntax.FindStringSubmatch(s)
	if parts == nil || parts[2]+parts[3] == "" {
		return Value{}, errNotNumber
	}
	sign, whole, fraction := strings.TrimPrefix(parts[1], "+"), parts[2], parts[3]
	exponent, err := strconv.ParseInt(cmp.Or(parts[4], "0"), 10, 24)
	if err != nil {
		return Value{}, errLongNumber
	}

	digits := strings.TrimLeft(whole+fraction, "0")
	point := len(digits) - len(fraction) + int(exponent)
	digits = strings.TrimRight(digits, "0")
	switch {
	case digits == "":
		return NewInt(0), nil
	case max(point, len(digits), len(digits)-point) > maxDigits:
		return Value{}, errLongNumber
	case point <= 0:
		digits = "0." + strings.Repeat("0", -point) + digits
	case point < len(digits):
		digits = digits[:point] + "." + digits[point:]
	default:
		digits += strings.Repeat("0", point-len(digits))
	}
	return Value{kind: Number, text: sign + digits}, nil
}

// isPlain reports whether s is already a Number's text, as nearly all that Terraform sends is.
func isPlain(s string) bool {
	whole, fraction, fractional := strings.Cut(strings.TrimPrefix(s, "-"), ".")
	switch {
	case len(s) > maxDigits || !isDigits(whole):
		return false
	case fractional:
		return (whole[0] != '0' || whole == "0") && isDigits(fraction) && !strings.HasSuffix(fraction, "0")
	}
	return whole[0] != '0' || s == "0"
}

func isDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

// wireFloat returns the Number that Terraform takes f for: it compares whole numbers exactly.
func wireFloat(f float64) (Value, error) {
	switch {
	case math.IsNaN(f):
		return Value{}, errNotNumber
	case f == 0:
		return NewInt(0), nil
	case f == math.Trunc(f):
		return Value{kind: Number, text: strconv.FormatFloat(f, 'f', 0, 64)}, nil
	}
	// Terraform's shortest form is math/big's, which is not strconv's for the tiniest floats and some powers of two.
	wide := big.NewFloat(f)
	v := Value{kind: Number, text: wide.Text('f', -1)}
	if bits := int(wide.MinPrec()); bits <= exactBits && v.text != wide.Text('f', bits-wide.MantExp(nil)) {
		v.body = &body{shortened: true}
	}
	return v, nil
}

// exactBits is so few significant bits that only one in 256 of the floats that come of rounding has no more.
const exactBits = 45

// IsShortened reports whether v came as a float that seems exact, such as 1/2^30, and has more digits than v's text.
// Terraform may hold all those digits, which the wire does not say.
func (v Value) IsShortened() bool { return v.body != nil && v.body.shortened }
