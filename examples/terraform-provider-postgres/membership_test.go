package main

import (
	"fmt"
	"testing"

	"github.com/plumb-tf/plumb/plumbtest"
)

// grantsTo lists the grants of groups to the role $1, as group/grantor and the options that they have.
const grantsTo = `
	SELECT string_agg(line, ', ' ORDER BY line) FROM pg_auth_members, concat_ws(' ', roleid::regrole || '/' || grantor::regrole,
	  CASE WHEN admin_option THEN 'admin' END, CASE WHEN inherit_option THEN 'inherit' END, CASE WHEN set_option THEN 'set' END) line
	WHERE member = $1::text::regrole`

func roleWith(name, arguments string) string {
	return fmt.Sprintf("resource \"postgres_role\" \"r\" {\n name = %q\n %s\n}\n", name, arguments)
}

func TestCreatorKeepsWhatItGetsAutomatically(t *testing.T) {
	w, server := newWorkspace(t)
	needPostgres16(t, server)
	creator := func(groups string) string { return roleWith("founder", "create_role = true\n member_of = "+groups) }
	w.Apply(creator("[]"))
	server.Exec(t, "postgres", "SET ROLE founder; CREATE ROLE firm1; SET createrole_self_grant = 'inherit, set'; CREATE ROLE firm2")
	const automatic = "firm1/admin admin, firm2/admin admin, firm2/founder inherit set"

	w.Apply(creator("[]"), plumbtest.NoChanges())
	w.Apply(creator(`["firm1"]`), plumbtest.Updates("postgres_role.r"))
	server.Expect(t, "postgres", "firm1/admin admin inherit set, firm2/admin admin, firm2/founder inherit set", grantsTo, "founder")
	w.Apply(creator("[]"), plumbtest.NoWarnings())
	server.Expect(t, "postgres", automatic, grantsTo, "founder")
}

func TestOthersGrantsOfAGroupStay(t *testing.T) {
	w, server := newWorkspace(t)
	needPostgres16(t, server)
	alone, member := roleWith("joiner", ""), roleWith("joiner", `member_of = ["club"]`)
	w.Apply(alone)
	server.Exec(t, "postgres", `CREATE ROLE club`, `CREATE ROLE doorman`, `CREATE ROLE follower IN ROLE joiner`,
		`GRANT club TO doorman WITH ADMIN OPTION`, `GRANT club TO joiner GRANTED BY doorman`)
	const others = "club/doorman inherit set"

	w.Apply(alone+`data "postgres_role" "r" { name = "joiner" }`,
		plumbtest.Keeps("postgres_role.r"), plumbtest.Equal("data.postgres_role.r.member_of", []string{"club"}))
	w.Apply(member)
	w.Apply(alone, plumbtest.Warning(`"club", granted by "doorman"`))
	server.Expect(t, "postgres", others, grantsTo, "joiner")

	// Any superuser's grant is recorded as the provider's own would be, so it is drift.
	server.Exec(t, "postgres", `GRANT club TO joiner WITH ADMIN OPTION`, `GRANT club TO follower GRANTED BY joiner`)
	w.Apply(alone, plumbtest.Error("they would lose their membership"))
	server.Expect(t, "postgres", "club/joiner inherit set, joiner/admin inherit set", grantsTo, "follower")
	server.Exec(t, "postgres", `REVOKE club FROM follower GRANTED BY joiner`)
	w.Apply(alone, plumbtest.Updates("postgres_role.r"))
	server.Expect(t, "postgres", others, grantsTo, "joiner")

	w.Apply(roleWith("joiner", "inherit = false"), plumbtest.Warning(`"club", granted by "doorman"`))
	server.Expect(t, "postgres", others, grantsTo, "joiner")
	w.Apply(roleWith("joiner", "inherit = false\n member_of = [\"club\"]"), plumbtest.NoWarnings())
	server.Expect(t, "postgres", "club/doorman set", grantsTo, "joiner")
}

