// Package servers starts the real servers that plumb learn is judged by. They run only in the network
// namespace that [Main] makes, where each has a fixed port.
package servers

import (
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// errNotIsolated is why no server may start, or nil.
var errNotIsolated = errors.New("the servers need a network namespace, which servers.Main makes on Linux")

// Server is a running server, which ends with its test.
type Server struct {
	// Endpoint and Header are the values for NAME_ENDPOINT and NAME_HEADER.
	Endpoint, Header string
	// DocumentURL is where it serves its OpenAPI document.
	DocumentURL string
}

const giteaSettings = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = 3000
OFFLINE_MODE = true
SSH_CREATE_AUTHORIZED_KEYS_FILE = false
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$50
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`

// Gitea starts an empty Gitea. The header has an administrator's token.
func Gitea(t testing.TB) Server {
	command := commandOf(t, "gitea")
	settings := filepath.Join(command().Dir, "app.ini")
	if err := os.WriteFile(settings, []byte(giteaSettings), 0o600); err != nil {
		t.Fatal(err)
	}
	gitea := func(args string) *exec.Cmd {
		return command(append([]string{"--work-path", command().Dir, "--config", settings}, strings.Fields(args)...)...)
	}
	var output []byte
	for _, args := range []string{
		"migrate",
		"admin user create --username keeper --email keeper@example.com --random-password --admin --must-change-password=false",
		"admin user generate-access-token --username keeper --scopes all --raw",
	} {
		var err error
		if output, err = gitea(args).Output(); err != nil {
			t.Fatalf("gitea %s: %v\n%s", args, err, output)
		}
	}
	words := strings.Fields(string(output)) // the token follows the log
	s := Server{"http://127.0.0.1:3000/api/v1", "Authorization: token " + words[len(words)-1], "http://127.0.0.1:3000/swagger.v1.json"}
	s.start(t, gitea("web"), "/user")
	return s
}

// Vault starts a Vault in development mode, with approle, userpass, pki, transit and ssh enabled.
func Vault(t testing.TB) Server {
	const token, endpoint = "root-3b8e51d7c4", "http://127.0.0.1:8200/v1"
	s := Server{endpoint, "X-Vault-Token: " + token, endpoint + "/sys/internal/specs/openapi"}
	s.start(t, commandOf(t, "vault")("server", "-dev", "-dev-root-token-id="+token, "-dev-no-store-token", "-log-level=error"), "/sys/mounts/secret")
	for _, mount := range []string{"auth/approle", "auth/userpass", "mounts/pki", "mounts/transit", "mounts/ssh"} {
		if status, answer := s.Call(http.MethodPost, endpoint+"/sys/"+mount, `{"type": "`+filepath.Base(mount)+`"}`); status != http.StatusNoContent {
			t.Fatalf("cannot enable %s: %d %s", mount, status, answer)
		}
	}
	return s
}

// RequireIsolation ends a test that would start a server outside the namespace.
func RequireIsolation(t testing.TB) {
	if errNotIsolated != nil {
		testenv.Absent(t, errNotIsolated.Error())
	}
}

// commandOf returns a maker of commands that run a program with a home of its own.
func commandOf(t testing.TB, name string) func(args ...string) *exec.Cmd {
	program := testenv.Program(t, name)
	RequireIsolation(t)
	home := t.TempDir()
	return func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "USER=root", "PATH=" + os.Getenv("PATH"), "CHECKPOINT_DISABLE=1"}
		return cmd
	}
}

func (s Server) start(t testing.TB, server *exec.Cmd, readyPath string) {
	var log strings.Builder
	server.Stdout, server.Stderr, server.WaitDelay = &log, &log, time.Second
	dieWithTest(server)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	stop := func() {
		_ = server.Process.Kill() // it may have ended already
		_ = server.Wait()
	}
	t.Cleanup(stop)
	for giveUp := time.Now().Add(2 * time.Minute); time.Now().Before(giveUp); time.Sleep(100 * time.Millisecond) {
		if status, _ := s.Call(http.MethodGet, s.Endpoint+readyPath, ""); status == http.StatusOK {
			return
		}
	}
	stop()
	t.Fatalf("%s does not answer:\n%s", server.Path, log.String())
}

// Call sends a request with the server's header. Without an answer, the status is 0 and the text is the error.
func (s Server) Call(method, url, body string) (status int, text string) {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return 0, err.Error()
	}
	name, value, _ := strings.Cut(s.Header, ": ")
	request.Header.Set(name, value)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(answer)
}
