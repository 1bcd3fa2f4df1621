package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pgtest"
	"github.com/plumb-tf/plumb/plumbtest"
)

// TestMain lets the test binary stand in for the provider's, when a CLI launches it.
func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != "" {
		main()
		return
	}
	pgtest.Main(m)
}

func underTest() plumbtest.Provider { return plumbtest.Protocol6("postgres", newProvider().Server) }

// newWorkspace returns a workspace on the server that all tests share, so each uses names of its own.
func newWorkspace(t *testing.T) (*plumbtest.Workspace, *pgtest.Server) {
	t.Parallel()
	server := pgtest.Shared(t)
	w := plumbtest.New(t, underTest())
	connect(t, w.Dir(), server, Config{})
	return w, server
}

// providerBlock connects to the server as its superuser, unless other says otherwise.
func providerBlock(server *pgtest.Server, other Config) string {
	return fmt.Sprintf(`
		provider "postgres" {
		  host     = %q
		  port     = %d
		  username = %q
		  password = %q
		  database = %q
		  sslmode  = "disable"
		}
		`, pgtest.Host, server.Port, cmp.Or(other.Username, pgtest.Superuser), cmp.Or(other.Password, server.Password), cmp.Or(other.Database, "postgres"))
}

// needPostgres16 skips a test of what came with PostgreSQL 16.
func needPostgres16(t *testing.T, server *pgtest.Server) {
	t.Helper()
	if !isPostgres16(t, server) {
		t.Skip("this needs PostgreSQL 16")
	}
}

func isPostgres16(t *testing.T, server *pgtest.Server) (has bool) {
	t.Helper()
	conn := must(server.Connect("postgres", pgtest.Superuser, server.Password))
	defer conn.Close(t.Context())
	if err := conn.QueryRow(t.Context(), "SELECT current_setting('server_version_num')::int >= 160000").Scan(&has); err != nil {
		t.Fatal(err)
	}
	return has
}

func connect(t *testing.T, dir string, server *pgtest.Server, other Config) {
	write(t, filepath.Join(dir, "provider.tf"), providerBlock(server, other))
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func example(path string) string { return string(must(os.ReadFile(filepath.Join("examples", path)))) }

func TestCheck(t *testing.T) {
	t.Parallel()
	plumbtest.Check(t, underTest(), plumbtest.CheckOptions{})
}

func TestCheckLive(t *testing.T) {
	t.Parallel()
	server, examples := pgtest.Shared(t), t.TempDir()
	if err := os.CopyFS(filepath.Join(examples, "resources"), os.DirFS("examples/resources")); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(examples, "provider"), 0o755); err != nil {
		t.Fatal(err)
	}
	connect(t, filepath.Join(examples, "provider"), server, Config{})
	plumbtest.Check(t, underTest(), plumbtest.CheckOptions{Live: true, Examples: examples, Budget: "40"})
}

func TestQuoteIdentifier(t *testing.T) {
	t.Parallel()
	w := plumbtest.New(t, underTest())
	const quote = "provider::postgres::quote_identifier(var.name)"

	w.Call(`provider::postgres::quote_identifier("Sales")`, plumbtest.Returns(`"Sales"`))
	w.Call(quote, plumbtest.Var("name", `a"; --`), plumbtest.Returns(`"a""; --"`))
	w.Call(quote, plumbtest.Var("name", ""), plumbtest.Error("must not be empty"))
}

func TestFunctionAndDataSource(t *testing.T) {
	w, _ := newWorkspace(t)
	w.Apply(example("functions/quote_identifier/function.tf")+example("data-sources/postgres_role/data-source.tf"),
		plumbtest.Equal("output.query", `SELECT * FROM "Sales 2030".orders`),
		plumbtest.Equal(`contains(output.monitor_is_member_of, "pg_read_all_stats")`, true))
}

// A mistake in the provider block must not make Terraform forget the objects.
func TestBadConnectionIsNotALostObject(t *testing.T) {
	w, server := newWorkspace(t)
	const config = `resource "postgres_role" "r" { name = "remembered" }`
	w.Apply(config)
	connect(t, w.Dir(), server, Config{Database: "mistyped"})
	w.Plan(config, plumbtest.Error(`database "mistyped" does not exist`))
	connect(t, w.Dir(), server, Config{Password: "mistyped"})
	w.Plan(config, plumbtest.Error("password authentication failed"))
	connect(t, w.Dir(), server, Config{})
	w.Plan(config, plumbtest.NoChanges())
}
