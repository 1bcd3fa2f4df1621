// Package pgtest runs a PostgreSQL server for the tests of one package, on a free loopback port.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// Where the server listens, and its superuser.
const (
	Host      = "127.0.0.1"
	Superuser = "admin"
)

// Server is a running server, which asks for passwords and logs every statement.
type Server struct {
	Port     int
	Password string // of the Superuser

	dir     string
	process *os.Process
	ended   chan struct{}
}

var (
	shared   Server
	once     sync.Once
	startErr error
)

// Main runs a package's tests without the machine's PG variables, and then stops the server.
func Main(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PG") {
			os.Unsetenv(name)
		}
	}
	m.Run()
	if shared.process != nil {
		_ = shared.process.Signal(shutdown) // it may have ended
		<-shared.ended
	}
	os.RemoveAll(shared.dir)
}

// Shared returns the server, which the first call starts from the programs on PATH.
func Shared(t testing.TB) *Server {
	t.Helper()
	initdb := testenv.Program(t, "initdb")
	once.Do(func() { startErr = shared.start(initdb) })
	if startErr != nil {
		t.Fatalf("PostgreSQL did not start: %v\n%s", startErr, shared.Log())
	}
	return &shared
}

func (s *Server) start(initdb string) (err error) {
	if initdb, err = filepath.EvalSymlinks(initdb); err != nil {
		return err
	}
	if s.dir, err = os.MkdirTemp("", "pgtest"); err != nil {
		return err
	}
	s.Password = rand.Text()
	if err := os.WriteFile(filepath.Join(s.dir, "password"), []byte(s.Password), 0o600); err != nil {
		return err
	}
	command, err := unprivileged(filepath.Dir(initdb), s.dir)
	if err != nil {
		return err
	}
	if output, err := command("initdb", "--pgdata=data", "--username="+Superuser, "--pwfile=password", "--auth=scram-sha-256",
		"--encoding=UTF8", "--locale=C", "--no-sync").CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	if s.Port, err = freePort(); err != nil {
		return err
	}
	return s.serve(command("postgres", "-D", "data", "-h", Host, "-p", strconv.Itoa(s.Port),
		"--unix_socket_directories=", "--fsync=off", "--log_statement=all"))
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", Host+":0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// serve waits for the server's own word that it is ready: until then, the port could be another's.
func (s *Server) serve(postgres *exec.Cmd) error {
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	postgres.Stderr = log
	if err := postgres.Start(); err != nil {
		return err
	}
	s.process, s.ended = postgres.Process, make(chan struct{})
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	go func() {
		_ = postgres.Wait() // the log says why
		cancel()
		close(s.ended)
	}()
	_, err = plumb.Wait(ctx, func(context.Context) (bool, error) {
		if !strings.Contains(s.Log(), "ready to accept connections") {
			return false, plumb.ErrNotReady
		}
		return true, nil
	}, plumb.Backoff(20*time.Millisecond, 200*time.Millisecond))
	return err
}

// Log returns what the server has logged.
func (s *Server) Log() string {
	text, err := os.ReadFile(filepath.Join(s.dir, "log"))
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// Connect logs in to a database.
func (s *Server) Connect(database, role, password string) (*pgx.Conn, error) {
	config, err := pgx.ParseConfig(fmt.Sprintf("host=%s port=%d sslmode=disable password=unset", Host, s.Port))
	if err != nil {
		return nil, err
	}
	config.Database, config.User, config.Password = database, role, password
	return pgx.ConnectConfig(context.Background(), config)
}

// Exec runs statements as the superuser, each in a transaction of its own.
func (s *Server) Exec(t testing.TB, database string, statements ...string) {
	t.Helper()
	s.asSuperuser(t, database, func(ctx context.Context, conn *pgx.Conn) (err error) {
		for _, statement := range statements {
			_, failed := conn.Exec(ctx, statement)
			err = errors.Join(err, failed)
		}
		return err
	})
}

// Expect requires that an SQL expression have this value, as text.
func (s *Server) Expect(t testing.TB, database, want, expression string, args ...any) {
	t.Helper()
	var got string
	s.asSuperuser(t, database, func(ctx context.Context, conn *pgx.Conn) error {
		return conn.QueryRow(ctx, "SELECT coalesce(("+expression+")::text, 'NULL')", args...).Scan(&got)
	})
	if got != want {
		t.Fatalf("%s\n got: %s\nwant: %s", expression, got, want)
	}
}

func (s *Server) asSuperuser(t testing.TB, database string, work func(context.Context, *pgx.Conn) error) {
	t.Helper()
	ctx := context.Background() // the test's own has ended by the time of its cleanup
	conn, err := s.Connect(database, Superuser, s.Password)
	if err == nil {
		err = errors.Join(work(ctx, conn), conn.Close(ctx))
	}
	if err != nil {
		t.Fatal(err)
	}
}
