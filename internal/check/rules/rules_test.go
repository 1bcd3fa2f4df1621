package rules_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/plumbtest"
)

func TestEveryRuleHasItsOwnNameAndAllAdvice(t *testing.T) {
	for _, rule := range rules.All {
		a := rule.Advice
		if rules.Named(rule.Name) != rule || slices.Contains([]string{a.Title, a.Why, a.Framework, a.SDK, a.Plumb}, "") {
			t.Errorf("%s is registered twice, or lacks a part of its advice: %+v", rule.Name, a)
		}
	}
}

// tag is a type with nothing remote, and its handler. Its id is what the configuration says.
type tag struct {
	ID string `tf:",replace"`
}

func (tag) Create(_ context.Context, want tag) (tag, error) { return want, nil }
func (tag) Read(_ context.Context, have tag) (tag, error)   { return have, nil }
func (tag) Delete(context.Context, tag) error               { return nil }

// failing is a test that keeps its failure.
type failing struct {
	testing.TB
	failure string
}

func (f *failing) Fatal(args ...any) { f.failure = fmt.Sprint(args...) }

func TestRegisteredRuleRunsInBothFrontEnds(t *testing.T) {
	defer func(all []*rules.Rule) { rules.All = all }(rules.All)
	rules.All = append(slices.Clone(rules.All), rules.BlankID)
	provider := plumb.NewProvider("example.com/test/toy", func(context.Context, struct{}) (tag, error) { return tag{}, nil },
		plumb.Resource("toy_tag", func(h tag) tag { return h }))
	const config = `resource "toy_tag" "a" { id = "" }`

	for _, disabled := range []bool{false, true} {
		test := &failing{TB: t}
		w := plumbtest.New(test, plumbtest.Protocol6("toy", provider.Server))
		if disabled {
			w.Disable("blank-id")
		}
		w.Apply(config)
		if found := strings.Contains(test.failure, "toy_tag.a: After apply, id is empty [blank-id]"); found == disabled || disabled && test.failure != "" {
			t.Errorf("disabled: %v; the harness says %q", disabled, test.failure)
		}
	}

	examples := t.TempDir()
	dir := filepath.Join(examples, "resources", "toy_tag")
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, "resource.tf"), []byte(config), 0o644)); err != nil {
		t.Fatal(err)
	}
	report, err := check.Run(t.Context(), client.InProcess6(provider.Server), check.Options{Live: true, Examples: examples, Budget: "3"})
	if len(report.Findings) != 1 || report.Findings[0].Key.String() != "blank-id toy_tag.id" || len(report.Findings[0].Steps) == 0 {
		t.Errorf("the checker finds %v, with the error %v", report.Findings, err)
	}
}
