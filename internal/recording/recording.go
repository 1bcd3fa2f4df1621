// Package recording is the file in which plumb learn keeps what a server answered to one resource's
// lifecycle, and a server that gives those answers again.
package recording

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/plumb-tf/plumb/internal/wire"
)

// Recording is one lifecycle.
type Recording struct {
	// Steps are the configurations that were applied, in order, before all was destroyed.
	Steps     []string   `json:"steps"`
	Exchanges []Exchange `json:"exchanges"`
}

// BasePath is the path of the API on a server that replays.
const BasePath = "/api"

// Exchange is a request and its answer.
type Exchange struct {
	Method string `json:"method"`
	// Target is the path and the query. The path begins with BasePath.
	Target string            `json:"target"`
	Body   json.RawMessage   `json:"body,omitempty"`
	Status int               `json:"status"`
	Header map[string]string `json:"header,omitempty"`
	Answer json.RawMessage   `json:"answer,omitempty"`
}

// IsRead reports whether the request changes nothing.
func (e Exchange) IsRead() bool { return e.Method == http.MethodGet }

// WriteAnswer gives the answer to a client.
func (e Exchange) WriteAnswer(w http.ResponseWriter) {
	for name, value := range e.Header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(e.Status)
	_, _ = w.Write(e.Answer)
}

// Player is a server that replays a recording.
//
// How often a client reads is its own affair, so a read gets the answer that was recorded after
// the writes which have been replayed so far. Each write must come once, with the recorded body.
type Player struct {
	exchanges []Exchange

	mu         sync.Mutex
	played     map[int]bool
	unexpected []string
}

// NewPlayer returns a server at the start of the recording.
func NewPlayer(r Recording) *Player { return &Player{exchanges: r.Exchanges, played: map[int]bool{}} }

func (p *Player) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	asked := Exchange{Method: r.Method, Target: r.URL.RequestURI(), Body: body}
	p.mu.Lock()
	defer p.mu.Unlock()
	found := p.findWrite
	if asked.IsRead() {
		found = p.findRead
	}
	e := found(asked)
	if e == nil {
		problem := "the recording does not have " + asked.String()
		p.unexpected = append(p.unexpected, problem)
		http.Error(w, problem, http.StatusNotImplemented)
		return
	}
	e.WriteAnswer(w)
}

func (p *Player) findWrite(asked Exchange) *Exchange {
	for i, e := range p.exchanges {
		if !p.played[i] && e.String() == asked.String() {
			p.played[i] = true
			return &e
		}
	}
	return nil
}

// findRead falls back on the first answer, since objects that do not depend on each other are made in any order.
func (p *Player) findRead(asked Exchange) (found *Exchange) {
	reached := true
	for i, e := range p.exchanges {
		reached = reached && (e.IsRead() || p.played[i])
		if e.IsRead() && e.Target == asked.Target && (reached || found == nil) {
			found = &e
		}
	}
	return found
}

// Problems lists the requests that the recording does not have, and its writes that did not come.
func (p *Player) Problems() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	problems := p.unexpected
	for i, e := range p.exchanges {
		if !e.IsRead() && !p.played[i] {
			problems = append(problems, "the provider did not send "+e.String())
		}
	}
	return problems
}

// String is the request, the same for any layout of its body.
func (e Exchange) String() string {
	if len(e.Body) == 0 {
		return e.Method + " " + e.Target
	}
	body, _ := wire.Decode(e.Body)
	return fmt.Sprintf("%s %s %s", e.Method, e.Target, wire.JSON(body))
}
