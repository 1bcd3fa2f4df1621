package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/engine/syntax"
)

// HCL's parser and evaluator recurse without bound, so the limits on syntax are checked on tokens.
const (
	// MaxFileSize is the most bytes that a file or a lone expression may have.
	MaxFileSize = 8 << 20
	// MaxNesting is how deep blocks, brackets, strings and template directives may nest.
	MaxNesting = 256
	// MaxOperators is how many operators, indexes and attributes one expression may chain.
	MaxOperators = 2000
	// MaxNumberLength is the most characters in a number, and MaxExponentDigits in its exponent.
	MaxNumberLength, MaxExponentDigits = 1000, 4
	// MaxTemplateWork bounds the sum, over the strings of a JSON file, of lines times bytes: HCL parses those
	// itself, and joins lines in quadratic time. It allows one string of about 13,000 lines of 80 bytes.
	MaxTemplateWork int64 = 1 << 34
	// MaxModuleDepth is how deep module calls may nest.
	MaxModuleDepth = 64
	// MaxModules is the most module calls in a configuration, with each path to a call counted.
	MaxModules = 20_000
	// MaxDeclarations is the most blocks and local values in all those modules together.
	MaxDeclarations = 500_000
)

// checkNative measures ever longer beginnings of src, as tokens take a hundred times the memory of their text.
func checkNative(name string, src []byte, start hcl.Pos, isFile bool) *hcl.Diagnostic {
	if isHarmless(src) {
		return nil
	}
	for size := 32 << 10; ; size *= 16 {
		part := src[:min(size, len(src))]
		// Without an end for comments, the lexer searches all the rest at each /*.
		tokens, diags := hclsyntax.LexConfig(slices.Concat(part, []byte("\n*/")), name, start)
		if len(diags) > manyErrors {
			return diags[0]
		}
		last := tokens[max(len(tokens)-2, 0)]
		for len(tokens) > 0 && tokens[len(tokens)-1].Range.Start.Byte >= start.Byte+len(part) {
			tokens = tokens[:len(tokens)-1]
		}
		switch breach := checkTokens(syntax.NewGauge(syntaxLimits), tokens, isFile); {
		case breach != nil:
			return breach
		case len(part) < len(src):
		case last.Type == hclsyntax.TokenComment:
			last.Range.End = hcl.Pos{Line: last.Range.Start.Line, Column: last.Range.Start.Column + 2, Byte: last.Range.Start.Byte + 2}
			return failure(last.Range, "Argument or block definition required", "This comment is never closed. End it with */.")
		default:
			return nil
		}
	}
}

var commentOrExponent = regexp.MustCompile(`/\*|[0-9.][eE]`)

// isHarmless reports whether a text is too short and plain to be past any limit, as most in tests are.
// That spares it a second pass of the lexer.
func isHarmless(src []byte) bool {
	if len(src) > min(MaxNumberLength, MaxOperators) {
		return false
	}
	levels := 0 // at most: each starts with one of these, and the % of a directive opens a second
	for _, opener := range []byte(`{[("<%`) {
		levels += bytes.Count(src, []byte{opener})
	}
	return levels <= MaxNesting && !commentOrExponent.Match(src)
}

var syntaxLimits = syntax.Limits{Nesting: MaxNesting, Operators: MaxOperators}

// checkTokens returns a breach of the limits. It adds the work of the tokens' templates to the gauge.
func checkTokens(g *syntax.Gauge, tokens hclsyntax.Tokens, isFile bool) *hcl.Diagnostic {
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenNumberLit {
			continue
		}
		if breach := checkNumber(token.Bytes, token.Range); breach != nil {
			return breach
		}
	}
	return g.Measure(tokens, isFile)
}

// checkNumber refuses the numbers that take quadratic time to read or to print.
func checkNumber(text []byte, at hcl.Range) *hcl.Diagnostic {
	var exponent []byte
	if e := bytes.IndexAny(text, "eE"); e >= 0 {
		exponent = bytes.TrimLeft(text[e+1:], "+-0")
	}
	if len(text) <= MaxNumberLength && len(exponent) <= MaxExponentDigits {
		return nil
	}
	return failure(at, "Number is too long",
		"A number may have at most %d characters, and %d digits in its exponent. Put it in quotes if it is text.", MaxNumberLength, MaxExponentDigits)
}

// checkJSON is checkNative for JSON, whose strings HCL may later parse as templates.
func checkJSON(name string, src []byte, templates bool) *hcl.Diagnostic {
	limits := syntaxLimits
	limits.TemplateWork = MaxTemplateWork
	gauge, depth := syntax.NewGauge(limits), 0
	for i := 0; i < len(src); {
		end := i + 1
		var breach *hcl.Diagnostic
		switch c := src[i]; {
		case c == '{' || c == '[':
			if depth++; depth > MaxNesting {
				breach = syntaxLimits.TooDeep(hcl.Range{})
			}
		case c == '}' || c == ']':
			depth = max(depth-1, 0)
		case c >= '0' && c <= '9':
			end = len(src) - len(bytes.TrimLeft(src[i:], "0123456789.eE+-"))
			breach = checkNumber(src[i:end], hcl.Range{})
		case c == '"':
			end = endOfString(src, i)
			var text string
			if templates && bytes.ContainsAny(src[i:end], `$%\`) && json.Unmarshal(src[i:end], &text) == nil {
				tokens, _ := hclsyntax.LexTemplate([]byte(text), name, hcl.InitialPos)
				breach = checkTokens(gauge, tokens, false)
			}
		}
		if breach != nil {
			breach.Subject = rangeAt(name, src, i).Ptr()
			return breach
		}
		i = end
	}
	return nil
}

// endOfString returns the offset after the JSON string that opens at start. As in HCL's scanner, a
// control character ends it.
func endOfString(src []byte, start int) int {
	escaped := false
	for i := start + 1; i < len(src); i++ {
		if src[i] < ' ' || src[i] == '"' && !escaped {
			return i + 1
		}
		escaped = src[i] == '\\' && !escaped
	}
	return len(src)
}

func checkSize(name string, src []byte) *hcl.Diagnostic {
	if len(src) <= MaxFileSize {
		return nil
	}
	return &hcl.Diagnostic{
		Severity: hcl.DiagError,
		Summary:  "File is too large",
		Detail:   fmt.Sprintf("%s has more than %d MiB. Split it, or move its data to a file that file() reads.", name, MaxFileSize>>20),
	}
}
