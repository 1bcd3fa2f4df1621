// Command terraform-provider-notes manages notes in a directory.
package main

import (
	"context"
	"os"

	"github.com/plumb-tf/plumb"
)

// Config is the provider block.
type Config struct {
	Directory string
}

// configure makes the client that every handler is given.
func configure(_ context.Context, config Config) (*os.Root, error) {
	if err := os.MkdirAll(config.Directory, 0o755); err != nil {
		return nil, err
	}
	return os.OpenRoot(config.Directory)
}

func newProvider() *plumb.Provider {
	return plumb.NewProvider("example.com/you/notes", configure,
		plumb.Resource("notes_note", newNotes),
		plumb.DataSource("notes_note", newNotes),
	)
}

func main() { newProvider().Main() }
