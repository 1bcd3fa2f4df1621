package main

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb"
)

type notes struct{ dir *os.Root }

func newNotes(dir *os.Root) notes { return notes{dir} }

func (n notes) Create(_ context.Context, want Note) (Note, error) {
	if _, err := n.dir.Stat(want.Name); err == nil {
		return Note{}, errors.New("a note of this name exists; import it")
	}
	return n.save(want, 1)
}

func (n notes) Read(_ context.Context, have Note) (got Note, err error) {
	text, err := n.dir.ReadFile(have.Name)
	if err == nil {
		err = json.Unmarshal(text, &got)
	}
	return got, translate(err)
}

func (n notes) Update(_ context.Context, have, want Note) (Note, error) {
	return n.save(want, have.Revision+1)
}

func (n notes) Delete(_ context.Context, have Note) error {
	return translate(n.dir.Remove(have.Name))
}

// save does what many APIs do: it respells and reorders what it is sent.
func (n notes) save(note Note, revision int) (Note, error) {
	note.Revision = revision
	for i, tag := range note.Tags {
		note.Tags[i] = strings.ToLower(tag)
	}
	slices.Sort(note.Tags)
	text, err := json.Marshal(note)
	if err != nil {
		return Note{}, err
	}
	return note, n.dir.WriteFile(note.Name, text, 0o644)
}

func translate(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return plumb.ErrNotFound
	}
	return err
}
