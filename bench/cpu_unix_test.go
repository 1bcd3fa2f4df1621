//go:build unix

package bench

import (
	"syscall"
	"time"
)

// processCPU returns the CPU time that this process has used, the garbage collector's included.
func processCPU() (time.Duration, bool) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err == nil
}
