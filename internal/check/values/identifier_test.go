package values

import (
	"regexp"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func TestMadeUpIdentifierKeepsItsForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		form := rapid.SampledFrom([]string{`^[0-9a-f]{8}-[0-9a-f]{12}$`, `^r-[0-9]+$`, `^[a-z]+$`, `^/tmp/[a-z]+\.[a-z]{4}$`, `^é[A-Z]{3}$`}).Draw(t, "form")
		id := rapid.StringMatching(form).Draw(t, "id")
		other, ok := OtherIdentifier(cty.StringVal(id))
		if !ok || other.AsString() == id || !regexp.MustCompile(form).MatchString(other.AsString()) {
			t.Fatalf("got %#v, %t", other, ok)
		}
	})
}

func TestNoHostIsMadeUp(t *testing.T) {
	for _, id := range []string{"", "db.example.com", "https://example/a", "//example.com/a", "10.0.0.1", "fe80::1", "db:5432"} {
		if other, ok := OtherIdentifier(cty.StringVal(id)); ok {
			t.Errorf("%q became %#v", id, other)
		}
	}
}
