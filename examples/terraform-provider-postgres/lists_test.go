package main

import (
	"testing"

	"github.com/plumb-tf/plumb/plumbtest"
)

func TestSettingsThatListNames(t *testing.T) {
	w, server := newWorkspace(t)
	const config = `
		resource "postgres_role" "r" {
		  name = "lister"
		  settings = {
		    Temp_Tablespaces          = "PG_DEFAULT ,\"Fast, One\""
		    "App.Été"                 = "1"
		    session_preload_libraries = "$libdir/Auto,b"
		    local_preload_libraries   = ""
		  }
		}`
	const stored = `SELECT string_agg(s, ' | ' ORDER BY s) FROM pg_roles, unnest(rolconfig) s WHERE rolname = 'lister'`
	const configured = `app.Été=1 | local_preload_libraries="" | session_preload_libraries="$libdir/Auto", b | temp_tablespaces=pg_default, "Fast, One"`
	w.Apply(config)
	server.Expect(t, "postgres", configured, stored)
	server.Exec(t, "postgres", "ALTER ROLE lister SET temp_tablespaces = pg_default")
	w.Apply(config, plumbtest.Updates("postgres_role.r"))
	server.Expect(t, "postgres", configured, stored)
}
