// Command terraform-provider-postgres manages the roles, databases, schemas and grants of a PostgreSQL server.
package main

import (
	"context"
	"net"
	"net/url"
	"strconv"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pg"
)

const address = "example.com/plumb/postgres"

func main() { newProvider().Main() }

func newProvider() *plumb.Provider {
	return plumb.NewProvider(address, configure,
		plumb.Resource("postgres_role", newRoles),
		plumb.Resource("postgres_database", newDatabases),
		plumb.Resource("postgres_schema", newSchemas),
		plumb.Resource("postgres_grant", newGrants),
		plumb.DataSource("postgres_role", newRoleLookup),
		plumb.ListResource("postgres_role", newRoles),
	).With(
		plumb.Function("quote_identifier", Name.Quoted).
			Summary("Quotes a name for use in SQL").
			Doc("Returns a name in double quotes, so that SQL takes it as it is, whatever its case and characters.").
			Param("name", "The name of a role, database, schema or other object."),
	)
}

// Config is the provider block.
type Config struct {
	Host     string
	Port     uint16
	Username Name
	Password string `tf:",optional,sensitive"`
	Database Name
	SSLMode  string `tf:"sslmode"`
}

func (c *Config) Describe(s *plumb.Schema) {
	plumb.Object(s, c).Doc("Manages the roles, databases, schemas and grants of a PostgreSQL server.")
	plumb.String(s, &c.Host).Doc("Host name or IP address of the server.").Matches(`^[\w.:-]+$`)
	plumb.Int(s, &c.Port).Doc("Port of the server.").AtLeast(1).Default(5432)
	plumb.String(s, &c.Username).Doc("Role to connect as.")
	plumb.String(s, &c.Password).Doc("Password of that role. Without it, `PGPASSWORD` or the password file is used.")
	plumb.String(s, &c.Database).Doc("Database to connect to for work on roles and databases.").Default("postgres")
	plumb.String(s, &c.SSLMode).Doc("How the connection is secured, as in libpq.").
		OneOf("disable", "require", "verify-ca", "verify-full").Default("verify-full")
}

func configure(_ context.Context, c Config) (*pg.Client, error) {
	return pg.NewClient(url.URL{
		Scheme:   "postgres",
		User:     url.User(string(c.Username)),
		Host:     net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))),
		Path:     "/" + string(c.Database),
		RawQuery: "sslmode=" + c.SSLMode,
	}, c.Password)
}
