package server

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/plumb-tf/plumb/internal/provider/schema"
)

// kind is a resource type or a data source. Its model is compiled when first needed, since most of
// Terraform's launches of a provider touch few types.
type kind struct {
	*Definition
	compile func() (*compiled, error)
}

type compiled struct {
	*Definition
	model    *schema.Model
	upgrades []upgrade // by source version
}

func (s *Server) register(definitions []*Definition, purpose schema.Purpose, word string) map[string]*kind {
	kinds := make(map[string]*kind, len(definitions))
	for _, d := range definitions {
		if kinds[d.Name] != nil {
			s.faults = append(s.faults, fmt.Errorf("%s %s is declared twice; rename or remove one", word, d.Name))
		}
		kinds[d.Name] = &kind{d, sync.OnceValues(func() (*compiled, error) {
			c, err := s.compile(d, purpose)
			return c, prefixed(word+" "+d.Name, err)
		})}
	}
	return kinds
}

// prefixed names the owner on each line of a joined error.
func prefixed(owner string, err error) error {
	joined, ok := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
		return nil
	case !ok:
		return fmt.Errorf("%s: %w", owner, err)
	}
	var each []error
	for _, part := range joined.Unwrap() {
		each = append(each, prefixed(owner, part))
	}
	return errors.Join(each...)
}

func (s *Server) compile(d *Definition, purpose schema.Purpose) (*compiled, error) {
	options := schema.Options{
		Language:           s.provider.Language,
		Purpose:            purpose,
		Immutable:          purpose == schema.ForResource && !d.Handler.Implements(d.Updater),
		SharedWithResource: len(s.resourceModels[d.Model]) > 0,
	}
	faults := s.checkHandler(d, purpose)
	for _, describer := range d.Describe {
		if describer.Model != d.Model {
			faults = append(faults, fmt.Errorf("plumb.Describe was given a function for %s, but the model is %s; change the function's parameter", describer.Model, d.Model))
		} else {
			options.Extra = append(options.Extra, describer.Run)
		}
	}
	model, err := schema.Compile(d.Model, options)
	if err == nil && purpose == schema.ForDataSource {
		faults = append(faults, s.checkSecrets(d, model)...)
	}
	upgrades, upgradeErr := s.compileUpgrades(d)
	return &compiled{d, model, upgrades}, errors.Join(append(faults, err, upgradeErr)...)
}

// checkSecrets finds what a data source would show that a resource of the same struct hides.
func (s *Server) checkSecrets(d *Definition, model *schema.Model) (faults []error) {
	for _, name := range s.resourceModels[d.Model] {
		resource, err := s.resources[name].compile()
		if err != nil {
			continue
		}
		for _, field := range model.Exposed(resource.model) {
			faults = append(faults, fmt.Errorf("%s: the field is secret in the resource %s, and would be shown here; give the data source the same plumb.Describe", field.GoName(), name))
		}
	}
	return faults
}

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
	if purpose != schema.ForResource {
		if len(d.Upgraders) > 0 {
			fail("a data source has no stored state to upgrade; remove plumb.Upgrade")
		}
		return faults
	}

	optional := func(name string, found bool, wanted reflect.Type, signature string) {
		switch {
		case !found || d.Handler.Implements(wanted):
		case methods.Implements(wanted):
			fail("%s has a pointer receiver, but the handler is a %s value; return a pointer from its constructor", name, d.Handler)
		default:
			fail("%s.%s has the wrong signature and would never be called; declare %[2]s"+signature, d.Handler, name, d.Model)
		}
	}
	// Constant names let the linker go on dropping the methods that no code calls.
	_, found := methods.MethodByName("Update")
	optional("Update", found, d.Updater, "(ctx context.Context, have, want %[3]s) (%[3]s, error)")
	_, found = methods.MethodByName("Import")
	optional("Import", found, d.Importer, "(ctx context.Context, id string) (%[3]s, error)")
	if _, found := methods.MethodByName("ModifyPlan"); found {
		fail("%s.ModifyPlan would never be called; declare the hook in the model's Describe with plumb.Object(s, model).Modify", d.Handler)
	}
	if _, found := methods.MethodByName("ImportState"); found {
		fail("%s.ImportState would never be called; name it Import(ctx context.Context, id string) (%s, error), or remove it to import by id", d.Handler, d.Model)
	}
	return faults
}

// Check compiles everything, and returns every wrong declaration.
func (s *Server) Check() error {
	_, err := s.config()
	faults := append([]error{err}, s.faults...)
	for _, d := range s.provider.Resources {
		_, err := s.resources[d.Name].compile()
		faults = append(faults, err)
	}
	for _, d := range s.provider.DataSources {
		_, err := s.dataSources[d.Name].compile()
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}
