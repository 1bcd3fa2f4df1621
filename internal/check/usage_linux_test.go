package check_test

import (
	"syscall"
	"time"
)

func usage() resources {
	var self, children syscall.Rusage
	_, _ = syscall.Getrusage(syscall.RUSAGE_SELF, &self), syscall.Getrusage(syscall.RUSAGE_CHILDREN, &children)
	return resources{time.Duration(self.Utime.Nano() + self.Stime.Nano() + children.Utime.Nano() + children.Stime.Nano()), int64(self.Maxrss) >> 10} //nolint:unconvert // 32 bits on some machines
}
