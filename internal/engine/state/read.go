package state

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// maxFileSize is the size past which a state file is refused.
const maxFileSize = 1 << 30

const readAttempts = 100

// Read returns the state at path with the operations in its journal. It takes no lock and writes
// nothing. A missing file is [fs.ErrNotExist].
func Read(path string) (*State, error) {
	s, _, err := Inspect(path)
	return s, err
}

// Inspect is [Read] with a warning, if the state file was written without the operations in its journal.
func Inspect(path string) (s *State, warning string, err error) {
	found, err := load(path)
	if err != nil {
		return nil, "", err
	}
	if found.missing && found.journal == nil {
		return nil, "", &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	return found.state, found.warning, nil
}

// stored is a state file and its journal, read together.
type stored struct {
	state   *State
	data    []byte  // of the file as it was read; nil if it is marked
	content content // of the file as it was read or last saved
	missing bool
	journal *history // nil if there is none
	behind  bool     // the file is marked, or lacks something of state
	aside   *State   // the journal's objects that the state cannot take, if any
	warning string
}

// readBoth reads a state file and its journal as they were at one moment, though a running command
// may be writing them: the file must be the same after the journal is read, and the journal sound.
func readBoth(path string) (found *stored, err error) {
	data, err := readFile(path, maxFileSize)
	for attempt := range readAttempts {
		found = &stored{data: data, missing: errors.Is(err, fs.ErrNotExist)}
		if err != nil && !found.missing {
			return nil, unreadable(path, err)
		}
		entries, journalErr := readFile(journalPath(path), 4*maxFileSize)
		if data, err = readFile(path, maxFileSize); !bytes.Equal(data, found.data) {
			continue
		}
		if journalErr == nil {
			found.journal, journalErr = decodeJournal(entries)
		}
		if attempt == 0 && found.lacksJournal() {
			continue // an apply may have ended one journal and begun the next
		}
		if journalErr == nil || errors.Is(journalErr, fs.ErrNotExist) {
			return found, nil
		}
		if again, _ := readFile(journalPath(path), 4*maxFileSize); bytes.Equal(again, entries) {
			return nil, unreadable(journalPath(path), journalErr)
		}
	}
	return nil, unreadable(path, errors.New("another program keeps rewriting it. Try again when that has ended"))
}

func (f *stored) lacksJournal() bool {
	return isMarked(f.data) && (f.journal == nil || f.journal.snapshot == nil)
}

func load(path string) (*stored, error) {
	found, err := readBoth(path)
	if err != nil {
		return nil, err
	}
	if found.lacksJournal() {
		return nil, unreadable(path, fmt.Errorf("a run of Plumb was cut short, and %s, which has its operations, is gone. "+
			`Put that back. If it is lost, replace the file's first line with {"version": 4, or restore the .backup, and import the objects that are missing`, journalPath(path)))
	}
	data, h, marked := found.data, found.journal, isMarked(found.data)
	if marked {
		data, found.data, found.behind = h.snapshot, nil, true
	}
	found.content = contentOf(found.data)
	if found.state, err = Decode(data); err != nil {
		return nil, unreadable(path, err)
	}
	switch {
	case marked:
		found.replay(h.edits[h.included:])
	case h == nil || !h.unsaved: // whoever has written the file since saw every edit
	case h.included == len(h.edits) && bytes.Equal(appendRecord(nil, "", h.snapshot), appendRecord(nil, "", data)):
	case h.startsFrom(found.state):
		found.replay(h.edits)
	default:
		found.salvage(path)
	}
	return found, nil
}

func (f *stored) replay(edits []Edit) {
	if len(edits) > 0 {
		f.state.Apply(edits...)
		f.state.Serial++
		f.behind = true
	}
}

func unreadable(path string, cause error) error {
	return fmt.Errorf("%s cannot be read, and is left as it is: %w", path, cause)
}

func readFile(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file. Check the path")
	case info.Size() > limit:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB. Split the configuration", limit>>20)
	}
	return os.ReadFile(path)
}
