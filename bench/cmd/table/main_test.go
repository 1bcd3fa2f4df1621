package main

import (
	"strings"
	"testing"
)

const output = `BenchmarkPlan/plumb/list/1000-2 9 1 ns/op 2000000 cpu-ns/op 1000000 B/op
BenchmarkPlan/framework/list/1000-2 1 1 ns/op 800000000 cpu-ns/op 300000000 B/op
BenchmarkPlan/floor/list/1000-2 9 1 ns/op 1500000 cpu-ns/op 5 B/op
BenchmarkPlan/plumb/list/10000-2 9 1 ns/op 22000000 cpu-ns/op 10000000 B/op
BenchmarkServed/plumb/list/2000 1 2000000000 ns/op 100000000 cpu-ns/op
BenchmarkServed/framework/list/2000 1 7000000000 ns/op 5000000000 cpu-ns/op
`

func TestRatios(t *testing.T) {
	r, err := read(strings.NewReader(output + "PASS\n"))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"| Plan | list/1000 | 2 ms | 800 ms | 400x | 1.5 ms | 1 MB | 300 MB | 300x |",
		"| Plan | list | 2 ms | 22 ms | 11x | 10x |",
		"| Served | list/2000 | 100 ms | 5000 ms | 50x | 2000 ms | 7000 ms |",
	} {
		if got := r.markdown(); !strings.Contains(got, want) {
			t.Errorf("no row %s in\n%s", want, got)
		}
	}
}

func TestAFailedRunGivesNoTable(t *testing.T) {
	if _, err := read(strings.NewReader(output + "FAIL\n")); err == nil {
		t.Error("no error")
	}
}
