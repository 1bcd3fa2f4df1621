// Package learn is plumb learn. It probes a server for what its document does not say, regenerates the provider
// with those facts, and verifies each resource type through the live check. See docs/reference/learn.md.
package learn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
	"github.com/plumb-tf/plumb/internal/learn/probe"
	"github.com/plumb-tf/plumb/internal/openapi"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/rest"
)

// Options says what to learn, and how.
type Options struct {
	Types  []string // globs; all if there are none
	Budget int      // lifecycles of the live check for each type; DefaultBudget if it is 0
	// Parallelism is how many types are verified at once; DefaultParallelism if it is 0.
	Parallelism int

	Getenv func(string) string
	// Build compiles the provider as it now is.
	Build func(context.Context) (client.Factory, error)
	// Approve is asked before anything is sent. It is given the server, and the letters that the probes' names have.
	Approve  func(endpoint, marker string) error
	Progress func(line string)
}

// run is one run of plumb learn.
type run struct {
	Options
	project *openapi.Project
	client  *rest.Client
	markers *naming.Markers
	marking sync.Mutex // for markers.Next, while types are verified
	prober  *probe.Prober
	// unlearned is the provider as the document and the mapping alone make it.
	unlearned *model.Provider

	types     []*candidate
	leftovers []finding.Leftover
}

// candidate is a resource type on its way through the steps.
type candidate struct {
	name string
	probe.Result
	probedIn time.Duration
	// needs has the other types of its example.
	needs []string
	// files are its example and its recording, once it is verified.
	files map[string][]byte
}

func newCandidate(name string) *candidate {
	return &candidate{name: name, Result: probe.Result{Facts: &learned.Resource{}}}
}

// isOpen reports whether the type has no verdict yet.
func (c *candidate) isOpen() bool { return c.Facts.Reason == "" && !c.Facts.Verified }

// Run learns the provider's resource types. With an error, the project is as it was, and the report has only leftovers.
func Run(ctx context.Context, project *openapi.Project, options Options) (Report, error) {
	earlier := maps.Clone(project.Learned.Resources)
	r := &run{Options: options, project: project, markers: naming.NewMarkers()}
	if err := r.prepare(ctx); err != nil {
		return Report{}, err
	}
	inventory := r.prober.TakeInventory()
	err := r.probe()
	r.leftovers = r.prober.Leftovers()
	if err == nil {
		if err = r.verify(ctx); err != nil {
			project.Learned.Resources = earlier
			err = errors.Join(err, r.generate())
		}
	}
	for _, gained := range r.prober.Sweep(inventory) {
		if !slices.ContainsFunc(r.leftovers, func(left finding.Leftover) bool { return left.Type == gained.Type && left.ID == gained.ID }) {
			r.leftovers = append(r.leftovers, gained)
		}
	}
	if err != nil {
		return Report{Leftovers: r.leftovers}, err
	}
	return r.report(), r.save()
}

// prepare finds the mistakes that need no request, and asks for approval.
func (r *run) prepare(ctx context.Context) error {
	// Probing starts from the document and the mapping alone, so that an earlier fact cannot confirm itself.
	unlearned := *r.project
	unlearned.Learned = &learned.File{}
	// The probes take hints from the descriptions, also if the provider is to have none.
	unlearned.Mapping = new(*r.project.Mapping)
	unlearned.Mapping.Provider.Descriptions = nil
	provider, err := unlearned.Model()
	if err != nil {
		return err
	}
	if err := r.selectTypes(provider); err != nil {
		return err
	}
	if r.client, err = newClient(ctx, provider, r.Getenv); err != nil {
		return err
	}
	if _, err := r.project.Changes(); err != nil {
		return err
	}
	r.unlearned, r.prober = provider, probe.New(ctx, r.client, provider, r.markers)
	return r.Approve(r.client.Endpoint().String(), r.markers.Run)
}

func (r *run) selectTypes(provider *model.Provider) error {
	var all []string
	for _, resource := range provider.Resources {
		all = append(all, resource.Type)
	}
	all = slices.AppendSeq(all, maps.Keys(provider.Unusable))
	selected := map[string]bool{}
	for _, glob := range r.Types {
		matches := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
			matched, _ := path.Match(glob, name)
			return !matched
		})
		if len(matches) == 0 {
			return fmt.Errorf("-type=%s matches none of the mapping's resource types.%s", glob, suggest.Closest(glob, all))
		}
		for _, name := range matches {
			selected[name] = true
		}
	}
	for _, block := range r.project.Mapping.Resources {
		if len(r.Types) > 0 && !selected[block.Type] {
			continue
		}
		c := newCandidate(block.Type)
		if flaw := provider.Unusable[block.Type]; flaw != nil {
			c.Facts.Reason = "its part of the document cannot be read: " + flaw.Error()
		}
		if block.Serve != nil && !*block.Serve {
			c.Facts.Reason = "the mapping says serve = false, so it was not tried"
		}
		r.types = append(r.types, c)
	}
	if len(r.types) == 0 {
		return errors.New("the mapping has no resource, so there is nothing to learn")
	}
	return nil
}

func (r *run) probe() error {
	for i := 0; i < len(r.types); i++ { // the list grows
		c := r.types[i]
		if !c.isOpen() {
			continue
		}
		r.Progress(fmt.Sprintf("[%d/%d] Probing %s", i+1, len(r.types), c.name))
		began := time.Now()
		var err error
		if c.Result, err = r.prober.Study(c.name); err != nil {
			return err
		}
		c.probedIn = time.Since(began)
		if c.isOpen() {
			r.addParents(c)
		}
	}
	if err := r.prober.Refused(); err != nil {
		return fmt.Errorf("the server accepted nothing; check the endpoint's path and the credentials. It answered: %w", err)
	}
	return nil
}

// addParents notes the types that an example needs, and selects those of which nothing is known yet.
func (r *run) addParents(c *candidate) {
	_, c.needs = r.configuration(r.unlearned, c.name, c.Example)
	for _, parent := range c.needs {
		isSelected := slices.ContainsFunc(r.types, func(other *candidate) bool { return other.name == parent })
		if !isSelected && r.project.Learned.Resources[parent] == nil {
			r.types = append(r.types, newCandidate(parent))
		}
	}
}

// generate brings the generated files into line with the facts.
func (r *run) generate() error {
	changes, err := r.project.Changes()
	if err != nil {
		return err
	}
	return changes.Write()
}
