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
type Store struct {
	path    string
	options Options
	open    opener
	lock    *lock // nil with NoLock
	stored  *stored
	backup  []byte // the file as it was found, until it is copied
	journal *journal
	failed  bool // the last save did not finish, so the journal has to stay

	queue   sync.Mutex // guards edits and batch
	edits   []Edit     // recorded since the last save
	batch   *batch     // waiting for its turn to be written
	writing sync.Mutex // guards the journal and lost
	lost    bool
}

// batch is the records that share one write to the disk.
type batch struct {
	entries [][]byte
	done    chan struct{}
	err     error
}

// Open locks the state at path and reads it. A missing file is an empty state. If another
// program holds the lock, the error is a [*LockError].
func Open(ctx context.Context, path string, options Options) (*Store, error) {
	s := &Store{path: path, options: options, open: openPrivate}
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
	s.backup = s.stored.data
	return s, nil
}

// State returns a copy of the state as it was opened or last saved.
func (s *Store) State() *State { return s.stored.state.Clone() }

// Warning is that of [Inspect].
func (s *Store) Warning() string { return s.stored.warning }

// Begin saves the state that the edits to come are relative to, and makes sure that they can be recorded.
func (s *Store) Begin(base *State) error {
	if err := s.Save(base); err != nil {
		return err
	}
	if err := s.startJournal(); err != nil {
		return s.unwritable(err)
	}
	return s.unwritable(s.journal.reserve())
}

func (s *Store) startJournal() (err error) {
	if s.journal != nil {
		return nil
	}
	var length int64
	if left := s.stored.journal; left != nil {
		length = left.length
	}
	s.journal, err = openJournal(s.open, journalPath(s.path), length, baseJSON{s.stored.state.Lineage, s.stored.state.Serial})
	return err
}

// Record returns once the edits are on the disk, all or none. It follows [Store.Begin]. After an
// error no more operations should start; those under way are still recorded, in room kept for them.
func (s *Store) Record(edits ...Edit) error {
	if s.journal == nil {
		return errors.New("an operation was recorded before the journal was begun")
	}
	entries := make([][]byte, len(edits))
	for i, edit := range edits {
		var err error
		if entries[i], err = encodeEdit(edit, s.stored.state.Objects[edit.Addr]); err != nil {
			return fmt.Errorf("%s cannot be stored: %w", edit.Addr, err)
		}
	}
	s.queue.Lock()
	leads := s.batch == nil
	if leads {
		s.batch = &batch{done: make(chan struct{})}
	}
	b := s.batch
	b.entries, s.edits = append(b.entries, entries...), append(s.edits, edits...)
	s.queue.Unlock()
	if leads {
		s.commit(b)
	}
	<-b.done
	return b.err
}

func (s *Store) commit(b *batch) {
	defer close(b.done)
	s.writing.Lock()
	defer s.writing.Unlock()
	s.queue.Lock()
	s.batch = nil
	s.queue.Unlock()
	err := s.journal.append(editsRecord, fmt.Appendf(nil, "[%s]", bytes.Join(b.entries, []byte(","))))
	if s.lost = s.lost || err != nil; err == nil {
		err = s.journal.reserve()
	}
	b.err = s.unwritable(err)
}

// Lost reports whether a recorded edit is neither in the journal nor in the state file.
func (s *Store) Lost() bool { return s.lost }

// Save makes next the stored state, under this store's lineage. The serial rises if it differs from
// the last. After an error, the next command finds either next or all that was recorded.
func (s *Store) Save(next *State) error {
	last := s.stored.state
	next = next.Clone()
	next.Lineage, next.Serial = cmp.Or(last.Lineage, uuid.NewString()), last.Serial
	if last.Lineage == "" || !Equal(last, next) {
		next.Serial++
	}
	err := s.replace(next)
	s.failed = err != nil
	return s.unwritable(err)
}

// replace writes next if the file differs from it, and ends the journal.
func (s *Store) replace(next *State) error {
	if aside := s.stored.aside; aside != nil {
		if err := WriteFile(asidePath(s.path, aside), aside); err != nil {
			return err
		}
	}
	if s.stored.behind || next.Serial != s.stored.state.Serial {
		if err := s.write(next); err != nil {
			return err
		}
	}
	s.closeJournal()
	if err := os.Remove(journalPath(s.path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	s.stored, s.edits, s.lost = &stored{state: next, warning: s.stored.warning}, nil, false
	return nil
}

func (s *Store) write(next *State) error {
	data, err := Encode(next)
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(s.backup)) > 0 && s.options.Backup != "" {
		if err := privatefile.Write(s.options.Backup, s.backup); err != nil {
			return err
		}
	}
	s.backup = nil
	if err := os.MkdirAll(filepath.Dir(s.path), 0o755); err != nil {
		return err
	}
	if err := s.startJournal(); err != nil {
		return err
	}
	if err := s.journal.append(snapshotRecord, oneLine(data)); err != nil {
		return err
	}
	return overwrite(s.open, s.path, data)
}

func (s *Store) closeJournal() {
	if s.journal != nil {
		s.journal.file.Close()
		s.stored.journal, s.journal = &history{length: s.journal.end}, nil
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
