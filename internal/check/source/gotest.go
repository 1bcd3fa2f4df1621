package source

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"strconv"
	"strings"
)

// goStrings returns the configurations in a Go file: string literals, sums of them, and the formats of
// fmt.Sprintf. What only running the test would tell becomes a variable, which is named after the Go one.
func goStrings(code []byte) (all []snippet) {
	positions := token.NewFileSet()
	parsed, _ := parser.ParseFile(positions, "", code, parser.SkipObjectResolution) // what it could parse is of use
	e := goEvaluator{constants: map[string]ast.Expr{}}
	for _, declaration := range parsed.Decls {
		if general, ok := declaration.(*ast.GenDecl); ok && general.Tok == token.CONST {
			e.noteConstants(general)
		}
	}
	ast.Inspect(parsed, func(node ast.Node) bool {
		expression, _ := node.(ast.Expr)
		if _, isName := node.(*ast.Ident); isName || expression == nil {
			return true
		}
		text, known := e.text(expression)
		if !known {
			return true
		}
		// A format may be kept in a variable, or be filled in two steps.
		text = e.format(text, nil)
		if blockStart.MatchString(text) {
			all = append(all, snippet{positions.Position(node.Pos()).Line, text})
			return false
		}
		return true
	})
	return all
}

type goEvaluator struct {
	constants map[string]ast.Expr // the literals that the file's constants have
}

func (e goEvaluator) noteConstants(declaration *ast.GenDecl) {
	for _, spec := range declaration.Specs {
		constants := spec.(*ast.ValueSpec)
		for i, value := range constants.Values[:min(len(constants.Values), len(constants.Names))] {
			if _, ok := value.(*ast.BasicLit); ok {
				e.constants[constants.Names[i].Name] = value
			}
		}
	}
}

// text returns the value of an expression, and whether any of it is known.
func (e goEvaluator) text(expression ast.Expr) (string, bool) {
	switch x := expression.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(x.Value); err == nil {
			return text, true
		}
		return x.Value, true
	case *ast.Ident:
		if value := e.constants[x.Name]; value != nil {
			return e.text(value)
		}
		return x.Name, x.Name == "true" || x.Name == "false"
	case *ast.ParenExpr:
		return e.text(x.X)
	case *ast.BinaryExpr:
		if x.Op != token.ADD {
			return "", false
		}
		left, leftKnown := e.text(x.X)
		right, rightKnown := e.text(x.Y)
		if !leftKnown {
			left = "" // mostly the provider block, or blocks that are elsewhere in the file
		}
		if !rightKnown {
			right = variableAfter(left, goName(x.Y))
		}
		return left + right, leftKnown || rightKnown
	case *ast.CallExpr:
		if goName(x.Fun) == "Sprintf" && len(x.Args) > 0 {
			format, known := e.text(x.Args[0])
			return e.format(format, x.Args[1:]), known
		}
	}
	return "", false
}

var verb = regexp.MustCompile(`%%|%(?:\[(\d+)\])?(?:\.\d+)?([sqdtvfg])`)

// format is fmt.Sprintf for the verbs that configurations use.
func (e goEvaluator) format(format string, arguments []ast.Expr) string {
	var text strings.Builder
	from, next := 0, 0
	for _, match := range verb.FindAllStringSubmatchIndex(format, -1) {
		text.WriteString(format[from:match[0]])
		from = match[1]
		if match[4] < 0 {
			text.WriteString("%")
			continue
		}
		if match[2] >= 0 {
			index, _ := strconv.Atoi(format[match[2]:match[3]])
			next = max(index-1, 0)
		}
		value, name, known := "", fmt.Sprint("argument", next+1), false
		if next < len(arguments) {
			value, known = e.text(arguments[next])
			name = goName(arguments[next])
		}
		next++
		switch {
		case !known:
			value = variableAfter(text.String(), name)
		case format[match[4]] == 'q':
			value = strconv.Quote(value)
		}
		text.WriteString(value)
	}
	return text.String() + format[from:]
}

var endsInName = regexp.MustCompile(`[\w.]$`)

// variableAfter returns a reference to a variable, as it must be written after a text.
func variableAfter(text, name string) string {
	switch line := text[strings.LastIndex(text, "\n")+1:]; {
	case strings.TrimSpace(line) == "":
		return "" // it stands for whole arguments or blocks
	case blockStart.MatchString(line + "x"):
		return "test" // a label
	case (strings.Count(line, `"`)-strings.Count(line, `\"`))%2 == 1:
		return "${var." + name + "}"
	case endsInName.MatchString(line):
		return "test" // a part of a reference
	}
	return "var." + name
}

func goName(expression ast.Expr) string {
	switch x := expression.(type) {
	case *ast.Ident:
		return x.Name
	case *ast.SelectorExpr:
		return x.Sel.Name
	case *ast.CallExpr:
		return goName(x.Fun)
	}
	return "value"
}
