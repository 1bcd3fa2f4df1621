package syntax

import (
	"bytes"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Limits bound a text before it is parsed. HCL's parser and evaluator recurse without bound, and Go
// cannot recover from a full stack.
type Limits struct {
	Nesting      int   // of blocks, brackets, strings and template directives
	Operators    int   // chained in one expression, with its indexes and attributes
	TemplateWork int64 // lines times bytes, over all templates, if HCL is to join their lines itself; 0 if not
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

// A Gauge measures what the parser would build from tokens.
type Gauge struct {
	limits Limits
	levels []level
	work   int64 // of all the tokens that it was given
}

// NewGauge returns a gauge for one file.
func NewGauge(limits Limits) *Gauge { return &Gauge{limits: limits} }

func (g *Gauge) top() *level { return &g.levels[len(g.levels)-1] }

func (g *Gauge) close() {
	closed := *g.top()
	g.levels = g.levels[:len(g.levels)-1]
	g.top().inner = max(g.top().inner, closed.longest, closed.operators+closed.inner)
}

// Measure returns the first breach of a limit. In a file, unlike an expression, items end at line breaks.
func (g *Gauge) Measure(tokens hclsyntax.Tokens, isFile bool) *hcl.Diagnostic {
	g.levels = append(g.levels[:0], level{closer: hclsyntax.TokenEOF, endsAtLine: isFile})
	chained := 0 // the operators of all open levels
	for i, token := range tokens {
		top := g.top()
		switch token.Type {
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
		case len(g.levels) > g.limits.Nesting+1:
			return g.limits.TooDeep(token.Range)
		case chained+g.top().inner > g.limits.Operators:
			return failure(token.Range, "Expression is too long",
				"One expression may chain at most %d operators. Split it into local values.", g.limits.Operators)
		case g.limits.TemplateWork > 0 && g.work > g.limits.TemplateWork:
			return failure(token.Range, "Template is too long",
				"The strings of this file have too many lines to parse in good time. Move the text to a file, and read it with file().")
		}
	}
	return nil
}

func (g *Gauge) directive(keyword string, start int) {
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

// TooDeep returns the error for nesting past the limit.
func (l Limits) TooDeep(at hcl.Range) *hcl.Diagnostic {
	return failure(at, "Nesting is too deep",
		"Blocks, brackets and templates may nest at most %d deep. Look for one that is not closed, or split the expression into local values.", l.Nesting)
}

func failure(at hcl.Range, summary, format string, args ...any) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...), Subject: &at}
}
