package client

import (
	"io"
	"testing"
	"testing/synctest"
)

func TestStderrOutlastsTheRequestForStdout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ended := newChild(nil, false), false
		go func() {
			_, _ = io.ReadAll(c.Stderr())
			ended = true
		}()
		synctest.Wait()
		if ended {
			t.Error("it ended before go-plugin had counted the reader of standard output")
		}
		close(c.greeted)
		c.Stdout()
		synctest.Wait()
		if !ended {
			t.Error("it does not end")
		}
	})
}
