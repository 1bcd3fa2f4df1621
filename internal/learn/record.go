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

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/recording"
)

// record takes the example through a create, an update and a destroy on the real server, and returns the
// file of that recording. It has been replayed once, so its test passes.
func (r *run) record(ctx context.Context, b build, c *candidate) (content []byte, left []finding.Leftover, err error) {
	provider := b.provider
	first, _ := r.configuration(provider, c.name, c.Example)
	steps := []string{first}
	if len(c.Change) > 0 {
		changed := maps.Clone(c.Example)
		maps.Copy(changed, c.Change)
		second, _ := r.configuration(provider, c.name, changed)
		steps = append(steps, second)
	}

	// The server gets names with a marker. The file has none, so that its first step is the example.
	marker := r.nextMarker()
	recorder := newRecorder(r.client, provider)
	var live []string
	var recorded recording.Recording
	for _, step := range steps {
		live, recorded.Steps = append(live, naming.FillText(step, marker)), append(recorded.Steps, unmarked(step))
	}
	left, err = b.lifecycleAt(ctx, recorder, recorder.password, live)
	if err = cmp.Or(err, recorder.readAgain(ctx)); err != nil {
		return nil, left, err
	}
	types := []*model.Resource{provider.Resource(c.name)}
	for _, name := range c.needs {
		types = append(types, provider.Resource(name))
	}
	recorded.Exchanges = scrub(recorder.exchanges, types, marker, r.client.Hide)

	player := recording.NewPlayer(recorded)
	if _, err := b.lifecycleAt(ctx, player, "none", recorded.Steps); err != nil || len(player.Problems()) > 0 {
		return nil, nil, fmt.Errorf("it does not replay: %w", errors.Join(err, errors.New(strings.Join(player.Problems(), "; "))))
	}
	var file strings.Builder
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(recorded)
	return []byte(file.String()), nil, err
}

// lifecycleAt is lifecycle against a local server.
func (b build) lifecycleAt(ctx context.Context, api http.Handler, password string, steps []string) ([]finding.Leftover, error) {
	server := httptest.NewServer(api)
	defer server.Close()
	// The server is its own proxy, so that one which the environment names is not asked for a local address.
	settings := fmt.Sprintf("endpoint = %q\nproxy = %q\nheader = %q\n", server.URL+recording.BasePath, server.URL, passwordHeader+": "+password)
	return b.lifecycle(ctx, settings, steps)
}
