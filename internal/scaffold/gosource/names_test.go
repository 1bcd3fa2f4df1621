package gosource

import (
	"go/token"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func TestNames(t *testing.T) {
	for name, want := range map[string]string{
		"id":            "ID id ID",
		"user_ids":      "UserIDs userIDs UserID",
		"ipv6_policies": "IPv6Policies ipv6Policies IPv6Policy",
		"ip_addresses":  "IPAddresses ipAddresses IPAddress",
		"dns":           "DNS dns DNS",
		"status":        "Status status Status",
		"metadata":      "Metadata metadata Metadata",
		"host_aliases":  "HostAliases hostAliases HostAlias",
		"_2fa":          "X2fa x2fa X2fa",
		"_":             "X x X",
	} {
		if got := Exported(name) + " " + Unexported(name) + " " + Exported(Singular(name)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestTagRestoresAnyName(t *testing.T) {
	word := rapid.SampledFrom([]string{"id", "ids", "ip", "ipv6", "as", "a", "v2", "s3", "http", "key", "set", "user", "oauth", "2", "os", ""})
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOfN(word, 1, 4).Draw(t, "words"), "_")
		if !attrtree.IsValidName(name) {
			t.Skip()
		}
		goName := Exported(name)
		if !token.IsExported(goName) || !token.IsIdentifier(goName) {
			t.Fatalf("%s is not a field's name", goName)
		}
		field := reflect.StructField{Name: goName, Type: reflect.TypeFor[string](), Tag: reflect.StructTag(strings.Trim(Tag(goName, name, nil), "`"))}
		model, err := attrtree.Compile(reflect.StructOf([]reflect.StructField{field}), attrtree.Options{Language: &attrtree.Language{Describer: reflect.TypeFor[error]()}})
		if err != nil || model.Root.Fields[0].Name != name {
			t.Fatalf("%s %s does not give %s: %v", goName, field.Tag, name, err)
		}
	})
}
