package modsource

import (
	"errors"
	"testing"
)

// Each row has spellings of one module, the last as Terraform's init records it. No two rows name the same.
var spellings = [][]string{
	{"./a/../net/", `.\net`, "./net"},
	{"acme/net/aws", "registry.opentofu.org/acme/net/aws", "registry.terraform.io/acme/net/aws"},
	{"acme/net/aws//modules/./vpc", "registry.terraform.io/acme/net/aws//modules/vpc"},
	{"example.com/acme/net/aws"},
	{"github.com/acme/net", "github.com/acme/net.git", "git::https://github.com/acme/net.git"},
	{"github.com/acme/net?ref=v1", "git::https://github.com/acme/net.git?ref=v1"},
	{"github.com/acme/net/a//b?ref=v1", "github.com/acme/net//a/b?ref=v1", "git::https://github.com/acme/net.git//a/b?ref=v1"},
	{"git@example.com:acme/net.git?ref=a/b&depth=1", "git::git@example.com:acme/net.git?ref=a/b&depth=1", "git::ssh://git@example.com/acme/net.git?depth=1&ref=a%2Fb"},
	{"bitbucket.org/acme/net", "git::https://bitbucket.org/acme/net.git"},
	{"hg::bitbucket.org/acme/net", "hg::https://bitbucket.org/acme/net.git"},
	{"www.googleapis.com/storage/v1/bucket/net.zip", "gcs::https://www.googleapis.com/storage/v1/bucket/net.zip"},
	{"bucket.s3-eu-west-1.amazonaws.com/net.zip", "s3-eu-west-1.amazonaws.com/bucket/net.zip", "s3::https://s3-eu-west-1.amazonaws.com/bucket/net.zip"},
	{"bucket.s3.eu-west-1.amazonaws.com/net.zip", "s3::https://s3.eu-west-1.amazonaws.com/bucket/net.zip"},
	{"https://example.com/net.zip//a/", "https://example.com/net.zip//a"},
	{"https://example.com/net.zip"},
}

func TestSpellingsOfOneModuleAreEqual(t *testing.T) {
	rows := map[Source]int{}
	for i, row := range spellings {
		recorded, _ := Parse(row[len(row)-1])
		for _, text := range row {
			if got, err := Parse(text); err != nil || got != recorded {
				t.Errorf("%s is %+v, %v; want %+v", text, got, err, recorded)
			}
		}
		if other, taken := rows[recorded]; taken {
			t.Errorf("%s is taken for %s", row[0], spellings[other][0])
		}
		rows[recorded] = i
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]error{"": ErrBarePath, "modules/net": ErrBarePath, "https://example.com/net.zip//../a": ErrEscapes} {
		if _, err := Parse(text); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, row := range spellings {
		f.Add(row[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if source, err := Parse(text); err == nil && source.address == "" {
			t.Errorf("%q has no address", text)
		}
	})
}
