package main

import (
	"errors"
	"time"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pg"
)

// Role is the model of postgres_role.
type Role struct {
	Name              Name `tf:",identity"`
	Login             bool
	Superuser         bool
	CreateDatabase    bool
	CreateRole        bool
	Inherit           *bool `tf:",optional,computed"` // nil if the role and its memberships disagree
	ConnectionLimit   int32
	ValidUntil        *time.Time
	MemberOf          []Name `tf:",optional,set"`
	PasswordWO        string `tf:",optional,sensitive,writeonly"`
	PasswordWOVersion *int   `tf:"password_wo_version,noread"`
	Defaults
}

func (r *Role) Describe(s *plumb.Schema) {
	s.MutableIdentity()
	s.RequiredTogether(plumb.Attr(s, &r.PasswordWO), plumb.Attr(s, &r.PasswordWOVersion))
	plumb.Object(s, r).Doc("A role: a user, or a group of them.")
	plumb.String(s, &r.Name).Doc("Name of the role.")
	plumb.Bool(s, &r.Login).Doc("Whether the role can log in.").Default(false)
	plumb.Bool(s, &r.Superuser).Doc("Whether the role passes every check of privileges.").Default(false)
	plumb.Bool(s, &r.CreateDatabase).Doc("Whether the role can create databases.").Default(false)
	plumb.Bool(s, &r.CreateRole).Doc("Whether the role can create roles.").Default(false)
	plumb.Bool(s, r.Inherit).Doc("Whether the role has the privileges of the roles in `member_of` without `SET ROLE`, and the default for its other memberships.").ModifyFunc(defaultsTo(true))
	plumb.Int(s, &r.ConnectionLimit).Doc("Most connections at a time, or `-1` for no limit.").AtLeast(-1).Default(-1)
	plumb.Attr(s, r.ValidUntil).Doc("When the password expires.").
		Check("Must be in whole microseconds, and in the years 1 to 9999 in UTC.", func(t time.Time) error {
			if year := t.UTC().Year(); year < 1 || year > 9999 {
				return errors.New("must be in the years 1 to 9999 in UTC; leave it out for a password that never expires")
			}
			if t.Nanosecond()%1000 != 0 {
				return errors.New("must be in whole microseconds, since PostgreSQL keeps no more")
			}
			return nil
		})
	plumb.List(s, &r.MemberOf).Doc("Roles of which this one is a member.")
	plumb.String(s, &r.PasswordWO).Doc("The password. Only a SCRAM verifier of it is sent to the server.").Check("", pg.CheckText)
	plumb.Int(s, r.PasswordWOVersion).Doc("Change it to set the password again. Remove both to remove the password.")
	// The data source may look up PostgreSQL's own roles.
	if s.IsResource() {
		plumb.String(s, &r.Name).Doc("Name of the role. A change renames it.").Check("Must not be public or none, or start with pg_.", creatable)
		plumb.List(s, &r.MemberOf).Doc("Roles of which this one is a member. Any other membership that the provider's role has granted is revoked. Those that other roles have granted stay.")
	}
}

func creatable(name Name) error {
	if name == public || name == "none" {
		return errors.New("is reserved by PostgreSQL; choose another")
	}
	return unreserved(name)
}

// RoleQuery is the config of a list block.
type RoleQuery struct {
	NamePrefix string `tf:",optional"`
}

func (q *RoleQuery) Describe(s *plumb.Schema) {
	plumb.Object(s, q).Doc("Lists the roles, other than PostgreSQL's own `pg_` roles.")
	plumb.String(s, &q.NamePrefix).Doc("Lists only the roles whose names start with this text.").Check("", pg.CheckText)
}
