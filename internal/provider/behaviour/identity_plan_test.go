package behaviour

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

// plannedIdentities plans, and spells the identities of the only change as "show -json" has them.
func plannedIdentities(w *workspace, args ...string) string {
	w.Run(append([]string{"plan", "-out=tfplan"}, args...)...).OK()
	var shown struct {
		Changes []struct {
			Change struct {
				Before json.RawMessage `json:"before_identity"`
				After  json.RawMessage `json:"after_identity"`
			}
		} `json:"resource_changes"`
	}
	w.Run("show", "-json", "tfplan").Decode(&shown)
	return fmt.Sprintf("%s -> %s", shown.Changes[0].Change.Before, shown.Changes[0].Change.After)
}

func TestCLIPlanShowsIdentities(t *testing.T) {
	clitest.Only(t, withIdentity, func(t *testing.T, w *workspace) {
		const logs = `{"account":"main","name":"logs"}`
		w.Serve(address, provider(bucketAPI().resource()).Server)
		w.Write(thing(`name = "logs"`)).Apply()
		equal(t, "a destroy", plannedIdentities(w, "-destroy"), logs+" -> ")
		equal(t, "a replace", plannedIdentities(w, "-replace=test_thing.it"), logs+" -> ")
		w.Run("taint", "test_thing.it").OK()
		equal(t, "the replace of a tainted object", plannedIdentities(w), " -> ")
	})
}

func TestCLIRefreshThatGainsAnIdentityIsApplyable(t *testing.T) {
	clitest.Only(t, withIdentity, func(t *testing.T, w *workspace) {
		w.Serve(address, provider(new(fake[named]).resource()).Server)
		w.Write(thing(`name = "a"`)).Apply()

		type identified struct {
			ID   string `tf:",computed,identity"`
			Name string
		}
		api := &fake[identified]{}
		api.post(identified{Name: "a"})
		w.Serve(address, provider(api.resource()).Server)
		w.Run("plan", "-refresh-only", "-out=tfplan").OK()
		w.Run("show", "-json", "tfplan").Says(`"applyable":true`).Omits("resource_drift")
	})
}
