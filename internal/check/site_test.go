package check_test

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// quota is a type and its handler. Either of its numbers, if it is negative, reaches one panic.
type quota struct {
	Name         string `tf:",replace"`
	Lower, Upper *int   `tf:",replace"`
}

func reserve(count *int) []byte {
	if count == nil {
		return nil
	}
	return make([]byte, *count)
}

func (quota) Create(_ context.Context, want quota) (quota, error) {
	_, _ = reserve(want.Lower), reserve(want.Upper)
	return want, nil
}
func (quota) Read(_ context.Context, have quota) (quota, error) { return have, nil }
func (quota) Delete(context.Context, quota) error               { return nil }

func TestCrashIsTheSameWhicheverAttributeReachesIt(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	provider := plumb.NewProvider("example.com/test/toy", func(context.Context, struct{}) (struct{}, error) { return struct{}{}, nil },
		plumb.Resource("toy_it", func(struct{}) quota { return quota{} }))
	options := check.Options{Live: true, SkipOffline: true, Examples: examples(t, `resource "toy_it" "a" { name = "a" }`), Baseline: filepath.Join(t.TempDir(), "baseline.json")}
	live := func(seed uint64, update bool) finding.Report {
		options.Seed, options.UpdateBaseline = seed, update
		report, err := check.Run(t.Context(), client.InProcess6(provider.Server), options)
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	first := live(0, true).Accepted
	if len(first) != 1 || first[0].Site != "check_test.reserve" {
		t.Fatalf("got %#v", first)
	}
	var seed uint64
	for path := first[0].Path; path == first[0].Path; {
		seed++
		report := live(seed, false)
		if len(report.Findings) > 0 || seed > 20 {
			t.Fatalf("seed %d gives %v", seed, report.Findings)
		}
		path = report.Accepted[0].Path
	}

	entry := `{"rule": "crash", "kind": "resource", "type": "toy_it", "path": "` + first[0].Path + `"`
	for rest, accepted := range map[string]int{`, "live": true}`: 1, `}`: 0, `, "live": true, "site": "check_test.other"}`: 0} {
		write(t, options.Baseline, `{"findings": [`+entry+rest+`]}`)
		if got := live(seed, false).Accepted; len(got) != accepted {
			t.Errorf("%s accepts %v", entry+rest, got)
		}
	}
}
