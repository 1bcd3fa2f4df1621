package docs_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// page is as much of a Markdown file as the tests look at.
type page struct {
	lines   []string
	blocks  []block
	links   []string
	anchors []string
}

// block is a fenced block. Its body starts at lines[start], so start is also its fence's line number.
type block struct {
	language, source, indent string
	start                    int
	body                     []string
}

var (
	fenceLine   = regexp.MustCompile("^(\\s*)(```+|~~~+)\\s*(\\w*)")
	sourceLine  = regexp.MustCompile(`^\s*<!-- from: (\S+) -->$`)
	headingLine = regexp.MustCompile(`^#+ (.*)`)
	linkTarget  = regexp.MustCompile(`\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: (\S+)`)
	codeSpan    = regexp.MustCompile("`[^`]*`")
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
	goOrHCL     = regexp.MustCompile(`^\s*(package \w+$|func .*\{|type \w+ struct|\w+( "[^"]+")* \{$)`)
)

func (b block) isCode() bool {
	if b.language == "" {
		return slices.ContainsFunc(b.body, goOrHCL.MatchString)
	}
	return slices.Contains([]string{"go", "golang", "hcl", "terraform", "tf"}, strings.ToLower(b.language))
}

func (b block) indented(lines []string) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		if line != "" {
			lines[i] = b.indent + line
		}
	}
	return lines
}

func splitLines(text string) []string {
	return strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
}

func readPage(path string) (page, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return page{}, err
	}
	return parsePage(string(text))
}

func parsePage(text string) (page, error) {
	p := page{lines: splitLines(text)}
	source := ""
	for i := 0; i < len(p.lines); i++ {
		line := p.lines[i]
		if fence := fenceLine.FindStringSubmatch(line); fence != nil {
			rest := p.lines[i+1:]
			length := slices.IndexFunc(rest, func(line string) bool { return strings.TrimSpace(line) == fence[2] })
			if length < 0 {
				return p, fmt.Errorf("the fence on line %d is never closed", i+1)
			}
			p.blocks = append(p.blocks, block{language: fence[3], source: source, indent: fence[1], start: i + 1, body: rest[:length]})
			source, i = "", i+length+1
			continue
		}
		if from := sourceLine.FindStringSubmatch(line); from != nil {
			source = from[1]
		} else if source != "" && line != "" {
			return p, fmt.Errorf("line %d follows a from line, and is not a fence", i+1)
		}
		if heading := headingLine.FindStringSubmatch(line); heading != nil {
			p.anchors = append(p.anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
		}
		for _, link := range linkTarget.FindAllStringSubmatch(codeSpan.ReplaceAllString(line, ""), -1) {
			p.links = append(p.links, link[1]+link[2])
		}
	}
	return p, nil
}

func TestParsePage(t *testing.T) {
	p, err := parsePage("## Don't `Wait`\r\n[a](b.md#c) `f[T](x)`\n<!-- from: a.go#A -->\n```go\n[x](y)\n```\n~~~\nresource \"a\" \"b\" {\n~~~\n```\nplumb plan\n```\n")
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(p.anchors, p.links)
	for _, b := range p.blocks {
		got += fmt.Sprintf(" %d:%s:%t", b.start, b.source, b.isCode())
	}
	if want := "[dont-wait] [b.md#c] 4:a.go#A:true 7::true 10::false"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, text := range []string{"```go\nx", "<!-- from: a.go -->\nprose"} {
		if _, err := parsePage(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
