package state

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"time"
)

// batch is the records that share one write to the disk.
type batch struct {
	entries [][]byte
	done    chan struct{}
	err     error
}

// Begin saves the state that the edits to come are relative to, and makes sure that they can be recorded.
// To save memory, it puts the stored objects in base in place of their equals.
func (s *Store) Begin(base *State) error {
	base.shareObjects(s.stored.state)
	if err := s.Save(base); err != nil {
		return err
	}
	c := s.stored.content
	s.mark, s.size = markFor(c.start), c.size
	if err := s.appendSnapshot(c); err != nil {
		return s.unwritable(err)
	}
	return s.unwritable(s.journal.reserve())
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

// Lost reports whether a recorded edit is neither in the journal nor in the state file.
func (s *Store) Lost() bool { return s.lost }

func (s *Store) commit(b *batch) {
	defer close(b.done)
	s.writing.Lock()
	defer s.writing.Unlock()
	var markErr error
	if !s.marked {
		markErr = writeStart(s.open, s.path, s.mark)
		s.marked = markErr == nil
	}
	s.queue.Lock()
	s.batch = nil
	s.queue.Unlock()
	payload := fmt.Appendf(nil, "[%s]", bytes.Join(b.entries, []byte(",")))
	s.size += len(payload)
	err := s.journal.append(editsRecord, payload)
	s.lost = s.lost || err != nil
	if err == nil {
		err = s.journal.reserve()
	}
	b.err = s.unwritable(cmp.Or(err, markErr))
	if b.err == nil {
		s.scheduleCatchUp()
	}
}

// rewriteCost is the time that a rewrite of the state file is reckoned to take.
func rewriteCost(size int) time.Duration {
	const bytesPerMillisecond = 80 << 10
	return time.Duration(2+size/bytesPerMillisecond) * time.Millisecond
}

// scheduleCatchUp brings the state file up to date at once, if that keeps rewrites to a small share
// of the time. Otherwise it waits for a pause of several rewrites. Either way the bytes written are
// bounded by the length of the run, and a stream of quick operations pays for the journal alone.
func (s *Store) scheduleCatchUp() {
	const share, rewritesInPause, burst = 20, 4, 400 * time.Millisecond
	s.cancelCatchUp()
	cost, now := s.cost(s.size), time.Now()
	if credit := min(now.Sub(s.spentUntil), burst); credit >= share*cost {
		s.spentUntil = now.Add(share*cost - credit)
		s.catchUp()
		return
	}
	var pause *time.Timer
	pause = time.AfterFunc(rewritesInPause*cost, func() {
		s.writing.Lock()
		defer s.writing.Unlock()
		if s.pause == pause {
			s.catchUp()
		}
	})
	s.pause = pause
}

func (s *Store) cancelCatchUp() {
	if s.pause != nil {
		s.pause.Stop()
		s.pause = nil
	}
}

// journaled returns the edits so far, unless one of them is not in the journal.
func (s *Store) journaled() (edits []Edit, ok bool) {
	s.queue.Lock()
	defer s.queue.Unlock()
	return s.edits, s.batch == nil && !s.lost
}

// catchUp writes the recorded edits to the state file, so that other programs can read it. After an
// error the file stays marked, and the save at the end reports the cause.
func (s *Store) catchUp() {
	edits, ok := s.journaled()
	if !ok {
		return
	}
	next := s.State()
	next.Apply(edits...)
	s.number(next)
	c, err := encodeContent(next)
	if err != nil || s.backUp(next) != nil {
		return
	}
	s.advanced = next.Serial != s.stored.state.Serial
	if writeMarked(s.open, s.path, c, s.marked) != nil {
		return
	}
	s.mark, s.size = markFor(c.start), c.size
	if _, current := s.journaled(); current {
		_ = s.unmark(c)
	}
}
