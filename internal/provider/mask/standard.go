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
	inProgress     sync.Map     // keyed by *[]string
	changes        atomic.Int64 // of inProgress
)

// StandardLog masks the lines of the package log, and so those of slog's default logger.
func StandardLog() {
	standardMasked.Store(true)
	log.SetOutput(&standardWriter{out: log.Writer()})
}

// track keeps secrets for the standard logger until ctx ends.
func track(ctx context.Context, secrets []string) {
	if standardMasked.Load() && len(secrets) > 0 {
		key := new(secrets)
		inProgress.Store(key, nil)
		changes.Add(1)
		context.AfterFunc(ctx, func() {
			inProgress.Delete(key)
			changes.Add(1)
		})
	}
}

// standardWriter keeps its mask for as long as the secrets stay the same.
type standardWriter struct {
	out io.Writer

	mu          sync.Mutex
	mask        Mask
	changes     int64
	environment *environment
}

func (w *standardWriter) Write(line []byte) (int, error) {
	_, err := io.WriteString(w.out, w.currentMask().Replace(string(line)))
	return len(line), err
}

func (w *standardWriter) currentMask() Mask {
	w.mu.Lock()
	defer w.mu.Unlock()
	changed, scan := changes.Load(), scanEnvironment()
	if changed == w.changes && scan == w.environment {
		return w.mask
	}
	var secrets []string
	for key := range inProgress.Range {
		secrets = append(secrets, *key.(*[]string)...)
	}
	w.mask, w.changes, w.environment = New(secrets), changed, scan
	return w.mask
}
