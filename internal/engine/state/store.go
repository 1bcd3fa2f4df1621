package state

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/plumb-tf/plumb/internal/engine/privatefile"
)

// Options say how a [Store] is opened.
type Options struct {
	NoLock      bool
	LockTimeout time.Duration
	Operation   string // shown to whoever finds the state locked
	Waiting     func() // called once if the lock has to be waited for
	Backup      string // where the state is copied before it first changes; empty for nowhere
}

// file is the part of [os.File] that can fail on a bad disk.
type file interface {
	io.WriterAt
	io.Closer
	Truncate(size int64) error
	Sync() error
}

type opener func(path string, flag int) (file, error)

func openPrivate(path string, flag int) (file, error) {
	return os.OpenFile(path, flag, privatefile.Mode)
}

// Store is one state file, held for a command that may change it. Only Record is safe for concurrent use.
//
// At every moment the file either has each recorded edit or is marked, which makes Terraform and
// OpenTofu refuse it.
type Store struct {
	path    string
	options Options
	open    opener
	cost    func(size int) time.Duration
	lock    *lock // nil with NoLock
	stored  *stored
	found   *stored // as it was opened, until it is backed up
	journal *journal
	failed  bool // the last save did not finish, so the journal has to stay

	queue sync.Mutex // guards edits and batch
	edits []Edit     // recorded since the last save
	batch *batch     // waiting for its turn to be written

	writing    sync.Mutex // guards both files, and the rest
	lost       bool
	marked     bool
	mark       []byte      // fits the file's present content
	advanced   bool        // the file has had the next serial
	size       int         // about that of the state with the edits
	spentUntil time.Time   // how much of the past the rewrites have used as their share
	pause      *time.Timer // the catch-up that waits for a pause
}

// Open locks the state at path and reads it. A missing file is an empty state. If another
// program holds the lock, the error is a [*LockError].
func Open(ctx context.Context, path string, options Options) (*Store, error) {
	s := &Store{path: path, options: options, open: openPrivate, cost: rewriteCost}
	var err error
	if !options.NoLock {
		if s.lock, err = acquire(ctx, path, options); err != nil {
			return nil, err
		}
	}
	if s.stored, err = load(path); err != nil {
		s.lock.release()
		return nil, err
	}
	s.found = s.stored
	return s, nil
}

// State returns a copy of the state as it was opened or last saved.
func (s *Store) State() *State { return s.stored.state.Clone() }

// Warning is that of [Inspect].
func (s *Store) Warning() string { return s.stored.warning }

// Save makes next the stored state, under this store's lineage. The serial rises if it differs from
// the last. After an error, the next command finds either next or all that was recorded.
func (s *Store) Save(next *State) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.cancelCatchUp()
	next = next.Clone()
	s.number(next)
	err := s.replace(next)
	s.failed = err != nil
	return s.unwritable(err)
}

// number gives next its lineage and serial.
func (s *Store) number(next *State) {
	last := s.stored.state
	next.Lineage, next.Serial = cmp.Or(last.Lineage, uuid.NewString()), last.Serial
	if last.Lineage == "" || s.advanced || !Equal(last, next) {
		next.Serial++
	}
}

// replace writes next if the file differs from it, and ends the journal.
func (s *Store) replace(next *State) (err error) {
	if aside := s.stored.aside; aside != nil {
		if err := WriteFile(asidePath(s.path, aside), aside); err != nil {
			return err
		}
	}
	c := s.stored.content
	if s.stored.behind || len(s.edits) > 0 || next.Serial != s.stored.state.Serial {
		if c, err = s.write(next); err != nil {
			return err
		}
	}
	s.closeJournal()
	s.stored, s.edits = &stored{state: next, content: c, warning: s.stored.warning}, nil
	s.lost, s.advanced = false, false
	if err := os.Remove(journalPath(s.path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (s *Store) write(next *State) (content, error) {
	c, err := encodeContent(next)
	if err != nil {
		return c, err
	}
	if err := s.backUp(next); err != nil {
		return c, err
	}
	if err := os.MkdirAll(filepath.Dir(s.path), 0o755); err != nil {
		return c, err
	}
	if err := s.appendSnapshot(c); err != nil {
		return c, err
	}
	if err := writeMarked(s.open, s.path, c, s.marked); err != nil {
		return c, err
	}
	return c, s.unmark(c)
}

// backUp copies the state as it was found, before next first changes it.
func (s *Store) backUp(next *State) (err error) {
	found := s.found
	if found == nil || s.options.Backup == "" || next.Serial == found.state.Serial && found.warning == "" {
		return nil
	}
	if found.behind && found.warning == "" {
		err = WriteFile(s.options.Backup, found.state)
	} else if len(bytes.TrimSpace(found.data)) > 0 {
		err = privatefile.Write(s.options.Backup, found.data)
	}
	if err == nil {
		s.found = nil
	}
	return err
}

// appendSnapshot goes on with the journal if the file depends on it, and else starts a new one.
func (s *Store) appendSnapshot(c content) (err error) {
	if s.journal == nil {
		var length int64
		if s.stored.behind {
			length = s.stored.journal.length
		}
		s.journal, err = openJournal(s.open, journalPath(s.path), length, baseJSON{s.stored.state.Lineage, s.stored.state.Serial})
		if err != nil {
			return err
		}
	}
	return s.journal.appendSnapshot(c)
}

// unmark follows writeMarked. The journal learns first, so that it is never replayed over the work
// of a program that has read the file.
func (s *Store) unmark(c content) error {
	if err := s.journal.append(savedRecord, []byte("{}")); err != nil {
		return err
	}
	s.marked = false
	return writeStart(s.open, s.path, c.start[:len(markFor(c.start))])
}

func (s *Store) closeJournal() {
	if s.journal != nil {
		s.journal.file.Close()
		s.journal = nil
	}
}

func (s *Store) unwritable(err error) error {
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", s.path, err)
	}
	return nil
}

// Close folds the journal into the state file, and releases the lock. Without the lock, a journal
// that it only read is left alone: it may be that of a running command.
func (s *Store) Close() error {
	defer s.lock.release()
	defer s.closeJournal()
	switch {
	case s.failed:
	case len(s.edits) > 0:
		next := s.State()
		next.Apply(s.edits...)
		return s.Save(next)
	case s.journal != nil, s.stored.journal != nil && s.lock != nil:
		return s.unwritable(s.replace(s.stored.state))
	}
	return nil
}

// WriteFile writes a state to a file of its own, with neither lock nor journal.
func WriteFile(path string, s *State) error {
	data, err := Encode(s)
	if err != nil {
		return err
	}
	return privatefile.Write(path, data)
}
