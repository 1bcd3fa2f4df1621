package behaviour

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

type Token struct {
	Role  string
	Value string `tf:",computed,sensitive"`
	Lease int    `tf:",private"`
}

type tokens struct{ vault *vault }

func (h tokens) Open(ctx context.Context, want Token) (Token, error) {
	want.Value, want.Lease = h.vault.Issue(want.Role)
	plumb.RenewAt(ctx, time.Now().Add(h.vault.Lifetime/2))
	return want, nil
}

func (h tokens) Renew(ctx context.Context, have Token) (Token, error) {
	have.Lease = h.vault.Extend(have.Lease)
	plumb.RenewAt(ctx, time.Now().Add(h.vault.Lifetime/2))
	return have, nil
}

func (h tokens) Close(_ context.Context, have Token) error {
	return h.vault.Revoke(have.Lease)
}

type Account struct {
	ID              string `tf:",computed"`
	Password        string `tf:",optional,writeonly"`
	PasswordVersion *int   `tf:",noread"`
}

// vault numbers a token's leases from 1.
type vault struct {
	Lifetime time.Duration
	calls    journal
	renewed  chan struct{}
}

func (v *vault) Issue(role string) (string, int) {
	v.calls.add("issue")
	return "hunter-" + role, 1
}

func (v *vault) Extend(lease int) int {
	select {
	case v.renewed <- struct{}{}:
	default:
	}
	return lease + 1
}

func (v *vault) Revoke(lease int) error {
	v.calls.add("revoke, renewed: %t", lease > 1)
	return nil
}

// holdsNo requires that no file of the workspace, nor any inside a saved plan, hold the secret.
func holdsNo(t *testing.T, files fs.FS, secret string) (checked int) {
	t.Helper()
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data := must(fs.ReadFile(files, name))
		if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
			checked += holdsNo(t, archive, secret)
		} else if checked++; bytes.Contains(data, []byte(secret)) {
			t.Errorf("%s holds %q", name, secret)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return checked
}

func TestCLIEphemeralValueReachesTheAPIAndNoFile(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *workspace) {
		v := &vault{Lifetime: 100 * time.Millisecond, renewed: make(chan struct{})}
		var sent journal
		api := &fake[Account]{}
		api.create = func(ctx ctx, want Account) (Account, error) {
			// An API that takes long, and echoes the secret.
			select {
			case <-v.renewed:
			case <-time.After(time.Minute):
			}
			sent.add("%s", want.Password)
			plumb.Warn(ctx, "Sent "+want.Password, "")
			return api.post(want), nil
		}
		api.update = func(_ ctx, _, want Account) (Account, error) {
			sent.add("%s", want.Password)
			return api.put(want), nil
		}
		w.Serve(address, provider(api.resource(), plumb.Ephemeral("test_token", always(tokens{v}))).Server)
		w.Env = []string{"TF_LOG=trace", "TF_LOG_PATH=trace.log"}
		const configuration = `
# docs:begin token
ephemeral "test_token" "admin" {
  role = "admin"
}

resource "test_thing" "it" {
  password         = ephemeral.test_token.admin.value
  password_version = 1
}
# docs:end
`
		plan := w.Write(configuration).Plan()
		plan.Output.Omits("hunter")
		plan.Get(it).Has("password", "null")
		v.calls.take()
		plan.Apply().Says("Sent (sensitive value)").Omits("hunter")
		equal(t, "the passwords sent", sent.take(), []string{"hunter-admin"})
		equal(t, "the vault's calls", v.calls.take(), []string{"issue", "revoke, renewed: true"})

		rotated := strings.Replace(configuration, `role = "admin"`, `role = "other"`, 1)
		w.Write(rotated).Settled()
		w.Write(strings.Replace(rotated, "= 1", "= 2", 1)).Apply().Omits("hunter")
		equal(t, "the passwords sent with a new version", sent.take(), []string{"hunter-other"})
		if checked := holdsNo(t, os.DirFS(w.Dir), "hunter"); checked < 3 {
			t.Errorf("only %d files were checked", checked)
		}
	})
}

type ticket struct {
	Value  string `tf:",computed"`
	Broken bool
}

// tickets fails with all that it knows.
type tickets struct{ closed *journal }

func (tickets) Open(_ ctx, want ticket) (ticket, error) {
	if want.Value = "hunter2"; want.Broken {
		want.Value = "\xff"
	}
	return want, nil
}

func (h tickets) Close(ctx ctx, have ticket) error {
	h.closed.add("%t", have.Broken)
	tflog.Info(ctx, "closing "+have.Value)
	return fmt.Errorf("cannot revoke %s", have.Value)
}

func TestEphemeralResultsAreHiddenAndAlwaysClosed(t *testing.T) {
	var closed journal
	r := newRig(t, provider(new(fake[named]).resource(), plumb.Ephemeral("test_ticket", always(tickets{&closed}))), inJSON("{}"))
	var logs bytes.Buffer
	r.ctx = tflogtest.RootLogger(r.ctx, &logs)
	open := func(broken bool) outcome {
		resp := must(r.server.OpenEphemeralResource(r.ctx, &tfprotov6.OpenEphemeralResourceRequest{TypeName: "test_ticket", Config: inJSON(`{"broken": %t}`, broken)}))
		return r.outcome(resp.Result, resp.Private, resp.Diagnostics)
	}
	closeWith := func(private []byte) outcome {
		return r.outcome(nil, nil, must(r.server.CloseEphemeralResource(r.ctx, &tfprotov6.CloseEphemeralResourceRequest{TypeName: "test_ticket", Private: private})).Diagnostics)
	}
	closeWith(open(false).ok().private).fails("cannot revoke (sensitive value)").hides("hunter")
	closeWith([]byte("{}")).fails("not what Open returned")
	open(true).failsAt("value", "cannot hold")
	equal(t, "the objects closed", closed.take(), []string{"false", "true"})
	if text := string(must(io.ReadAll(&logs))); !strings.Contains(text, "closing") || strings.Contains(text, "hunter") {
		t.Errorf("the log should tell of closing and hold no secret:\n%s", text)
	}
}

func TestWriteOnlyIsNullInEveryResultAndNeedsACapableClient(t *testing.T) {
	leak := func(ctx, Account) (Account, error) { return Account{ID: "1", Password: "hunter2"}, nil }
	api := &fake[Account]{create: leak, read: leak}
	r := rigOf(t, api, plumb.MoveFrom(plumb.Source{Type: "test_old"}, leak))
	configuration := inJSON(`{"password": "hunter2"}`)
	planned := r.stored("null").plan(configuration).ok()
	equal(t, "that the plan has no password", planned.value().GetAttr("password").IsNull(), true)
	for _, result := range []outcome{r.create(configuration), r.create(configuration).read(), r.upgrade(0, `{"password": "hunter2"}`), r.move(address, "test_old", 0, "{}", nil)} {
		result.ok().holds(`"password":null`)
	}
	old := must(r.server.ValidateResourceConfig(r.ctx, &tfprotov6.ValidateResourceConfigRequest{TypeName: typeName, Config: configuration}))
	r.outcome(nil, nil, old.Diagnostics).failsAt("password", "needs Terraform 1.11")
}
