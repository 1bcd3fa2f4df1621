package redact

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func TestHide(t *testing.T) {
	const key = "-----BEGIN KEY-----\nMIIEvQIBADANBgkq\nhkiG9w0BAQEFAASC\n-----END KEY-----\n"
	for _, c := range []struct{ name, secrets, text, want string }{ // | separates secrets, and # is Hidden
		{"trimmed", " hunter2\r\n", "refused hunter2.", "refused #."},
		{"JSON", "a&b<c>d", `{"k":"a\u0026b\u003cc\u003ed"}`, `{"k":"#"}`},
		{"JSON in ASCII", "k/é😀", `"k\/\u00E9\ud83d\ude00"`, `"#"`},
		{"SQL and shell", "it's", `'it''s' 'it'\''s'`, `'#' '#'`},
		{"query", "a b&c", "?q=a+b%26c&r", "?q=#&r"},
		{"base64", "hunter2", "got aHVudGVyMg==.", "got #."},
		{"basic auth", "hunter2", "Basic YWRtaW46aHVudGVyMg==", "Basic YWRtaW46#"},
		{"wrapped base64", "correct horse", "Y29ycmVj\r\n  dCBob3JzZQ==", "#"},
		{"decoded", "aHVudGVyMgo=", "hunter2 [104 117 110 116 101 114 50] 68:75:6E:74:65:72:32", "# [#] #"},
		{"a line", key, "bad line hkiG9w0BAQEFAASC.", "bad line #."},
		{"indented", key, "key:\n  " + strings.ReplaceAll(key, "\n", "\r\n  ") + "end", "key:\n  #\r\n  end"},
		{"wrapped", "correct horse battery", "│ got correct horse\n│ bat\n│ tery here", "│ got # here"},
		{"case", "Hunter-22", "HUNTER-22", "#"},
		{"cut short", "0123456789abcdefghijklmnopqrstuvwxyz-ABC", `"0123456789abcdefghijklmnopqrstuvwxyz..."`, `"#..."`},
		{"same start", "projects/example/secrets/a", "projects/example/topics/b", "projects/example/topics/b"},
		{"compact JSON", `{ "k": "hunter2" }`, `body {"k":"hunter2"}`, "body #"},
		{"a field of JSON", `{"user": "app", "keys": ["open sesame"]}`, "user app: open sesame", "user app: #"},
		{"a field", "host=db password=hunter2", "bad password hunter2", "bad password #"},
		{"URL", "pg://app:hunter%402@db/x", "app on db: hunter@2, hunter%402", "app on db: #, #"},
		{"host", "https://api.example.com/hook?t=hunter2", `"https://api.example.com" hunter2`, `"https://api.example.com" #`},
		{"number", "12345678", "pin 1.2345678e+07", "pin #"},
		{"overlap", "abcdef|defghi", "<abcdefghi>", "<#>"},
		{"overlap with itself", "abab", "<ababab>", "<#>"},
		{"overlap of spellings", "ab&cd|cd-ef", `<ab\u0026cd-ef>`, "<#>"},
		{"three bytes", "417", "pin=417 of 14170", "pin=# of 14170"},
		{"one byte", "a", `a cat "a"`, `a cat "#"`},
		{"chance", "test", "the late start, Test", "the late start, Test"},
		{"in a word", "admin|prod|postgres", "administrator of products in PostgreSQL: admin, prod-1, admin2", "administrator of products in PostgreSQL: #, #-1, #2"},
		{"in a number", "5432", "15432, pin5432", "15432, pin#"},
		{"no word", "xKqZp|hunter2", "userxKqZp userhunter2s", "user# user#s"},
		{"after a flag", "sesame", "mysql -psesame", "mysql -p#"},
		{"bool", "true|false", `{"ok": true, "retry": "false"}`, `{"ok": true, "retry": "false"}`},
		{"blank", "| \n", "a \n b", "a \n b"},
		{"not UTF-8", "bad \xff byte", `"bad \ufffd byte" "bad \xff byte"`, `"#" "#"`},
		{"hidden already", "value", "a value, " + Hidden, "a #, #"},
	} {
		if got := New(strings.Split(c.secrets, "|")...).Hide(c.text); got != strings.ReplaceAll(c.want, "#", Hidden) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

var encodings = map[string]func(string) string{
	"JSON": func(s string) string { text, _ := json.Marshal(s); return string(text) },
	"JSON without HTML escapes": func(s string) string {
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(s)
		return out.String()
	},
	"Go": strconv.Quote, "Go in ASCII": strconv.QuoteToASCII, "query": url.QueryEscape, "path": url.PathEscape, "HTML": html.EscapeString,
	"HCL": func(s string) string { return string(hclwrite.TokensForValue(cty.StringVal(s)).Bytes()) },
	"XML": func(s string) string {
		var out strings.Builder
		_ = xml.EscapeText(&out, []byte(s))
		return out.String()
	},
	"hex":        func(s string) string { return hex.EncodeToString([]byte(s)) },
	"spaced hex": func(s string) string { return fmt.Sprintf("% X", s) },
	"bytes":      func(s string) string { return fmt.Sprintf("%d", []byte(s)) },
	"Go bytes":   func(s string) string { return fmt.Sprintf("%#v", []byte(s)) },
	"base64":     func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
	"base64url":  func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
}

func TestSecretIsFoundAndHiddenUnderNestedEncodings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`Q([a-z0-9&<>"'\\/+ \n%é😀?~]|\$\{|%41|&lt;){2,40}Z`).Draw(t, "secret")
		text := secret
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(encodings))), 0, 3).Draw(t, "encodings") {
			text = encodings[name](rapid.StringMatching(`[a-z]{0,3}:`).Draw(t, "before") + text + rapid.StringMatching(`;[a-z]{0,3}`).Draw(t, "after"))
		}
		spelling := Read(text).Find(secret)
		if spelling == "" {
			t.Fatalf("not found in %q", text)
		}
		// A secret's first and last bytes are hidden too, so no end of its spelling is left.
		start := strings.Index(text, spelling)
		hidden := New(secret).Hide(text)
		before, after, found := strings.Cut(hidden, Hidden)
		if !found || len(before) > start || len(after) > len(text)-start-len(spelling) {
			t.Fatalf("%q became %q", text, hidden)
		}
	})
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ text, secret, want string }{
		{"user-1", "user-1", "user-1"},
		{"user-12", "user-1", ""},
		{"äuser-1", "user-1", ""},
		{"user-12,user%2D1", "user-1", "user%2D1"},
		{"BearerACCESS-TOKEN-1x", "access-token-1", "ACCESS-TOKEN-1"},
		{"first line of the key", "first line of the key\nsecond line", ""},
		{"", "user-1", ""},
		{"text", " ", ""},
	} {
		if got := Read(c.text).Find(c.secret); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.secret, c.text, got, c.want)
		}
	}
}

