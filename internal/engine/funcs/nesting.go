package funcs

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Parsers recurse, and Go cannot recover from a full stack, so nesting is measured first.
var errTooDeep = refuse(wholeCall, "the text is nested deeper than the limit of %d levels", maxNesting)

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
				return errTooDeep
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
			return errTooDeep
		}
	}
	return nil
}

// checkHCLNesting counts open brackets and template directives, and also the operators of the
// expressions still open, since each of them adds a level to the syntax tree.
func checkHCLNesting(lex func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics), src string) error {
	if len(src) > maxSource {
		return refuse(wholeCall, "the text is longer than the limit of %d MiB", maxSource>>20)
	}
	type bracket struct {
		outside      int  // the depth where it opened
		endsWithLine bool // a newline ends an expression directly inside it
	}
	open, depth, directives := []bracket{{-1, true}}, 0, 0
	tokens, _ := lex([]byte(src), "", hcl.InitialPos)
	var previous hclsyntax.TokenType // line breaks and comments aside
	for _, token := range tokens {
		inner := open[len(open)-1]
		switch token.Type {
		case hclsyntax.TokenOParen, hclsyntax.TokenOBrack, hclsyntax.TokenOBrace, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			open = append(open, bracket{depth, token.Type == hclsyntax.TokenOBrace})
			depth++
		case hclsyntax.TokenCParen, hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenTemplateSeqEnd:
			if len(open) > 1 {
				open, depth = open[:len(open)-1], inner.outside
			}
			if token.Type == hclsyntax.TokenCBrack { // it may be an index
				depth++
			}
		case hclsyntax.TokenComma, hclsyntax.TokenNewline, hclsyntax.TokenComment:
			if token.Type == hclsyntax.TokenComma || inner.endsWithLine && bytes.HasSuffix(token.Bytes, []byte("\n")) {
				depth = inner.outside + 1
			}
			if token.Type != hclsyntax.TokenComma {
				continue
			}
		case hclsyntax.TokenIdent:
			switch word := string(token.Bytes); {
			case previous == hclsyntax.TokenTemplateControl:
				directives = max(directives+directiveDepth[word], 0)
			case previous == hclsyntax.TokenOBrace && word == "for":
				open[len(open)-1].endsWithLine = false
			}
		case hclsyntax.TokenQuestion, hclsyntax.TokenBang, hclsyntax.TokenAnd, hclsyntax.TokenOr,
			hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
			hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
			hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			depth++
		}
		if depth+directives > maxNesting {
			return errTooDeep
		}
		previous = token.Type
	}
	return nil
}

var directiveDepth = map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}
