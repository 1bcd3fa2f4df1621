// Package pg is the provider's client: connections, transactions and quoting.
package pg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumb-tf/plumb"
)

// Client connects anew for each call. An idle connection to a database would keep it from being
// renamed or dropped.
type Client struct {
	config *pgx.ConnConfig
	chosen bool // the database is an object's, and not the provider block's
}

// NewClient returns a client for the database in a URL. It does not connect.
func NewClient(server url.URL, password string) (*Client, error) {
	config, err := pgx.ParseConfig(server.String())
	if err != nil {
		return nil, err
	}
	config.Password = cmp.Or(password, config.Password)
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 30*time.Second)
	// A database's owner can change its defaults, and so what a statement would mean, or who would run it.
	config.RuntimeParams["search_path"] = "pg_catalog"
	config.RuntimeParams["role"] = "none"
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.RuntimeParams["default_transaction_read_only"] = "off"
	config.RuntimeParams["client_min_messages"] = "notice"
	config.OnNotice = func(conn *pgconn.PgConn, notice *pgconn.Notice) { conn.CustomData()[notice.Routine] = notice }
	return &Client{config: config}, nil
}

// In returns a client for another database. If there is none of the name, its calls return [plumb.ErrNotFound].
func (c *Client) In(database string) *Client {
	config := c.config.Copy()
	config.Database = database
	return &Client{config: config, chosen: true}
}

// Exec runs a statement outside a transaction, as CREATE DATABASE must be. Once sent, it is not
// interrupted, so that its outcome is known.
func (c *Client) Exec(ctx context.Context, statement string) error {
	return c.session(ctx, func(conn *pgx.Conn) error {
		_, err := conn.Exec(context.WithoutCancel(ctx), statement)
		return err
	})
}

// Run runs statements in one transaction.
func (c *Client) Run(ctx context.Context, statements ...string) error {
	_, err := Transact(ctx, c, func(tx pgx.Tx) (struct{}, error) { return struct{}{}, Run(ctx, tx, statements...) })
	return err
}

// Transact runs work in a transaction, and again if that collides with another. A query that finds
// no row ends it with [plumb.ErrNotFound].
func Transact[T any](ctx context.Context, c *Client, work func(pgx.Tx) (T, error)) (result T, err error) {
	err = c.session(ctx, func(conn *pgx.Conn) error {
		// An interrupt stops the work, but not the commit, whose outcome must be known.
		return pgx.BeginFunc(context.WithoutCancel(ctx), conn, func(tx pgx.Tx) (err error) {
			result, err = work(tx)
			return err
		})
	})
	return result, err
}

// Run runs statements in order, up to the first that fails.
func Run(ctx context.Context, tx pgx.Tx, statements ...string) error {
	for _, statement := range statements {
		if _, err := tx.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// HasDependents reports whether the server refused to drop an object because others depend on it.
func HasDependents(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == dependents
}

// LostPassword reports whether the rename of a role has erased its MD5 password, of which the name is
// the salt. Only a superuser can read passwords, but the server tells everyone in a notice.
func LostPassword(tx pgx.Tx) bool { return tx.Conn().PgConn().CustomData()["RenameRole"] != nil }

const (
	notAuthorized  = "28" // a class of codes
	dependents     = "2BP01"
	noSuchDatabase = "3D000"
	deadlock       = "40P01"
	internalError  = "XX000"
)

// connect prepares the password for SCRAM itself, as pgx does so otherwise than the server. The other
// methods of authentication need it as it is.
func (c *Client) connect(ctx context.Context) (*pgx.Conn, error) {
	prepared := c.config.Copy()
	prepared.Password = prepare(c.config.Password)
	conn, err := pgx.ConnectConfig(ctx, prepared)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && strings.HasPrefix(refusal.Code, notAuthorized) && prepared.Password != c.config.Password {
		return pgx.ConnectConfig(ctx, c.config)
	}
	return conn, err
}

func (c *Client) session(ctx context.Context, work func(*pgx.Conn) error) error {
	if err := CheckName(c.config.Database); err != nil {
		return fmt.Errorf("the name of the database %w", err)
	}
	conn, err := c.connect(ctx)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == noSuchDatabase && c.chosen {
		return fmt.Errorf("database %q: %w", c.config.Database, plumb.ErrNotFound)
	} else if err != nil {
		return err
	}
	defer conn.Close(ctx)

	_, err = plumb.Wait(ctx, func(context.Context) (struct{}, error) {
		return struct{}{}, explain(work(conn))
	}, plumb.StopIfGone(), plumb.Backoff(10*time.Millisecond, time.Second))
	return err
}

// explain adds the server's detail and hint, and marks the errors that mean gone or are worth another try.
func explain(err error) error {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return plumb.ErrNotFound
	case !ok:
		return err
	// GRANT and ALTER change a catalog's row without locking it first, so the later of two fails.
	case refusal.Code == deadlock, refusal.Code == internalError && refusal.Routine == "simple_heap_update":
		return fmt.Errorf("%w: %w", plumb.ErrNotReady, err)
	}
	return fmt.Errorf("%w%s", err, strings.TrimRight("\n"+strings.TrimSpace(refusal.Detail+"\n"+refusal.Hint), "\n"))
}
