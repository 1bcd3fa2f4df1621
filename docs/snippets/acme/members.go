package main

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/plumb-tf/plumb"
)

// Members puts users into a team, and leaves the team's other members alone.
type Members struct {
	Team  string   `tf:",replace"`
	Users []string `tf:",set"`
}

func (m *Members) Describe(s *plumb.Schema) {
	s.ImportBy(plumb.Attr(s, &m.Team))
	plumb.List(s, &m.Users).IgnoreExtra()
	// docs:begin lock
	plumb.String(s, &m.Team).SerializeWrites("team")
	// docs:end
	// docs:begin stale
	s.EventuallyConsistent(2 * time.Minute)
	// docs:end
}

type members struct{ api *Client }

func (h members) Create(ctx context.Context, want Members) (Members, error) {
	return h.Update(ctx, Members{}, want)
}

func (h members) Update(ctx context.Context, _, want Members) (Members, error) {
	if err := h.api.RemoveMembers(want.Team, plumb.Removed(ctx, &want, &want.Users)); err != nil {
		return want, err
	}
	if err := h.api.AddMembers(want.Team, plumb.Added(ctx, &want, &want.Users)); err != nil {
		return want, err
	}
	return h.Read(ctx, want)
}

func (h members) Read(_ context.Context, have Members) (Members, error) {
	users, err := h.api.Members(have.Team)
	return Members{have.Team, users}, err
}

func (h members) Delete(_ context.Context, have Members) error {
	return h.api.RemoveMembers(have.Team, have.Users)
}

// A team's members are the files in its directory.

func (c *Client) Members(team string) (users []string, err error) {
	files, err := filepath.Glob(filepath.Join(c.endpoint, "team-"+team, "*"))
	for _, file := range files {
		users = append(users, filepath.Base(file))
	}
	return users, err
}

func (c *Client) AddMembers(team string, users []string) error {
	directory := &Client{filepath.Join(c.endpoint, "team-"+team)}
	for _, user := range users {
		if err := directory.put(user, nil); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) RemoveMembers(team string, users []string) error {
	for _, user := range users {
		if err := os.RemoveAll(filepath.Join(c.endpoint, "team-"+team, user)); err != nil {
			return err
		}
	}
	return nil
}
