package check_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/output"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

type box struct {
	ID          string `tf:",computed"`
	Name        string `tf:",replace"`
	Size        *int
	Zone        string `tf:",optional"`
	SkipDestroy *bool  `tf:",noread"`
	Status      string `tf:",computed"`
}

// boxes is an API and its handler, which are ordinary but for what the functions say. Any may be nil.
type boxes struct {
	objects map[string]box
	dying   map[string]time.Time // when an object will be gone

	takeOver []string

	id     func(box) string
	write  func(old, want *box) error
	read   func(box) (box, bool)
	delete func(context.Context, *boxes, box)
}

func (b *boxes) Create(_ context.Context, want box) (box, error) {
	if want.ID, want.Status = rand.Text(), "ready"; b.id != nil {
		want.ID = b.id(want)
	}
	return b.store(nil, want)
}

func (b *boxes) Update(_ context.Context, have, want box) (box, error) { return b.store(&have, want) }

func (b *boxes) store(old *box, want box) (box, error) {
	if b.write != nil {
		if err := b.write(old, &want); err != nil {
			return want, err
		}
	}
	b.objects[want.ID] = want
	return want, nil
}

func (b *boxes) Read(_ context.Context, have box) (box, error) {
	maps.DeleteFunc(b.objects, func(id string, _ box) bool { return !b.dying[id].IsZero() && time.Now().After(b.dying[id]) })
	found, exists := b.objects[have.ID]
	if b.read != nil {
		found, exists = b.read(have)
	}
	if !exists {
		return have, plumb.ErrNotFound
	}
	return found, nil
}

func (b *boxes) Delete(ctx context.Context, have box) error {
	if b.delete != nil {
		b.delete(ctx, b, have)
	} else {
		delete(b.objects, have.ID)
	}
	return nil
}

// label is a type with nothing remote, and its handler.
type label struct {
	Name string `tf:",replace"`
}

func (label) Create(_ context.Context, want label) (label, error) { return want, nil }
func (label) Read(_ context.Context, have label) (label, error)   { return have, nil }
func (label) Delete(context.Context, label) error                 { return nil }

// check also checks toy_other, which is sound, so that an error is not merely that nothing was covered.
func (b *boxes) check(t *testing.T, arguments string) (finding.Report, error) {
	b.objects, b.dying = map[string]box{}, map[string]time.Time{}
	provider := plumb.NewProvider("example.com/test/toy", func(context.Context, struct{}) (struct{}, error) { return struct{}{}, nil },
		plumb.Resource("toy_it", func(struct{}) *boxes { return b }), plumb.Resource("toy_other", func(struct{}) label { return label{} }))
	dir := examples(t, "resource \"toy_it\" \"a\" {\nname = \"one\"\nsize = 5\n"+arguments+"\n}")
	write(t, filepath.Join(dir, "resources", "toy_other", "resource.tf"), `resource "toy_other" "a" { name = "a" }`)
	return check.Run(t.Context(), client.InProcess6(provider.Server), check.Options{Live: true, Examples: dir, Timeout: time.Second, Budget: "60", TakeOver: b.takeOver})
}

func forget(context.Context, *boxes, box) {}

