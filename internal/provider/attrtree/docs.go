package attrtree

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plumb-tf/plumb/internal/provider/value"
	"github.com/plumb-tf/plumb/internal/summaries"
)

// Description returns n's Markdown documentation: the author's text, then what was declared.
func (n *Node) Description() string {
	var sentences []string
	add := func(prefix, sentence string) {
		if sentence != "" && prefix != "" {
			sentence = prefix + mapFirst(sentence, unicode.ToLower)
		}
		if sentence != "" && !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	add("", Sentence(n.Doc))
	if n.Is(TooDeep) {
		return n.WhyTooDeep()
	}
	if !n.Is(InReadOnly) {
		n.addRules("", add)
	}
	if len(sentences) > 1 && strings.Contains(sentences[0], "\n") {
		// It may end in a code block, a list or a table, which would take in what follows.
		return sentences[0] + "\n\n" + strings.Join(sentences[1:], " ")
	}
	return strings.Join(sentences, " ")
}

// WhyTooDeep returns the sentence that describes a TooDeep field.
func (n *Node) WhyTooDeep() string {
	return fmt.Sprintf("Cannot be set, since the provider supports only %d levels.", n.depth)
}

func (n *Node) addRules(prefix string, add func(prefix, sentence string)) {
	if n.Kind == value.String && n.scalar.format != "" {
		add(prefix, "Must be "+n.scalar.format+".")
	}
	for _, note := range n.notes {
		add(prefix, note())
	}
	for _, c := range n.OnlyIf {
		add(prefix, "Applies only while "+c.Clause(Code)+".")
	}
	add(prefix, n.whenLeftOut())
	for _, c := range n.NoReadIf {
		add(prefix, "While "+c.Clause(Code)+", "+summaries.SometimesUnread)
	}
	if n.Is(Local) {
		add(prefix, summaries.ProviderOnly)
	}
	if n.Is(OptionalKey) {
		add(prefix, "If it is set, it identifies the element through edits and moves.")
	}
	if n.depth > 0 {
		add(prefix, fmt.Sprintf("There can be %d levels in all.", n.depth))
	}
	if n.Kind == value.List && n.Is(Unordered) {
		add(prefix, "The order of the elements does not matter.")
	}
	if len(n.ChangesWith) > 0 && n.model.purpose == ForResource {
		add(prefix, "Changes with "+Names(n.ChangesWith, Code)+".")
	}
	if n.MapKey != nil {
		n.MapKey.addRules("Each key: ", add)
	}
	if n.Elem != nil {
		n.Elem.addRules("Each element: ", add)
	}
}

// whenLeftOut returns the sentence on what becomes of n when the configuration leaves it out, if it needs one.
func (n *Node) whenLeftOut() string {
	var sources []string
	if n.Is(Supplied) {
		sources = append(sources, n.Source(Code))
	}
	if fallback := n.documentedDefault(); !fallback.IsNull() && !n.Is(Secret) {
		sources = append(sources, Code(n.renderAuthored(fallback, 1<<16)))
	}
	switch {
	case n.Merges != nil:
		return "Holds " + n.Source(Code) + ", and over it " + Code(n.Merges.Path().String()) + "."
	case n.Is(Mandatory) && n.Is(Supplied):
		return "Required, unless " + n.Source(Code) + " is set."
	case n.Is(Mandatory):
		return "Required while it applies."
	case len(sources) > 0:
		return "Defaults to " + strings.Join(sources, ", and then to ") + "."
	}
	return ""
}

func (n *Node) documentedDefault() value.Value {
	if n.Parent != nil && n.Parent.Is(Timeouts) {
		return n.model.DefaultTimeouts.At(n.Index)
	}
	return n.Default
}

// Names lists the path expressions of nodes, each passed through decorate.
func Names(nodes []*Node, decorate func(string) string) string {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = decorate(n.Path().String())
	}
	return strings.Join(names, ", ")
}

// Sentence gives text a capital and a full stop, if it lacks them.
func Sentence(text string) string {
	text = strings.TrimSpace(text)
	if last, _ := utf8.DecodeLastRuneInString(text); text != "" && !unicode.Is(unicode.Sentence_Terminal, last) && !endsBlock(text) {
		text += "."
	}
	if first, _, _ := strings.Cut(text, " "); strings.ContainsAny(first, "_-/") || strings.ToLower(first) != first {
		return text
	}
	return mapFirst(text, unicode.ToUpper)
}

func mapFirst(text string, change func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return text
	}
	return string(change(first)) + text[size:]
}

var lineEscaper = strings.NewReplacer("\n", `\n`, "\r", `\r`)

// Code returns text as a Markdown code span, whatever backticks it holds.
func Code(text string) string {
	text = lineEscaper.Replace(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`,
	"#", `\#`, "|", `\|`, "~", `\~`, "&", `\&`, "\n", " ", "\r", " ",
)

// EscapeMarkdown returns Markdown that reads as the plain text.
func EscapeMarkdown(text string) string { return markdownEscaper.Replace(text) }

// endsBlock reports whether Markdown ends with a code block or a table.
func endsBlock(text string) bool {
	return strings.HasSuffix(text, "```") || strings.HasSuffix(text, "~~~") || strings.HasSuffix(text, "|")
}
