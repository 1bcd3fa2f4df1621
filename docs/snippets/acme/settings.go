package main

import "github.com/plumb-tf/plumb"

// Settings are the account's, and exist before any resource does.
type Settings struct {
	Theme string
}

func (m *Settings) Describe(s *plumb.Schema) {
	s.ImportBy()
	plumb.String(s, &m.Theme).Default("light")
}

func (Settings) String() string { return "settings" }
