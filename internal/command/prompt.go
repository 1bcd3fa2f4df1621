package command

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"golang.org/x/term"
)

func (r *run) mayAsk() bool {
	allowed, err := strconv.ParseBool(r.env.Getenv("TF_INPUT"))
	return !r.NoInput && !r.JSON && (allowed || err != nil)
}

// ask shows a question and waits for a line, or for an interrupt.
func (r *run) ask(question string, secret bool) (string, error) {
	r.flush()
	r.view.Message(question)
	if _, err := io.WriteString(r.env.Stdout, "\n  Enter a value: "); err != nil {
		return "", err
	}
	defer io.WriteString(r.env.Stdout, "\n") //nolint:errcheck // the next write reports it
	fd, ok := terminal(r.env.Stdin)
	if !ok || !secret {
		return r.readLine()
	}
	if before, err := term.GetState(fd); err == nil {
		defer term.Restore(fd, before) //nolint:errcheck // an interrupt would leave the echo off
	}
	return r.await(func() (string, error) {
		line, err := term.ReadPassword(fd)
		return string(line), err
	})
}

// readLine takes no more from stdin than its line, as the rest may be for the next question.
func (r *run) readLine() (string, error) {
	if r.env.Stdin == nil {
		return "", io.EOF
	}
	return r.await(func() (string, error) {
		var line []byte
		for next := make([]byte, 1); ; line = append(line, next[0]) {
			_, err := io.ReadFull(r.env.Stdin, next)
			if err == nil && next[0] == '\n' || errors.Is(err, io.EOF) && len(line) > 0 {
				return strings.TrimSuffix(string(line), "\r"), nil
			} else if err != nil {
				return "", err
			}
		}
	})
}

func (r *run) await(read func() (string, error)) (string, error) {
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return line, err
	case <-r.ctx.Done():
		return "", errors.New("interrupted")
	}
}
