package draft

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
)

// group is operations that seem to be about one kind of object.
type group struct {
	item                         *path
	create, read, update, delete *document.Operation
	list                         *document.Operation // of its collection, if there is one
	singleton                    bool                // it exists before it is created
	name                         string              // once it is drafted
}

// readsFromList reports whether the object has no read of its own, and must be found in its collection.
func (g *group) readsFromList() bool { return g.read == g.list }

// groups pairs the operations. The pairs within one collection come first, as they are the most certain.
func (dr *drafter) groups() (groups []*group) {
	var unpaired []*group
	for _, p := range dr.paths {
		if !p.isItem() {
			continue
		}
		g := &group{item: p, read: p.operations["GET"], delete: p.operations["DELETE"], list: dr.collection(p).operations["GET"]}
		if dr.findCreate(g); g.create == nil {
			unpaired = append(unpaired, g)
		} else if dr.findRead(g); g.read != nil {
			groups = append(groups, g)
		}
	}
	creates := dr.unusedCreates()
	for _, g := range unpaired {
		if g.read != nil && g.delete != nil && !dr.used[g.read] && dr.findDistantCreate(g, creates) {
			groups = append(groups, g)
		}
	}
	for _, p := range dr.paths {
		if g := dr.singleton(p); g != nil {
			groups = append(groups, g)
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return len(dr.pathOf(a.read).segments) - len(dr.pathOf(b.read).segments) })
	return groups
}

// findCreate looks for a create in the item's collection, and then at the item's own path.
func (dr *drafter) findCreate(g *group) {
	p, own, post := g.item, g.item.operations, dr.collection(g.item).operations["POST"]
	if put := dr.collection(p).operations["PUT"]; post == nil && put != nil && g.read != nil && p.first("PUT", "POST") == nil && sameObject(put, g.read) {
		post = put // it answers with one item, so it adds one and does not replace them all
	}
	makesSeveral := post != nil && post.Answer.Resolve().Kind == document.Array
	// If the collection takes what the item's PUT does, a POST at the item is an action.
	makesOne := post != nil && own["PUT"] != nil && post.Body.Resolve().Is(own["PUT"].Body.Resolve())
	switch {
	case own["POST"] != nil && own["PUT"] != nil && g.delete != nil && !makesOne:
		g.create, g.update = own["POST"], own["PUT"]
	case own["POST"] != nil && g.delete != nil && dr.collection(p).operations["DELETE"] != nil:
		g.create, g.update = own["POST"], own["POST"] // the collection's POST and DELETE are for all items at once
	case own["POST"] != nil && g.delete != nil && makesSeveral:
		g.create, g.update = own["POST"], dr.updateAt(p)
	case g.delete == nil && slices.Contains(operationWords, dr.noun(p)):
	case post != nil && !dr.used[post] && !dr.collection(p).isItem() && (g.delete != nil || p.first("PUT", "PATCH") != nil || g.read != nil && sameObject(post, g.read)):
		g.create, g.update = post, dr.updateAt(p)
	case isNumberedByServer(p):
	case g.delete != nil && p.first("PUT", "POST") != nil, g.read != nil && own["PUT"] != nil && !own["PUT"].Body.IsZero():
		// A PATCH beside it would merge, where the same request as the create replaces.
		g.create = p.first("PUT", "POST")
		g.update = dr.updateAt(p)
		if !g.create.Body.IsZero() {
			g.update = cmp.Or(dr.settingsWrite(p), g.create)
		}
	}
	if g.create != nil {
		dr.used[g.create] = true
	}
}

// settingsWrite returns the write at an item's .../config, if that has no read. What it sets is then read with
// the item, and it is the item's update.
func (dr *drafter) settingsWrite(item *path) *document.Operation {
	for _, word := range []string{"config", "settings"} {
		if p := dr.at(append(slices.Clone(item.segments), word)); p.operations["GET"] == nil && dr.updateAt(p) != nil {
			dr.used[dr.updateAt(p)] = true
			return dr.updateAt(p)
		}
	}
	return nil
}

