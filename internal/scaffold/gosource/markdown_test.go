package gosource

import "testing"

func TestPlainDescriptionsLoseNoText(t *testing.T) {
	const kept = "See [it](https://a.example/b_c) or <https://a.example>, **if** a < b:\n* `<x>/*`\n```\n<y>\n```"
	for plain, want := range map[string]string{
		kept: kept,
		"Such as <group>/<name>, or keys/*/versions/*":              `Such as \<group>/\<name>, or keys/\*/versions/\*`,
		`a\.b in __init__ or snake_case`:                            `a\\.b in \_\_init__ or snake_case`,
		"At https://a.example/_b?c=1&d=~2#e, or https://<host>/*/*": `At https://a.example/_b?c=1&d=~2#e, or https://&lt;host>/\*/\*`,
		"One\n\n\t\ttwo\n--\n# three":                               "One\n\ntwo\n\\-\\-\n\\# three",
		"A ` tick\n\n<b> and ` one":                                 "A \\` tick\n\n\\<b> and \\` one",
		"Open\n```\n<a>":                                            "Open\n\\`\\`\\`\n\\<a>",
		"A ``` b\n\n<img src=x>\n\nc ``` d":                         "A \\`\\`\\` b\n\n\\<img src=x>\n\nc \\`\\`\\` d",
		"`a\nb` <i> `c`":                                            "\\`a\nb` <i> `c\\`",
		"``a ` <b>`` and ``` <i> `":                                 "``a ` <b>`` and \\`\\`\\` \\<i> \\`",
		"- a\n  ```go\n<b>\n    c\n  ```":                           "- a\n```go\n<b>\n  c\n```",
		"~~~\n```\n~~~\n<b>\n```":                                   "\\~\\~\\~\n```\n~~~\n<b>\n```",
		"| `a|<b>` |\n|-|-|":                                        "| \\`a|\\<b>\\` |\n|-|-|",
	} {
		if got := Markdown(plain); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
