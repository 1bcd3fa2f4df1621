package server

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/schema"
)

// checkHandler finds methods that compile but would never be called.
func (s *Server) checkHandler(d *Definition, purpose schema.Purpose) (faults []error) {
	fail := func(format string, args ...any) { faults = append(faults, fmt.Errorf(format, args...)) }
	if !schema.IsValidName(strings.ReplaceAll(d.Name, "-", "_")) {
		fail("the name is not valid in Terraform; use a-z, 0-9 and _")
	}
	if d.New == nil {
		fail("the function that makes the handler is nil; pass one that takes the client")
	}
	methods := d.Handler
	if kind := methods.Kind(); kind != reflect.Pointer && kind != reflect.Interface {
		methods = reflect.PointerTo(methods)
	}
	if s.provider.Language.TakesSchema(methods) && d.Handler != d.Model {
		fail("%s has a Describe method, which is called on models only; move it to *%s", d.Handler, d.Model)
	}
	if purpose != schema.ForResource && len(d.Upgraders)+len(d.IdentityUpgraders)+len(d.Movers) > 0 {
		fail("only a resource has stored state to upgrade or move; remove plumb.Upgrade, UpgradeIdentity and MoveFrom")
	}

	// Constant names let the linker go on dropping the methods that no code calls.
	has := func(_ reflect.Method, found bool) bool { return found }
	optional := func(name string, found bool, wanted reflect.Type, signature string) {
		switch {
		case !found || d.Handler.Implements(wanted):
		case methods.Implements(wanted):
			fail("%s has a pointer receiver, but the handler is a %s value; return a pointer from its constructor", name, d.Handler)
		default:
			fail("%s.%s has the wrong signature and would never be called; declare %[2]s"+signature, d.Handler, name, d.Model)
		}
	}
	switch purpose {
	case schema.ForEphemeral:
		optional("Renew", has(methods.MethodByName("Renew")), d.Renewer, "(ctx context.Context, have %[3]s) (%[3]s, error)")
		optional("Close", has(methods.MethodByName("Close")), d.Closer, "(ctx context.Context, have %[3]s) error")
	case schema.ForAction:
		optional("Plan", has(methods.MethodByName("Plan")), d.Planner, "(ctx context.Context, arguments %[3]s) error")
	case schema.ForResource:
		optional("Update", has(methods.MethodByName("Update")), d.Updater, "(ctx context.Context, have, want %[3]s) (%[3]s, error)")
		optional("Import", has(methods.MethodByName("Import")), d.Importer, "(ctx context.Context, id string) (%[3]s, error)")
		if has(methods.MethodByName("ModifyPlan")) {
			fail("%s.ModifyPlan would never be called; declare the hook in the model's Describe with plumb.Object(s, model).Modify", d.Handler)
		}
		if has(methods.MethodByName("ImportState")) {
			fail("%s.ImportState would never be called; name it Import(ctx context.Context, id string) (%s, error), or remove it to import by id", d.Handler, d.Model)
		}
	}
	return faults
}
