package main

import (
	"context"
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
	return r.save(ctx, want, want.PasswordWO != "", "CREATE ROLE "+want.Name.Quoted())
}

func (r roles) Read(ctx context.Context, have Role) (Role, error) {
	return pg.Transact(ctx, r.client, func(tx pgx.Tx) (Role, error) { return readRole(ctx, tx, have.Name) })
}

func (r roles) Update(ctx context.Context, have, want Role) (Role, error) {
	return r.save(ctx, want, plumb.Changed(ctx, &want, &want.PasswordWOVersion), rename("ROLE", have.Name, want.Name)...)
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
func (r roles) save(ctx context.Context, want Role, setPassword bool, first ...string) (Role, error) {
	if setPassword {
		password := "NULL"
		if want.PasswordWO != "" {
			verifier, err := pg.Verifier(want.PasswordWO)
			if err != nil {
				return Role{}, err
			}
			password = pg.Literal(verifier)
		}
		first = append(first, "ALTER ROLE "+want.Name.Quoted()+" PASSWORD "+password)
	}
	return converge(ctx, r.client, first, want, func(tx pgx.Tx) (Role, error) { return readRole(ctx, tx, want.Name) })
}

func readRole(ctx context.Context, tx pgx.Tx, name Name) (Role, error) {
	got := Role{Name: name}
	var settings []string
	err := tx.QueryRow(ctx, `
		SELECT rolcanlogin, rolsuper, rolcreatedb, rolcreaterole, rolinherit, rolconnlimit, rolconfig,
		       CASE WHEN rolvaliduntil < 'infinity' -- as the nearest time that RFC 3339 can write
		            THEN least(greatest(rolvaliduntil, '0001-01-01Z'), '9999-12-31 23:59:59.999999Z') AT TIME ZONE 'UTC' END,
		       ARRAY(SELECT DISTINCT pg_get_userbyid(roleid)::text FROM pg_auth_members WHERE member = r.oid),
		       (SELECT json_agg(json_build_object('Group', pg_get_userbyid(roleid), 'Grantor', g.rolname))
		        FROM pg_auth_members LEFT JOIN pg_roles g ON g.oid = grantor WHERE member = r.oid)
		FROM pg_roles r WHERE rolname = $1::text`, name).
		Scan(&got.Login, &got.Superuser, &got.CreateDatabase, &got.CreateRole, &got.Inherit, &got.ConnectionLimit, &settings,
			&got.ValidUntil, &got.MemberOf, &got.memberships)
	got.Defaults = parseDefaults(settings)
	return got, err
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
	for _, m := range r.memberships {
		if !slices.Contains(want.MemberOf, m.Group) {
			statements = append(statements, m.revokeFrom(r.Name))
		}
	}
	for _, group := range want.MemberOf {
		if !slices.Contains(r.MemberOf, group) {
			statements = append(statements, "GRANT "+group.Quoted()+" TO "+r.Name.Quoted())
		}
	}
	return append(statements, r.Defaults.changeTo(want.Defaults, alter)...)
}

// revokeFrom names the grantor, since REVOKE otherwise only warns of another's grant. The memberships
// that the role has passed on cannot outlast its own.
func (m membership) revokeFrom(role Name) string {
	revoke := "REVOKE " + m.Group.Quoted() + " FROM " + role.Quoted()
	// Before PostgreSQL 16, a grantor could be dropped.
	if m.Grantor != "" {
		revoke += " GRANTED BY " + m.Grantor.Quoted()
	}
	return revoke + " CASCADE"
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
		flag("CREATEROLE", r.CreateRole), flag("INHERIT", r.Inherit),
		fmt.Sprint("CONNECTION LIMIT ", r.ConnectionLimit), "VALID UNTIL " + pg.Literal(expiry),
	}
}
