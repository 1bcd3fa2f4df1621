package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb"
)

// Grant is the model of postgres_grant.
type Grant struct {
	Role            Name        `tf:",identity,replace"`
	Database        Name        `tf:",identity,replace"`
	Schema          *Name       `tf:",identity,replace"`
	Privileges      []Privilege `tf:",unordered"`
	WithGrantOption *bool       `tf:",optional,computed"` // nil if only some privileges have it
	Cascade         bool        `tf:",local"`
}

func (g *Grant) Describe(s *plumb.Schema) {
	plumb.Object(s, g).Doc("All the privileges that the owner of a database or schema gives one role. Any others are revoked.")
	plumb.String(s, &g.Role).Doc("Role that gets the privileges, or `public` for every role.")
	plumb.String(s, &g.Database).Doc("Database that the privileges are on, or that holds the schema.")
	plumb.String(s, g.Schema).Doc("Schema that the privileges are on.")
	plumb.List(s, &g.Privileges).Doc("The privileges, in any order and case. `TEMP` is `TEMPORARY`.").MinLength(1)
	plumb.String(s, plumb.Each(s, &g.Privileges)).Key()
	plumb.Bool(s, g.WithGrantOption).Doc("Whether the role can pass the privileges on.").ModifyFunc(defaultsTo(false))
	plumb.Bool(s, &g.Cascade).Doc("Whether taking a privilege or the grant option from the role also revokes what it has passed on to others. Otherwise that fails.").Default(false)

	plumb.Check2(s, plumb.Each(s, &g.Privileges), &g.Schema,
		"A database has CONNECT, CREATE and TEMPORARY, and a schema CREATE and USAGE.",
		func(privilege Privilege, schema *Name) error {
			if on := kindOf(schema); !slices.Contains(on.privileges, privilege.canonical()) {
				return fmt.Errorf("is no privilege on a %s, which has %v", strings.ToLower(on.keyword), on.privileges)
			}
			return nil
		})
	plumb.Check2(s, g.WithGrantOption, &g.Role, "The grant option cannot be given to public.", func(option bool, role Name) error {
		if option && role == public {
			return errors.New("cannot be given to public; name a role")
		}
		return nil
	})
}

// Privilege is a keyword of GRANT.
type Privilege string

func (p *Privilege) Describe(s *plumb.Schema) {
	plumb.String(s, p).Canonical(Privilege.canonical).OneOf("CREATE", "CONNECT", "TEMPORARY", "USAGE")
}

func (p Privilege) canonical() Privilege {
	if upper := Privilege(strings.ToUpper(string(p))); upper != "TEMP" {
		return upper
	}
	return "TEMPORARY"
}

// kind is a kind of object that has privileges.
type kind struct {
	keyword    string
	privileges []Privilege
	query      string // for the owner and the access list of the object named $1
}

func kindOf(schema *Name) kind {
	if schema == nil {
		return kind{"DATABASE", []Privilege{"CONNECT", "CREATE", "TEMPORARY"},
			`SELECT datdba, coalesce(datacl, acldefault('d', datdba)) FROM pg_database WHERE datname = $1::text`}
	}
	return kind{"SCHEMA", []Privilege{"CREATE", "USAGE"},
		`SELECT nspowner, coalesce(nspacl, acldefault('n', nspowner)) FROM pg_namespace WHERE nspname = $1::text`}
}
