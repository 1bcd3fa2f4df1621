package plumbtest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pt "github.com/plumb-tf/plumb/plumbtest"
)

func addCommands(w *pt.Workspace, api *shop) *pt.Workspace {
	w.Command("stock", func(args ...string) error {
		_, err := api.Create(context.Background(), item{Name: args[0]})
		return err
	})
	w.Command("remove", func(args ...string) error { return api.Delete(context.Background(), item{ID: args[0]}) })
	b := newBank(w)
	w.Command("open-account", func(...string) error { b.stock(); return nil })
	w.Command("complain", func(args ...string) error { return errors.New(strings.Join(args, "|")) })
	return w
}

func runScripts(t *testing.T, cli string) {
	pt.Scripts(t, "testdata/*.txtar", func(t *testing.T) *pt.Workspace {
		t.Parallel()
		api := newShop()
		return addCommands(pt.NewUnder(t, cli, api.provider()), api)
	})
}

func TestScripts(t *testing.T)    { runScripts(t, "") }
func TestCLIScripts(t *testing.T) { eachCLI(t, runScripts) }

func runScript(t *testing.T, content string) (failure string, api *shop) {
	path := filepath.Join(t.TempDir(), "a script.txtar")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	api = newShop()
	return record(t, func(t testing.TB) { pt.RunScript(addCommands(pt.NewUnder(t, "", api.provider()), api), path) }), api
}

func TestScriptAsWindowsSavesIt(t *testing.T) {
	content := "\ufeff" + strings.ReplaceAll(string(must(os.ReadFile("testdata/lifecycle.txtar"))), "\n", "\r\n")
	if failure, api := runScript(t, content); failure != "" || api.created != 3 {
		t.Errorf("created %d items, want 3: %s", api.created, failure)
	}
	if failure, _ := runScript(t, "\xff\xfea\x00"); !strings.Contains(failure, "is not UTF-8") {
		t.Errorf("UTF-16: %s", failure)
	}
}

func TestScriptFailures(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		lines, want string
		runs        bool // or else it is refused before its first step
	}{
		{" updates shop_item.hat", "txtar:1: Apply: shop_item.hat is created, want it updated", true},
		{" replaces shop_item.hat", "want it replaced", true},
		{" deletes shop_item.hat", "want it deleted", true},
		{" keeps shop_item.hat", "want it kept", true},
		{" creates shop_item.cap", "is not in the plan", true},
		{" no-changes", "the plan has changes", true},
		{` equal shop_item.hat.name == "a == b"`, `shop_item.hat.name: got "hat", want "a == b"`, true},
		{` equal "x" == shop_item.hat.token`, "differs (sensitive value)", true},
		{` planned shop_item.hat.id == null`, "got (known after apply), want null", true},
		{" null shop_item.hat.name", "want null", true},
		{" unknown shop_item.hat.name", "want (known after apply)", true},
		{" error sold out", `want an error with "sold out"`, true},
		{" warning low", `want a warning with "low"`, true},
		{" unsettled", "Unsettled expects changes", true},
		{"import shop_item.hat\n import-id [1]", "txtar:2: Import: the import-id is not a string", true},
		{`complain shop_item.hat.id, 1.5, [true], null`, "txtar:2: complain: item-1|1.5|[true]|null", true},
		{`complain shop_item.cap.id`, `txtar:2: complain: unsupported attribute`, true},
		{"aply main.tf", `txtar:2: there is no step "aply"; add one with Workspace.Command. Did you mean "apply"?`, false},
		{"apply mian.tf", `no file "mian.tf"`, false},
		{"creates shop_item.hat", "indent it", false},
		{" create shop_item.hat", `Did you mean "creates"?`, false},
		{` import-id "x"`, "ImportID is not for this step", false},
		{`call provider::bank::parse_iban("DE 1").country == "FR"`, `txtar:2: Call provider::bank::parse_iban("DE 1").country: got "DE", want "FR"`, true},
		{"call provider::bank::nothing()\n returns 1", "got null, want 1", true},
		{"call provider::bank::nothing(", "is not an expression", false},
		{" moves shop_item.cap, shop_item.hat", "is not moved", true},
		{" moves shop_item.cap shop_item.hat", "write FROM, TO", false},
		{"import shop_item.hat\n import-identity { id = shop_item.hat.id }", "shop_item has no identity", true},
		{"store bank_account.a 0 old.json\n stored-identity 0 old.json\nplan main.tf\n-- old.json --\n{}", "the old identity has no title", true},
		{"store bank_account.a 0 old.json\n stored-identity old.json\n-- old.json --\n{}", "write stored-identity VERSION FILE", false},
		{"store", "write store ADDRESS VERSION FILE", false},
		{" equal shop_item.hat.name", "write EXPRESSION == VALUE", false},
		{" var price", "write NAME = VALUE", false},
		{" var name = two words", "needs its quotes", false},
		{"import hat", "txtar:2: hat: This is not an address", false},
		{"destroy now", `"now" is left over`, false},
		{"store shop_item.hat one main.tf", "a number for VERSION", false},
		{"remove 1\n no-changes", "is not below an apply", false},
		{"remove 1][0", "with commas between them", false},
		{"-- ../outside.tf --", "inside the workspace", false},
		{"-- main.tf --", "a name of its own", false},
	} {
		failure, api := runScript(t, fmt.Sprintf("apply main.tf\n%s\n-- main.tf --\n%s", c.lines, hatWith("")))
		if !strings.Contains(failure, c.want) || !c.runs && api.created > 0 || len(api.ids()) > 0 {
			t.Errorf("%q: created %d items, left %v, and failed with %q; want %q", c.lines, api.created, api.ids(), failure, c.want)
		}
	}
	if failure, _ := runScript(t, "# only a comment\n"); !strings.Contains(failure, "has no step") {
		t.Errorf("an empty script: %q", failure)
	}
}
