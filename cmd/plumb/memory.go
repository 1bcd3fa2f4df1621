package main

import (
	"os"
	"runtime/debug"
)

// ballast counts as live memory, so that a small heap is not collected all the time. It is never touched, and so takes none.
var ballast []byte //nolint:unused // being reachable is its use

// collectSooner lets the heap grow by a third between collections, where Go lets it double.
func collectSooner() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, 32<<20)
		debug.SetGCPercent(33)
	}
}
