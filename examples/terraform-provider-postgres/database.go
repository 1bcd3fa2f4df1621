package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pg"
)

// Database is the model of postgres_database.
type Database struct {
	Name            Name    `tf:",identity"`
	Owner           *Name   `tf:",optional,computed"`
	Encoding        *string `tf:",optional,computed,replace"`
	Locale          *string `tf:",optional,computed,replace"`
	ConnectionLimit int32
	ForceDestroy    bool `tf:",local"`
	Defaults
}

var encodings = strings.Fields(`UTF8 SQL_ASCII EUC_CN EUC_JIS_2004 EUC_JP EUC_KR EUC_TW KOI8R KOI8U
	ISO_8859_5 ISO_8859_6 ISO_8859_7 ISO_8859_8 LATIN1 LATIN2 LATIN3 LATIN4 LATIN5 LATIN6 LATIN7 LATIN8 LATIN9 LATIN10
	WIN866 WIN874 WIN1250 WIN1251 WIN1252 WIN1253 WIN1254 WIN1255 WIN1256 WIN1257 WIN1258`)

func (d *Database) Describe(s *plumb.Schema) {
	s.MutableIdentity()
	plumb.Object(s, d).Doc("A database, made from `template0`. Destroying or replacing it drops all its data.")
	plumb.String(s, &d.Name).Doc("Name of the database. A change renames it, for which nobody may be connected to it.")
	plumb.String(s, d.Owner).Doc("Role that owns the database. At first it is the provider's.")
	plumb.String(s, d.Encoding).Doc("Character set. Case, `-` and `_` do not count.").OneOf(encodings...).
		Canonical(func(name string) string { return strings.NewReplacer("-", "", "_", "").Replace(strings.ToUpper(name)) })
	plumb.String(s, d.Locale).Doc("Locale of the server's system, such as `C` or `en_US.UTF-8`.").Matches(`^[\w.@ -]+$`).
		Canonical(func(name string) string { return strings.Replace(name, "POSIX", "C", 1) })
	plumb.Int(s, &d.ConnectionLimit).Doc("Most connections at a time, or `-1` for no limit.").AtLeast(-1).Default(-1)
	plumb.Bool(s, &d.ForceDestroy).Doc("Whether destroying the database ends the sessions in it.").Default(false)
}

type databases struct{ client *pg.Client }

func newDatabases(client *pg.Client) databases { return databases{client} }

func (d databases) Create(ctx context.Context, want Database) (Database, error) {
	create := "CREATE DATABASE " + want.Name.Quoted() + " TEMPLATE template0"
	if want.Owner != nil {
		create += " OWNER " + want.Owner.Quoted()
	}
	if want.Encoding != nil {
		create += " ENCODING " + pg.Literal(*want.Encoding)
	}
	if want.Locale != nil {
		create += " LOCALE " + pg.Literal(*want.Locale)
	}
	if err := d.client.Exec(ctx, create); err != nil {
		return Database{}, err
	}
	// No transaction can undo that. If the rest fails, the database is in the state, tainted.
	plumb.Checkpoint(ctx, want)
	return d.Update(ctx, want, want)
}

func (d databases) Read(ctx context.Context, have Database) (Database, error) {
	return pg.Transact(ctx, d.client, func(tx pgx.Tx) (Database, error) { return readDatabase(ctx, tx, have.Name) })
}

func (d databases) Update(ctx context.Context, have, want Database) (Database, error) {
	return converge(ctx, d.client, rename("DATABASE", have.Name, want.Name), want,
		func(tx pgx.Tx) (Database, error) { return readDatabase(ctx, tx, want.Name) })
}

func (d databases) Delete(ctx context.Context, have Database) error {
	drop := "DROP DATABASE IF EXISTS " + have.Name.Quoted()
	if have.ForceDestroy {
		drop += " WITH (FORCE)"
	}
	return d.client.Exec(ctx, drop)
}

func readDatabase(ctx context.Context, tx pgx.Tx, name Name) (Database, error) {
	got := Database{Name: name}
	var settings []string
	err := tx.QueryRow(ctx, `
		SELECT pg_get_userbyid(datdba), pg_encoding_to_char(encoding), datcollate, datconnlimit,
		       (SELECT setconfig FROM pg_db_role_setting WHERE setdatabase = d.oid AND setrole = 0)
		FROM pg_database d WHERE datname = $1::text`, name).
		Scan(&got.Owner, &got.Encoding, &got.Locale, &got.ConnectionLimit, &settings)
	got.Defaults = parseDefaults(settings)
	return got, err
}

func (d Database) changeTo(want Database) []string {
	alter := "ALTER DATABASE " + d.Name.Quoted()
	statements := d.Defaults.changeTo(want.Defaults, alter)
	if d.ConnectionLimit != want.ConnectionLimit {
		statements = append(statements, fmt.Sprint(alter, " CONNECTION LIMIT ", want.ConnectionLimit))
	}
	return append(statements, changeOwner(alter, d.Owner, want.Owner)...)
}
