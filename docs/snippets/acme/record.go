package main

import (
	"strings"
	"time"

	"github.com/plumb-tf/plumb"
)

// Hostname means the same in any case, with or without a final dot, wherever it is used.
type Hostname string

func (h *Hostname) Describe(s *plumb.Schema) {
	plumb.String(s, h).Canonical(func(name Hostname) Hostname {
		return Hostname(strings.ToLower(strings.TrimSuffix(string(name), ".")))
	})
}

type Record struct {
	Name    Hostname   `tf:",replace"`
	Targets []Hostname `tf:",set"`
	TTL     time.Duration
}

func (r Record) String() string { return "record-" + string(qualified(r.Name)) + "json" }

func qualified(name Hostname) Hostname {
	return Hostname(strings.ToLower(strings.TrimRight(string(name), ".")) + ".")
}

func serveRecord(r *Record) {
	r.Name, r.TTL = qualified(r.Name), max(r.TTL, 30*time.Second)
	for i, target := range r.Targets {
		r.Targets[i] = qualified(target)
	}
}
