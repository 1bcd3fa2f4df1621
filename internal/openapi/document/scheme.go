package document

import (
	"cmp"
	"strings"
)

// SchemeKind is a way to authenticate.
type SchemeKind string

// The kinds of scheme.
const (
	APIKey SchemeKind = "api_key"
	Bearer SchemeKind = "bearer"
	Basic  SchemeKind = "basic"
	OAuth2 SchemeKind = "oauth2" // with client credentials
)

// Scheme is one of the document's security schemes.
type Scheme struct {
	Name, Description string
	Kind              SchemeKind
	In, Parameter     string // of an APIKey: header, query or cookie, and the name there
}

func (d *Document) readSchemes(root *node) {
	for name, n := range cmp.Or(root.get("components", "securitySchemes"), root.get("securityDefinitions")).entries() {
		n, _ = d.files.follow(n) // users can still give the header
		scheme := Scheme{Name: name, Description: n.get("description").string()}
		switch kind, http := strings.ToLower(n.get("type").string()), strings.ToLower(n.get("scheme").string()); {
		case kind == "apikey" && n.get("name").string() != "":
			scheme.Kind, scheme.In, scheme.Parameter = APIKey, strings.ToLower(n.get("in").string()), n.get("name").string()
		case kind == "basic" || http == "basic":
			scheme.Kind = Basic
		case n.get("flows", "clientCredentials") != nil || n.get("flow").string() == "application":
			scheme.Kind = OAuth2
		case http == "bearer" || kind == "oauth2" || kind == "openidconnect":
			scheme.Kind = Bearer // the other flows need a browser, and end in such a token
		default:
			continue
		}
		d.Schemes = append(d.Schemes, scheme)
	}
}
