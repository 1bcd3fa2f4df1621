package check_test

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/crypto/ssh"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
)

// forge is an API whose objects need one another, as those of published providers do.
type forge struct {
	mu      sync.Mutex
	objects map[string]any // by identifier
	count   int
	created []string  // each object as it was sent
	hosts   []string  // that the provider was configured with
	down    bool      // every call fails to connect
	stored  func(any) // changes an object after it has been returned; may be nil
	notes   []string
	// trespassed is set once a ticket has named an object of somebody else's by its number.
	trespassed bool
}

type (
	forgeUser struct {
		ID   string `tf:",computed"`
		Name string `tf:",replace"`
	}
	forgeRepository struct {
		ID        string `tf:",computed"`
		Name      string `tf:",replace"`
		Owner     string `tf:",replace"`
		MirrorURL string `tf:",optional"`
		Size      *int
	}
	forgeSecret struct {
		ID              string `tf:",computed"`
		Name            string `tf:",replace"`
		Repository      string `tf:",replace"`
		RepositoryOwner string `tf:",replace"`
	}
	forgeBadge struct {
		ID     string `tf:",computed"`
		Name   string `tf:",replace"`
		UserID string `tf:",replace"`
	}
	forgeTicket struct {
		ID        string `tf:",computed"`
		Name      string `tf:",replace"`
		Milestone *int
		Badge     *int
		Reviewers []int    `tf:",optional"`
		BoardIDs  []string `tf:"board_ids,optional"`
		MaxUsers  *int
	}
	forgeKey struct {
		ID            string `tf:",computed"`
		Name          string `tf:",replace"`
		PublicKey     string `tf:",optional"`
		PrivateKeyPEM string `tf:"private_key_pem,optional,sensitive"`
	}
	forgeNote struct {
		ID         string            `tf:",computed"`
		Name       string            `tf:",replace"`
		Text       string            `tf:",optional"`
		Filename   string            `tf:",optional"`
		Labels     map[string]string `tf:",optional"`
		Host       string            `tf:",optional"`
		Token      string            `tf:",optional,sensitive"`
		SourcePath string            `tf:",optional"`
	}
	forgeMount struct {
		ID   string `tf:",computed"`
		Type string `tf:",replace"`
		Path string `tf:",optional,replace"`
	}
	forgeCommand struct {
		ID      string `tf:",computed"`
		Name    string `tf:",replace"`
		Command string
	}
)

// table is the handler of one type. refuse may be nil.
type table[T any] struct {
	*forge
	refuse func(T) error
}

func idOf(object any) reflect.Value { return reflect.ValueOf(object).Elem().FieldByName("ID") }

func (t table[T]) Create(ctx context.Context, want T) (T, error) {
	t.mu.Lock()
	t.count++
	idOf(&want).SetString(fmt.Sprint("id-", t.count))
	t.created = append(t.created, fmt.Sprintf("%T%+[1]v", want))
	t.mu.Unlock()
	return t.Update(ctx, want, want)
}

func (t table[T]) Update(_ context.Context, _, want T) (T, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.refuse != nil {
		if err := t.refuse(want); err != nil {
			return *new(T), err
		}
	}
	kept := want
	if t.stored != nil {
		t.stored(&kept)
	}
	t.objects[idOf(&want).String()] = kept
	return want, nil
}

func (t table[T]) Read(_ context.Context, have T) (T, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.down {
		return have, errors.New("dial tcp 127.0.0.1:1: connect: connection refused")
	}
	if found, ok := t.objects[idOf(&have).String()].(T); ok {
		return found, nil
	}
	return have, plumb.ErrNotFound
}

func (t table[T]) Delete(_ context.Context, have T) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.objects, idOf(&have).String())
	return nil
}

func holds[T any](f *forge, matches func(T) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(f.objects)), func(object any) bool {
		typed, ok := object.(T)
		return ok && matches(typed)
	})
}

func unless(ok bool, format string, arguments ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, arguments...)
}

func served[T any](f *forge, name string, refuse func(T) error) plumb.Type[struct{}] {
	return plumb.Resource(name, func(struct{}) table[T] { return table[T]{f, refuse} })
}

