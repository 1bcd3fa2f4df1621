package lifecycle

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/engine/marks"
	"github.com/plumb-tf/plumb/internal/engine/state"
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
	hide := hider(marks.Apply(v, marks.Sensitive, sensitive))
	redacted := slices.Clone(reported)
	for i, d := range redacted {
		redacted[i].Summary, redacted[i].Detail = hide.Replace(d.Summary), hide.Replace(d.Detail)
	}
	return redacted
}

// redactStored is redact for an object as the state holds it, whose schema may be gone.
func redactStored(reported client.Diagnostics, stored *state.Object) client.Diagnostics {
	var attributes ctyjson.SimpleJSONValue
	if len(reported) == 0 || attributes.UnmarshalJSON(stored.Attributes) != nil {
		return reported
	}
	return redact(reported, attributes.Value, stored.Sensitive)
}

// hider replaces the strings in the marked parts of v.
func hider(v cty.Value) *strings.Replacer {
	var texts []string
	for _, marked := range cty.DeepValues(v) {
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
	return strings.NewReplacer(pairs...)
}

// configured is what a provider was configured with, and may quote in any later message.
type configured struct {
	config cty.Value
	secret []cty.Path
}

// redact hides the secrets of an object that was sent, and those of the provider's configuration.
func (i *Instance) redact(reported client.Diagnostics, sent cty.Value, secret []cty.Path) client.Diagnostics {
	if stored, found := i.run.configs.Load(i.Provider.Canonical()); found {
		provider := stored.(configured)
		reported = redact(reported, provider.config, provider.secret)
	}
	return redact(reported, sent, secret)
}
