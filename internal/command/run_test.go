package command

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

type session struct {
	Env
	t *testing.T
}

func newSession(t *testing.T, configuration string) *session {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(configuration), 0o600); err != nil {
		t.Fatal(err)
	}
	return &session{Env{Dir: dir}, t}
}

func (s *session) expect(want Outcome, text string, command Command, options Options, args ...string) string {
	s.t.Helper()
	var out bytes.Buffer
	s.Stdout, s.Stderr = &out, &out
	if got := Run(s.t.Context(), s.Env, command, options, args...); got != want || !strings.Contains(out.String(), text) {
		s.t.Fatalf("outcome %d, want %d and %q:\n%s", got, want, text, &out)
	}
	return out.String()
}

func TestPanicIsReportedAndTheJournalFolded(t *testing.T) {
	s := newSession(t, "")
	faulty := Command{do: func(r *run) hcl.Diagnostics {
		_, store, _ := r.lockState(applying)
		at, _ := addr.ParseInstance("terraform_data.a")
		_ = store.Begin(state.New())
		_ = store.Record(state.Edit{Addr: at.Current(), Object: &state.Object{Provider: addr.ProviderConfig{Provider: addr.Builtin}}})
		panic("hunter2")
	}}
	if output := s.expect(Failed, "Internal error", faulty, Options{}); strings.Contains(output, "hunter2") {
		t.Errorf("the panic's value was shown:\n%s", output)
	}
	if data, _ := os.ReadFile(filepath.Join(s.Dir, stateName)); !bytes.Contains(data, []byte(`"name": "a"`)) {
		t.Errorf("the state file has %s", data)
	}
	s.expect(Succeeded, "Removed terraform_data.a", StateRemove, Options{}, "terraform_data.a") // so the lock is free
}

type note struct {
	ID   string `tf:",computed"`
	Text string
}

type notes struct{}

func (notes) Create(_ context.Context, want note) (note, error) { return note{"n1", want.Text}, nil }
func (notes) Read(_ context.Context, have note) (note, error)   { return note{have.ID, "hello"}, nil }
func (notes) Delete(context.Context, note) error                { return nil }

func TestProviderInProcess(t *testing.T) {
	s := newSession(t, `resource "memo_note" "a" { text = "hello" }`)
	memo := plumb.NewProvider("registry.terraform.io/hashicorp/memo", func(context.Context, struct{}) (notes, error) { return notes{}, nil },
		plumb.Resource("memo_note", func(n notes) notes { return n }))
	providers := map[addr.Provider]client.Factory{addr.ImpliedProvider("memo"): client.InProcess6(memo.Server)}
	s.Providers = providers
	s.expect(Succeeded, "successfully initialized", Init, Options{})
	s.expect(FoundChanges, "1 to add", Plan, Options{Out: "tfplan", DetailedExitCode: true})

	s.Providers = nil
	s.expect(Failed, "memo", Apply, Options{}, "tfplan")
	s.Providers = providers
	s.expect(Succeeded, "[id=n1]", Apply, Options{}, "tfplan")

	s.expect(Succeeded, `"memo_note"`, ProvidersSchema, Options{JSON: true})
	s.expect(Succeeded, "Removed", StateRemove, Options{}, "memo_note.a")
	s.expect(Succeeded, "Import successful", Import, Options{}, "memo_note.a", "n2")
	s.expect(Succeeded, `"n2"`, StateShow, Options{}, "memo_note.a")
	s.expect(Succeeded, "No changes", Plan, Options{DetailedExitCode: true})
}
