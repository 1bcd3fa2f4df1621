package lifecycle

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/marks"
)

// secrets is where a value had marks.
type secrets struct {
	sensitive, ephemeral []cty.Path
}

func unmark(v cty.Value) (cty.Value, secrets) {
	if !v.ContainsMarked() {
		return v, secrets{}
	}
	var s secrets
	_, s.ephemeral = marks.Split(v, marks.Ephemeral)
	v, s.sensitive = marks.Split(v, marks.Sensitive)
	return v, s
}

func (s secrets) all() []cty.Path { return slices.Concat(s.sensitive, s.ephemeral) }

var wholly = []cty.Path{{}}

const hidden = "(sensitive value)"

// A shorter string is too likely to be part of an ordinary word.
const shortestSecret = 4

// redact hides the sensitive strings of v in a provider's messages. Marks do not cross the wire,
// so the provider cannot know which of its arguments were made from a sensitive value.
func redact(reported client.Diagnostics, v cty.Value, sensitive []cty.Path) client.Diagnostics {
	if len(reported) == 0 || len(sensitive) == 0 {
		return reported
	}
	var texts []string
	for _, marked := range cty.DeepValues(marks.Apply(v, marks.Sensitive, sensitive)) {
		if !marked.IsMarked() {
			continue
		}
		secret, _ := marked.UnmarkDeep()
		for _, part := range cty.DeepValues(secret) {
			if part.Type() == cty.String && part.IsKnown() && !part.IsNull() && len(part.AsString()) >= shortestSecret {
				quoted := strconv.Quote(part.AsString())
				texts = append(texts, part.AsString(), quoted[1:len(quoted)-1])
			}
		}
	}
	slices.SortFunc(texts, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, text := range texts {
		pairs = append(pairs, text, hidden)
	}
	hide := strings.NewReplacer(pairs...)
	redacted := slices.Clone(reported)
	for i, d := range redacted {
		redacted[i].Summary, redacted[i].Detail = hide.Replace(d.Summary), hide.Replace(d.Detail)
	}
	return redacted
}
