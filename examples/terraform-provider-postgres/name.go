package main

import (
	"errors"
	"strings"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pg"
)

// Name is the name of an object, in any case and script. Its rules hold wherever the type is used.
type Name string

func (n *Name) Describe(s *plumb.Schema) {
	plumb.String(s, n).Check("A name has 1 to 63 bytes.", pg.CheckName)
}

// Quoted returns the name as SQL.
func (n Name) Quoted() string { return pg.Identifier(n) }

// public is the name by which a grant means every role.
const public Name = "public"

// unreserved refuses the prefix that PostgreSQL keeps for its own roles and schemas.
func unreserved(name Name) error {
	if strings.HasPrefix(string(name), "pg_") {
		return errors.New("must not start with pg_, which PostgreSQL reserves")
	}
	return nil
}
