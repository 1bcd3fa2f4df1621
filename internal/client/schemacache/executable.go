package schemacache

import (
	"bufio"
	"bytes"
	"os"
)

// servesItself reports whether an executable has the protocol's service built in. A script or a launcher
// stays the same while the program behind it changes. Go's build information would say so more quickly,
// but it cannot be read once a packager has patched the file.
func servesItself(executable string) bool {
	file, err := os.Open(executable)
	if err != nil {
		return false
	}
	defer file.Close()
	const window = 1 << 20
	reader, call := bufio.NewReaderSize(file, window), []byte(".Provider/PlanResourceChange")
	if start, _ := reader.Peek(2); string(start) == "#!" {
		return false
	}
	for {
		part, err := reader.Peek(window)
		if found := bytes.Contains(part, call); found || err != nil {
			return found
		}
		_, _ = reader.Discard(window - len(call))
	}
}
