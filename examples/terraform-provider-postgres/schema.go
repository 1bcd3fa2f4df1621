package main

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pg"
)

// Schema is the model of postgres_schema.
type Schema struct {
	Database     Name   `tf:",identity"`
	Name         Name   `tf:",identity"`
	Owner        *Name  `tf:",optional,computed"`
	ForceDestroy bool   `tf:",local"`
	OID          uint32 `tf:",private"`
	DatabaseID   string `tf:",private"`
}

// databaseID tells a row of pg_database whatever its name. OIDs alone repeat from server to server.
const databaseID = `(SELECT system_identifier FROM pg_control_system()) || '/' || pg_database.oid`

func (m *Schema) Describe(s *plumb.Schema) {
	s.MutableIdentity()
	plumb.Object(s, m).Doc("A schema in a database.")
	// A plan cannot tell a renamed database from another one, and a replacement would drop the schema's tables.
	plumb.String(s, &m.Database).Doc("Database that holds the schema. It may change only because the database is renamed.")
	plumb.String(s, &m.Name).Doc("Name of the schema. A change renames it.").Check("Must not start with pg_.", unreserved)
	plumb.String(s, m.Owner).Doc("Role that owns the schema. At first it is the provider's.")
	plumb.Bool(s, &m.ForceDestroy).Doc("Whether destroying the schema drops what it holds. Otherwise it must be empty.").Default(false)
}

type schemas struct{ client *pg.Client }

func newSchemas(client *pg.Client) schemas { return schemas{client} }

func (s schemas) Create(ctx context.Context, want Schema) (Schema, error) {
	return s.save(ctx, want, "CREATE SCHEMA "+want.Name.Quoted())
}

// Read follows the database if an apply that left the schema out, as with -target, has renamed it.
func (s schemas) Read(ctx context.Context, have Schema) (Schema, error) {
	got, err := s.read(ctx, have)
	if !errors.Is(err, plumb.ErrNotFound) {
		return got, err
	}
	have.Database, err = pg.Transact(ctx, s.client, func(tx pgx.Tx) (renamed Name, err error) {
		err = tx.QueryRow(ctx, `SELECT datname::text FROM pg_database WHERE `+databaseID+` = $1`, have.DatabaseID).Scan(&renamed)
		return renamed, err
	})
	if err != nil {
		return Schema{}, err
	}
	return s.read(ctx, have)
}

func (s schemas) read(ctx context.Context, which Schema) (Schema, error) {
	return pg.Transact(ctx, s.in(which), func(tx pgx.Tx) (Schema, error) { return readSchema(ctx, tx, which) })
}

func (s schemas) Update(ctx context.Context, have, want Schema) (Schema, error) {
	if want.Database != have.Database {
		there, err := s.read(ctx, Schema{Database: want.Database, Name: have.Name})
		if errors.Is(err, plumb.ErrNotFound) || err == nil && (there.DatabaseID != have.DatabaseID || there.OID != have.OID) {
			err = errors.New("a schema cannot move to another database; to drop it and make a new one there, apply with -replace; to leave it where it is, remove it from the state")
		}
		if err != nil {
			return Schema{}, plumb.FieldError(ctx, &want, &want.Database, err)
		}
		// Whatever fails from here on, the state must not name a database that is no more.
		plumb.Checkpoint(ctx, there)
	}
	return s.save(ctx, want, rename("SCHEMA", have.Name, want.Name)...)
}

func (s schemas) Delete(ctx context.Context, have Schema) error {
	found, err := s.Read(ctx, have)
	if err != nil {
		return err
	}
	drop := "DROP SCHEMA IF EXISTS " + have.Name.Quoted()
	if have.ForceDestroy {
		drop += " CASCADE"
	}
	return s.in(found).Run(ctx, drop)
}

func (s schemas) in(m Schema) *pg.Client { return s.client.In(string(m.Database)) }

func (s schemas) save(ctx context.Context, want Schema, first ...string) (Schema, error) {
	return converge(ctx, s.in(want), first, want, func(tx pgx.Tx) (Schema, error) { return readSchema(ctx, tx, want) })
}

func readSchema(ctx context.Context, tx pgx.Tx, which Schema) (Schema, error) {
	got := Schema{Database: which.Database, Name: which.Name}
	err := tx.QueryRow(ctx, `
		SELECT n.oid, pg_get_userbyid(nspowner), `+databaseID+`
		FROM pg_namespace n, pg_database WHERE nspname = $1::text AND datname = current_database()`, which.Name).
		Scan(&got.OID, &got.Owner, &got.DatabaseID)
	return got, err
}

func (m Schema) changeTo(want Schema) []string {
	return changeOwner("ALTER SCHEMA "+m.Name.Quoted(), m.Owner, want.Owner)
}
