package probe

import (
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/wire"
	"github.com/plumb-tf/plumb/rest"
)

// isScope reports whether an argument names something that the object is made within and that no resource
// makes, such as the account in /accounts/{account_id}/keys.
func (r *resource) isScope(a *argument) bool {
	create := wire.Route(r.api.Create.Route)
	return a.Parent == "" && slices.Contains(create.Params(), a.name) && (!r.isLastParam(a) || !create.NamesItem())
}

// scopeOf returns the scope that the author names, or else the only one that the server has. Among several it
// chooses none, as only the author knows which is for tests. The scope itself is never written to.
func (p *Prober) scopeOf(r *resource, a *argument) any {
	if !r.isScope(a) {
		return nil
	}
	if a.Sample != nil || a.ListedBy == nil {
		return a.Sample
	}
	items := p.server.list(*a.ListedBy)
	if len(items) != 1 {
		return nil
	}
	for _, field := range []string{a.name, a.name[strings.LastIndex(a.name, "_")+1:], "slug", "name", "id", ""} {
		if v, _ := wire.Path(field).Get(items[0]); isScalar(v) && !isBlank(v) {
			return convert(a.Type, v)
		}
	}
	return nil
}

// scopesOf returns the values of those placeholders of a route that are scopes of a resource.
func (p *Prober) scopesOf(r *resource, op rest.Op) map[string]string {
	params := map[string]string{}
	for _, name := range wire.Route(op.Route).Params() {
		if a := r.argument(name); a != nil {
			params[name] = wire.Text(p.scopeOf(r, a))
		}
	}
	return params
}

// list asks for a list of scopes once. One that cannot be read has no items.
func (s *server) list(op rest.Op) []any {
	if _, asked := s.listed[op.Route]; !asked {
		items, _ := s.client.List(s.ctx, op, nil, nil)
		if s.listed == nil {
			s.listed = map[string][]any{}
		}
		s.listed[op.Route] = items
	}
	return s.listed[op.Route]
}
