package main

import (
	"fmt"
	"strings"
)

func (r results) markdown() string {
	calls := table("Call", "Input", "Plumb", "Framework", "Ratio", "Floor", "Plumb memory", "Framework memory", "Ratio")
	growth := table("Call", "Shape", "1,000", "10,000", "Growth", "Memory growth")
	processes := table("Benchmark", "Input", "Plumb CPU", "Framework CPU", "Ratio", "Plumb elapsed", "Framework elapsed")
	for _, at := range r.order {
		ours := r.figures[at]
		theirs, compared := r.figures[cell{at.call, "framework", at.input}]
		floor, inProcess := r.figures[cell{at.call, "floor", at.input}]
		switch {
		case compared && inProcess:
			calls += row(at.call, at.input, ms(ours.cpu), ms(theirs.cpu), ratio(theirs.cpu, ours.cpu), ms(floor.cpu),
				mb(ours.memory), mb(theirs.memory), ratio(theirs.memory, ours.memory))
		case compared:
			processes += row(at.call, at.input, ms(ours.cpu), ms(theirs.cpu), ratio(theirs.cpu, ours.cpu), ms(ours.wall), ms(theirs.wall))
		}
		if shape, large := strings.CutSuffix(at.input, "/10000"); large {
			small := r.figures[cell{at.call, "plumb", shape + "/1000"}]
			growth += row(at.call, shape, ms(small.cpu), ms(ours.cpu), ratio(ours.cpu, small.cpu), ratio(ours.memory, small.memory))
		}
	}
	return "\n" + calls + "\n" + growth + "\n" + processes
}

func table(headings ...string) string {
	return row(headings...) + "|---|---|" + strings.Repeat("--:|", len(headings)-2) + "\n"
}

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func ms(seconds float64) string { return rounded(seconds*1e3) + " ms" }
func mb(bytes float64) string   { return rounded(bytes/1e6) + " MB" }
func ratio(a, b float64) string { return rounded(a/b) + "x" }

func rounded(x float64) string {
	if x < 10 {
		return fmt.Sprintf("%.2g", x)
	}
	return fmt.Sprintf("%.0f", x)
}
