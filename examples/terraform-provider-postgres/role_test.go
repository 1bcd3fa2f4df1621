package main

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pgtest"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
	"github.com/plumb-tf/plumb/plumbtest"
)

func TestRole(t *testing.T) {
	w, server := newWorkspace(t)
	const role = "postgres_role.r"
	const config = `
		resource "postgres_role" "r" {
		  name             = "clerk"
		  login            = true
		  create_database  = true
		  connection_limit = 5
		  valid_until      = "2040-01-01T00:00:00+01:00"
		  member_of        = ["pg_monitor"]
		  search_path      = ["$user", "Sales, EU", "public"]
		  settings         = { datestyle = "iso, dmy", SORT_MEM = "8MB" }
		}`
	const stored = `SELECT concat_ws(' | ', rolcanlogin, rolsuper, rolcreatedb, rolconnlimit, rolvaliduntil AT TIME ZONE 'UTC',
		pg_has_role(oid, 'pg_monitor', 'member'), (SELECT string_agg(s, ' | ' ORDER BY s) FROM unnest(rolconfig) s))
		FROM pg_roles WHERE rolname = 'clerk'`
	const configured = `t | f | t | 5 | 2039-12-31 23:00:00 | t | DateStyle=iso, dmy | search_path="$user", "Sales, EU", public | work_mem=8MB`

	w.Apply(config, plumbtest.Equal(role+".settings", map[string]string{"datestyle": "iso, dmy", "SORT_MEM": "8MB"}))
	server.Expect(t, "postgres", configured, stored)

	server.Exec(t, "postgres", "ALTER ROLE clerk NOLOGIN SUPERUSER VALID UNTIL '-infinity'", "REVOKE pg_monitor FROM clerk",
		"ALTER ROLE clerk SET lock_timeout = 1", "ALTER ROLE clerk SET search_path = ''")
	w.Apply(config, plumbtest.Updates(role))
	server.Expect(t, "postgres", configured, stored)

	server.Exec(t, "postgres", "DROP ROLE clerk")
	w.Apply(config, plumbtest.Creates(role))

	w.Apply(`resource "postgres_role" "r" { name = "clerk" }`, plumbtest.Updates(role))
	server.Expect(t, "postgres", "f | f | f | -1 | infinity | f", stored)
	w.Import(role, plumbtest.ImportID("clerk"))

	w.Destroy()
	server.Expect(t, "postgres", "NULL", stored)
}

func TestRoleMadeInSQLCanBeDescribed(t *testing.T) {
	w, server := newWorkspace(t)
	server.Exec(t, "postgres", "CREATE ROLE veteran VALID UNTIL '9999-12-31 23:59:59-05'",
		"ALTER ROLE veteran SET search_path = ''", `ALTER ROLE veteran SET "App.Été$" = 1`)
	w.Apply(`
		import {
		  to = postgres_role.r
		  id = "veteran"
		}
		resource "postgres_role" "r" {
		  name        = "veteran"
		  valid_until = "9999-12-31T23:59:59.999999Z"
		  search_path = [""]
		  settings    = { "App.Été$" = "1" }
		}`)
	server.Expect(t, "postgres", `10000-01-01 04:59:59 search_path="" App.Été$=1`,
		`SELECT (rolvaliduntil AT TIME ZONE 'UTC') || ' ' || array_to_string(rolconfig, ' ') FROM pg_roles WHERE rolname = 'veteran'`)
}

func TestPassword(t *testing.T) {
	w, server := newWorkspace(t)
	const config = `
		variable "password" { ephemeral = true }
		variable "generation" {}
		variable "name" { default = "keyholder" }
		resource "postgres_role" "r" {
		  name                = var.name
		  login               = true
		  password_wo         = var.password
		  password_wo_version = var.generation
		}`
	// SASLprep changes the first, and refuses the second.
	const first, second = "it's\u00a0a \\ \ufb01rst secret", "second secret \U0001F511\u00a0"

	// docs:begin password
	w.Apply(config, plumbtest.Var("password", first), plumbtest.Var("generation", 1))
	expectLogin(t, server, "keyholder", first, true)
	w.Import("postgres_role.r", plumbtest.ImportID("keyholder"), plumbtest.Ignore("password_wo_version"))
	// docs:end

	w.Apply(config, plumbtest.Var("password", second), plumbtest.Var("generation", 1), plumbtest.Var("name", "keeper"))
	expectLogin(t, server, "keeper", first, true)

	w.Apply(config, plumbtest.Var("password", second), plumbtest.Var("generation", 2))
	expectLogin(t, server, "keyholder", first, false)
	expectLogin(t, server, "keyholder", second, true)

	w.Apply(`resource "postgres_role" "r" { name = "keyholder" }`)
	server.Expect(t, "postgres", "true", "SELECT rolpassword IS NULL FROM pg_authid WHERE rolname = 'keyholder'")

	if log := server.Log(); !strings.Contains(log, `"keyholder" PASSWORD E'SCRAM-SHA-256$`) || strings.Contains(log, "rst secret") || strings.Contains(log, "second secret") {
		t.Error("the server's log must show the verifier, and neither password")
	}
}

