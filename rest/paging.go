package rest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/wire"
)

// Paging says how a list is divided. Set at most one of Page, Offset and Cursor. A Link header
// with rel="next" is followed in any case.
type Paging struct {
	// Page is the query parameter for a page's number. The first is 1, or 0 with FromZero.
	Page     string
	FromZero bool
	// Offset is the query parameter for the number of items to skip.
	Offset string
	// Cursor is the query parameter for what Next gives or, without Next, for the id of the last item.
	Cursor string
	// Next is the path in an answer of the next page's URL, cursor, number or offset. The list ends when it is empty.
	Next string
	// Size is the query parameter for PerPage, the number of items that a page should have.
	Size    string
	PerPage int
}

const (
	maxPages    = 10_000
	maxListSize = 4 * maxAnswer
)

// List returns the items of all pages of a list, as encoding/json decodes them with json.Number.
// Of op, it uses Route, Unwrap and Paging.
func (c *Client) List(ctx context.Context, op Op, params map[string]string, query url.Values) ([]any, error) {
	p := &pager{client: c, op: op, request: Request{Route: op.Route, Params: params, Query: url.Values{}, Idempotent: true}}
	maps.Copy(p.request.Query, query)
	if op.Paging.Size != "" && op.Paging.PerPage > 0 {
		p.request.Query.Set(op.Paging.Size, strconv.Itoa(op.Paging.PerPage))
	}
	response, err := c.Do(ctx, p.request)
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Status == http.StatusNotFound && refusal.listsNoError {
		return nil, nil // some APIs answer so for an empty list
	}
	if err != nil {
		return nil, err
	}
	for response != nil {
		if response, err = p.take(ctx, response); err != nil {
			// The cause is not wrapped: a page that is missing does not mean that the list is gone.
			return nil, fmt.Errorf("cannot list %s: %s", op.Route, err.Error())
		}
	}
	return p.items, nil
}

// pager walks the pages of one list.
type pager struct {
	client  *Client
	op      Op
	request Request

	items       []any
	pages, size int
	seen        [][sha256.Size]byte // the pages that had items
	usesLinks   bool
}

// take adds the items of a page, and returns the next page, or nil after the last.
func (p *pager) take(ctx context.Context, response *Response) (*Response, error) {
	p.pages++
	p.size += len(response.Body)
	if p.pages > maxPages || p.size > maxListSize {
		return nil, fmt.Errorf("it has more than %d pages or %d MiB, which is the limit", maxPages, maxListSize>>20)
	}
	body, err := p.client.decode(response)
	if err != nil {
		return nil, err
	}
	items, err := itemsOf(body, wire.Path(p.op.Unwrap))
	if err != nil {
		return nil, err
	}
	link := nextLink(response.Header)
	p.usesLinks = p.usesLinks || link != ""
	paging := p.op.Paging
	told := p.usesLinks || paging.Next != "" // the server says whether there is more
	if len(items) > 0 {
		sum := sha256.Sum256([]byte(wire.JSON(items)))
		switch repeated := slices.Contains(p.seen, sum); {
		case repeated && told:
			return nil, errors.New("its pages go round in a circle")
		case repeated && paging.FromZero && p.pages == 2:
			return p.tryNext(ctx, paging.Page, nil) // the server counts from 1 after all
		case repeated:
			return nil, nil // a server that has no further page gives its last, or ignores the parameter
		}
		p.seen, p.items = append(p.seen, sum), append(p.items, items...)
	}

	parameter := cmp.Or(paging.Cursor, paging.Page, paging.Offset)
	switch {
	case link != "":
		return p.follow(ctx, response, link)
	case p.usesLinks:
		return nil, nil
	case told:
		return p.followNext(ctx, response, body, parameter)
	case len(items) == 0 || parameter == "":
		return nil, nil
	}
	return p.tryNext(ctx, parameter, items[len(items)-1])
}

// followNext gets the page that an answer names in its body.
func (p *pager) followNext(ctx context.Context, response *Response, body any, parameter string) (*Response, error) {
	next, _ := wire.Path(p.op.Paging.Next).Get(body)
	text := wire.Text(next)
	switch {
	case wire.IsEmpty(next):
		return nil, nil
	case parameter == "" || address.MatchString(text):
		return p.follow(ctx, response, text)
	case text == p.request.Query.Get(parameter):
		return nil, errors.New("a page names itself as the next")
	}
	p.request.Query.Set(parameter, text)
	return p.client.Do(ctx, p.request)
}

// follow gets the page at an address. A server behind a proxy often calls itself by another name than the
// endpoint's, so of a link to this list's own path, only the query counts.
func (p *pager) follow(ctx context.Context, response *Response, link string) (*Response, error) {
	if target, err := url.Parse(link); err == nil && target.Path == response.url.Path && target.RawQuery != "" {
		link = "?" + target.RawQuery
	}
	return p.client.follow(ctx, response, link)
}

// tryNext asks for a further page of a server that does not say whether it has one.
func (p *pager) tryNext(ctx context.Context, parameter string, last any) (*Response, error) {
	var position string
	switch paging := p.op.Paging; {
	case paging.Cursor != "":
		id, _ := wire.Path("id").Get(last)
		if position = wire.Text(id); position == "" {
			return nil, errors.New("its items have no id to go on from; say in Paging.Next where the cursor is")
		}
	case paging.Page == "":
		position = strconv.Itoa(len(p.items))
	case paging.FromZero:
		position = strconv.Itoa(p.pages)
	default:
		position = strconv.Itoa(p.pages + 1)
	}
	p.request.Query.Set(parameter, position)
	response, err := p.client.Do(ctx, p.request)
	if errors.Is(err, plumb.ErrNotFound) && p.op.Paging.Cursor == "" {
		return nil, nil // past the end
	}
	return response, err
}

// itemsOf returns the list at a path. Of an object there, it returns the only list.
func itemsOf(body any, path wire.Path) ([]any, error) {
	v, found := path.Get(body)
	switch v := v.(type) {
	case nil:
		// APIs leave an empty list out.
		if _, isObject := body.(map[string]any); found || isObject || body == nil {
			return nil, nil
		}
	case []any:
		return v, nil
	case map[string]any:
		lists := listsIn(v)
		if len(lists) == 1 {
			return lists[0], nil
		}
		if len(v) == 0 {
			return nil, nil
		}
	}
	return nil, errors.New("the answer is no list, and has not exactly one; say in Unwrap where it is")
}

// listsIn returns the lists of an object or, if it has none, those of the objects in it.
func listsIn(object map[string]any) [][]any {
	var own, deeper [][]any
	for _, member := range object {
		switch member := member.(type) {
		case []any:
			own = append(own, member)
		case map[string]any:
			deeper = append(deeper, listsIn(member)...)
		}
	}
	if own != nil {
		return own
	}
	return deeper
}

var (
	// address tells a URL, also a relative one, from a cursor.
	address   = regexp.MustCompile(`^https?://|^[^?]*\?[^=]+=`)
	linkValue = regexp.MustCompile(`<([^>]*)>((?:"[^"]*"|[^<"])*)`)
	relNext   = regexp.MustCompile(`(?i);\s*rel\s*=\s*("([^"]*\s)?next(\s[^"]*)?"|next\b)`)
)

// nextLink returns the target of a Link header with the relation next, as RFC 8288 writes it.
func nextLink(header http.Header) string {
	for _, link := range linkValue.FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		if relNext.MatchString(link[2]) {
			return link[1]
		}
	}
	return ""
}
