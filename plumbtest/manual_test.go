package plumbtest_test

import (
	"testing"

	"github.com/plumb-tf/plumb/plumbtest"
)

func TestToken(t *testing.T) {
	w := plumbtest.New(t, new(bank).provider())

	// docs:begin ephemeral
	w.Apply(`ephemeral "bank_token" "admin" { role = "admin" }`,
		plumbtest.Equal("ephemeral.bank_token.admin.scopes", []string{"read", "write"}),
		plumbtest.Equal(`startswith(ephemeral.bank_token.admin.value, "token-")`, true))
	// docs:end
}

func TestUpgradeOfAnIdentity(t *testing.T) {
	api := new(bank)
	api.stock()
	w := plumbtest.New(t, api.provider())

	// docs:begin identity
	w.Store("bank_account.a", 0, `{"name": "savings"}`, plumbtest.StoredIdentity(0, `{"title": "savings"}`))
	w.Apply(`resource "bank_account" "a" { name = "savings" }`, plumbtest.Equal("identity.bank_account.a.name", "savings"))
	// docs:end
}

func TestMoveFromAnotherProvider(t *testing.T) {
	api := new(bank)
	api.stock()
	w := plumbtest.New(t, api.provider())

	// docs:begin move
	w.Store("piggy_bank.old", 0, `{"title": "savings"}`, plumbtest.StoredBy("acme/piggy"))
	w.Apply(`
		resource "bank_account" "new" { name = "savings" }
		moved {
		  from = piggy_bank.old
		  to   = bank_account.new
		}`, plumbtest.Moves("piggy_bank.old", "bank_account.new"))
	// docs:end
}
