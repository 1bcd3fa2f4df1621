package generate

import (
	"go/scanner"
	"go/token"
	"path"
	"strconv"
	"strings"
)

// imports returns the declaration that a file's body needs. It goes by tokens, as a description may mention any package.
func imports(body []byte) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(body)), body, nil, 0)
	used, previous := map[string]bool{}, ""
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		if kind == token.PERIOD {
			used[previous] = true
		}
		previous = text
	}
	var lines []string
	for _, pkg := range []string{"encoding/json", "reflect", "slices", "strings", "", "github.com/plumb-tf/plumb", "github.com/plumb-tf/plumb/rest"} {
		if pkg == "" {
			lines = append(lines, "")
		} else if used[path.Base(pkg)] {
			lines = append(lines, strconv.Quote(pkg))
		}
	}
	if len(lines) == 1 {
		return ""
	}
	return "import (\n" + strings.TrimSpace(strings.Join(lines, "\n")) + "\n)\n"
}