func (f *forge) factory() client.Factory {
	type settings struct {
		Host  string `tf:",optional"`
		Token string `tf:",optional,sensitive"`
	}
	configure := func(_ context.Context, s settings) (struct{}, error) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if !slices.Contains(f.hosts, s.Host) {
			f.hosts = append(f.hosts, s.Host)
		}
		return struct{}{}, unless(s.Token != "old-token", "the token has expired")
	}
	return client.InProcess6(plumb.NewProvider("example.com/test/forge", configure,
		served(f, "forge_user", func(u forgeUser) error {
			return unless(!holds(f, func(other forgeUser) bool { return other.Name == u.Name && other.ID != u.ID }), "the name is taken")
		}),
		served(f, "forge_repository", func(r forgeRepository) error {
			return unless(holds(f, func(u forgeUser) bool { return u.Name == r.Owner }), "cannot make %q: user %q does not exist", r.Name, r.Owner)
		}),
		served(f, "forge_secret", func(s forgeSecret) error {
			return unless(holds(f, func(r forgeRepository) bool { return r.Name == s.Repository && r.Owner == s.RepositoryOwner }), "404 Not Found")
		}),
		served(f, "forge_badge", func(b forgeBadge) error { return unless(f.objects[b.UserID] != nil, "400 Bad Request") }),
		served(f, "forge_key", func(k forgeKey) error {
			_, _, _, _, public := ssh.ParseAuthorizedKey([]byte(k.PublicKey))
			block, _ := pem.Decode([]byte(k.PrivateKeyPEM))
			if public != nil || block == nil {
				return errors.New("it needs both keys")
			}
			_, private := x509.ParseECPrivateKey(block.Bytes)
			return private
		}),
		served(f, "forge_note", func(n forgeNote) error {
			if n.Host != "" || n.Token == "theirs" {
				return errors.New("403 the token is not for this host")
			}
			return unless(n.Text != "reserved", "the text is reserved")
		}),
		served(f, "forge_mount", func(m forgeMount) error { return unless(m.Type == "disk", "plugin not found: %s", m.Type) }),
		served(f, "forge_ticket", func(t forgeTicket) error {
			others := t.Milestone != nil && *t.Milestone > 0 || t.Badge != nil && *t.Badge > 0
			others = others || slices.ContainsFunc(t.Reviewers, func(id int) bool { return id > 0 }) || slices.Contains(t.BoardIDs, "8")
			f.trespassed = f.trespassed || others
			return nil
		}),
		served[forgeCommand](f, "forge_command", nil),
	).Server)
}

// repositoryOf writes an archive to a directory with a space in its name.
func repositoryOf(t *testing.T, archive string) string {
	root := filepath.Join(t.TempDir(), "the repository")
	write(t, filepath.Join(root, "go.mod"), "module example.com/forge\n")
	for _, file := range txtar.Parse([]byte(strings.ReplaceAll(archive, "'''", "```"))).Files {
		write(t, filepath.Join(root, file.Name), strings.ReplaceAll(string(file.Data), "´", "`"))
	}
	return root
}

// check runs lifecycles on a forge that has one user of somebody else's, and expects it to be as before.
func (f *forge) check(t *testing.T, options check.Options) (finding.Report, error) {
	t.Helper()
	others := map[string]any{"1": forgeUser{ID: "1", Name: "ada"}}
	f.objects = maps.Clone(others)
	options.Live, options.SkipOffline, options.Timeout = true, true, time.Minute
	if options.Budget == "" {
		options.Budget = "1"
	}
	options.Note = func(note string) { f.notes = append(f.notes, note) }
	options.Approve = func(string) error {
		return unless(len(f.created)+len(f.hosts) == 0, "the provider was used before the check was approved")
	}
	if config := filepath.Join(options.Examples, "check.hcl"); options.Config == "" {
		if _, err := os.Stat(config); err == nil {
			options.Config = config
		}
	}
	report, err := check.Run(t.Context(), f.factory(), options)
	equal(t, f.objects, others)
	return report, err
}

// sent returns all that creates were given.
func (f *forge) sent() string { return strings.Join(f.created, "\n") }
