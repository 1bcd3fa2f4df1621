package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pg"
)

type grants struct{ client *pg.Client }

func newGrants(client *pg.Client) grants { return grants{client} }

func (g grants) Create(ctx context.Context, want Grant) (Grant, error) {
	got, err := pg.Transact(ctx, g.in(want), func(tx pgx.Tx) (Grant, error) { return setGrant(ctx, tx, want) })
	if pg.HasDependents(err) {
		err = fmt.Errorf("%w\n\n%s", err, privilegePassedOn)
	}
	return got, err
}

const privilegePassedOn = "The role has passed this privilege on to others, who would lose it. " +
	"Grant it to them anew and revoke the role's grants, or first apply cascade = true to revoke theirs too."

func (g grants) Read(ctx context.Context, have Grant) (Grant, error) {
	got, err := pg.Transact(ctx, g.in(have), func(tx pgx.Tx) (Grant, error) { return readGrant(ctx, tx, have) })
	if err == nil && len(got.Privileges) == 0 {
		err = plumb.ErrNotFound
	}
	return got, err
}

func (g grants) Update(ctx context.Context, _, want Grant) (Grant, error) { return g.Create(ctx, want) }

func (g grants) Delete(ctx context.Context, have Grant) error {
	// REVOKE fails if the role or the object is gone.
	if _, err := g.Read(ctx, have); err != nil {
		return err
	}
	isOwner, err := pg.Transact(ctx, g.in(have), func(tx pgx.Tx) (is bool, err error) {
		err = tx.QueryRow(ctx, `SELECT pg_get_userbyid(owner) = $2::text FROM (`+kindOf(have.Schema).query+`) AS object (owner, acl)`,
			have.object(), have.Role).Scan(&is)
		return is, err
	})
	if err != nil {
		return err
	}
	have.Privileges, have.WithGrantOption = nil, new(false)
	// An owner has all privileges without any grant.
	if isOwner {
		have.Privileges = kindOf(have.Schema).privileges
	}
	_, err = g.Create(ctx, have)
	return err
}

func (g grants) in(m Grant) *pg.Client {
	if m.Schema == nil {
		return g.client
	}
	return g.client.In(string(m.Database))
}

func (g Grant) object() Name { return *cmp.Or(g.Schema, &g.Database) }

func setGrant(ctx context.Context, tx pgx.Tx, want Grant) (Grant, error) {
	if err := pg.Run(ctx, tx, want.statements()...); err != nil {
		return Grant{}, err
	}
	got, err := readGrant(ctx, tx, want)
	// To a role that may not grant or revoke, PostgreSQL gives only a warning.
	if err == nil && (got.WithGrantOption == nil || !slices.Equal(got.statements(), want.statements())) {
		err = errors.New("the provider's role cannot change these privileges; connect as the owner, a member of it, or a superuser")
	}
	return got, err
}

// statements has one for each privilege of the kind of object, so that no keyword is the user's text.
func (g Grant) statements() (statements []string) {
	on := kindOf(g.Schema)
	for _, privilege := range on.privileges {
		what := fmt.Sprintf("%s ON %s %s", privilege, on.keyword, g.object().Quoted())
		to, from := what+" TO "+g.Role.Quoted(), what+" FROM "+g.Role.Quoted()
		if g.Cascade {
			from += " CASCADE"
		}
		switch {
		case !slices.ContainsFunc(g.Privileges, func(p Privilege) bool { return p.canonical() == privilege }):
			statements = append(statements, "REVOKE "+from)
		case *g.WithGrantOption:
			statements = append(statements, "GRANT "+to+" WITH GRANT OPTION")
		default:
			statements = append(statements, "GRANT "+to, "REVOKE GRANT OPTION FOR "+from)
		}
	}
	return statements
}

// readGrant leaves out what others than the owner have granted, which only they can revoke.
func readGrant(ctx context.Context, tx pgx.Tx, which Grant) (Grant, error) {
	got := which
	var grantable int
	err := tx.QueryRow(ctx, `
		SELECT array_agg(privilege_type), count(*) FILTER (WHERE is_grantable)
		FROM (`+kindOf(which.Schema).query+`) AS object (owner, acl), aclexplode(acl)
		WHERE grantor = owner
		  AND grantee = CASE $2::text WHEN 'public' THEN 0::oid ELSE (SELECT oid FROM pg_roles WHERE rolname = $2::text) END`,
		which.object(), which.Role).Scan(&got.Privileges, &grantable)
	got.WithGrantOption = new(grantable > 0)
	// If only some can be passed on, that is drift whichever was wanted.
	if grantable > 0 && grantable < len(got.Privileges) {
		got.WithGrantOption = nil
	}
	return got, err
}
