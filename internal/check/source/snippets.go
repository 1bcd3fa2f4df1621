package source

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/workspace"
)

// snippet is HCL that starts at a line of a file.
type snippet struct {
	line int
	text string
}

var fence = regexp.MustCompile("^[ \t>]*(```+|~~~+)[ \t]*([\\w-]*)")

// fenced returns the code blocks of a Markdown page that may be HCL.
func fenced(page string) (all []snippet) {
	var opening []string
	var code strings.Builder
	start := 0
	// A page may end without closing its last block.
	for i, line := range slices.Collect(strings.Lines(strings.TrimPrefix(page, "\ufeff") + "\n```\n~~~")) {
		switch match := fence.FindStringSubmatch(line); {
		case opening == nil && match != nil:
			opening, start = match, i+2
			code.Reset()
		case opening != nil && match != nil && match[2] == "" && strings.HasPrefix(match[1], opening[1]):
			if slices.Contains([]string{"", "hcl", "terraform", "tf", "hcl-terraform", "opentofu", "tofu"}, strings.ToLower(opening[2])) && blockStart.MatchString(code.String()) {
				all = append(all, snippet{start, code.String()})
			}
			opening = nil
		case opening != nil:
			code.WriteString(line)
		}
	}
	return all
}

var (
	blockStart = regexp.MustCompile(`(?m)^[ \t\x{feff}]*(?:(resource|data|ephemeral)[ \t]+"?([\w-]+)"?[ \t]+"?([^\s"{]+)|(?:variable|provider|module|output)[ \t]+"[^"\n]*"[ \t]*\{|(?:locals|terraform)[ \t]*\{)`)
	// Docs write dots for the arguments that they leave out.
	ellipsis = regexp.MustCompile(`(?m)^[ \t]*[\[(<]?(?:\.\.\.+|…)[\])>]?[ \t]*\r?$`)
)

// parseEach parses a text. If it has errors, it parses each block by itself, so that a bad one costs no other.
func parseEach(file string, s snippet) (all []Found) {
	declared, diags := Parse(file, s.line, s.text)
	for _, d := range declared {
		all = append(all, Found{Declaration: d})
	}
	if !diags.HasErrors() {
		return all
	}
	text := ellipsis.ReplaceAllString(s.text, "")
	starts := blockStart.FindAllStringSubmatchIndex(text, -1)
	if len(starts) == 0 {
		return []Found{{Declaration: Declaration{File: file}, Err: errors.New(workspace.Describe(diags[:1]))}}
	}
	line, from := s.line, 0
	for i, start := range starts {
		line, from = line+strings.Count(text[from:start[0]], "\n"), start[0]
		block := text[start[0]:]
		if i+1 < len(starts) {
			block = text[start[0]:starts[i+1][0]]
		}
		declared, diags := Parse(file, line, block)
		if end := strings.LastIndex(block, "}"); diags.HasErrors() && end >= 0 {
			declared, diags = Parse(file, line, block[:end+1]) // without the prose or the commands after it
		}
		for _, d := range declared {
			all = append(all, Found{Declaration: d})
		}
		if diags.HasErrors() {
			address := strings.TrimPrefix(string(blockStart.ExpandString(nil, "$1.$2.$3", text, start)), "resource.")
			all = append(all, Found{Declaration: Declaration{File: file, Line: line, Address: address}, Err: errors.New(workspace.Describe(diags[:1]))})
		}
	}
	return all
}
