package openapi

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// sumsFile tells which examples are as they were generated. Any other is the author's, or that of plumb learn.
// A comment in each would do the same, but it would show in the docs, and an edit beneath it would be lost.
const sumsFile = "examples/generated.sum"

// withUnixLines undoes what Git and editors do to a file on Windows.
func withUnixLines(content []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(content, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
}

func sum(content []byte) string {
	hash := sha256.Sum256(withUnixLines(content))
	return fmt.Sprintf("%x", hash[:8])
}

// IsGeneratedExample reports whether the example at a slash-separated path is as it was generated, and so is nobody's work.
func (p *Project) IsGeneratedExample(path string) bool {
	sums, _ := os.ReadFile(filepath.Join(p.Dir, sumsFile)) // without it, none is
	content, err := os.ReadFile(filepath.Join(p.Dir, path))
	return err == nil && decodeSums(sums)[path] == sum(content)
}

func encodeSums(examples map[string][]byte) []byte {
	text := []byte("# The examples that plumb generate keeps current. One that you edit is yours from then on.\n")
	for _, path := range slices.Sorted(maps.Keys(examples)) {
		text = fmt.Appendf(text, "%s %s\n", sum(examples[path]), path)
	}
	return text
}

func decodeSums(content []byte) map[string]string {
	sums := map[string]string{}
	for line := range strings.Lines(string(content)) {
		if words := strings.Fields(line); len(words) == 2 && fs.ValidPath(words[1]) && strings.HasPrefix(words[1], "examples/") {
			sums[words[1]] = words[0]
		}
	}
	return sums
}
