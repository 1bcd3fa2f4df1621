package docs_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// excerpt returns the lines that a from line names.
func excerpt(dir, source string) ([]string, error) {
	file, names, partial := strings.Cut(source, "#")
	path := filepath.Join(dir, file)
	text, err := os.ReadFile(path)
	switch {
	case err != nil:
		return nil, err
	case !isTested(path):
		return nil, fmt.Errorf("no test runs %s; name it or its directory in a test beside or above it", file)
	case !partial:
		return withoutMarks(splitLines(string(text))), nil
	}
	var parts []string
	for name := range strings.SplitSeq(names, ",") {
		part := region(text, name)
		switch {
		case part != "":
		case filepath.Ext(file) == ".go":
			part = declaration(text, name)
		default:
			part = archived(text, name)
		}
		if part == "" {
			return nil, fmt.Errorf("%s has no region, declaration or file named %s", file, name)
		}
		parts = append(parts, strings.TrimSpace(part))
	}
	return withoutMarks(splitLines(strings.Join(parts, "\n\n"))), nil
}

// isTested reports whether path is Go beside a test, or is named by a test in a directory above it.
func isTested(path string) bool {
	names := []string{filepath.Base(path), filepath.Base(filepath.Dir(path))}
	for dir, beside := filepath.Dir(path), true; ; dir, beside = filepath.Join(dir, ".."), false {
		tests, _ := filepath.Glob(filepath.Join(dir, "*_test.go"))
		for _, test := range tests {
			text, _ := os.ReadFile(test)
			named := func(name string) bool {
				return strings.Contains(string(text), name+`"`) || strings.Contains(string(text), name+"/")
			}
			if beside && filepath.Ext(path) == ".go" || slices.ContainsFunc(names, named) {
				return true
			}
		}
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); !os.IsNotExist(err) {
			return false
		}
	}
}

// mark returns the text of a line that is a comment such as "docs:end".
func mark(line string) string {
	if text := strings.TrimLeft(line, " \t/#"); strings.HasPrefix(text, "docs:") {
		return text
	}
	return ""
}

func withoutMarks(lines []string) []string {
	return slices.DeleteFunc(lines, func(line string) bool { return mark(line) != "" })
}

// region returns the marked lines, without the indentation of their mark.
func region(text []byte, name string) string {
	lines := splitLines(string(text))
	begin := slices.IndexFunc(lines, func(line string) bool { return mark(line) == "docs:begin "+name })
	if begin < 0 {
		return ""
	}
	indent := strings.TrimSuffix(lines[begin], strings.TrimLeft(lines[begin], " \t"))
	var body strings.Builder
	for _, line := range lines[begin+1:] {
		if mark(line) == "docs:end" {
			return body.String()
		}
		body.WriteString(strings.TrimPrefix(line, indent) + "\n")
	}
	return ""
}

// declaration returns the top-level declaration of Name or Type.Method, with its comment.
func declaration(text []byte, name string) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return ""
	}
	for _, decl := range file.Decls {
		var declared string
		var doc *ast.CommentGroup
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			declared, doc = decl.Name.Name, decl.Doc
			if decl.Recv != nil {
				declared = firstName(decl.Recv.List[0].Type) + "." + declared
			}
		case *ast.GenDecl:
			declared, doc = firstName(decl.Specs[0]), decl.Doc
		}
		if declared != name {
			continue
		}
		start := decl.Pos()
		if doc != nil {
			start = doc.Pos()
		}
		return string(text[start-file.FileStart : decl.End()-file.FileStart])
	}
	return ""
}

func firstName(node ast.Node) string {
	for n := range ast.Preorder(node) {
		if name, ok := n.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

func archived(text []byte, name string) string {
	for _, file := range txtar.Parse(text).Files {
		if file.Name == name {
			return string(file.Data)
		}
	}
	return ""
}

func TestExcerpt(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":    "",
		"a_test.go": `package a // runs "run.tf" and "run.txtar"`,
		"a.go":      "package a\n\n// T is.\ntype T[E any] int\n\nfunc (*T[E]) M() {\n\t// docs:begin body\n\tif true {\n\t\treturn\n\t}\n\t// docs:end\n}\n",
		"run.tf":    "a = 1\r\n# docs:begin b\r\nb = 2\r\n# docs:end\r\n# docs:begin open\r\n",
		"run.txtar": "script\n-- main.tf --\nc = 3\n",
		"idle.tf":   "d = 4\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const refused = ""
	for source, want := range map[string]string{
		"a.go#T,T.M":        "// T is.\ntype T[E any] int\n\nfunc (*T[E]) M() {\n\tif true {\n\t\treturn\n\t}\n}",
		"a.go#body":         "if true {\n\treturn\n}",
		"run.tf":            "a = 1\nb = 2",
		"run.tf#b":          "b = 2",
		"run.txtar#main.tf": "c = 3",
		"a.go#M":            refused,
		"run.tf#open":       refused,
		"idle.tf":           refused,
		"absent.go":         refused,
	} {
		lines, err := excerpt(dir, source)
		if got := strings.Join(lines, "\n"); got != want || (err != nil) != (want == refused) {
			t.Errorf("%s: got %q, %v; want %q", source, got, err, want)
		}
	}
}
