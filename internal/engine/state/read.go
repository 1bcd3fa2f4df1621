package state

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

// maxFileSize is the size past which a state file is refused.
const maxFileSize = 1 << 30

const readAttempts = 100

// tornMark stands in a state file's first byte while the rest is rewritten, so that no program
// takes half of it for a state.
const tornMark = '!'

// Read returns the state at path with the operations in its journal. It takes no lock and writes
// nothing. A missing file is [fs.ErrNotExist].
func Read(path string) (*State, error) {
	s, _, err := Inspect(path)
	return s, err
}

// Inspect is [Read] with a warning, if another program wrote the state after a journal was left.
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
	data    []byte // of the file; nil if it is torn
	missing bool
	journal *history // nil if there is none
	behind  bool     // the file lacks something of state
	aside   *State   // the journal's objects that another program has since contradicted, if any
	warning string
}

// readBoth reads a state file and its journal as they were at one moment, though a running command
// may be writing them: the file must be the same after the journal is read, and the journal sound.
func readBoth(path string) (found *stored, err error) {
	data, err := readFile(path, maxFileSize)
	for range readAttempts {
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
		if journalErr == nil || errors.Is(journalErr, fs.ErrNotExist) {
			return found, nil
		}
		if again, _ := readFile(journalPath(path), 4*maxFileSize); bytes.Equal(again, entries) {
			return nil, unreadable(journalPath(path), journalErr)
		}
	}
	return nil, unreadable(path, errors.New("another program keeps rewriting it. Try again when that has ended"))
}

func load(path string) (*stored, error) {
	found, err := readBoth(path)
	if err != nil {
		return nil, err
	}
	data := found.data
	h := found.journal
	torn := len(data) > 0 && data[0] == tornMark
	if torn && (h == nil || h.snapshot == nil) {
		return nil, unreadable(path, fmt.Errorf("a write to it was interrupted, and %s, which would finish it, is gone. Put that back, or restore the .backup", journalPath(path)))
	}
	if torn {
		data, found.data, found.behind = h.snapshot, nil, true
	}
	if found.state, err = Decode(data); err != nil {
		return nil, unreadable(path, err)
	}
	if h != nil && len(h.edits) > 0 && !torn && (h.snapshot == nil || !bytes.Equal(h.snapshot, oneLine(data))) {
		found.replay(path)
	}
	return found, nil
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

// oneLine keeps the meaning of JSON, whose strings hold no raw line break.
func oneLine(data []byte) []byte {
	line := bytes.Clone(bytes.TrimSpace(data))
	for i, c := range line {
		if c == '\n' {
			line[i] = ' '
		}
	}
	return line
}

// replay adds the journal's edits to the state. If another program has written the state since,
// its word stands for each instance that both have changed.
func (f *stored) replay(path string) {
	h, file := f.journal, f.state
	overtaken := h.base != baseJSON{file.Lineage, file.Serial}
	final := map[addr.Object]*Object{}
	for _, edit := range h.edits {
		final[edit.Addr] = edit.Object
	}
	contested := map[addr.Instance]bool{}
	if overtaken {
		for at, o := range final {
			now := fingerprint(file.Objects[at])
			if now != fingerprint(o) && (now != h.was[at] || file.Lineage != h.base.Lineage) {
				contested[at.Instance] = true
			}
		}
	}
	f.state = file.Clone()
	aside := New()
	for at, o := range final {
		if contested[at.Instance] {
			aside.Apply(Edit{at, o})
		} else {
			f.state.Apply(Edit{at, o})
		}
	}
	if f.behind = !Equal(file, f.state); f.behind {
		f.state.Serial++
	}
	if overtaken && f.behind {
		f.warning = fmt.Sprintf("A run of Plumb was cut short, and %s has been written since without its operations. Those that do not conflict are taken from %s. ", path, journalPath(path))
	}
	if len(aside.Objects) > 0 {
		aside.Lineage, aside.Serial = h.base.Lineage, h.base.Serial+1
		f.aside = aside
		f.warning += fmt.Sprintf("An interrupted run of Plumb recorded other objects than %s now has for %s. The state's objects stand, "+
			"but the recorded ones may still exist. The next command that locks the state moves them from the journal to %s: "+
			"inspect them with -state=FILE, and destroy or import those that exist.", path, list(aside.Addresses()), asidePath(path, aside))
	}
	f.warning = strings.TrimSpace(f.warning)
}

func asidePath(path string, aside *State) string {
	return fmt.Sprintf("%s.%.8s-%d.recovered", path, strings.Map(keepHex, aside.Lineage), aside.Serial)
}

func keepHex(r rune) rune {
	if strings.ContainsRune("0123456789abcdef", r) {
		return r
	}
	return -1
}

func list(addresses []addr.Object) string {
	const most = 10
	var names []string
	for _, at := range addresses[:min(most, len(addresses))] {
		names = append(names, at.String())
	}
	if len(addresses) > most {
		names = append(names, fmt.Sprintf("%d more", len(addresses)-most))
	}
	return strings.Join(names, ", ")
}
