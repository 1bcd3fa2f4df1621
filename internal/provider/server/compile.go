package server

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
)

// kind is a declared type. Its model is compiled when first needed, since most of
// Terraform's launches of a provider touch few types.
type kind struct {
	*Definition
	compile func() (*compiled, error)
}

type compiled struct {
	*Definition
	model    *attrtree.Model
	options  attrtree.Options // with which the model was compiled
	upgrades []upgrade        // by source version

	identityUpgrades []upgrade
	moves            []move
}

func (s *Server) register(definitions []*Definition, purpose attrtree.Purpose, word string) map[string]*kind {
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

func (s *Server) compile(d *Definition, purpose attrtree.Purpose) (*compiled, error) {
	options := attrtree.Options{
		Language:           s.provider.Language,
		Purpose:            purpose,
		Immutable:          purpose == attrtree.ForResource && !d.Updates && !d.implements(d.Handler, "Update"),
		SharedWithResource: len(s.resourceModels[d.Model]) > 0,
	}
	faults := s.checkHandler(d, purpose)
	faults = append(faults, d.addDescribers(&options)...)
	options.Provider, _ = s.config() // its faults are reported on their own
	if names := s.resourceModels[d.Model]; len(names) > 0 && purpose == attrtree.ForDataSource {
		resource, _ := s.resources[names[0]].compile()
		options.Resource = resource.model
	}
	model, err := attrtree.Compile(d.Model, options)
	if err == nil && purpose == attrtree.ForDataSource {
		faults = append(faults, s.checkSecrets(d, model)...)
	}
	c := &compiled{Definition: d, model: model, options: options}
	switch {
	case err != nil:
		faults = append(faults, err)
	case purpose == attrtree.ForList:
		faults = append(faults, s.checkListed(d))
	case len(d.IdentityUpgraders) > 0 && len(model.Identity) == 0:
		faults = append(faults, errors.New("there is no identity to upgrade; tag its fields identity, or remove plumb.UpgradeIdentity"))
	}
	c.upgrades, err = s.compileUpgrades(d, d.Upgraders, "Upgrade")
	faults = append(faults, err)
	c.identityUpgrades, err = s.compileUpgrades(d, d.IdentityUpgraders, "UpgradeIdentity")
	faults = append(faults, prefixed("identity", err))
	c.moves, err = s.compileMoves(d, model)
	return c, errors.Join(append(faults, err)...)
}

func (d *Definition) addDescribers(options *attrtree.Options) (faults []error) {
	for _, describer := range d.Describe {
		switch {
		case describer.Run == nil:
			faults = append(faults, errors.New("plumb.Describe was given nil; pass a function, or remove the option"))
		case describer.Model != d.Model:
			faults = append(faults, fmt.Errorf("plumb.Describe was given a function for %s, but the model is %s; change the function's parameter", describer.Model, d.Model))
		default:
			options.Extra = append(options.Extra, describer.Run)
		}
	}
	return faults
}

// checkSecrets finds what a data source would show that a resource of the same struct hides.
func (s *Server) checkSecrets(d *Definition, model *attrtree.Model) (faults []error) {
	for _, name := range s.resourceModels[d.Model] {
		resource, err := s.resources[name].compile()
		if err != nil {
			continue
		}
		for _, field := range model.UnhiddenSecrets(resource.model) {
			faults = append(faults, fmt.Errorf("%s: the field is secret in the resource %s, and would be shown here; give the data source the same plumb.Describe", field.GoName(), name))
		}
	}
	return faults
}

type modelFault struct {
	model reflect.Type
	text  string
}

// appendUnreported leaves out the faults in a model that were reported of another type that has it.
func appendUnreported(faults []error, model reflect.Type, err error, reported map[modelFault]bool) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			faults = appendUnreported(faults, model, part, reported)
		}
		return faults
	}
	if problem, ok := errors.AsType[attrtree.Problem](err); ok {
		fault := modelFault{model, problem.Error()}
		if reported[fault] {
			return faults
		}
		reported[fault] = true
	}
	return append(faults, err)
}

// Check compiles everything, and returns every wrong declaration.
func (s *Server) Check() error {
	_, configErr := s.config()
	_, metaErr := s.meta()
	_, sharedErr := s.sharedBlocks()
	faults := append([]error{configErr, metaErr, sharedErr}, s.faults...)
	reported := map[modelFault]bool{}
	check := func(definitions []*Definition, kinds map[string]*kind) {
		for _, d := range definitions {
			_, err := kinds[d.Name].compile()
			faults = appendUnreported(faults, d.Model, err, reported)
		}
	}
	check(s.provider.Resources, s.resources)
	check(s.provider.DataSources, s.dataSources)
	check(s.provider.Ephemerals, s.ephemerals)
	check(s.provider.Lists, s.lists)
	check(s.provider.Actions, s.actions)
	for _, f := range s.provider.Functions {
		_, err := s.functions[f.Name]()
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}
