// Command table turns the output of this module's benchmarks, on its standard input, into Markdown tables.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
)

func main() {
	results, err := read(io.TeeReader(os.Stdin, os.Stderr))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(results.markdown())
}

// figures are in seconds and bytes for one operation.
type figures struct{ wall, cpu, memory float64 }

// cell names the benchmark Call/library/input, where an input is such as list/1000.
type cell struct{ call, library, input string }

type results struct {
	order   []cell // of Plumb's cells
	figures map[cell]figures
}

func read(output io.Reader) (results, error) {
	r := results{figures: map[cell]figures{}}
	text, err := io.ReadAll(output)
	if err != nil {
		return r, err
	}
	if !slices.Contains(strings.Fields(string(text)), "PASS") {
		return r, errors.New("the benchmarks did not pass")
	}
	reader := benchfmt.NewReader(bytes.NewReader(text), "input")
	for reader.Scan() {
		result, ok := reader.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		withoutProcessors, _, _ := strings.Cut(result.Name.String(), "-")
		call, rest, _ := strings.Cut(withoutProcessors, "/")
		library, input, _ := strings.Cut(rest, "/")
		seconds, _ := result.Value("sec/op")
		cpuSeconds, _ := result.Value("cpu-sec/op")
		memory, _ := result.Value("B/op")
		at := cell{call, library, input}
		if library == "plumb" && !slices.Contains(r.order, at) {
			r.order = append(r.order, at)
		}
		r.figures[at] = figures{seconds, cpuSeconds, memory}
	}
	return r, reader.Err()
}
