package main

import "github.com/plumb-tf/plumb"

// Note is the model of notes_note.
type Note struct {
	Name     string `tf:",replace"`
	Text     string
	Priority int
	Tags     []string `tf:",optional,unordered"`
	Revision int      `tf:",volatile"`
}

// Describe declares what tags cannot.
func (n *Note) Describe(s *plumb.Schema) {
	s.ImportBy(plumb.Attr(s, &n.Name))
	plumb.String(s, &n.Name).Doc("Name of the note's file.").Matches(`^[a-z-]+$`)
	plumb.Int(s, &n.Priority).Between(1, 5).Default(3)
	plumb.String(s, plumb.Each(s, &n.Tags)).IgnoreCase()
}
