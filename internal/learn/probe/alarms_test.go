package probe

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/plumb-tf/plumb/internal/wire"
)

const alarmsDocument = `swagger: "2.0"
x-when: &when
  oneOf:
  - {required: [edge], properties: {type: {const: event}, edge: {enum: [up, down]}}}
  - {required: [period], properties: {type: {const: timer}, period: {type: string}, zone: {type: string}}}
x-alarm: &alarm
  required: [name, when, unless]
  properties:
    id: {type: string, readOnly: true}
    name: {type: string}
    when: *when
    unless: {items: *when}
    extra: {type: object}
    sound: {type: string}
    last_test_run_id: {type: string}
x-run: &run {properties: {id: {type: string, readOnly: true}, name: {type: string}}}
x-runs: &runs {post: {parameters: [{in: body, schema: *run}], responses: {201: {schema: *run}}}}
x-one-run: &oneRun {get: {responses: {200: {schema: *run}}}, delete: {}}
paths:
  /alarms: {post: {parameters: [{in: body, schema: *alarm}], responses: {201: {schema: *alarm}}}}
  /alarms/{id}:
    get: {responses: {200: {schema: *alarm}}}
    patch: {parameters: [{in: body, schema: *alarm}], responses: {200: {schema: *alarm}}}
    delete: {}
  /build_runs: *runs
  /build_runs/{id}: *oneRun
  /test_runs: *runs
  /test_runs/{id}: *oneRun
`

// alarms serves alarmsDocument. Its errors name no field, and it drops the fields of other variants in silence.
type alarms struct {
	sync.Mutex
	made   int
	byPath map[string]map[string]any
}

func (s *alarms) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	at, body := r.URL.Path, map[string]any{}
	_ = json.NewDecoder(r.Body).Decode(&body)
	unless, _ := body["unless"].([]any)
	switch {
	case r.Method != http.MethodPost && s.byPath[at] == nil:
		http.NotFound(w, r)
		return
	case r.Method == http.MethodDelete:
		delete(s.byPath, at)
		return
	case r.Method == http.MethodGet:
	case strings.HasPrefix(at, "/alarms") && (len(unless) == 0 || !isCondition(body["when"]) || !isCondition(unless[0]) || body["extra"] != nil):
		http.Error(w, "refused", http.StatusUnprocessableEntity)
		return
	case r.Method == http.MethodPost:
		s.made++
		at = fmt.Sprint(at, "/o", s.made)
		s.byPath[at] = map[string]any{"id": path.Base(at), "extra": map[string]any{}}
	}
	if maps.Copy(s.byPath[at], body); body["sound"] != nil {
		http.Error(w, "the answer cannot be written", http.StatusInternalServerError)
		return
	}
	fmt.Fprint(w, wire.JSON(s.byPath[at]))
}

func isCondition(v any) bool {
	condition, _ := v.(map[string]any)
	if condition["type"] == "event" {
		delete(condition, "period")
		delete(condition, "zone")
		return condition["edge"] != nil
	}
	delete(condition, "edge")
	return condition["type"] == "timer" && condition["period"] != nil
}

func studyAlarms(t *testing.T) (*Prober, Result) {
	p := proberOf(t, "x", alarmsDocument, &alarms{byPath: map[string]map[string]any{}})
	p.TakeInventory()
	result, err := p.Study("x_alarm")
	if err != nil || result.Facts.Reason != "" {
		t.Fatal(err, result.Facts.Reason)
	}
	return p, result
}

func TestAVariantGetsItsOwnFields(t *testing.T) {
	_, result := studyAlarms(t)
	if result.Least["when.edge"] == nil || result.Least["when.period"] != nil {
		t.Errorf("the simplest object is %v", result.Least)
	}
	if facts := result.Facts.Attributes["when.zone"]; facts != nil {
		t.Errorf("a field of another variant has the facts %s", wire.JSON(facts))
	}
}

func TestAnEmptyValueThatAnUpdateRefusesIsNotRepeated(t *testing.T) {
	_, result := studyAlarms(t)
	if facts := result.Facts.Attributes["extra"]; facts == nil || !facts.IfChanged.Or(false) {
		t.Errorf("got the facts %s", wire.JSON(facts))
	}
}

func TestACreateThatFailsInTheServerMayLeaveAnObject(t *testing.T) {
	p, _ := studyAlarms(t)
	if left := p.Leftovers(); len(left) != 1 || left[0].Type != "x_alarm" || !strings.HasSuffix(left[0].ID, p.markers.Run) {
		t.Errorf("the leftovers are %v, want one warning with the run's marker", left)
	}
}

func TestAParentIsFoundByMoreThanItsLastWord(t *testing.T) {
	p := proberOf(t, "x", alarmsDocument, http.NotFoundHandler())
	alarm := p.resources["x_alarm"]
	if refs := p.targets(alarm, alarm.argument("last_test_run_id")); len(refs) == 0 || refs[0].Type != "x_test_run" {
		t.Errorf("got %v", refs)
	}
}
