package server

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
)

// checkHandler finds methods that compile but would never be called.
func (s *Server) checkHandler(d *Definition, purpose attrtree.Purpose) (faults []error) {
	fail := func(format string, args ...any) { faults = append(faults, fmt.Errorf(format, args...)) }
	if !attrtree.IsValidName(strings.ReplaceAll(d.Name, "-", "_")) {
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
	if purpose != attrtree.ForResource && len(d.Upgraders)+len(d.IdentityUpgraders)+len(d.Movers) > 0 {
		fail("only a resource has stored state to upgrade or move; remove plumb.Upgrade, UpgradeIdentity and MoveFrom")
	}

	has := func(name string) bool { _, found := methods.MethodByName(name); return found }
	optional := func(name, signature string) {
		switch {
		case d.implements(d.Handler, name):
		case !has(name) && purpose == attrtree.ForResource && hasOnlyCRUD(methods, has):
		case !has(name):
			for _, like := range d.signature(name).Methods(methods) {
				// The other signatures are those of many a helper.
				if name == "Update" || attrtree.IsTypoOf(like, name) {
					fail("%s.%s has the signature of %s, but would never be called; name it %[3]s, or unexport it if it is a helper", d.Handler, like, name)
				}
			}
		case d.implements(methods, name):
			fail("%s has a pointer receiver, but the handler is a %s value; return a pointer from its constructor", name, d.Handler)
		default:
			fail("%s.%s has the wrong signature and would never be called; declare %[2]s"+signature, d.Handler, name, d.Model)
		}
	}
	switch purpose {
	case attrtree.ForEphemeral:
		optional("Renew", "(ctx context.Context, have %[3]s) (%[3]s, error)")
		optional("Close", "(ctx context.Context, have %[3]s) error")
	case attrtree.ForAction:
		optional("Plan", "(ctx context.Context, arguments %[3]s) error")
	case attrtree.ForResource:
		optional("Update", "(ctx context.Context, have, want %[3]s) (%[3]s, error)")
		optional("Import", "(ctx context.Context, id string) (%[3]s, error)")
		if has("ModifyPlan") {
			fail("%s.ModifyPlan would never be called; declare the hook in the model's Describe with plumb.Object(s, model).Modify", d.Handler)
		}
		if has("ImportState") {
			fail("%s.ImportState would never be called; name it Import(ctx context.Context, id string) (%s, error), or remove it to import by id", d.Handler, d.Model)
		}
	}
	return faults
}

// hasOnlyCRUD spares the usual handler a search of its methods, which would slow the provider's start.
func hasOnlyCRUD(methods reflect.Type, has func(name string) bool) bool {
	known := len([...]string{"Create", "Read", "Delete"})
	for _, optional := range []string{"Update", "Import"} {
		if has(optional) {
			known++
		}
	}
	return methods.NumMethod() == known
}
