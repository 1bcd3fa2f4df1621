package main

import (
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/plumbtest"
)

func TestGrant(t *testing.T) {
	w, server := newWorkspace(t)
	const grant = "postgres_grant.g"
	const config = `
		resource "postgres_role" "r" { name = "visitor" }
		resource "postgres_database" "d" { name = "museum" }
		resource "postgres_grant" "g" {
		  role              = postgres_role.r.name
		  database          = postgres_database.d.name
		  privileges        = ["connect", "temp"]
		  with_grant_option = false
		}
		resource "postgres_grant" "everyone" {
		  role       = "public"
		  database   = postgres_database.d.name
		  privileges = ["CONNECT"]
		}`
	const stored = `SELECT string_agg(item::text, ' ' ORDER BY item::text) FROM pg_database, unnest(datacl) item WHERE datname = 'museum'`
	const others = "=c/admin admin=CTc/admin "

	w.Apply(config, plumbtest.Equal(grant+".privileges", []string{"connect", "temp"}))
	server.Expect(t, "postgres", others+"visitor=Tc/admin", stored)
	w.Import("postgres_grant.everyone", plumbtest.ImportID("public/museum"))

	for _, drift := range []string{"GRANT CREATE ON DATABASE museum TO visitor", "GRANT TEMP ON DATABASE museum TO visitor WITH GRANT OPTION"} {
		server.Exec(t, "postgres", drift)
		w.Apply(config, plumbtest.Updates(grant))
		server.Expect(t, "postgres", others+"visitor=Tc/admin", stored)
	}

	passedOn := strings.Replace(config, "false", "true", 1)
	w.Apply(passedOn, plumbtest.Updates(grant))
	server.Expect(t, "postgres", others+"visitor=T*c*/admin", stored)
	server.Exec(t, "postgres", "REVOKE GRANT OPTION FOR TEMP ON DATABASE museum FROM visitor")
	w.Plan(passedOn, plumbtest.Updates(grant))
	w.Plan(config, plumbtest.Updates(grant))

	server.Exec(t, "postgres", "REVOKE ALL ON DATABASE museum FROM visitor")
	w.Plan(passedOn, plumbtest.Creates(grant))
}

func TestGrantIdentity(t *testing.T) {
	w, _ := newWorkspace(t)
	identity := map[string]string{"role": "pg_monitor", "database": "postgres"}

	w.Apply(`
		resource "postgres_grant" "g" {
		  role       = "pg_monitor"
		  database   = "postgres"
		  privileges = ["CONNECT"]
		}`, plumbtest.Equal("identity.postgres_grant.g", identity))

	w.Import("postgres_grant.g")
	w.Import("postgres_grant.g", plumbtest.ImportIdentity(identity)) // without its optional schema
}

func TestParallelGrants(t *testing.T) {
	w, server := newWorkspace(t)
	const objects = `
		resource "postgres_database" "d" { name = "crowded" }
		resource "postgres_role" "r" {
		  count = 12
		  name  = "crowd ${count.index}"
		}`
	const holders = `SELECT count(*) FROM pg_roles WHERE rolname LIKE 'crowd %' AND has_schema_privilege(oid, 'public', 'CREATE')`
	w.Apply(objects + `
		resource "postgres_grant" "g" {
		  count      = 12
		  role       = postgres_role.r[count.index].name
		  database   = postgres_database.d.name
		  schema     = "public"
		  privileges = ["CREATE"]
		}`)
	server.Expect(t, "crowded", "12", holders)
	w.Apply(objects)
	server.Expect(t, "crowded", "0", holders)
}

// Parallel grants only may collide. This one must: another session commits once the provider waits for it.
func TestGrantThatCollidesIsTriedAgain(t *testing.T) {
	w, server := newWorkspace(t)
	server.Exec(t, "postgres", "CREATE SCHEMA contested")
	other := must(server.Connect("postgres", "admin", server.Password))
	must(other.Exec(t.Context(), "BEGIN; GRANT USAGE ON SCHEMA contested TO pg_monitor"))
	go func() {
		defer other.Close(t.Context())
		_, _ = other.Exec(t.Context(), `
			DO $$ BEGIN
			  WHILE NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND transactionid = pg_current_xact_id()::xid) LOOP
			    PERFORM pg_sleep(0.02);
			  END LOOP;
			END $$;
			COMMIT`) // if this fails, the grant below is missing
	}()
	w.Apply(`
		resource "postgres_grant" "g" {
		  role       = "public"
		  database   = "postgres"
		  schema     = "contested"
		  privileges = ["CREATE"]
		}`)
	server.Expect(t, "postgres", "{admin=UC/admin,pg_monitor=U/admin,=C/admin}", "SELECT nspacl FROM pg_namespace WHERE nspname = 'contested'")
}
