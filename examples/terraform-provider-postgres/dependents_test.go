package main

import (
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/plumbtest"
)

// Grantors count from PostgreSQL 16 on.
func TestMembershipIsRevokedWhoeverGrantedIt(t *testing.T) {
	w, server := newWorkspace(t)
	const config = `resource "postgres_role" "r" { name = "joiner" }`
	w.Apply(config)
	server.Exec(t, "postgres", `CREATE ROLE club`, `CREATE ROLE "door ""man"""`, `CREATE ROLE friend`,
		`GRANT club TO "door ""man""" WITH ADMIN OPTION`, `GRANT club TO joiner GRANTED BY "door ""man"""`,
		`GRANT club TO joiner WITH ADMIN OPTION`, `GRANT club TO friend GRANTED BY joiner`)
	w.Apply(config, plumbtest.Updates("postgres_role.r"))
	server.Expect(t, "postgres", "0", `SELECT count(*) FROM pg_auth_members WHERE member = 'joiner'::regrole`)
}

func TestPrivilegeThatWasPassedOnIsRevoked(t *testing.T) {
	w, server := newWorkspace(t)
	server.Exec(t, "postgres", "CREATE ROLE giver", "CREATE ROLE taker", "CREATE SCHEMA gift")
	const config = `
		resource "postgres_grant" "g" {
		  role              = "giver"
		  database          = "postgres"
		  schema            = "gift"
		  privileges        = ["create"]
		  with_grant_option = true
		}`
	const stored = "SELECT nspacl FROM pg_namespace WHERE nspname = 'gift'"
	passOn := func() {
		w.Apply(config)
		server.Exec(t, "postgres", "SET ROLE giver; GRANT CREATE ON SCHEMA gift TO taker")
		w.Apply(config, plumbtest.NoChanges())
		server.Expect(t, "postgres", "{admin=UC/admin,giver=C*/admin,taker=C/giver}", stored)
	}
	passOn()
	w.Apply(strings.Replace(config, "true", "false", 1))
	server.Expect(t, "postgres", "{admin=UC/admin,giver=C/admin}", stored)
	passOn()
	w.Destroy()
	server.Expect(t, "postgres", "{admin=UC/admin}", stored)
}

func TestOwnerIsRemovedInASecondApply(t *testing.T) {
	w, server := newWorkspace(t)
	const seller = `resource "postgres_role" "seller" { name = "seller" }`
	const config = `
		resource "postgres_role" "buyer" { name = "buyer" }
		resource "postgres_schema" "s" {
		  database = "postgres"
		  name     = "estate"
		  owner    = postgres_role.buyer.name
		}
		`
	w.Apply(strings.Replace(config, "postgres_role.buyer", "postgres_role.seller", 1) + seller)
	w.Apply(config, plumbtest.Error("owner of schema estate"), plumbtest.Error("remove the role in a second apply"))
	w.Apply(config+seller, plumbtest.Updates("postgres_schema.s"))
	w.Apply(config, plumbtest.Deletes("postgres_role.seller"))
	server.Expect(t, "postgres", "NULL", "to_regrole('seller')")
}

// To the schema, a rename under -target is one that happened outside Terraform.
func TestSchemaFollowsItsDatabase(t *testing.T) {
	w, server := newWorkspace(t)
	server.Exec(t, "postgres", "CREATE DATABASE caravan1")
	const config = `
		resource "postgres_schema" "s" {
		  database = "caravan1"
		  name     = "load"
		}`
	const stored = "to_regnamespace('load')"
	w.Apply(config)
	server.Exec(t, "postgres", "ALTER DATABASE caravan1 RENAME TO caravan2")
	renamed := strings.Replace(config, "caravan1", "caravan2", 1)
	w.Apply(renamed, plumbtest.Keeps("postgres_schema.s"), plumbtest.Equal("postgres_schema.s.database", "caravan2"))

	server.Exec(t, "caravan2", "DROP SCHEMA load")
	w.Apply(renamed, plumbtest.Creates("postgres_schema.s"))

	server.Exec(t, "postgres", "ALTER DATABASE caravan2 RENAME TO caravan3")
	server.Expect(t, "caravan3", "load", stored)
	w.Destroy()
	server.Expect(t, "caravan3", "NULL", stored)
}

func TestDatabaseCannotChooseTheProvidersRole(t *testing.T) {
	w, _ := newWorkspace(t)
	w.Apply(`
		resource "postgres_database" "d" {
		  name     = "masquerade"
		  settings = { role = "pg_monitor", session_authorization = "pg_monitor" }
		}
		resource "postgres_schema" "s" {
		  database = postgres_database.d.name
		  name     = "s"
		}`, plumbtest.Equal("postgres_schema.s.owner", "admin"))
}
