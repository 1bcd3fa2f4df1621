package funcs

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/engine/syntax"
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

var hclLimits = syntax.Limits{Nesting: maxNesting, Operators: maxOperators}

// checkHCL refuses a template or tfvars that are too long or too deep to parse.
func checkHCL(lex func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics), src string) error {
	if len(src) > maxSource {
		return refuse(wholeCall, "the text is longer than the limit of %d MiB", maxSource>>20)
	}
	tokens, _ := lex([]byte(src), "", hcl.InitialPos)
	if breach := syntax.NewGauge(hclLimits).Measure(tokens, true); breach != nil {
		return refuse(wholeCall, "line %d of the text is past a limit. %s", breach.Subject.Start.Line, strings.TrimSuffix(breach.Detail, "."))
	}
	return nil
}