func TestDeleteIsConfirmedByRead(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const stopped, adopts, meant = "a destroy left its object", "a create takes it again", "seems to mean it"
	skips := func(_ context.Context, b *boxes, have box) {
		if have.SkipDestroy == nil || !*have.SkipDestroy {
			delete(b.objects, have.ID)
		}
	}
	settings := &boxes{delete: forget, takeOver: []string{"toy_it"}}
	settings.write = func(_, want *box) error { settings.objects["settings"] = *want; return nil }
	settings.read = func(have box) (box, bool) {
		found := settings.objects["settings"]
		found.ID = have.ID
		return found, true
	}
	for name, c := range map[string]struct {
		*boxes
		arguments string
		found     bool
		warning   string
		err       string
		stay      bool // objects rightly stay, and are not listed
	}{
		"deletes nothing":                {boxes: &boxes{delete: forget}, found: true},
		"deletes nothing, and upserts":   {boxes: &boxes{delete: forget, id: func(b box) string { return b.Name }}, found: true},
		"says that it only forgets":      {boxes: &boxes{delete: func(ctx context.Context, _ *boxes, _ box) { plumb.Warn(ctx, "Kept", "") }}, warning: meant, err: stopped},
		"is told by its example to keep": {boxes: &boxes{delete: skips}, arguments: "skip_destroy = true"},
		"is told by a variation to keep": {boxes: &boxes{delete: skips}},
		"is slow":                        {boxes: &boxes{delete: func(_ context.Context, b *boxes, have box) { b.dying[have.ID] = time.Now().Add(100 * time.Millisecond) }}},
		"adopts a default":               {boxes: &boxes{delete: forget, takeOver: settings.takeOver, id: func(box) string { return "vpc-0a1b" }}, warning: adopts, stay: true},
		"settings with a random id":      {boxes: settings, warning: adopts, stay: true},
		"has nothing remote":             {boxes: &boxes{delete: forget, read: func(have box) (box, bool) { return have, true }}, stay: true},
		"marks it": {boxes: &boxes{delete: func(_ context.Context, b *boxes, have box) {
			have.Status = "pending deletion"
			b.objects[have.ID] = have
		}}, stay: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report, err := c.check(t, c.arguments)
			if c.err != "" {
				fails(t, err, c.err)
			} else if err != nil {
				t.Error(err)
			}
			equal(t, slices.Contains(keys(report.Findings), "not-deleted toy_it"), c.found)
			if warnings := strings.Join(report.Warnings, "\n"); !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("the warnings are %q, want %q", warnings, c.warning)
			}
			var listed []string
			for _, left := range report.Leftovers {
				listed = append(listed, left.ID)
			}
			if slices.Sort(listed); c.stay {
				equal(t, len(listed), 0)
			} else if equal(t, listed, slices.Sorted(maps.Keys(c.objects))); len(listed) > 4 {
				t.Errorf("the check went on, and left %v", listed)
			}
		})
	}
}

func TestRefusalsAreNotHidden(t *testing.T) {
	t.Parallel()
	refuse := func(when func(old, want *box) bool) *boxes {
		return &boxes{write: func(old, want *box) error {
			if when(old, want) {
				return errors.New("422 not allowed")
			}
			return nil
		}}
	}
	size := func(b *box) int { return *cmp.Or(b.Size, new(0)) }
	for name, c := range map[string]struct {
		*boxes
		arguments, err, text string
	}{
		"every update":      {boxes: refuse(func(old, _ *box) bool { return old != nil }), err: "none of its updates succeeded"},
		"all but local one": {boxes: refuse(func(old, want *box) bool { return old != nil && (size(old) != size(want) || old.Zone != want.Zone) }), err: "none of its updates succeeded"},
		"shrinking":         {boxes: refuse(func(old, want *box) bool { return old != nil && size(want) < size(old) }), text: "toy_it.skip_destroy: it is not varied, as it changes what a destroy does\n"},
		"one update":        {boxes: refuse(func(old, want *box) bool { return old != nil && old.Zone != want.Zone }), text: "toy_it.zone: no update of it succeeded"},
		"one argument":      {boxes: refuse(func(_, want *box) bool { return want.Zone != "" }), text: "  toy_it.zone: Cannot create toy_it: 422 not allowed\n"},
		"the example":       {boxes: refuse(func(_, want *box) bool { return want.Zone == "a" }), arguments: `zone = "a"`, err: "its example fails as it is written"},
		"every create":      {boxes: refuse(func(_, _ *box) bool { return true }), err: "its example cannot be created"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report, err := c.check(t, c.arguments)
			equal(t, len(report.Findings)+len(c.objects), 0)
			if c.err != "" {
				fails(t, err, c.err)
				fails(t, err, "422 not allowed")
				return
			}
			var text strings.Builder
			if err := errors.Join(err, output.Text(&text, report)); err != nil || !strings.Contains(text.String(), c.text) {
				t.Errorf("got %v, want %q in:\n%s", err, c.text, &text)
			}
		})
	}
}

func TestOnlyMadeUpValuesMayBeAltered(t *testing.T) {
	t.Parallel()
	for limit, want := range map[int][]string{5: nil, 4: {"inconsistent-result toy_it.size"}} {
		clamps := &boxes{write: func(_, want *box) error {
			if want.Size != nil {
				want.Size = new(min(*want.Size, limit))
			}
			return nil
		}}
		report, err := clamps.check(t, "")
		equal(t, keys(report.Findings), want)
		if warnings := fmt.Sprint(report.Warnings); err != nil || want == nil && !strings.Contains(warnings, "toy_it.size: The API stored another value") {
			t.Errorf("%v, with the warnings %s", err, warnings)
		}
	}
}
