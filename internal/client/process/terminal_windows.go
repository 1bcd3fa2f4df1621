package process

import "syscall"

// On Windows every process group can read the console, so there is no borrower.
type borrower struct{ group int }

func newBorrower(*syscall.SysProcAttr) *borrower { return nil }

func (*borrower) giveBack()   {}
func (*borrower) close() bool { return false }
