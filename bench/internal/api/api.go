// Package api holds what the two providers under comparison share.
package api

import (
	"math/rand/v2"
	"os"
	"strconv"
)

// Address is the address of both providers, so that each can read the other's state.
const Address = "example.com/plumb/bench"

// TypesVariable names the environment variable that tells a served provider how many more resource types to declare.
const TypesVariable = "BENCH_EXTRA_TYPES"

// ExtraTypes returns the number in TypesVariable, or zero.
func ExtraTypes() int {
	n, _ := strconv.Atoi(os.Getenv(TypesVariable))
	return n
}

// ExtraType names one of those types.
func ExtraType(i int) string { return "bench_extra_" + strconv.Itoa(i) }

// Assign returns the computed values that the service gives to the rule it was sent at position i.
func Assign(i int) (id, etag string) {
	serial := strconv.Itoa(i)
	return "rule-" + serial, "etag-" + serial
}

// Shuffle reorders rules as a service that keeps no order would, the same way on every run.
func Shuffle[T any](rules []T) {
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(rules), func(i, j int) { rules[i], rules[j] = rules[j], rules[i] })
}
