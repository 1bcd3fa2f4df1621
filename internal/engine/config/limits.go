package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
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
	// MaxTemplateWork bounds the sum, over a file's strings and heredocs, of lines times bytes: HCL
	// joins lines in quadratic time. It allows one heredoc of about 13,000 lines of 80 bytes.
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
		switch breach := new(gauge).measure(tokens, isFile); {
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

// level is an open bracket, string or directive.
type level struct {
	closer       hclsyntax.TokenType
	endsAtLine   bool // whether a line break ends an item
	operators    int  // in the current item
	inner        int  // the longest chain inside the current item's brackets
	longest      int  // the longest chain in any item so far
	start, lines int  // a template's first byte, and its pieces of text
}

// directive stands for the closer of %{ if } and %{ for }, which is not one token.
const directive = hclsyntax.TokenNil

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOBrace:          hclsyntax.TokenCBrace,
	hclsyntax.TokenOBrack:          hclsyntax.TokenCBrack,
	hclsyntax.TokenOParen:          hclsyntax.TokenCParen,
	hclsyntax.TokenOQuote:          hclsyntax.TokenCQuote,
	hclsyntax.TokenOHeredoc:        hclsyntax.TokenCHeredoc,
	hclsyntax.TokenTemplateInterp:  hclsyntax.TokenTemplateSeqEnd,
	hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

// gauge measures what the parser would build from tokens.
type gauge struct {
	levels []level
	work   int64
}

func (g *gauge) top() *level { return &g.levels[len(g.levels)-1] }

func (g *gauge) close() {
	closed := *g.top()
	g.levels = g.levels[:len(g.levels)-1]
	g.top().inner = max(g.top().inner, closed.longest, closed.operators+closed.inner)
}

// measure returns the first breach of a limit. In a file, unlike an expression, items end at line breaks.
func (g *gauge) measure(tokens hclsyntax.Tokens, isFile bool) *hcl.Diagnostic {
	g.levels = append(g.levels[:0], level{closer: hclsyntax.TokenEOF, endsAtLine: isFile})
	chained := 0 // the operators of all open levels
	for i, token := range tokens {
		top := g.top()
		switch token.Type {
		case hclsyntax.TokenNumberLit:
			if breach := checkNumber(token.Bytes, token.Range); breach != nil {
				return breach
			}
		case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit:
			// Each piece costs a copy of the text and of the list of pieces.
			top.lines++
			g.work += 2 * int64(token.Range.Start.Byte-top.start+16*top.lines)
		case hclsyntax.TokenComma, hclsyntax.TokenEqual, hclsyntax.TokenNewline, hclsyntax.TokenComment:
			if top.endsAtLine && bytes.HasSuffix(token.Bytes, []byte("\n")) || token.Type == hclsyntax.TokenComma || token.Type == hclsyntax.TokenEqual {
				chained -= top.operators
				top.longest, top.operators, top.inner = max(top.longest, top.operators+top.inner), 0, 0
			}
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			top.start, top.lines = token.Range.End.Byte, top.lines+1
			if token.Type == hclsyntax.TokenTemplateControl {
				g.directive(nextWord(tokens[i+1:]), token.Range.End.Byte)
			}
		case hclsyntax.TokenOBrack, hclsyntax.TokenDot, hclsyntax.TokenQuestion, hclsyntax.TokenBang,
			hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
			hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
			hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			top.operators++
			chained++
		case hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc:
			for g.top().closer == directive {
				g.close()
			}
		}
		if closer, opens := closers[token.Type]; opens {
			endsAtLine := token.Type == hclsyntax.TokenOBrace && nextWord(tokens[i+1:]) != "for"
			g.levels = append(g.levels, level{closer: closer, endsAtLine: endsAtLine, start: token.Range.End.Byte})
		} else if token.Type == g.top().closer && len(g.levels) > 1 {
			chained -= g.top().operators
			g.close()
		}
		switch {
		case len(g.levels) > MaxNesting+1:
			return tooDeep(token.Range)
		case chained+g.top().inner > MaxOperators:
			return failure(token.Range, "Expression is too long",
				"One expression may chain at most %d operators. Split it into local values.", MaxOperators)
		case g.work > MaxTemplateWork:
			return failure(token.Range, "Template is too long",
				"The strings and heredocs of this file have too many lines to parse in good time. Move the text to a file, and read it with file().")
		}
	}
	return nil
}

func (g *gauge) directive(keyword string, start int) {
	switch {
	case keyword == "if" || keyword == "for":
		g.levels = append(g.levels, level{closer: directive, start: start, lines: g.top().lines})
	case (keyword == "endif" || keyword == "endfor") && g.top().closer == directive:
		lines := g.top().lines
		g.close()
		g.top().start, g.top().lines = start, lines
	}
}

func nextWord(tokens hclsyntax.Tokens) string {
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenIdent {
			return string(token.Bytes)
		}
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			break
		}
	}
	return ""
}

func tooDeep(at hcl.Range) *hcl.Diagnostic {
	return failure(at, "Nesting is too deep",
		"Blocks, brackets and templates may nest at most %d deep. Look for one that is not closed, or split the expression into local values.", MaxNesting)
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

// measureJSON is measure for JSON, whose strings HCL may later parse as templates.
func (g *gauge) measureJSON(name string, src []byte, templates bool) *hcl.Diagnostic {
	depth := 0
	for i := 0; i < len(src); {
		end := i + 1
		var breach *hcl.Diagnostic
		switch c := src[i]; {
		case c == '{' || c == '[':
			if depth++; depth > MaxNesting {
				breach = tooDeep(hcl.Range{})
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
				breach = g.measure(tokens, false)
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
