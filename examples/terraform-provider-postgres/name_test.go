package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/plumbtest"
)

// everything gives one name to an object of each type, and uses it wherever else a text can go.
const everything = `
	variable "name" {}
	resource "postgres_role" "group" { name = "${var.name}s" }
	resource "postgres_role" "r" {
	  name        = var.name
	  member_of   = [postgres_role.group.name]
	  search_path = [var.name]
	  settings    = { "app.note" = var.name }
	}
	resource "postgres_database" "d" {
	  name  = var.name
	  owner = postgres_role.group.name
	}
	resource "postgres_schema" "s" {
	  database = postgres_database.d.name
	  name     = var.name
	  owner    = postgres_role.group.name
	}
	resource "postgres_grant" "g" {
	  role       = postgres_role.r.name
	  database   = postgres_schema.s.database
	  schema     = postgres_schema.s.name
	  privileges = ["USAGE"]
	}`

func TestNamesStayTextAndAreRenamedInPlace(t *testing.T) {
	w, server := newWorkspace(t)
	const first, second = `x"; DROP ROLE admin; --'\`, "Склад a.b/c, 倉庫=$1 %2F?"

	w.Apply(everything, plumbtest.Var("name", first))
	server.Exec(t, first, "CREATE VIEW "+Name(first).Quoted()+".kept AS SELECT 1")

	w.Apply(everything, plumbtest.Var("name", second),
		plumbtest.Updates("postgres_role.r"), plumbtest.Updates("postgres_database.d"), plumbtest.Updates("postgres_schema.s"))
	server.Expect(t, second, second, "SELECT schemaname FROM pg_views WHERE viewname = 'kept'")
	server.Expect(t, second, "true", "has_schema_privilege($1::text::name, $1::text, 'USAGE')", second)
	server.Exec(t, second, "DROP VIEW "+Name(second).Quoted()+".kept")

	part := `"` + second + `"`
	w.Import("postgres_role.r", plumbtest.ImportID(second))
	w.Import("postgres_database.d", plumbtest.ImportID(second))
	w.Import("postgres_schema.s", plumbtest.ImportID(part+"/"+part))
	w.Import("postgres_grant.g", plumbtest.ImportID(part+"/"+part+"/"+part))
}

func TestIdentityFollowsARename(t *testing.T) {
	w, _ := newWorkspace(t)
	const name = `after "${it}" / 倉庫`
	w.Apply(everything, plumbtest.Var("name", "before"), plumbtest.SkipUnknowns())
	w.Apply(everything, plumbtest.Var("name", name), plumbtest.SkipUnknowns(),
		plumbtest.Equal("identity.postgres_schema.s", map[string]string{"database": name, "name": name}))
	for _, address := range []string{"postgres_role.r", "postgres_database.d", "postgres_schema.s", "postgres_grant.g"} {
		w.Import(address)
	}
}

func TestDroppedObjectsAreMadeAgain(t *testing.T) {
	w, server := newWorkspace(t)
	name := plumbtest.Var("name", "fleeting")
	w.Apply(everything, name)

	server.Exec(t, "fleeting", "DROP SCHEMA fleeting")
	w.Plan(everything, name, plumbtest.Keeps("postgres_database.d"), plumbtest.Creates("postgres_schema.s"), plumbtest.Creates("postgres_grant.g"))

	server.Exec(t, "postgres", "DROP DATABASE fleeting", "DROP ROLE fleeting")
	w.Apply(everything, name, plumbtest.Creates("postgres_role.r"), plumbtest.Creates("postgres_database.d"),
		plumbtest.Creates("postgres_schema.s"), plumbtest.Creates("postgres_grant.g"))
}

// PostgreSQL would cut the identifier short, and find another object.
func TestLongIdentifierImportsNothing(t *testing.T) {
	w, _ := newWorkspace(t)
	longest := strings.Repeat("n", 63)
	w.Apply(fmt.Sprintf(`resource "postgres_role" "r" { name = %q }`, longest))
	w.Import("postgres_role.r", plumbtest.ImportID(longest+"n"), plumbtest.Error("non-existent remote object"))
}

func TestBadInputIsRefused(t *testing.T) {
	w, _ := newWorkspace(t)
	const grant = `role = "public"; database = "d"; `
	for _, bad := range []struct{ kind, arguments, says string }{
		{"role", `name = "` + strings.Repeat("я", 32) + `"`, "has 64 bytes"},
		{"role", `name = "a\u0000b"`, "NUL"},
		{"role", `name = "public"`, "reserved"},
		{"role", `name = "r"; member_of = [""]`, "must not be empty"},
		{"role", `name = "r"; password_wo = "unversioned"`, "password_wo_version"},
		{"role", `name = "r"; settings = { "a = 1, b" = "" }`, "must be one identifier"},
		{"role", `name = "r"; search_path = ["a\u0000b"]`, "NUL"},
		{"role", `name = "r"; valid_until = "9999-12-31T23:59:59-05:00"`, "years 1 to 9999"},
		{"role", `name = "r"; settings = { Search_Path = "a, b" }`, "is a list of names"},
		{"role", `name = "r"; settings = { work_mem = "1MB", WORK_MEM = "2MB" }`, "another spelling"},
		{"database", `name = "d"; encoding = "UTF8' --"`, "must be one of"},
		{"schema", `name = "pg_s"; database = "d"`, "must not start with pg_"},
		{"grant", grant + `privileges = ["USAGE"]`, "is no privilege on a database"},
		{"grant", grant + `schema = "s"; privileges = ["ALL ON DATABASE d TO public --"]`, "must be one of"},
		{"grant", grant + `privileges = ["temp", "TEMPORARY"]`, "Duplicate"},
		{"grant", grant + `privileges = ["CREATE"]; with_grant_option = true`, "cannot be given to public"},
	} {
		w.Plan(fmt.Sprintf("resource \"postgres_%s\" \"bad\" {\n%s\n}", bad.kind, strings.ReplaceAll(bad.arguments, "; ", "\n")), plumbtest.Error(bad.says))
	}
}
