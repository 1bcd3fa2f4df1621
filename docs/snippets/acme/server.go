package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/plumb-tf/plumb"
)

type Server struct {
	Name     string `tf:",replace"`
	Network  string
	DiskSize int
	Locked   bool
	Address  string
	URL      string `tf:",computed"`
}

func (v *Server) Describe(s *plumb.Schema) {
	plumb.Int(s, &v.DiskSize).RequiresReplaceIf("it shrinks", func(prior, planned int) bool { return planned < prior })
	plumb.String(s, &v.Address).ChangesWith(plumb.Attr(s, &v.Network))
	plumb.Bool(s, &v.Locked).Default(false)
	plumb.String(s, &v.Network).Modify(unlessLocked[string]{})
	plumb.Object(s, v).ModifyFunc("The URL follows from the name.", planURL)
	plumb.GuardDestroy(s, &v.Locked, "While it is true, the server cannot be destroyed.", mustBeUnlocked)
}

func mustBeUnlocked(_ context.Context, locked bool) error {
	if locked {
		return errors.New("is true; apply locked = false first")
	}
	return nil
}

// unlessLocked refuses to change an attribute of any type while its object is locked.
type unlessLocked[T any] struct{}

func (unlessLocked[T]) Description() string { return "It cannot change while locked is true." }

func (unlessLocked[T]) MarkdownDescription() string {
	return "It cannot change while `locked` is true."
}

func (unlessLocked[T]) ModifyPlan(_ context.Context, p *plumb.Plan[T]) error {
	locked, _ := plumb.Named[bool](p, "locked").Prior().Get()
	if locked && p.Changed() && !p.Planned().IsUnknown() {
		p.Error("The object is locked", fmt.Sprintf("cannot change from %s to %s. Unlock it first.", p.Prior(), p.Planned()))
	}
	return nil
}

// planURL shows the URL in the plan, in place of "known after apply".
func planURL(ctx context.Context, p *plumb.Plan[Server]) error {
	client, configured := plumb.Client[*Client](ctx)
	name, known := plumb.Field(p, func(s *Server) *string { return &s.Name }).Planned().Get()
	if p.Creating() && configured && known {
		plumb.Field(p, func(s *Server) *string { return &s.URL }).Set(client.URL(name))
	}
	return nil
}

// URL returns where a server of this name answers.
func (c *Client) URL(name string) string { return "https://" + name + ".example.com" }

func (v Server) String() string { return "server-" + v.Name }

func serveServer(v *Server) {
	v.Address, v.URL = v.Name+"."+v.Network+".internal", new(Client).URL(v.Name)
}
