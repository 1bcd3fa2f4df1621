package values

import (
	"slices"

	"github.com/plumb-tf/plumb/internal/schema"
)

const plain = "example"

// Guesses returns strings that a field may accept, the likeliest first. There is at least one.
func Guesses(f *schema.Field) []string {
	guesses := slices.Concat(Choices(f.Description), Formats(f.Name))
	if len(guesses) == 0 {
		return []string{plain}
	}
	return guesses
}
