package main

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pgtest"
)

func TestAnyTextComesBackFromTheServer(t *testing.T) {
	t.Parallel()
	server := pgtest.Shared(t)
	handler := newRoles(must(configure(t.Context(), Config{
		Host: pgtest.Host, Port: uint16(server.Port), Username: pgtest.Superuser, Password: server.Password, Database: "postgres", SSLMode: "disable",
	})))
	text := rapid.StringOfN(rapid.RuneFrom([]rune("\"'\\;,=$ \t\r\n./-*%?aZ1я倉🔑")), 1, -1, 60)
	rapid.Check(t, func(t *rapid.T) {
		want := Role{Inherit: new(true), Name: Name("~" + text.Draw(t, "name")), Defaults: Defaults{
			SearchPath: rapid.SliceOfN(rapid.OneOf(text, rapid.Just("")), 0, 3).Draw(t, "search path"),
			Settings:   map[Setting]string{"app.note": text.Draw(t, "note")},
		}}
		got, err := handler.Create(t.Context(), want)
		if err != nil || !slices.Equal(got.SearchPath, want.SearchPath) || !maps.Equal(got.Settings, want.Settings) {
			t.Fatalf("got %q, %v; want %q", got.Defaults, err, want.Defaults)
		}
		if err := handler.Delete(t.Context(), got); err != nil {
			t.Fatal(err)
		}
	})
}
