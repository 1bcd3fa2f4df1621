// Package docs_test keeps the manual true. It checks the Markdown files in docs/, in its folders and at the root.
//
// Each Go or HCL block is a copy of code that tests compile and run, and the line above its fence
// says where that code is, relative to the Markdown file:
//
//	<!-- from: snippets/notes/main.go -->                 a whole file
//	<!-- from: snippets/notes/note.go#Note,Note.Describe -->  Go declarations, with their comments
//	<!-- from: ../some_test.go#setup -->                  the lines between "docs:begin setup" and "docs:end"
//	<!-- from: testdata/tutorial.txtar#main.tf -->        one file of a txtar archive
//
// The marks of a region are comments on lines of their own. To add a block, write the from line and
// an empty fence, and fill it in with
//
//	go test ./docs -run TestBlocks -update
//
// Blocks in other languages, such as sh and text, need no source, and are held to one if they name it.
// Relative links must lead to a file, and their fragments to a heading.
package docs_test

import (
	"flag"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite each block from its source")

// eachPage runs check on every page of the manual.
func eachPage(t *testing.T, check func(t *testing.T, path string, p page)) {
	paths, _ := filepath.Glob("*.md")
	inFolders, _ := filepath.Glob("*/*.md")
	atRoot, _ := filepath.Glob("../*.md")
	for _, path := range slices.Concat(paths, inFolders, atRoot) {
		t.Run(filepath.ToSlash(path), func(t *testing.T) {
			p, err := readPage(path)
			if err != nil {
				t.Fatal(err)
			}
			check(t, path, p)
		})
	}
}

func TestBlocks(t *testing.T) {
	eachPage(t, func(t *testing.T, path string, p page) {
		lines := slices.Clone(p.lines)
		for _, b := range slices.Backward(p.blocks) {
			if b.source == "" {
				if b.isCode() {
					t.Errorf("%s:%d: no test runs this code; put <!-- from: FILE#NAME --> on the line above it", path, b.start)
				}
				continue
			}
			want, err := excerpt(filepath.Dir(path), b.source)
			switch {
			case err != nil:
				t.Errorf("%s:%d: %v", path, b.start, err)
			case *update:
				lines = slices.Replace(lines, b.start, b.start+len(b.body), b.indented(want)...)
			case !slices.Equal(b.body, b.indented(want)):
				t.Errorf("%s:%d: the block differs from %s; run go test ./docs -run TestBlocks -update", path, b.start, b.source)
			}
		}
		if !slices.Equal(lines, p.lines) {
			if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestLinks(t *testing.T) {
	eachPage(t, func(t *testing.T, path string, p page) {
		for _, link := range p.links {
			target, err := url.Parse(link)
			if err != nil {
				t.Error(err)
				continue
			}
			if target.IsAbs() {
				continue
			}
			file := path
			if target.Path != "" {
				file = filepath.Join(filepath.Dir(path), target.Path)
			}
			if _, err := os.Stat(file); err != nil {
				t.Errorf("%s links to %s: %v", path, link, err)
			} else if target.Fragment != "" && filepath.Ext(file) == ".md" {
				if linked, _ := readPage(file); !slices.Contains(linked.anchors, target.Fragment) {
					t.Errorf("%s links to %s, which is not a heading", path, link)
				}
			}
		}
	})
}

func TestEveryPageIsInTheContents(t *testing.T) {
	contents, err := readPage("README.md")
	if err != nil {
		t.Fatal(err)
	}
	eachPage(t, func(t *testing.T, path string, _ page) {
		isManual := filepath.IsLocal(path) && path != "README.md"
		if isManual && !slices.Contains(contents.links, filepath.ToSlash(path)) {
			t.Errorf("docs/README.md does not link to %s", path)
		}
	})
}
