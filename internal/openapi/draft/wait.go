package draft

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb/internal/openapi/document"
	"github.com/plumb-tf/plumb/internal/openapi/mapping"
	"github.com/plumb-tf/plumb/internal/openapi/model"
	"github.com/plumb-tf/plumb/internal/scaffold/gosource"
	"github.com/plumb-tf/plumb/internal/wire"
)

// These match statuses in snake case. Pending alone shows no work, as an invitation is pending for days.
var (
	working  = regexp.MustCompile(`^(creating|provisioning|initiali[sz]ing|building|deploying|pending_create|create_in_progress)$`)
	passing  = regexp.MustCompile(`^(new|pending|queued|starting|booting|updating|resizing|migrating|rebooting|rebuilding|restoring|forking|deleting|deprovisioning|in_progress)$`)
	failed   = regexp.MustCompile(`fail|error|^cancell?ed$|^aborted$|^invalid$|^deleted$`)
	changing = regexp.MustCompile(`^(updating|modifying|resizing|update_in_progress|pending_update)$`)
	deleting = regexp.MustCompile(`^(deleting|deprovisioning|terminating|destroying|delete_in_progress|pending_delete)$`)
	deleted  = regexp.MustCompile(`^(deleted|terminated|destroyed|removed|archived|delete_complete)$`)
	finished = regexp.MustCompile(`^(success|successful|succeeded|completed?|done|finished)$`)
)

var operationWords = []string{"action", "operation", "task", "job"}

// statuses returns the field in which an object has its status, and the values of that.
func statuses(object *document.Schema) (field string, values []string) {
	for _, name := range []string{"status", "state"} {
		if s := object.At(name); s != nil && len(s.Enum) > 0 {
			for _, v := range s.Enum {
				if text, isText := v.(string); isText && !slices.Contains(values, text) {
					values = append(values, text)
				}
			}
			return name, values
		}
	}
	return "", nil
}

func matching(values []string, patterns ...*regexp.Regexp) (found []string) {
	for _, v := range values {
		if slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(model.Snake(v)) }) {
			found = append(found, v)
		}
	}
	return found
}

// waitForOperation finds a write whose answer names an operation that has a path of its own to ask.
func (dr *drafter) waitForOperation(write *document.Operation, g *group) *mapping.Wait {
	answer := write.Answer.Resolve()
	for _, word := range operationWords {
		idPath := word + ".id"
		isItself := write.Accepted && answer.At("id") != nil && !sameObject(write, g.read)
		if answer.At(word, "id") == nil && !isItself || word == dr.noun(g.item) {
			continue
		}
		poll := dr.operationRead(g.item, word)
		if poll == nil || answer.At(word, "id") == nil && !sameObject(write, poll) {
			continue
		}
		if answer.At(word, "id") == nil {
			idPath = "id"
		}
		unwrap := findUnwrap(poll.Answer.Resolve(), word)
		field, values := statuses(within(poll.Answer.Resolve(), unwrap))
		if done := matching(values, finished); len(done) > 0 {
			route := "GET " + document.Placeholder.ReplaceAllLiteralString(poll.Path, "{"+idPath+"}")
			return &mapping.Wait{Route: route, Status: model.Path(nonEmpty(unwrap, field)...), Done: done, Failed: matching(values, failed)}
		}
	}
	return nil
}

// findResult tells a create that answers with only an operation where the finished operation names the object.
// It reports whether that was found.
func (dr *drafter) findResult(block *mapping.Resource, g *group, identifier string) bool {
	route := wire.Route(block.Create.Wait.Route)
	answer := dr.document.Operation(route.Method(), route.Path()).Answer.Resolve()
	unwrap, noun := findUnwrap(answer, ""), dr.noun(g.item)
	for _, p := range within(answer, unwrap).Properties {
		stem, isID := strings.CutSuffix(model.Snake(p.Name), "_id")
		switch inner := p.Schema.Resolve(); {
		case !slices.Contains([]string{noun, "resource", "result", "target", "entity", "object"}, stem):
		case isID:
			block.Create.Wait.Unwrap = cmp.Or(model.Path(nonEmpty(unwrap)...), ".")
			block.Attributes = append(block.Attributes, &mapping.Attribute{Name: identifier, CreatedAs: new(model.Path(p.Name))})
			return true
		case inner.At(identifier) != nil:
			block.Create.Wait.Unwrap = model.Path(nonEmpty(unwrap, p.Name)...)
			return true
		}
	}
	return false
}

// operationRead returns the GET of one operation, such as /actions/{id}, that is nearest to an item's path.
func (dr *drafter) operationRead(item *path, word string) *document.Operation {
	for end := len(item.segments); end >= 0; end-- {
		o := dr.at(append(slices.Clone(item.segments[:end]), gosource.Plural(word), "{id}")).operations["GET"]
		if o != nil && len(document.Placeholders(o.Path)) == 1 {
			return o
		}
	}
	return nil
}

// waitForStatus finds an object that tells in its own status that it is still being made.
func waitForStatus(object *document.Schema, unwrap string, answers202 bool) *mapping.Wait {
	field, values := statuses(object)
	unsettled := matching(values, working, passing, changing, deleting, failed)
	done := slices.DeleteFunc(slices.Clone(values), func(v string) bool { return slices.Contains(unsettled, v) })
	isSlow := len(matching(values, working)) > 0 || answers202 && len(matching(values, passing, changing)) > 0
	if !isSlow || len(done) == 0 {
		return nil
	}
	return &mapping.Wait{Status: model.Path(nonEmpty(unwrap, field)...), Done: done, Failed: matching(values, failed)}
}

// waitForChanges has an update and a delete wait, where the object's status tells that those go on too.
func waitForChanges(block *mapping.Resource, object *document.Schema, unwrap string) {
	field, values := statuses(object)
	if block.Update != nil && block.Update.Wait == nil && len(matching(values, changing)) > 0 {
		block.Update.Wait = waitForStatus(object, unwrap, true)
	}
	if block.Delete != nil && block.Delete.Wait == nil && len(matching(values, deleting)) > 0 {
		block.Delete.Wait = &mapping.Wait{Done: matching(values, deleted)}
		if block.Delete.Wait.Done != nil {
			block.Delete.Wait.Status = model.Path(nonEmpty(unwrap, field)...)
		}
	}
}

func nonEmpty(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
