package pg

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/xdg-go/scram"
	"github.com/xdg-go/stringprep"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pgtest"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// compareWithServer has the server hash each password, and hashes it here with the same salt.
func compareWithServer(t *testing.T, passwords []string) {
	t.Helper()
	server, ctx := pgtest.Shared(t), t.Context()
	conn, err := server.Connect("postgres", pgtest.Superuser, server.Password)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	// One round of hashing, where the server has that setting, makes room for many passwords.
	_, err = conn.Exec(ctx, `
		SELECT set_config(name, '1', false) FROM pg_settings WHERE name = 'scram_iterations';
		CREATE FUNCTION pg_temp.verifier(password text) RETURNS text LANGUAGE plpgsql AS $$
		DECLARE stored text;
		BEGIN
		  EXECUTE format('CREATE ROLE hashed PASSWORD %L', password);
		  SELECT rolpassword INTO stored FROM pg_authid WHERE rolname = 'hashed';
		  DROP ROLE hashed;
		  RETURN stored;
		END $$`)
	if err != nil {
		t.Fatal(err)
	}
	for batch := range slices.Chunk(passwords, 100) {
		var stored []string
		if err := conn.QueryRow(ctx, `SELECT ARRAY(SELECT pg_temp.verifier(p) FROM unnest($1::text[]) p)`, batch).Scan(&stored); err != nil {
			t.Fatal(err)
		}
		for i, password := range batch {
			count, salt, _ := strings.Cut(strings.Split(stored[i], "$")[1], ":")
			iterations, _ := strconv.Atoi(count) // a wrong one makes the verifiers differ
			raw, _ := base64.StdEncoding.DecodeString(salt)
			if got, err := verifier(password, scram.KeyFactors{Salt: string(raw), Iters: iterations}); got != stored[i] {
				t.Errorf("%+q, prepared as %+q, has another verifier than the server's (%v)", password, prepare(password), err)
			}
		}
	}
}

func runesWhere(keep func(rune) bool) (runes []rune) {
	for r := rune(1); r <= unicode.MaxRune; r++ {
		if utf8.ValidRune(r) && keep(r) {
			runes = append(runes, r)
		}
	}
	return runes
}

func TestVerifierAtTheEdgesOfEachTable(t *testing.T) {
	tables := append([]stringprep.Set{stringprep.TableD1, stringprep.TableD2}, stringprep.SASLprep.Prohibits...)
	edges := runesWhere(func(r rune) bool { return mapRune(r) != r })
	for _, span := range slices.Concat(tables...) {
		edges = append(edges, span[0]-1, span[0], span[1], span[1]+1)
	}
	passwords := []string{"a\u200bb", "a\u1d43b", "a\u1806b", "\u00ad", "a" + strings.Repeat("\u0301", 40) + "\u0323"}
	for _, r := range slices.Compact(slices.Sorted(slices.Values(edges))) {
		if r > 0 && utf8.ValidRune(r) {
			// The no-break space changes only if the password is accepted. The Hebrew letters test the direction.
			passwords = append(passwords, "\u00a0"+string(r), "\u05d0\u00a0"+string(r)+"\u05d0")
		}
	}
	compareWithServer(t, passwords)
}

func TestVerifierOfRandomPasswords(t *testing.T) {
	allowed := func(keep func(rune) bool) *rapid.Generator[rune] {
		return rapid.SampledFrom(runesWhere(func(r rune) bool { return keep(r) && !isProhibited(r) }))
	}
	decomposes := func(r rune) bool { return !norm.NFKD.IsNormalString(string(r)) && !unicode.Is(unicode.Hangul, r) }
	mark := allowed(func(r rune) bool { return !norm.NFC.PropertiesString(string(r)).BoundaryBefore() })
	accepted := rapid.OneOf(mark, allowed(decomposes), rapid.RuneFrom([]rune("aeou AO1=\u1100\uac00\u0b47\u00ad\u00a0\u200b")))
	password := rapid.OneOf(
		rapid.StringOfN(accepted, 1, 12, -1),
		rapid.StringOfN(rapid.OneOf(mark, allowed(stringprep.TableD1.Contains)), 1, 5, -1),
		rapid.StringOfN(rapid.OneOf(accepted, rapid.SampledFrom(runesWhere(decomposes)), rapid.Int32Range(1, 0xd7ff)), 1, 5, -1),
		rapid.Map(rapid.StringOfN(allowed(func(r rune) bool { return combiningClass(r) > 0 }), 25, 70, -1), func(marks string) string { return "o" + marks }),
	)
	var passwords []string
	rapid.Check(t, func(t *rapid.T) {
		passwords = append(passwords, rapid.SliceOfN(password, 30, 30).Draw(t, "passwords")...)
	})
	compareWithServer(t, passwords)
}
