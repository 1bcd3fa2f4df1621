package bench

import (
	"encoding/json"
	"fmt"
	"testing"
)

// BenchmarkPlan is a plan that finds no change.
func BenchmarkPlan(b *testing.B) {
	compare(b, func(c caller) { c.plan() }, func(b *testing.B, f fixture) {
		unpack(b, f.config)
		pack(b, unpack(b, f.state))
	})
}

// BenchmarkCreate is the plan of a new object, and its apply.
func BenchmarkCreate(b *testing.B) {
	compare(b, func(c caller) { c.create() }, func(b *testing.B, f fixture) {
		pack(b, unpack(b, f.config))
		unpack(b, f.config)
		pack(b, unpack(b, f.state))
	})
}

func BenchmarkValidate(b *testing.B) {
	compare(b, caller.validate, func(b *testing.B, f fixture) { unpack(b, f.config) })
}

func BenchmarkRead(b *testing.B) {
	compare(b, func(c caller) { c.read() }, func(b *testing.B, f fixture) { pack(b, unpack(b, f.state)) })
}

// BenchmarkUpgrade opens the stored JSON, as Terraform asks before every plan.
func BenchmarkUpgrade(b *testing.B) {
	compare(b, func(c caller) { c.upgrade() }, func(b *testing.B, f fixture) {
		var stored wireRuleset
		check(b, json.Unmarshal(f.stateJSON, &stored))
		pack(b, stored)
	})
}

// The framework has no unordered lists, and would take hours on a set of 10,000.
var sizes = []struct {
	shape            string
	compared, beyond []int
}{
	{"list", []int{100, 1000}, []int{10_000}},
	{"set", []int{100, 300}, []int{1000, 10_000}},
	{"unordered", nil, []int{1000, 10_000}},
	{"keyed", nil, []int{1000, 10_000}},
	{"optionalkey", nil, []int{1000, 10_000}},
	{"ignoreextra", nil, []int{1000, 10_000}},
	{"duplicates", nil, []int{1000, 10_000}},
}

// compare measures call on both providers, beside floor: the call's messages, only decoded into
// plain structs and encoded again.
func compare(b *testing.B, call func(caller), floor func(*testing.B, fixture)) {
	run := func(library, shape string, n int) {
		b.Run(fmt.Sprintf("%s/%s/%d", library, shape, n), func(b *testing.B) {
			f := newFixture(b, shape, n)
			if library == "floor" {
				measure(b, func() { floor(b, f) })
				return
			}
			c := newCaller(b, library, f)
			measure(b, func() { call(c) })
		})
	}
	for _, size := range sizes {
		for _, n := range size.compared {
			for _, library := range []string{"plumb", "framework", "floor"} {
				run(library, size.shape, n)
			}
		}
		for _, n := range size.beyond {
			run("plumb", size.shape, n)
		}
	}
}

const cpuUnit = "cpu-ns/op"

func measure(b *testing.B, operation func()) {
	b.ReportAllocs()
	before, _ := processCPU()
	for b.Loop() {
		operation()
	}
	if after, measured := processCPU(); measured {
		b.ReportMetric(float64(after-before)/float64(b.N), cpuUnit)
	}
}