func TestInheritActsOnMemberships(t *testing.T) {
	w, server := newWorkspace(t)
	apply := func(inherit bool, expected ...plumbtest.Option) {
		t.Helper()
		w.Apply(roleWith("heir", fmt.Sprint("member_of = [\"pg_monitor\", \"pg_signal_backend\"]\n inherit = ", inherit)), expected...)
		server.Expect(t, "postgres", fmt.Sprint(inherit, inherit, true),
			"pg_has_role('heir', 'pg_monitor', 'USAGE') || ' ' || pg_has_role('heir', 'pg_signal_backend', 'USAGE') || ' ' || pg_has_role('heir', 'pg_monitor', 'MEMBER')")
	}
	apply(false)
	for _, inherit := range []bool{true, false} {
		apply(inherit, plumbtest.Updates("postgres_role.r"))
		drifts := []string{map[bool]string{true: "ALTER ROLE heir NOINHERIT", false: "ALTER ROLE heir INHERIT"}[inherit]}
		if isPostgres16(t, server) {
			drifts = append(drifts, fmt.Sprint("GRANT pg_monitor TO heir WITH INHERIT ", !inherit))
		}
		for _, drift := range drifts {
			server.Exec(t, "postgres", drift)
			apply(inherit, plumbtest.Updates("postgres_role.r"))
		}
	}
}

func TestMembershipsWithoutASuperuser(t *testing.T) {
	w, server := newWorkspace(t)
	server.Exec(t, "postgres", "CREATE ROLE steward LOGIN CREATEROLE PASSWORD 'stewarding'")
	if isPostgres16(t, server) {
		server.Exec(t, "postgres", "ALTER ROLE steward SET createrole_self_grant = 'inherit, set'")
	}
	connect(t, w.Dir(), server, Config{Username: "steward", Password: "stewarding"})
	const crew = `resource "postgres_role" "crew" { name = "crew" }` + "\n"
	const joined = "member_of = [postgres_role.crew.name]\n"
	const has = "pg_has_role('sailor', 'crew', 'MEMBER') || ' ' || pg_has_role('sailor', 'crew', 'USAGE') || ' ' || pg_has_role('sailor', 'pg_monitor', 'USAGE')"

	w.Apply(crew + roleWith("sailor", joined+"inherit = false"))
	server.Expect(t, "postgres", "true false false", has)
	server.Exec(t, "postgres", "GRANT pg_monitor TO sailor")
	w.Apply(crew+roleWith("sailor", joined+"inherit = false"), plumbtest.NoChanges())
	server.Exec(t, "postgres", "REVOKE pg_monitor FROM sailor")
	w.Apply(crew + roleWith("sailor", joined))
	server.Exec(t, "postgres", "GRANT pg_monitor TO sailor")
	server.Expect(t, "postgres", "true true true", has)

	w.Apply(crew+roleWith("sailor", ""), plumbtest.NoWarnings())
	server.Expect(t, "postgres", "false false true", has)
	server.Exec(t, "postgres", "SET ROLE steward; GRANT crew TO sailor")
	w.Apply(crew+roleWith("sailor", ""), plumbtest.Updates("postgres_role.r"))
	server.Expect(t, "postgres", "false false true", has)
	if isPostgres16(t, server) {
		server.Expect(t, "postgres", "crew/admin admin, crew/steward inherit set, sailor/admin admin, sailor/steward inherit set", grantsTo, "steward")
	}
}

// The provider's role describes itself, as it must to join a role that is to own a database.
func TestProvidersOwnRoleKeepsItsGrantsToItself(t *testing.T) {
	w, server := newWorkspace(t)
	needPostgres16(t, server)
	server.Exec(t, "postgres", "CREATE ROLE warden LOGIN CREATEROLE PASSWORD 'warding'",
		"SET ROLE warden; CREATE ROLE ward1; SET createrole_self_grant = 'set'; CREATE ROLE ward2")
	connect(t, w.Dir(), server, Config{Username: "warden", Password: "warding"})
	self := func(groups string) string {
		return roleWith("warden", "login = true\n create_role = true\n member_of = "+groups)
	}
	w.Apply(self(`["ward1"]`) + `
		import {
		  to = postgres_role.r
		  id = "warden"
		}`)
	server.Expect(t, "postgres", "ward1/admin admin, ward1/warden inherit set, ward2/admin admin, ward2/warden set", grantsTo, "warden")
	w.Apply(self("[]"))
	server.Expect(t, "postgres", "ward1/admin admin, ward2/admin admin, ward2/warden set", grantsTo, "warden")
	w.Apply(`
		removed {
		  from = postgres_role.r
		  lifecycle { destroy = false }
		}`)
}