// isNumberedByServer reports whether a PUT at the path can only change an object, as nobody could know a new one's id.
func isNumberedByServer(p *path) bool {
	put, read := p.first("PUT", "POST"), p.operations["GET"]
	if put == nil || read == nil || put.Creates || put.Body.IsZero() || object(read).At("id") == nil {
		return false
	}
	last := "_" + model.Snake(p.segments[len(p.segments)-1])
	return strings.HasSuffix(last, "_id") || strings.HasSuffix(last, "_uuid")
}

// updateAt prefers PATCH, which leaves alone the fields that the document does not know, unless that is for a part of the object.
func (dr *drafter) updateAt(p *path) *document.Operation {
	var updates []*document.Operation
	for _, method := range []string{"PATCH", "PUT", "POST"} {
		if o := p.operations[method]; o != nil && !o.Body.IsZero() && unsendable(o) == "" && !isEditList(o.Body.Resolve()) {
			updates = append(updates, o)
		}
	}
	if len(updates) > 1 && updates[1].Method == http.MethodPut && isForPart(updates[0], updates[1], dr.noun(p)) {
		return updates[1]
	}
	return cmp.Or(updates...)
}

// isForPart reports whether a PATCH takes few of the fields that the PUT beside it does, or whether its summary
// speaks of one field where that of the PUT speaks of the object.
func isForPart(patch, put *document.Operation, noun string) bool {
	part, whole := patch.Body.Resolve(), put.Body.Resolve()
	mentions := func(o *document.Operation, name string) bool {
		return strings.Contains("_"+strings.Join(gosource.Words(strings.ToLower(o.Summary)), "_")+"_", "_"+name+"_")
	}
	isMentioned := func(p document.Property) bool { return mentions(patch, model.Snake(p.Name)) }
	return len(part.Properties) > 0 && 2*len(part.Properties) < len(whole.Properties) ||
		mentions(put, noun) && !mentions(patch, noun) && slices.ContainsFunc(part.Properties, isMentioned)
}

// isEditList reports whether a body holds edits, such as {op, path, value}, in place of the object's fields.
func isEditList(body *document.Schema) bool {
	return slices.ContainsFunc(body.Properties, func(p document.Property) bool {
		edit := p.Schema.Resolve().Items.Resolve()
		return edit.At("op") != nil && edit.At("path") != nil
	})
}

// findRead finds another way to read an item that has no GET: at a shorter path, as an administrator's
// /admin/users/{name} is read at /users/{name}, or in its collection.
func (dr *drafter) findRead(g *group) {
	for start := 1; g.read == nil && start < len(g.item.segments)-1; start++ {
		shorter := dr.at(slices.Concat(g.item.segments[:dr.prefix], g.item.segments[max(start, dr.prefix):]))
		if read := shorter.operations["GET"]; read != nil && shorter.operations["DELETE"] == nil && showsWhatIsMade(read, g.create) &&
			strings.Count(read.Path, "{") == strings.Count(shape(g.item.segments), "{") {
			g.read, g.update, dr.used[read] = read, cmp.Or(g.update, dr.updateAt(shorter)), true
		}
	}
	if g.read != nil || g.list == nil || g.delete == nil {
		return
	}
	// Documents that are made from comments in code often describe a list as one of its items.
	dr.describedAsItem[g.list] = g.list.Answer.Resolve().Kind == document.Object && g.list.Answer.Resolve().Is(g.create.Body.Resolve())
	if dr.findList(g.list, dr.noun(g.item)) != nil {
		g.read = g.list
	}
}

// showsWhatIsMade reports whether a read answers as a create does, or with most of the fields that it is sent.
func showsWhatIsMade(read, create *document.Operation) bool {
	body := create.Body.Resolve()
	return sameObject(create, read) || 2*overlap(body, object(read)) > len(body.Properties)
}

