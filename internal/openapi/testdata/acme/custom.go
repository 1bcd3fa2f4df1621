package main

import (
	"context"
	"errors"
	"strings"

	"github.com/plumb-tf/plumb"
)

// Customize is called after the generated declarations.
func (m *Project) Customize(s *plumb.Schema) {
	plumb.String(s, m.Color).Matches(`^#[0-9A-Fa-f]{6}$`)
}

// Create replaces the generated method, and can still call it.
func (h roleHandler) Create(ctx context.Context, want Role) (Role, error) {
	if strings.HasPrefix(want.Name, "system-") {
		return Role{}, errors.New("that name is reserved")
	}
	return h.Handler.Create(ctx, want)
}
