package draft

import (
	"regexp"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/wire"
)

// These match names in snake case.
var (
	pageParameter   = regexp.MustCompile(`^page(_(number|num|no|index))?$`)
	offsetParameter = regexp.MustCompile(`^((page_)?offset|skip)$`)
	cursorParameter = regexp.MustCompile(`^((page_|next_|start_)?cursor|(next_|page_|next_page_|continuation_|pagination_)token|(page_|starting_)?after|marker|continue)$`)
	sizeParameter   = regexp.MustCompile(`^(per_?page|page_?(size|limit)|limit|max_results)$`)
	nextField       = regexp.MustCompile(`^(next(_page)?(_(cursor|token|marker|url|link))?|after|(end_)?cursor|continuation_token|continue|odata_next_link)$`)
	aboutPaging     = regexp.MustCompile(`total|count|pag(e|ing|ination)|next|prev|cursor|more|limit|offset|^url$|^object$|^kind$`)
)

// findPaging returns how a list is paged, or nil if the document does not say.
func findPaging(o *document.Operation) *mapping.Paging {
	var p mapping.Paging
	for _, parameter := range o.Parameters {
		name, schema := model.Snake(parameter.Name), parameter.Schema.Resolve()
		switch {
		case parameter.In != "query":
		case pageParameter.MatchString(name) && schema.Kind == document.String && findNext(o.Answer.Resolve()) != "":
			p.Cursor = parameter.Name
		case pageParameter.MatchString(name):
			p.Page, p.FromZero = parameter.Name, mayStartAtZero(parameter)
		case offsetParameter.MatchString(name):
			p.Offset = parameter.Name
		case cursorParameter.MatchString(name) && schema.Format != "date-time" && (p.Cursor == "" || name != "after"):
			p.Cursor = parameter.Name
		case sizeParameter.MatchString(name):
			p.Size = parameter.Name
			if schema.Maximum != nil && *schema.Maximum >= 1 {
				p.PerPage = int(min(*schema.Maximum, 100))
			}
		}
	}
	switch next := findNext(o.Answer.Resolve()); {
	case p.Page != "":
		p.Offset, p.Cursor = "", ""
	case p.Offset != "":
		p.Cursor = ""
	default:
		p.Next = next
	}
	if p.Page == "" && p.Offset == "" && p.Cursor == "" && p.Next == "" {
		return nil
	}
	return &p
}

var zeroBased = regexp.MustCompile(`(?i)\b(0|zero)\b`)

// mayStartAtZero errs toward yes, which costs a request, where the opposite mistake would skip a page.
func mayStartAtZero(page document.Parameter) bool {
	schema := page.Schema.Resolve()
	if schema.Default != nil {
		return wire.Text(schema.Default) == "0"
	}
	return schema.Minimum != nil && *schema.Minimum == 0 || zeroBased.MatchString(page.Description+" "+schema.Description)
}

// findNext returns the path in an answer of the cursor or address of the next page.
func findNext(answer *document.Schema, at ...string) string {
	for _, p := range answer.Properties {
		if nextField.MatchString(model.Snake(p.Name)) && p.Schema.Resolve().Kind == document.String {
			return model.Path(append(at, p.Name)...)
		}
	}
	for _, p := range answer.Properties {
		name := model.Snake(p.Name)
		if len(at) < 2 && (aboutPaging.MatchString(name) || name == "meta" || name == "links" || name == "metadata" || name == "response_metadata") {
			if next := findNext(p.Schema.Resolve(), append(at, p.Name)...); next != "" {
				return next
			}
		}
	}
	return ""
}
