package plumbtest_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/plumbtest"
)

// bank is a provider with all that is not a plain resource, and its API.
type bank struct {
	accounts sync.Map // by name
	issued   atomic.Int64
	open     atomic.Int64
	pin      atomic.Pointer[string] // the last that an account was given

	// The faults, for a test to set before its first step.
	leak       func(ctx context.Context, a *account, pin string)
	misread    func(a *account)
	closeError error
}

// account is the model of bank_account. It has an identity, and no id.
type account struct {
	Name   string  `tf:",identity,replace"`
	Branch *string `tf:",identity,private"`
	Owner  string  `tf:",optional"`
	Pin    string  `tf:",optional,writeonly"`
	Cards  []card  `tf:"card,block"`
	Note   string  `tf:",computed"`
	Memo   string  `tf:",private"`
}

type card struct {
	Code string `tf:",writeonly"`
}

// statement is the data source of an account's note.
type statement struct {
	Name   string
	Text   string `tf:",computed"`
	Secret string `tf:",computed,sensitive"`
}

type token struct {
	Role   string
	Scopes []string `tf:",computed,set"`
	Value  string   `tf:",computed,sensitive"`
}

type (
	accounts   struct{ *bank }
	statements struct{ *bank }
	tokens     struct{ *bank }
)

func newBank(w *plumbtest.Workspace) *bank {
	b := &bank{}
	w.Use(b.provider())
	return b
}

func (b *bank) provider() plumbtest.Provider { return plumbtest.Protocol6("bank", b.declare().Server) }

func (b *bank) declare() *plumb.Provider {
	type titled struct{ Title string }
	rename := func(_ context.Context, old titled) (account, error) { return account{Name: old.Title}, nil }
	var calls atomic.Int64
	return plumb.NewProvider("example.com/acme/bank",
		func(context.Context, struct{}) (*bank, error) { return b, nil },
		plumb.Resource("bank_account", func(b *bank) accounts { return accounts{b} },
			plumb.UpgradeIdentity(0, func(_ context.Context, old titled) (account, error) {
				if old.Title == "" {
					return account{}, errors.New("the old identity has no title")
				}
				return account{Name: old.Title, Branch: new("main")}, nil
			}),
			plumb.MoveFrom(plumb.Source{Type: "bank_deposit"}, rename),
			plumb.MoveFrom(plumb.Source{Provider: "rival/bank", Type: "bank_savings"}, rename),
			plumb.MoveFrom(plumb.Source{Provider: "acme/piggy", Type: "piggy_bank"}, rename),
			plumb.MoveFrom(plumb.Source{Provider: "hashicorp/raw", Type: "raw_thing"}, func(ctx context.Context, old struct{ A string }) (account, error) {
				return rename(ctx, titled{old.A})
			})),
		plumb.DataSource("bank_statement", func(b *bank) statements { return statements{b} }),
		plumb.Ephemeral("bank_token", func(b *bank) tokens { return tokens{b} }),
	).With(
		plumb.Function("parse_iban", parseIBAN),
		plumb.Function("nothing", func() *string { return nil }),
		plumb.Function("next", func() int64 { return calls.Add(1) }),
	)
}

type iban struct {
	Country string
	Parts   []string `tf:",set"`
}

func parseIBAN(text string) (iban, error) {
	parts := strings.Fields(text)
	if len(parts) < 2 {
		return iban{}, plumb.ArgumentError(0, errors.New("is too short"))
	}
	return iban{parts[0], parts[1:]}, nil
}

func (h accounts) Create(ctx context.Context, want account) (account, error) {
	pin := want.Pin
	for _, c := range want.Cards {
		pin = c.Code
	}
	h.pin.Store(&pin)
	want.Branch, want.Note = new("main"), "note-of-"+want.Name
	if h.leak != nil {
		h.leak(ctx, &want, pin)
	}
	want.Pin = ""
	h.accounts.Store(want.Name, want)
	return want, nil
}

func (h accounts) Read(_ context.Context, have account) (account, error) {
	stored, found := h.accounts.Load(have.Name)
	if !found {
		return have, plumb.ErrNotFound
	}
	read := stored.(account)
	if h.misread != nil {
		h.misread(&read)
	}
	return read, nil
}

func (h accounts) Update(ctx context.Context, _, want account) (account, error) {
	return h.Create(ctx, want)
}

func (h accounts) Delete(_ context.Context, have account) error {
	h.accounts.Delete(have.Name)
	return nil
}

func (h statements) Read(ctx context.Context, want statement) (statement, error) {
	read, err := accounts(h).Read(ctx, account{Name: want.Name})
	if want.Secret = *h.pin.Load(); read.Owner == "careless" {
		want.Text = want.Secret
	}
	return want, err
}

func (h tokens) Open(_ context.Context, want token) (token, error) {
	h.open.Add(1)
	want.Value, want.Scopes = fmt.Sprint("token-of-", want.Role, "-", h.issued.Add(1)), []string{"read", "write"}
	return want, nil
}

func (h tokens) Close(context.Context, token) error {
	h.open.Add(-1)
	return h.closeError
}

// The ways in which a provider lets a write-only value slip.
func intoNote(_ context.Context, a *account, pin string)     { a.Note = pin }
func intoMemo(_ context.Context, a *account, pin string)     { a.Memo = "pin: " + pin }
func intoIdentity(_ context.Context, a *account, pin string) { a.Branch = &pin }
func intoURL(_ context.Context, a *account, pin string) {
	a.Note = (&url.URL{Scheme: "bank", User: url.UserPassword("me", pin), Host: "localhost"}).String()
}
func intoHeader(_ context.Context, a *account, pin string) {
	a.Note = base64.StdEncoding.EncodeToString([]byte("me:" + pin))
}
