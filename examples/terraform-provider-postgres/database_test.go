package main

import (
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/plumbtest"
)

func TestDatabase(t *testing.T) {
	w, server := newWorkspace(t)
	const database = "postgres_database.d"
	const config = `
		resource "postgres_database" "d" {
		  name             = "ledger"
		  encoding         = "latin-1"
		  locale           = "POSIX"
		  connection_limit = 7
		  force_destroy    = true
		  settings         = { intervalstyle = "iso_8601" }
		}`
	const stored = `SELECT concat_ws(' ', pg_encoding_to_char(encoding), datconnlimit, setconfig)
		FROM pg_database d LEFT JOIN pg_db_role_setting ON setdatabase = d.oid WHERE datname = 'ledger'`

	w.Apply(config, plumbtest.Equal(database+".encoding", "latin-1"), plumbtest.Equal(database+".owner", "admin"))
	server.Expect(t, "postgres", "LATIN1 7 {IntervalStyle=iso_8601}", stored)
	w.Plan(strings.Replace(config, "latin-1", "LATIN1", 1), plumbtest.NoChanges())
	w.Plan(strings.Replace(config, "latin-1", "UTF8", 1), plumbtest.Replaces(database))

	server.Exec(t, "postgres", "ALTER DATABASE ledger CONNECTION LIMIT 9", "ALTER DATABASE ledger RESET ALL")
	w.Apply(config, plumbtest.Updates(database))
	server.Expect(t, "postgres", "LATIN1 7 {IntervalStyle=iso_8601}", stored)

	session := must(server.Connect("ledger", "admin", server.Password))
	defer session.Close(t.Context())
	w.Destroy()
	server.Expect(t, "postgres", "NULL", stored)
}

func TestHalfMadeDatabaseIsNotLost(t *testing.T) {
	w, _ := newWorkspace(t)
	const config = `
		resource "postgres_database" "d" {
		  name     = "half made"
		  settings = { work_mem = "plenty" }
		}`
	w.Apply(config, plumbtest.Error(`invalid value for parameter "work_mem"`), plumbtest.Equal("postgres_database.d.name", "half made"))
	w.Apply(strings.Replace(config, "plenty", "1MB", 1), plumbtest.Replaces("postgres_database.d"))
}

func TestExistingDatabaseIsAdoptedOnlyByImport(t *testing.T) {
	w, server := newWorkspace(t)
	server.Exec(t, "postgres", "CREATE DATABASE theirs")
	const config = `resource "postgres_database" "d" { name = "theirs" }`
	w.Apply(config, plumbtest.Error(`database "theirs" already exists`))
	w.Plan(config, plumbtest.Creates("postgres_database.d"))
	w.Apply(config+`
		import {
		  to = postgres_database.d
		  id = "theirs"
		}`, plumbtest.Keeps("postgres_database.d"), plumbtest.Equal("postgres_database.d.encoding", "UTF8"))
}

func TestSchemaKeepsItsTables(t *testing.T) {
	w, server := newWorkspace(t)
	const config = `
		resource "postgres_database" "d" {
		  for_each = toset(["here", "there"])
		  name     = each.key
		}
		resource "postgres_schema" "s" {
		  database      = postgres_database.d["here"].name
		  name          = "stock"
		  force_destroy = false
		}`
	w.Apply(config)
	server.Exec(t, "here", "CREATE TABLE stock.items ()")

	moved := strings.Replace(config, `d["here"]`, `d["there"]`, 1)
	w.Apply(moved, plumbtest.Error("a schema cannot move to another database"))
	server.Exec(t, "there", "CREATE SCHEMA stock")
	w.Apply(moved, plumbtest.Error("a schema cannot move to another database"))

	w.Destroy(plumbtest.Error("table stock.items depends on schema stock"))
	server.Expect(t, "here", "stock.items", "to_regclass('stock.items')")

	w.Apply(strings.Replace(config, "false", "true", 1))
	w.Destroy()
}
