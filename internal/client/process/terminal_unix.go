//go:build unix

package process

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// Only a terminal's foreground group may read it or change its modes. When a member of another group
// tries, the kernel stops that whole group. So each group has an idle shell in it, the witness, whose
// fate tells this process what the terminal has done to the group. If the witness is stopped, the
// group is made the foreground one and continued. Ctrl-C and Ctrl-Z then go to that group, and are
// passed on to this process's when they hit the witness.

const (
	shell = "/bin/sh"
	retry = 50 * time.Millisecond
)

// controlling returns this process's terminal, or nil.
var controlling = sync.OnceValue(func() *os.File {
	tty, _ := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	return tty
})

// loan says which group has the terminal, if this process's has not.
var loan struct {
	sync.Mutex
	holder *borrower
	modes  *term.State // as they were before
}

// borrower is a process group that may be lent the terminal.
type borrower struct {
	group       int
	tty         int
	input, feed *os.File // the witness reads input, and so ends when feed is closed or this process dies
	closing     chan struct{}
	done        chan struct{}
	interrupted bool
}

// newBorrower starts a group, and sets the attributes to join it. It returns nil if there is no terminal to lend.
func newBorrower(attributes *syscall.SysProcAttr) *borrower {
	if controlling() == nil {
		return nil
	}
	input, feed, err := os.Pipe()
	if err != nil {
		return nil
	}
	b := &borrower{tty: int(controlling().Fd()), input: input, feed: feed, closing: make(chan struct{}), done: make(chan struct{})}
	if b.group, err = b.startWitness(); err != nil {
		input.Close()
		feed.Close()
		return nil
	}
	attributes.Pgid = b.group
	go b.watch(b.group)
	return b
}

func (b *borrower) startWitness() (pid int, err error) {
	return syscall.ForkExec(shell, []string{shell, "-c", "read line"}, &syscall.ProcAttr{
		Files: []uintptr{b.input.Fd()}, Sys: &syscall.SysProcAttr{Setpgid: true, Pgid: b.group},
	})
}

func (b *borrower) watch(witness int) {
	defer close(b.done)
	for {
		var status syscall.WaitStatus
		_, err := syscall.Wait4(witness, &status, syscall.WUNTRACED, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil || status.Exited():
			return
		case status.Signaled():
			b.passOn(status.Signal())
			if status.Signal() == syscall.SIGKILL {
				return
			}
			if witness, err = b.startWitness(); err != nil { // the group is gone
				return
			}
		case status.StopSignal() == syscall.SIGTTIN || status.StopSignal() == syscall.SIGTTOU:
			b.borrow()
			_ = syscall.Kill(-b.group, syscall.SIGCONT)
		case status.StopSignal() == syscall.SIGTSTP:
			b.passOn(syscall.SIGTSTP)
			_ = syscall.Kill(-b.group, syscall.SIGCONT)
		default:
			_ = syscall.Kill(witness, syscall.SIGCONT)
		}
	}
}

// passOn sends this process's group a signal that the terminal sent to the borrower in its place.
func (b *borrower) passOn(signal syscall.Signal) {
	switch signal {
	case syscall.SIGINT, syscall.SIGQUIT, syscall.SIGHUP, syscall.SIGTSTP:
		if b.giveBack() {
			b.interrupted = b.interrupted || signal != syscall.SIGTSTP
			_ = syscall.Kill(0, signal)
		}
	}
}

// borrow waits until the group has the terminal, or has no more use for it. A job in the background
// stops meanwhile, as it would if the child were in its own group, so that the shell tells the user.
func (b *borrower) borrow() {
	for stopped := false; ; {
		settled, background := b.tryBorrow()
		if settled {
			return
		}
		if background && !stopped {
			stopped = true
			_ = syscall.Kill(0, syscall.SIGTTIN)
		}
		select {
		case <-b.closing:
			return
		case <-time.After(retry):
		}
	}
}

func (b *borrower) tryBorrow() (settled, background bool) {
	loan.Lock()
	defer loan.Unlock()
	foreground, err := b.foreground()
	modes, errModes := term.GetState(b.tty)
	switch holder := loan.holder; {
	case err != nil || errModes != nil || foreground == b.group: // without a terminal, the child's read fails
		return true, false
	case foreground == syscall.Getpgrp():
		loan.modes = modes
	case holder == nil || foreground != holder.group:
		return false, true
	case *modes != *loan.modes: // the holder is reading a password
		return false, false
	}
	if b.setForeground(b.group) != nil {
		return false, false
	}
	loan.holder = b
	return true, false
}

// giveBack reports whether the group had the terminal.
func (b *borrower) giveBack() bool {
	loan.Lock()
	defer loan.Unlock()
	if loan.holder != b {
		return false
	}
	loan.holder = nil
	if foreground, err := b.foreground(); err == nil && foreground == b.group && b.setForeground(syscall.Getpgrp()) == nil {
		_ = term.Restore(b.tty, loan.modes) // a prompt that was killed leaves the echo off
	}
	return true
}

func (b *borrower) foreground() (int, error) {
	group, err := unix.IoctlGetInt(b.tty, unix.TIOCGPGRP)
	return int(int32(group)), err
}

// setForeground has a child make the change. That needs SIGTTOU blocked, which Go does only between fork and exec.
func (b *borrower) setForeground(group int) error {
	cmd := exec.Command(shell, "-c", "")
	cmd.SysProcAttr = &syscall.SysProcAttr{Foreground: true, Pgid: group, Ctty: b.tty}
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // its work was done before it started
	return nil
}

func (b *borrower) close() (interrupted bool) {
	close(b.closing)
	b.feed.Close()
	<-b.done
	b.input.Close()
	b.giveBack()
	return b.interrupted
}
