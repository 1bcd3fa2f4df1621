package rest_test

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb"
	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest"
)

var pagingStyles = map[string]rest.Paging{
	"page":           {Page: "page"},
	"page-from-zero": {Page: "index", FromZero: true},
	"page-not-zero":  {Page: "page", FromZero: true},
	"relative-url":   {Cursor: "from", Next: "meta.relative"},
	"other-name":     {Next: "meta.proxied"},
	"page-then-404":  {Page: "page"},
	"page-clamped":   {Page: "page"},
	"offset":         {Offset: "from"},
	"cursor":         {Cursor: "from", Next: "meta.cursor"},
	"last-id":        {Cursor: "from"},
	"url":            {Next: "meta.url"},
	"link":           {},
}

// servePages lists the numbers from 1 to total, in the style that the path names.
func servePages(w http.ResponseWriter, r *http.Request) {
	number := func(name string) int {
		n, _ := strconv.Atoi(r.FormValue(name))
		return n
	}
	style, total, size := r.URL.Path[1:], number("total"), number("size")
	from := cmp.Or(number("from"), number("index")*size, max(0, number("page")-1)*size)
	if from >= total && from > 0 {
		switch style {
		case "page-then-404":
			http.NotFound(w, r)
			return
		case "page-clamped":
			from = (total - 1) / size * size
		}
	}
	items, meta := []any{}, map[string]any{}
	for id := from + 1; id <= min(total, from+size); id++ {
		items = append(items, map[string]any{"id": id})
	}
	if from+size < total {
		next := fmt.Sprintf("?total=%d&size=%d&from=%d", total, size, from+size)
		meta = map[string]any{"cursor": from + size, "url": "http://" + r.Host + r.URL.Path + next, "relative": r.URL.Path + next, "proxied": "https://backend.invalid" + r.URL.Path + next}
		if style == "link" {
			w.Header().Set("Link", `<?a=1,2>; rel="prev"; title="next, <b>", <`+next+`>; rel="last next"`)
		}
	}
	fmt.Fprint(w, wire.JSON(map[string]any{"things": items, "meta": meta}))
}

func TestEveryStyleGivesEachItemOnce(t *testing.T) {
	client := clientOf(t, servePages)
	rapid.Check(t, func(t *rapid.T) {
		total, size := rapid.IntRange(0, 9).Draw(t, "total"), rapid.IntRange(1, 4).Draw(t, "size")
		for style, paging := range pagingStyles {
			paging.Size, paging.PerPage = "size", size
			items, err := client.List(t.Context(), rest.Op{Route: fmt.Sprintf("GET /%s?total=%d", style, total), Paging: paging}, nil, nil)
			if err != nil || len(items) != total {
				t.Fatalf("%s gives %v, %v", style, items, err)
			}
			for i, item := range items {
				if wire.JSON(item) != fmt.Sprintf(`{"id":%d}`, i+1) {
					t.Fatalf("%s gives %v", style, items)
				}
			}
		}
	})
}

func TestListsThatNeverEnd(t *testing.T) {
	client := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/circle":
			w.Header().Set("Link", "</circle>; rel=next")
			fmt.Fprint(w, "[1]")
		case "/stuck":
			fmt.Fprint(w, `{"items": [], "next": "same"}`)
		case "/endless":
			fmt.Fprintf(w, "[%q]", r.FormValue("page"))
		case "/broken":
			w.Header().Set("Link", "</missing>; rel=next")
			fmt.Fprint(w, "[1]")
		default:
			http.NotFound(w, r)
		}
	})
	for want, op := range map[string]rest.Op{
		"in a circle":           {Route: "GET /circle"},
		"names itself":          {Route: "GET /stuck", Paging: rest.Paging{Cursor: "after", Next: "next"}},
		"more than 10000 pages": {Route: "GET /endless", Paging: rest.Paging{Page: "page"}},
		"404":                   {Route: "GET /broken"},
	} {
		_, err := client.List(t.Context(), op, nil, nil)
		wantError(t, err, want)
		if errors.Is(err, plumb.ErrNotFound) {
			t.Errorf("%v would remove an object from the state", err)
		}
	}
}
