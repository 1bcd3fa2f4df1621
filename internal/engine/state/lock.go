package state

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"time"

	"github.com/google/uuid"

	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/engine/privatefile"
)

const (
	lockRetry  = 50 * time.Millisecond
	maxReopens = 1000
)

var (
	errHeld     = errors.New("another program holds the lock")
	errUnstable = errors.New("its file system gives it a new identity each time that it is opened")
)

// Holder says who has a lock, in the form that Terraform and OpenTofu write and show.
type Holder struct {
	ID, Operation, Info, Who, Version string
	Created                           time.Time
	Path                              string
}

// LockError says that a state could not be locked.
type LockError struct {
	Path   string
	Holder *Holder // nil if it is not known
	Err    error
}

func (e *LockError) Unwrap() error { return e.Err }

func (e *LockError) Error() string {
	if !errors.Is(e.Err, errHeld) {
		return fmt.Sprintf("%s cannot be locked: %v. If nothing else uses this state, pass -lock=false", e.Path, e.Err)
	}
	who := "another program"
	if h := e.Holder; h != nil {
		who = fmt.Sprintf("%s since %s, for %s (lock ID %s)", h.Who, h.Created.Format(time.RFC3339), h.Operation, h.ID)
	}
	return fmt.Sprintf("%s is locked by %s. The lock ends with its process: wait for that, or pass -lock-timeout=1m to have Plumb wait", e.Path, who)
}

type lock struct {
	file    *os.File
	created bool
}

func holderPath(path string) string {
	dir, name := filepath.Split(path)
	if name != "" && name[0] == '.' {
		name = name[1:]
	}
	return filepath.Join(dir, "."+name+".lock.info")
}

func acquire(ctx context.Context, path string, options Options) (*lock, error) {
	ctx, cancel := context.WithTimeout(ctx, options.LockTimeout)
	defer cancel()
	for attempt := 0; ; attempt++ {
		l, err := tryLock(path, os.SameFile)
		if err == nil {
			announce(path, options.Operation)
			return l, nil
		}
		if !errors.Is(err, errHeld) || ctx.Err() != nil {
			refusal := &LockError{Path: path, Err: err}
			if data, err := os.ReadFile(holderPath(path)); err != nil || json.Unmarshal(data, &refusal.Holder) != nil {
				refusal.Holder = nil
			}
			return nil, refusal
		}
		if attempt == 0 && options.Waiting != nil {
			options.Waiting()
		}
		select {
		case <-ctx.Done():
		case <-time.After(lockRetry):
		}
	}
}

func tryLock(path string, same func(a, b fs.FileInfo) bool) (*lock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	for range maxReopens {
		_, err := os.Lstat(path)
		created := errors.Is(err, fs.ErrNotExist)
		f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, privatefile.Mode)
		if err != nil {
			return nil, err
		}
		locked, err := f.Stat()
		if err == nil {
			err = lockFile(f)
		}
		if err != nil {
			f.Close()
			return nil, err
		}
		// The last holder removes a file that it left empty, and a lock on that one excludes nobody.
		if named, err := os.Stat(path); err == nil && same(locked, named) {
			return &lock{f, created}, nil
		}
		f.Close()
	}
	return nil, errUnstable
}

// announce tells others who holds the lock. The lock holds without it, as it must on a full disk.
func announce(path, operation string) {
	host, _ := os.Hostname()
	who := "@" + host
	if current, err := user.Current(); err == nil {
		who = current.Username + who
	}
	data, _ := json.Marshal(Holder{uuid.NewString(), operation, "plumb", who, contract.TerraformVersion, time.Now().UTC(), path})
	_ = os.WriteFile(holderPath(path), data, privatefile.Mode)
}

func (l *lock) release() {
	if l == nil {
		return
	}
	path := l.file.Name()
	os.Remove(holderPath(path))
	info, err := l.file.Stat()
	unlockFile(l.file, l.created && err == nil && info.Size() == 0)
}
