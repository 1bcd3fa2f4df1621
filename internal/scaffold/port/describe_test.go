package port

import (
	"testing"

	"github.com/plumb-tf/plumb/internal/schema"
)

func TestOnlyPlainDescriptionsAreEscaped(t *testing.T) {
	for markdown, want := range map[bool]string{true: "<b>", false: `\<b>`} {
		if got := asMarkdown(schema.Docs{Description: "<b>", Markdown: markdown}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