func TestPasswordsThatSASLprepChanges(t *testing.T) {
	w, server := newWorkspace(t)
	const config = `
		variable "password" { ephemeral = true }
		variable "generation" {}
		resource "postgres_role" "r" {
		  name                = "polyglot"
		  login               = true
		  password_wo         = var.password
		  password_wo_version = var.generation
		}`
	for i, password := range []string{"zero\u200bwidth", "raised \u1d43", "soft\u1806hyphen", "\ufb01ne \u2135 letters"} {
		w.Apply(config, plumbtest.Var("password", password), plumbtest.Var("generation", i))
		expectLogin(t, server, "polyglot", password, true)

		own := plumbtest.New(t, underTest())
		connect(t, own.Dir(), server, Config{Username: "polyglot", Password: password})
		own.Apply(`data "postgres_role" "r" { name = "polyglot" }`, plumbtest.Equal("data.postgres_role.r.login", true))
	}
}

func TestPasswordIsHashedAsOftenAsTheServerSays(t *testing.T) {
	w, server := newWorkspace(t)
	needPostgres16(t, server)
	server.Exec(t, "postgres", "CREATE ROLE careful LOGIN CREATEROLE PASSWORD 'taking care'", "ALTER ROLE careful SET scram_iterations = 9000")
	connect(t, w.Dir(), server, Config{Username: "careful", Password: "taking care"})
	w.Apply(`
		resource "postgres_role" "r" {
		  name                = "hardened"
		  login               = true
		  password_wo         = "many rounds"
		  password_wo_version = 1
		}`)
	server.Expect(t, "postgres", "SCRAM-SHA-256$9000", "SELECT split_part(rolpassword, ':', 1) FROM pg_authid WHERE rolname = 'hardened'")
	expectLogin(t, server, "hardened", "many rounds", true)
}

func TestRenameDoesNotEraseAnMD5Password(t *testing.T) {
	w, server := newWorkspace(t)
	server.Exec(t, "postgres", "CREATE ROLE quiet LOGIN CREATEROLE PASSWORD 'no notices'", "ALTER ROLE quiet SET client_min_messages = error")
	connect(t, w.Dir(), server, Config{Username: "quiet", Password: "no notices"})
	w.Apply(`resource "postgres_role" "r" { name = "elder" }`)
	server.Exec(t, "postgres", "SET password_encryption = md5; ALTER ROLE elder PASSWORD 'old'")
	w.Apply(`resource "postgres_role" "r" { name = "eldest" }`, plumbtest.Error("a rename would erase"))
	server.Expect(t, "postgres", "md5", "SELECT left(rolpassword, 3) FROM pg_authid WHERE rolname = 'elder'")
	w.Apply(`
		resource "postgres_role" "r" {
		  name                = "eldest"
		  login               = true
		  password_wo         = "a newer secret"
		  password_wo_version = 1
		}`)
	expectLogin(t, server, "eldest", "a newer secret", true)
}

// expectLogin asks psql, since pgx prepares some passwords otherwise than PostgreSQL does.
func expectLogin(t *testing.T, server *pgtest.Server, role, password string, works bool) {
	t.Helper()
	psql := exec.Command(testenv.Program(t, "psql"), "--no-psqlrc", "--no-password", "--command=SELECT",
		"--host", pgtest.Host, "--port", strconv.Itoa(server.Port), "--username", role, "--dbname=postgres")
	psql.Env = []string{"PGPASSWORD=" + password}
	output, err := psql.CombinedOutput()
	if works && err != nil || !works && !strings.Contains(string(output), "password authentication failed") {
		t.Fatalf("logging in as %s should work: %v, and gave %v\n%s", role, works, err, output)
	}
}

func TestFailedRoleChangesNothing(t *testing.T) {
	w, server := newWorkspace(t)
	const config = `
		variable "name" {}
		variable "memory" {}
		resource "postgres_role" "r" {
		  name     = var.name
		  settings = { work_mem = var.memory }
		}`
	const names = "SELECT string_agg(rolname, ' ') FROM pg_roles WHERE rolname LIKE 'atomic%'"
	bad, refused := plumbtest.Var("memory", "plenty"), plumbtest.Error(`invalid value for parameter "work_mem"`)

	w.Apply(config, plumbtest.Var("name", "atomic"), bad, refused)
	server.Expect(t, "postgres", "NULL", names)

	w.Apply(config, plumbtest.Var("name", "atomic"), plumbtest.Var("memory", "1MB"), plumbtest.Creates("postgres_role.r"))
	w.Apply(config, plumbtest.Var("name", "atomic 2"), bad, refused, plumbtest.Equal("postgres_role.r.name", "atomic"))
	server.Expect(t, "postgres", "atomic", names)
}

// Hosted services give out a role like this one.
func TestWithoutASuperuser(t *testing.T) {
	w, server := newWorkspace(t)
	server.Exec(t, "postgres", "CREATE ROLE manager LOGIN CREATEROLE CREATEDB PASSWORD 'managing'")
	connect(t, w.Dir(), server, Config{Username: "manager", Password: "managing"})
	const config = `
		resource "postgres_role" "r" {
		  name  = "managed"
		  login = false
		}
		resource "postgres_database" "d" { name = "managed" }
		resource "postgres_grant" "g" {
		  role       = postgres_role.r.name
		  database   = postgres_database.d.name
		  privileges = ["CREATE"]
		}`
	w.Apply(config, plumbtest.Equal("postgres_database.d.owner", "manager"))
	w.Apply(strings.Replace(config, "false", "true", 1), plumbtest.Updates("postgres_role.r"))
	w.Apply(strings.Replace(config, "postgres_database.d.name", `"template1"`, 1), plumbtest.Error("cannot change these privileges"))
}
