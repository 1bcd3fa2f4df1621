package main

import "github.com/plumb-tf/plumb"

type Site struct {
	Name     string
	Cache    Cache    `tf:",optional"` // filled from its defaults when left out
	Redirect *Target  // nil when left out
	Origins  []Target `tf:"origin,block"` // repeated blocks
}

type Cache struct {
	Enabled bool
	MaxAge  int
}

type Target struct {
	Host string
	Port int
}

func (c *Cache) Describe(s *plumb.Schema) {
	plumb.Bool(s, &c.Enabled).Default(true)
	plumb.Int(s, &c.MaxAge).Doc("Seconds for which a response is kept.").AtLeast(0).Default(60)
}

func (t *Target) Describe(s *plumb.Schema) {
	plumb.Int(s, &t.Port).Between(1, 65535).Default(443)
}

func (s Site) String() string { return "site-" + s.Name }
