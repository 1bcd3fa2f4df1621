package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pg"
)

type roles struct{ client *pg.Client }

func newRoles(client *pg.Client) roles { return roles{client} }

func (r roles) Create(ctx context.Context, want Role) (Role, error) {
	return r.save(ctx, Role{}, want, want.PasswordWO != "", "CREATE ROLE "+want.Name.Quoted())
}

func (r roles) Read(ctx context.Context, have Role) (Role, error) {
	return pg.Transact(ctx, r.client, func(tx pgx.Tx) (Role, error) {
		got, groups, err := readRole(ctx, tx, have.Name)
		return got.in(groups, have.MemberOf), err
	})
}

func (r roles) Update(ctx context.Context, have, want Role) (Role, error) {
	return r.save(ctx, have, want, plumb.Changed(ctx, &want, &want.PasswordWOVersion), rename("ROLE", have.Name, want.Name)...)
}

func (r roles) Delete(ctx context.Context, have Role) error {
	err := r.client.Run(ctx, "DROP ROLE IF EXISTS "+have.Name.Quoted())
	if pg.HasDependents(err) {
		return fmt.Errorf("%w\n\n%s", err, roleInUse)
	}
	return err
}

const roleInUse = "Terraform drops a role before it updates what used to refer to it. " +
	"If this apply gives its objects new owners, apply those resources with -target first, and remove the role in a second apply. " +
	"What Terraform does not manage needs REASSIGN OWNED and DROP OWNED, in each database."

func (r roles) List(ctx context.Context, query RoleQuery) iter.Seq2[Role, error] {
	return func(yield func(Role, error) bool) {
		names, err := pg.Transact(ctx, r.client, func(tx pgx.Tx) (names []Name, err error) {
			err = tx.QueryRow(ctx, `
				SELECT ARRAY(SELECT rolname::text FROM pg_roles WHERE starts_with(rolname, $1) AND rolname !~ '^pg_' ORDER BY 1)`,
				query.NamePrefix).Scan(&names)
			return names, err
		})
		if err != nil {
			yield(Role{}, err)
			return
		}
		for _, name := range names {
			if !yield(Role{Name: name}, nil) {
				return
			}
		}
	}
}

// save runs the statements that give a role its name, and then makes it as wanted: all of that, or nothing.
func (r roles) save(ctx context.Context, have, want Role, setPassword bool, first ...string) (Role, error) {
	var after memberships
	got, err := pg.Transact(ctx, r.client, func(tx pgx.Tx) (got Role, err error) {
		if err = pg.Run(ctx, tx, first...); err != nil {
			return got, err
		}
		if setPassword {
			err = pg.SetPassword(ctx, tx, want.Name, want.PasswordWO)
		} else if pg.LostPassword(tx) {
			err = errors.New("the role has an MD5 password, which a rename would erase; set password_wo and a new password_wo_version in the same apply")
		}
		if err != nil {
			return got, err
		}
		got, before, err := readRole(ctx, tx, want.Name)
		if err != nil {
			return got, err
		}
		if err = pg.Run(ctx, tx, slices.Concat(got.changeTo(want), before.changeTo(have.MemberOf, want.MemberOf, *want.Inherit))...); err != nil {
			return got, err
		}
		got, after, err = readRole(ctx, tx, want.Name)
		return got.in(after, want.MemberOf), err
	})
	if pg.HasDependents(err) {
		return got, fmt.Errorf("%w\n\n%s", err, membershipPassedOn)
	} else if err != nil {
		return got, err
	}
	left := slices.DeleteFunc(slices.Clone(have.MemberOf), func(group Name) bool { return slices.Contains(want.MemberOf, group) })
	if kept := after.othersGrants(left, !*want.Inherit && (have.Inherit == nil || *have.Inherit)); kept != "" {
		plumb.Warn(ctx, "The role has memberships that the provider does not manage",
			want.Name.Quoted()+" still has the privileges of:\n\n"+kept+"\n\nTo end one, run REVOKE with GRANTED BY and its grantor.")
	}
	return got, nil
}

const membershipPassedOn = "The role has added others to a group that it is to leave, and they would lose their membership. " +
	"Grant them the group anew and revoke this role's grants, or run REVOKE with CASCADE."

func readRole(ctx context.Context, tx pgx.Tx, name Name) (Role, memberships, error) {
	got := Role{Name: name}
	var settings []string
	err := tx.QueryRow(ctx, `
		SELECT rolcanlogin, rolsuper, rolcreatedb, rolcreaterole, rolinherit, rolconnlimit, rolconfig,
		       CASE WHEN rolvaliduntil < 'infinity' -- as the nearest time that RFC 3339 can write
		            THEN least(greatest(rolvaliduntil, '0001-01-01Z'), '9999-12-31 23:59:59.999999Z') AT TIME ZONE 'UTC' END
		FROM pg_roles WHERE rolname = $1::text`, name).
		Scan(&got.Login, &got.Superuser, &got.CreateDatabase, &got.CreateRole, &got.Inherit, &got.ConnectionLimit, &settings, &got.ValidUntil)
	if err != nil {
		return Role{}, memberships{}, err
	}
	got.Defaults = parseDefaults(settings)
	groups, err := readMemberships(ctx, tx, name)
	return got, groups, err
}

// in returns the role with its groups. If one of them inherits otherwise than the role says, Inherit
// is nil, which is drift whichever value is wanted.
func (r Role) in(groups memberships, listed []Name) Role {
	r.MemberOf = groups.memberOf(listed)
	if slices.ContainsFunc(r.MemberOf, func(group Name) bool { return groups.inherits(group) != *r.Inherit }) {
		r.Inherit = nil
	}
	return r
}

// changeTo names only what differs, since even NOSUPERUSER takes a superuser.
func (r Role) changeTo(want Role) (statements []string) {
	alter := "ALTER ROLE " + r.Name.Quoted()
	before := r.options()
	for i, option := range want.options() {
		if option != before[i] {
			statements = append(statements, alter+" "+option)
		}
	}
	return append(statements, r.Defaults.changeTo(want.Defaults, alter)...)
}

func (r Role) options() []string {
	flag := func(word string, on bool) string {
		if on {
			return word
		}
		return "NO" + word
	}
	expiry := "infinity"
	if r.ValidUntil != nil {
		expiry = r.ValidUntil.UTC().Format(time.RFC3339Nano)
	}
	return []string{
		flag("LOGIN", r.Login), flag("SUPERUSER", r.Superuser), flag("CREATEDB", r.CreateDatabase),
		flag("CREATEROLE", r.CreateRole), flag("INHERIT", *r.Inherit),
		fmt.Sprint("CONNECTION LIMIT ", r.ConnectionLimit), "VALID UNTIL " + pg.Literal(expiry),
	}
}

// roleLookup is the data source. It shows every group, whoever granted it.
type roleLookup struct{ client *pg.Client }

func newRoleLookup(client *pg.Client) roleLookup { return roleLookup{client} }

func (l roleLookup) Read(ctx context.Context, query Role) (Role, error) {
	return pg.Transact(ctx, l.client, func(tx pgx.Tx) (Role, error) {
		got, groups, err := readRole(ctx, tx, query.Name)
		got.MemberOf = groups.groups(func(membership) bool { return true })
		return got, err
	})
}