// unusedCreates returns the POSTs that may create an object elsewhere, by the definition of what they answer.
func (dr *drafter) unusedCreates() map[any][]*document.Operation {
	creates := map[any][]*document.Operation{}
	for _, p := range dr.paths {
		if o := p.operations["POST"]; o != nil && !dr.used[o] && !p.isItem() && !o.Body.IsZero() {
			key := object(o).Identity()
			creates[key] = append(creates[key], o)
		}
	}
	return creates
}

// findDistantCreate pairs an item with a POST on another path that answers with the same object.
func (dr *drafter) findDistantCreate(g *group, creates map[any][]*document.Operation) bool {
	noun, parents := dr.noun(g.item), len(document.Placeholders(g.read.Path))-1
	// The lowest comes first: one that is not deprecated, in a collection of that name, with the item's parents, at a short path.
	rank := func(o *document.Operation) []int {
		return []int{count(o.Deprecated), count(dr.noun(dr.pathOf(o)) != noun), len(document.Placeholders(o.Path)), len(dr.pathOf(o).segments)}
	}
	// A path that ends in a verb, such as /transfer or /merge, answers with an object that existed already.
	candidates := slices.DeleteFunc(slices.Clone(creates[object(g.read).Identity()]), func(o *document.Operation) bool {
		last := dr.noun(dr.pathOf(o))
		return dr.used[o] || !sameObject(o, g.read) || len(document.Placeholders(o.Path)) < parents || last != noun && last != "new" && last != "create"
	})
	if len(candidates) == 0 {
		return false
	}
	g.create = slices.MinFunc(candidates, func(a, b *document.Operation) int { return slices.Compare(rank(a), rank(b)) })
	g.update, g.list = dr.updateAt(g.item), cmp.Or(dr.pathOf(g.create).operations["GET"], g.list)
	dr.used[g.create] = true
	return true
}

var settingsWord = regexp.MustCompile(`(^|_)(config|configuration|setting|preference|option)$`)

// singleton finds an object that is read and written at one fixed path, as settings are.
func (dr *drafter) singleton(p *path) *group {
	read, write := p.operations["GET"], cmp.Or(p.operations["PUT"], dr.updateAt(p))
	if p.isItem() || read == nil || write == nil || dr.used[write] || write.Body.IsZero() {
		return nil
	}
	noun := dr.noun(p)
	answer, body := object(read), write.Body.Resolve()
	if wrap := findWrap(write, noun, ""); wrap != "" {
		body = body.At(wrap)
	}
	isSettings := slices.ContainsFunc(dr.words(p), func(word string) bool { return settingsWord.MatchString(gosource.Singular(word)) })
	switch shared := overlap(answer, body); {
	case answer.Kind == document.Array, write.Method == http.MethodPost && dr.findList(read, noun) != nil && (shared == 0 || !isSettings && p.operations["DELETE"] == nil):
		return nil // a collection
	case len(answer.Properties) > 0 && 2*shared < min(len(body.Properties), len(answer.Properties)):
		return nil // what is read is not what is written
	case write.Method == http.MethodPost && !isSettings && (shared == 0 || p.operations["DELETE"] == nil && 2*shared < len(body.Properties)):
		return nil // likely an action
	}
	g := &group{item: p, singleton: true, create: write, read: read, update: cmp.Or(dr.updateAt(p), write), delete: p.operations["DELETE"]}
	if post := p.operations["POST"]; post != nil && g.delete != nil && (post.Creates || p.first("PATCH", "PUT") != nil) {
		// There is at most one, but it does not exist until it is created.
		g.singleton, g.create, g.update = false, post, p.first("PATCH", "PUT")
	}
	return g
}

// count returns how many of the conditions hold.
func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

// sameObject reports whether two operations answer with objects of one definition.
func sameObject(a, b *document.Operation) bool { return object(a).Is(object(b)) }
