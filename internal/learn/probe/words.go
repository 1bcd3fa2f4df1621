package probe

import (
	"fmt"
	"slices"

	"github.com/plumb-tf/plumb/internal/learn/sample"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// This file is about lists of words that the server knows, such as events or scopes.

// maxWords is how many words of one list are tried alone.
const maxWords = 24

func (a *argument) isListOfTexts() bool {
	return a.Type.Kind == model.List && a.Type.Element.Kind == model.String
}

// findWords sends many words at once to a list that drops what it does not know, and goes on with those that stay.
func (t *trial) findWords() bool {
	words := slices.DeleteFunc(t.ledger.vocabulary(), func(word any) bool { return !sample.Allows(*t.argument.Type.Element, word) })
	t.tryEach(words, t.answerTo(words))
	if len(t.kept) == 0 {
		return false
	}
	var known, others []string
	for _, seen := range t.kept {
		known, others = union(known, texts(seen.sent)), union(others, seen.added)
	}
	// What the server adds, or has by default, need not be a word that it takes.
	if others = union(others, texts(t.control.value(t.argument))); others != nil {
		got := texts(t.answerTo(firstWords(others, len(others))))
		known = union(known, slices.DeleteFunc(others, func(word string) bool { return !slices.Contains(got, word) }))
	}
	if !t.ledger.markers.In(wire.JSON(known)) && !t.argument.Sensitive {
		t.facts().Keeps = learned.Known(known, fmt.Sprintf("The server accepts %s, and returns %s.", t.show(t.ignored[0].sent), t.show(t.ignored[0].got)))
	}
	return true
}

// findAdditions sends the other words that the document names, all at once. Only if the server adds one are they tried alone.
func (t *trial) findAdditions() {
	if !t.argument.isListOfTexts() || t.facts().Keeps != nil || isMadeUp(t.kept[0].template) || refsIn(t.kept[0].template) != nil {
		return
	}
	var words []any
	for _, list := range t.ledger.candidates(t.resource, t.argument, "") {
		isTried := slices.ContainsFunc(t.kept, func(seen observation) bool { return wire.JSON(seen.template) == wire.JSON(list) })
		if !isTried && !isMadeUp(list) && refsIn(list) == nil {
			words = append(words, wire.AsList(list)...)
		}
	}
	if len(words) == 0 {
		return
	}
	got := t.answerTo(words)
	if slices.ContainsFunc(got, func(word any) bool { return !agree([]any{word}, words) }) {
		t.tryEach(words, got)
	}
}

// answerTo returns the list that an object has which was made with some words.
func (t *trial) answerTo(words []any) []any {
	o, err := t.make(t.values(words))
	if err != nil {
		return nil
	}
	t.ledger.discard(o)
	got, _ := o.value(t.argument).([]any)
	return got
}

// tryEach tries alone each of the words that came back, but for those that the control has anyway.
func (t *trial) tryEach(words, got []any) {
	for _, word := range words {
		if agree([]any{word}, got) && !agree([]any{word}, t.control.value(t.argument)) && len(t.kept) < maxWords {
			_, _ = t.try([]any{word})
		}
	}
}

// implications returns what the server added for each word. It is nil unless that differs from word to word.
func (t *trial) implications() map[string][]string {
	if !t.argument.isListOfTexts() || t.argument.Sensitive {
		return nil
	}
	implies := map[string][]string{}
	var all []string
	for _, seen := range t.kept {
		if words := texts(seen.sent); len(words) == 1 && seen.added != nil {
			implies[words[0]], all = seen.added, union(all, seen.added)
		}
	}
	lacksSome := func(seen observation) bool {
		return len(union(texts(seen.got), all)) > len(union(texts(seen.got), nil))
	}
	if !slices.ContainsFunc(t.kept, lacksSome) || t.ledger.markers.In(wire.JSON(implies)) {
		return nil
	}
	return implies
}

// texts returns the strings of a list.
func texts(v any) (all []string) {
	list, _ := v.([]any)
	for _, element := range list {
		if text, isText := element.(string); isText {
			all = append(all, text)
		}
	}
	return all
}
