package planted

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
)

// spelled is a provider of x_item, whose API stores the argument "word" as a function returns it.
type spelled struct {
	description string
	store       func(string) (string, error)
	// careful makes the provider correct: it plans no change where the API would store the same.
	careful bool
	words   sync.Map
}

func (s *spelled) server() tfprotov5.ProviderServer {
	read := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		word, exists := s.words.Load(d.Id())
		if !exists {
			d.SetId("")
			return nil
		}
		return diag.FromErr(d.Set("word", word))
	}
	write := func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		stored, err := s.store(d.Get("word").(string))
		if err != nil {
			d.Partial(true)
			return diag.FromErr(err)
		}
		if d.Id() == "" {
			d.SetId(rand.Text())
		}
		s.words.Store(d.Id(), stored)
		return read(ctx, d, nil)
	}
	return schema.NewGRPCProviderServer(&schema.Provider{ResourcesMap: map[string]*schema.Resource{"x_item": {
		Schema: map[string]*schema.Schema{
			"name":   {Type: schema.TypeString, Required: true, ForceNew: true},
			"schema": {Type: schema.TypeString, Optional: true, ForceNew: true},
			"word": {Type: schema.TypeString, Optional: true, Computed: true, Description: s.description,
				DiffSuppressFunc: func(_, old, configured string, _ *schema.ResourceData) bool {
					stored, err := s.store(configured)
					return s.careful && err == nil && stored == old
				}},
		},
		CreateContext: write, ReadContext: read, UpdateContext: write,
		DeleteContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			s.words.Delete(d.Id())
			return nil
		},
	}}})
}

// only returns an API that takes just some words, and stores each as another.
func only(stored map[string]string, refusal string) func(string) (string, error) {
	return func(word string) (string, error) {
		if stored[word] == "" {
			return "", errors.New(refusal)
		}
		return stored[word], nil
	}
}

// Each API takes the example as it is written, and shows its fault only for one other spelling.
func TestOtherSpellingsAreTried(t *testing.T) {
	t.Parallel()
	cutAt := func(separator, refused string) func(string) (string, error) {
		return func(word string) (string, error) {
			if strings.ContainsAny(word, refused) {
				return "", errors.New("no")
			}
			before, _, _ := strings.Cut(word, separator)
			return before, nil
		}
	}
	for name, c := range map[string]struct {
		arguments, description string
		store                  func(string) (string, error)
		shownBy                string
	}{
		"separator":            {`word = "a"`, "", cutAt("=", ""), "a=x"},
		"only some separators": {`word = "a"`, "", cutAt(",", "=:/"), `"a, x"`},
		"synonym":              {`word = "integer"`, "", only(map[string]string{"integer": "integer", "int": "integer"}, "no"), `"int"`},
		"described":            {`word = "gigabyte"`, "Or `giga`.", only(map[string]string{"gigabyte": "gigabyte", "giga": "gigabyte"}, "no"), `"giga"`},
		"in the API's error": {`word = "hot"`, "",
			only(map[string]string{"hot": "hot", "warm": "warm", "cool": "cool", "iced": "cool"}, "it must be one of: hot, warm, cool, iced."), `"iced"`},
		"of the API's default": {"", "", only(map[string]string{"": "boolean", "boolean": "boolean", "bool": "boolean"}, "no"), `"bool"`},
		"duration":             {`word = "2m"`, "", only(map[string]string{"2m": "2m", "120s": "2m"}, "no"), `"120s"`},
		"unqualified":          {`word = "public.orders"`, "", only(map[string]string{"public.orders": "public.orders", "orders": "public.orders"}, "no"), `"orders"`},
		"qualified": {"word = \"orders\"\nschema = \"shop\"", "A table, or <schema>.<table>.",
			only(map[string]string{"orders": "orders", "shop.orders": "orders"}, "no"), `"shop.orders"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if report := checkWord(t, &spelled{description: c.description, store: c.store, careful: true}, c.arguments, check.Options{}); len(report.Findings) > 0 {
				t.Errorf("a false alarm: %s", report.Findings[0])
			}
			report := checkWord(t, &spelled{description: c.description, store: c.store}, c.arguments, check.Options{})
			if !slices.ContainsFunc(report.Findings, func(f finding.Finding) bool {
				return f.Path == "word" && strings.Contains(f.Steps[0].Config, c.shownBy)
			}) {
				t.Errorf("no finding has %s: %+v", c.shownBy, report)
			}
		})
	}
}

func checkWord(t *testing.T, s *spelled, arguments string, options check.Options) finding.Report {
	example := fmt.Sprintf("resource \"x_item\" \"a\" {\nname = \"one\"\n%s\n}\n", arguments)
	options.Live, options.Examples = true, writeExamples(filepath.Join(t.TempDir(), "examples"), map[string]string{"x_item": example})
	report, err := check.Run(t.Context(), client.InProcess5(s.server), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}
