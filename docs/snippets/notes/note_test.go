package main

import (
	"testing"

	"github.com/plumb-tf/plumb/plumbtest"
)

const config = `
variable "directory" {}
variable "text" {}

provider "notes" {
  directory = var.directory
}

resource "notes_note" "shopping" {
  name = "shopping"
  text = var.text
  tags = ["Urgent", "Home"]
}`

func TestNote(t *testing.T) {
	const note = "notes_note.shopping"
	directory := plumbtest.Var("directory", t.TempDir())
	w := plumbtest.New(t, plumbtest.Protocol6("notes", newProvider().Server))

	w.Apply(config, directory, plumbtest.Var("text", "Milk"), plumbtest.Equal(note+".priority", 3))
	w.Apply(config, directory, plumbtest.Var("text", "Eggs"), plumbtest.Updates(note), plumbtest.Equal(note+".revision", 2))
	w.Import(note)
}
