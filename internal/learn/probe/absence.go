package probe

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/openapi/learned"
	"github.com/plumb-tf/plumb/rest"
)

// This file decides whether the error of a read means that there is no such object.

var (
	// ownWords is the start of a message, up to where it quotes a value or names the object.
	ownWords   = regexp.MustCompile(`^[A-Za-z][A-Za-z ,'-]*[A-Za-z]\b`)
	surelyGone = regexp.MustCompile(phrases.NoSuchObject.String() + `|(?:unable to|n[o']t) (?:find|locate)`)
	goneWords  = regexp.MustCompile(surelyGone.String() + "|" + phrases.MaybeGone.String() + `|\bno\b|invalid`)
	// aboutCaller are the statuses that a server gives whether or not it has the object.
	aboutCaller = []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired, http.StatusRequestTimeout, http.StatusTooManyRequests}
)

// isGone reports whether an error is one that the provider takes for "no such object".
func (r *resource) isGone(err error) bool {
	empty, _ := errors.AsType[errNoBody](err)
	return errors.Is(err, plumb.ErrNotFound) || err != nil && slices.ContainsFunc(r.api.Gone, func(g rest.Gone) bool {
		return g.Status == cmp.Or(status(err), empty.status) && strings.Contains(complaint(err), g.Text)
	})
}

// saysAbsent is isGone, but also for an unusual answer that is no fact yet.
func (r *resource) saysAbsent(err error, params map[string]string) bool {
	_, says := unusualGone(err, params)
	return says || r.isGone(err)
}

// unusualGone returns an answer other than 404 that says "no such object". To take a refusal for that would drop
// living objects from the state, so it must say so in words, and a 500 in words that mean nothing else.
func unusualGone(err error, params map[string]string) (gone learned.Gone, says bool) {
	if empty, isEmpty := errors.AsType[errNoBody](err); isEmpty {
		return learned.Gone{Status: empty.status}, true
	}
	gone.Status = status(err)
	message := complaint(err)
	for _, param := range params {
		message, _, _ = strings.Cut(message, param)
	}
	for part := range strings.SplitSeq(message, ": ") {
		if words := ownWords.FindString(strings.TrimLeft(part, "* ")); len(words) > len(gone.Text) {
			gone.Text = words
		}
	}
	if gone.Status >= http.StatusInternalServerError {
		return gone, gone.Status == http.StatusInternalServerError && surelyGone.MatchString(gone.Text)
	}
	return gone, gone.Status > 0 && !slices.Contains(aboutCaller, gone.Status) && goneWords.MatchString(gone.Text)
}

// findGone records an unusual answer for a deleted object.
func (l *ledger) findGone(deleted *object) error {
	err := deleted.refresh()
	if deleted.isGone(err) {
		return nil
	}
	gone, says := unusualGone(err, deleted.params)
	if !says {
		return fmt.Errorf("a read of a deleted object does not clearly say that it is gone: %w", err)
	}
	deleted.api.Gone = append(slices.Clip(deleted.api.Gone), rest.Gone(gone))
	deleted.facts.Gone = learned.Known(gone, "The read succeeded while the object existed, and after its delete: "+l.describe(err))
	return nil
}
