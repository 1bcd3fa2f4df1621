package parity

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// transcript is what a script's commands did, without what may differ between two right answers.
type transcript struct{ text strings.Builder }

func (t *transcript) line(format string, args ...any) { fmt.Fprintf(&t.text, format+"\n", args...) }

// The identifiers of terraform_data and of null_resource.
var random = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|"[0-9]{14,19}"`)

// String numbers the random identifiers in order of appearance, so a wrongly kept one still shows.
func (t *transcript) String() string {
	numbers := map[string]int{}
	return random.ReplaceAllStringFunc(t.text.String(), func(id string) string {
		if numbers[id] == 0 {
			numbers[id] = len(numbers) + 1
		}
		return fmt.Sprintf("<id%d>", numbers[id])
	})
}

func decode[T any](w *workspace, text []byte) (v T) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&v); err != nil {
		w.t.Fatalf("%s printed %q: %v\n%s", w.binary, text, err, w)
	}
	return v
}

// fields spells pairs of name and value, leaving out the empty ones.
func fields(pairs ...any) string {
	var text strings.Builder
	for pair := range slices.Chunk(pairs, 2) {
		encoded, _ := json.Marshal(pair[1])
		if !slices.Contains([]string{"null", `""`, "[]", "false"}, string(encoded)) {
			fmt.Fprintf(&text, " %s=%s", pair[0], encoded)
		}
	}
	return text.String()
}

type message struct {
	Type       string
	Diagnostic diagnostic
	Hook       struct {
		Action   string
		Resource struct{ Addr string }
	}
}

type diagnostic struct {
	Severity, Summary string
	Range             *struct {
		Filename string
		Start    struct{ Line int }
	}
}

func (t *transcript) diagnostics(status int, found []diagnostic) {
	t.line("exit %d", status)
	lines := map[string]bool{}
	for _, d := range found {
		line := d.Severity + ": " + strings.ReplaceAll(d.Summary, "Plumb", "Terraform")
		if strings.HasPrefix(d.Summary, "Cycle:") {
			line = "error: Cycle" // each engine names its own nodes
		} else if d.Range != nil {
			line += fmt.Sprintf(" at %s:%d", d.Range.Filename, d.Range.Start.Line)
		}
		lines[line] = true
	}
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		t.line("%s", line)
	}
}

type change struct {
	Actions         []string
	Before, After   any
	AfterUnknown    any `json:"after_unknown"`
	BeforeSensitive any `json:"before_sensitive"`
	AfterSensitive  any `json:"after_sensitive"`
	ReplacePaths    any `json:"replace_paths"`
	Importing       any
}

func (d change) String() string {
	return strings.Join(d.Actions, ",") + fields("before", d.Before, "after", d.After, "unknown", flagged(d.AfterUnknown, ""),
		"was_sensitive", flagged(d.BeforeSensitive, ""), "sensitive", flagged(d.AfterSensitive, ""), "replace", d.ReplacePaths, "importing", d.Importing)
}

// flagged lists the paths to true in a tree of flags.
func flagged(tree any, path string) (paths []string) {
	switch tree := tree.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(tree)) {
			paths = append(paths, flagged(tree[key], path+"."+key)...)
		}
	case []any:
		for i, element := range tree {
			paths = append(paths, flagged(element, fmt.Sprintf("%s[%d]", path, i))...)
		}
	case bool:
		if tree {
			paths = append(paths, cmp.Or(path, "."))
		}
	}
	return paths
}

type resourceChange struct {
	Address, Deposed string
	Previous         string `json:"previous_address"`
	Reason           string `json:"action_reason"`
	Change           change
}

type shownPlan struct {
	Changes []resourceChange  `json:"resource_changes"`
	Drift   []resourceChange  `json:"resource_drift"`
	Outputs map[string]change `json:"output_changes"`
	Checks  []struct {
		Address struct {
			Display string `json:"to_display"`
		}
		Status string
	}
}

// sorted writes lines in an order that random identifiers and deposed keys do not decide.
func (t *transcript) sorted(lines []string) {
	slices.SortStableFunc(lines, func(a, b string) int {
		return cmp.Compare(random.ReplaceAllString(a, ""), random.ReplaceAllString(b, ""))
	})
	for _, line := range lines {
		t.line("%s", line)
	}
}

func (t *transcript) plan(p shownPlan) {
	var lines []string
	for _, c := range p.Changes {
		lines = append(lines, fmt.Sprintf("change %s%s: %s", c.Address, fields("deposed", c.Deposed != "", "from", c.Previous, "reason", c.Reason), c.Change))
	}
	for _, c := range p.Drift {
		lines = append(lines, fmt.Sprintf("drift %s%s: %s", c.Address, fields("from", c.Previous), strings.Join(c.Change.Actions, ",")))
	}
	for name, d := range p.Outputs {
		lines = append(lines, fmt.Sprintf("output %s: %s", name, d))
	}
	for _, c := range p.Checks {
		lines = append(lines, fmt.Sprintf("condition %s: %s", c.Address.Display, c.Status))
	}
	t.sorted(lines)
}

// wholePlan writes each member of a plan's JSON on a line, but for what differs from run to run.
func (t *transcript) wholePlan(p map[string]any) {
	delete(p, "timestamp")
	if relevant, listed := p["relevant_attributes"].([]any); listed { // Terraform's order is random
		slices.SortFunc(relevant, func(a, b any) int { return cmp.Compare(fields("", a), fields("", b)) })
	}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		encoded, _ := json.Marshal(p[name])
		t.line("%s: %s", name, encoded)
	}
}

type stateFile struct {
	Outputs map[string]struct {
		Value, Type any
		Sensitive   bool
	}
	Resources []struct {
		Module, Mode, Type, Name, Provider string
		Instances                          []struct {
			Key                 any `json:"index_key"`
			Status, Deposed     string
			Attributes          any
			Sensitive           []any `json:"sensitive_attributes"`
			Dependencies        []string
			CreateBeforeDestroy bool `json:"create_before_destroy"`
		}
	}
}

func (t *transcript) state(s stateFile) {
	var lines []string
	for _, r := range s.Resources {
		address := strings.TrimPrefix(r.Module+"."+strings.TrimPrefix(r.Mode+"."+r.Type+"."+r.Name, "managed."), ".")
		provider := strings.TrimPrefix(r.Provider[strings.LastIndex(r.Provider, "/")+1:], `terraform"]`)
		for _, i := range r.Instances {
			var sensitive []string
			for _, path := range i.Sensitive {
				sensitive = append(sensitive, strings.Join(pathStep.FindAllString(fields("", path), -1), ""))
			}
			slices.Sort(sensitive)
			lines = append(lines, "stored "+address+fields("key", i.Key, "deposed", i.Deposed != "", "status", i.Status, "provider", strings.ReplaceAll(provider, `"]`, ""),
				"value", i.Attributes, "sensitive", sensitive, "needs", i.Dependencies, "create_before_destroy", i.CreateBeforeDestroy))
		}
	}
	for name, o := range s.Outputs {
		lines = append(lines, "stored output "+name+fields("value", o.Value, "type", o.Type, "sensitive", o.Sensitive))
	}
	t.sorted(lines)
}

var pathStep = regexp.MustCompile(`:("[^"]*"|[0-9]+)}`)