func TestSecretsAreListedOnceAndOnlyForAText(t *testing.T) {
	var r Redactor
	calls := 0
	r.AddLazily(func() []string { calls++; return []string{"hunter2"} })
	if r.Hide(""); calls != 0 {
		t.Error("the secrets were listed for no text")
	}
	if !r.Holds("hunter2") || r.Holds("hunter3") {
		t.Error("want only hunter2 known")
	}
	if r.Add("hunter3"); !r.Holds("hunter3") || calls != 1 {
		t.Errorf("want hunter3 known too, after one call and not %d", calls)
	}
}

// A search that compared the whole secret at each byte would not end.
func TestLongSecretThatRepeatsItself(t *testing.T) {
	long := strings.Repeat("z", 1<<18)
	if got := New(long).Hide("<" + long + long + ">"); got != "<"+Hidden+">" {
		t.Errorf("got %d bytes", len(got))
	}
}

func FuzzHide(f *testing.F) {
	f.Add("hunter2", `\ud83d\u %4 &amp &#x; aHVudGVyMg== 0x68, 1 2 3 4 $${ '\''`)
	f.Fuzz(func(t *testing.T, secret, text string) {
		Read(text).Find(secret)
		plain := strings.TrimFunc(secret, isSpacing)
		hidden := New(secret).Hide(text + " " + secret)
		if utf8.ValidString(secret) && len(plain) >= shortestAnywhere && !strings.ContainsAny(plain, "()") && !strings.Contains(Hidden, plain) && strings.Contains(hidden, plain) {
			t.Errorf("%q is left in %q", secret, hidden)
		}
	})
}

func BenchmarkHide(b *testing.B) {
	for _, lines := range []int{1, 100, 10000} {
		text := strings.Repeat(`POST /v1/items?name=a%20b: {"message":"bad \"name\" \u0026amp; more","request":"dGhlIHJlcXVlc3Q="}`+"\n", lines)
		b.Run(strconv.Itoa(lines), func(b *testing.B) {
			r := New("hunter2", "correct horse battery")
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				r.Hide(text)
			}
		})
	}
}
