package mask

import (
	"context"
	"io"
	"log"
	"sync"
	"sync/atomic"
)

// The standard logger has no context, so its lines are searched for the secrets of every call in progress.
var (
	standardMasked atomic.Bool
	inProgress     sync.Map // keyed by *[]string
)

// StandardLog masks the lines of the package log, and so those of slog's default logger.
func StandardLog() {
	standardMasked.Store(true)
	log.SetOutput(standardWriter{log.Writer()})
}

// track keeps secrets for the standard logger until ctx ends.
func track(ctx context.Context, secrets []string) {
	if standardMasked.Load() && len(secrets) > 0 {
		key := new(secrets)
		inProgress.Store(key, nil)
		context.AfterFunc(ctx, func() { inProgress.Delete(key) })
	}
}

type standardWriter struct{ out io.Writer }

func (w standardWriter) Write(line []byte) (int, error) {
	var secrets []string
	for key := range inProgress.Range {
		secrets = append(secrets, *key.(*[]string)...)
	}
	_, err := io.WriteString(w.out, New(secrets).Replace(string(line)))
	return len(line), err
}
