package learn

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/repro"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine"
	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/recording"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// record takes the example through a create, an update and a destroy on the real server, and returns the
// file of that recording. It has been replayed once, so its test passes.
func (r *run) record(ctx context.Context, start client.Factory, provider *model.Provider, c *candidate) ([]byte, error) {
	first, _ := r.configuration(provider, c.name, c.Example)
	steps := []string{first}
	if len(c.Change) > 0 {
		changed := maps.Clone(c.Example)
		maps.Copy(changed, c.Change)
		second, _ := r.configuration(provider, c.name, changed)
		steps = append(steps, second)
	}

	// The server gets names with a marker. The file has none, so that its first step is the example.
	marker := r.markers.Next()
	recorder := newRecorder(r.client, provider)
	var live []string
	var recorded recording.Recording
	for _, step := range steps {
		live, recorded.Steps = append(live, naming.FillText(step, marker)), append(recorded.Steps, unmarked(step))
	}
	left, err := lifecycle(ctx, start, provider, recorder, recorder.password, live)
	r.leftovers = append(r.leftovers, left...)
	if err = cmp.Or(err, recorder.readAgain(ctx)); err != nil {
		return nil, err
	}
	types := []*model.Resource{provider.Resource(c.name)}
	for _, name := range c.needs {
		types = append(types, provider.Resource(name))
	}
	recorded.Exchanges = scrub(recorder.exchanges, types, marker, r.client.Hide)

	player := recording.NewPlayer(recorded)
	if _, err := lifecycle(ctx, start, provider, player, "none", recorded.Steps); err != nil || len(player.Problems()) > 0 {
		return nil, fmt.Errorf("it does not replay: %w", errors.Join(err, errors.New(strings.Join(player.Problems(), "; "))))
	}
	var file strings.Builder
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(recorded)
	return []byte(file.String()), err
}

// lifecycle applies each configuration against a local server, sees that nothing is left to plan, and destroys all.
func lifecycle(ctx context.Context, start client.Factory, provider *model.Provider, api http.Handler, password string, steps []string) ([]finding.Leftover, error) {
	source, err := tfaddr.ParseProviderSource(provider.Address)
	if err != nil {
		return nil, err
	}
	server := httptest.NewServer(api)
	defer server.Close()
	// The server is its own proxy, so that one which the environment names is not asked for a local address.
	settings := fmt.Sprintf("provider %q {\nendpoint = %q\nproxy = %q\nheader = %q\n}\n", source.Type, server.URL+recording.BasePath, server.URL, passwordHeader+": "+password)
	w := workspace.New(workspace.Options{
		Options: engine.Options{
			Parallelism: 1, KeepProviders: true,
			Providers: func(context.Context, addr.Provider) (client.Factory, error) { return start, nil },
		},
		CommonFiles: map[string]string{"provider.tf": repro.Requirements(source) + settings},
	})
	defer w.Close()
	for _, step := range steps {
		if err = apply(ctx, w, step); err != nil {
			break
		}
	}
	err = cmp.Or(err, failureOf(w.Destroy(ctx, false)))
	var left []finding.Leftover
	for _, object := range w.Objects() {
		left = append(left, finding.Leftover{Type: object.Type, ID: object.ID, Reason: fmt.Sprint("it could not be destroyed: ", err)})
	}
	return left, err
}

func apply(ctx context.Context, w *workspace.Workspace, configuration string) error {
	files := map[string]string{workspace.TrialFile: configuration}
	plan, trace := w.PlanFiles(ctx, files)
	if err := failureOf(trace); err != nil {
		return err
	}
	if err := failureOf(w.Apply(ctx, plan)); err != nil {
		return err
	}
	plan, trace = w.PlanFiles(ctx, files)
	if err := failureOf(trace); err != nil || plan.Empty() {
		return err
	}
	return errors.New("the plan after an apply is not empty")
}

func failureOf(trace workspace.Trace) error {
	if trace.Diagnostics.HasErrors() {
		return errors.New(workspace.Describe(trace.Diagnostics))
	}
	return nil
}
