package main

import (
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/plumbtest"
)

func TestPrivilegeThatWasPassedOnIsRevokedOnlyByCascade(t *testing.T) {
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
	const passedOn = "{admin=UC/admin,giver=C*/admin,taker=C/giver}"
	cascading := strings.Replace(config, "with_grant_option", "cascade = (true)\n with_grant_option", 1)
	passOn := func(config string) {
		w.Apply(config)
		server.Exec(t, "postgres", "SET ROLE giver; GRANT CREATE ON SCHEMA gift TO taker")
		w.Apply(config, plumbtest.NoChanges())
		server.Expect(t, "postgres", passedOn, stored)
	}
	passOn(config)
	w.Apply(strings.Replace(config, "= true", "= false", 1), plumbtest.Error("passed this privilege on"))
	w.Destroy(plumbtest.Error("passed this privilege on"))
	server.Expect(t, "postgres", passedOn, stored)

	w.Apply(strings.Replace(cascading, "= true", "= false", 1))
	server.Expect(t, "postgres", "{admin=UC/admin,giver=C/admin}", stored)
	passOn(cascading)
	w.Destroy()
	server.Expect(t, "postgres", "{admin=UC/admin}", stored)
}

func TestOwnerKeepsItsPrivilegesWithoutAGrant(t *testing.T) {
	w, server := newWorkspace(t)
	server.Exec(t, "postgres", "CREATE ROLE landlord", "CREATE SCHEMA manor AUTHORIZATION landlord")
	w.Apply(`
		resource "postgres_grant" "g" {
		  role       = "landlord"
		  database   = "postgres"
		  schema     = "manor"
		  privileges = ["usage"]
		}`)
	w.Apply("", plumbtest.Lingers("postgres_grant"))
	server.Expect(t, "postgres", "{landlord=UC/landlord}", "SELECT nspacl FROM pg_namespace WHERE nspname = 'manor'")
}

// The public schema has one OID in every database.
func TestSchemaDoesNotTakeOverItsNamesake(t *testing.T) {
	w, server := newWorkspace(t)
	server.Exec(t, "postgres", "CREATE DATABASE twin1", "CREATE DATABASE twin2")
	const config = `
		resource "postgres_schema" "s" {
		  database = "twin1"
		  name     = "public"
		}
		`
	w.Apply(config + `
		import {
		  to = postgres_schema.s
		  id = "twin1/public"
		}`)
	w.Apply(strings.Replace(config, "twin1", "twin2", 1), plumbtest.Error("a schema cannot move to another database"))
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
