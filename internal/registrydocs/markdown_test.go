package registrydocs

import (
	"testing"

	"github.com/plumb-tf/plumb/internal/schema"
)

func TestPlainDescriptionsStayText(t *testing.T) {
	for plain, want := range map[string]string{
		"![a](b) and **c** &amp; <img src=x>":    `!\[a\](b) and \*\*c\*\* \&amp; \<img src=x\>`,
		"Such as `<name>/*` or snake_case":       "Such as `<name>/*` or snake_case",
		"A ` tick\n\n<b> and ` one":              "A \\` tick\n\n\\<b\\> and \\` one",
		"See [it](https://a.example/_b?c=1&d).":  `See \[it\](<https://a.example/_b?c=1&d>).`,
		"At https://<host>/*":                    `At https://\<host\>/\*`,
		"One\n\n\t\t- two\n--\n# three\n\n4. it": "One\n\n\\- two -- \\# three\n\n4\\. it",
		"```\n<a>":                               "\\`\\`\\` \\<a\\>",
	} {
		if got := prose(schema.Docs{Description: plain}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if got := prose(schema.Docs{Description: plain, Markdown: true}); got != plain {
			t.Errorf("the Markdown %s became %s", plain, got)
		}
	}
}
