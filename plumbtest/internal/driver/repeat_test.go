package driver

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
)

type logged struct {
	client.Provider
	number int
	log    *[]string
}

func (p logged) Configure(_ context.Context, config cty.Value) client.Diagnostics {
	*p.log = append(*p.log, fmt.Sprint("configure ", p.number, config.AsString()))
	return nil
}

func (p logged) Close() error {
	*p.log = append(*p.log, fmt.Sprint("close ", p.number))
	return nil
}

func TestRepeatingConfiguresEachInstanceOnceAndClosesAll(t *testing.T) {
	var log []string
	started := 0
	d, end := Repeating(Engine{Providers: Providers{"p": {Start: func(context.Context) (client.Provider, error) {
		started++
		return logged{number: started, log: &log}, nil
	}}}})
	// Each plan takes an instance for each of its configurations, and closes them at its end.
	for _, configs := range [][]string{{"a"}, {"a"}, {"b", "a"}} {
		var taken []client.Provider
		for _, config := range configs {
			p, err := d.(Engine).Providers["p"].Start(t.Context())
			if err != nil || p.Configure(t.Context(), cty.StringVal(config)).HasErrors() {
				t.Fatalf("%s: %v", config, err)
			}
			taken = append(taken, p)
		}
		for _, p := range taken {
			_ = p.Close()
		}
	}
	end()
	const want = "configure 1a, close 1, configure 2b, configure 3a, close 2, close 3"
	if got := strings.Join(log, ", "); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
