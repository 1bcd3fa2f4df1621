package planted

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

// byName upserts by one argument, and has an object under each name that the example or a variation might try.
func byName(argument string, f *schema.Schema, example string) kind {
	k := kind{fields: fields{argument: f, "size": number(optional)}, id: joined("%v", argument), upserts: true, others: map[string]record{}}
	for _, name := range []string{example, strings.ToUpper(example), example + "plumb", example + "x", "", "example", "default", "admin", "plumb invalid!", strings.Repeat("plumb", 220)} {
		k.others[name] = record{argument: name, "size": 5}
	}
	return k
}

func withSerialIDs(k kind, unique string) kind {
	others := map[string]record{}
	for _, r := range k.others {
		others[fmt.Sprint(900+len(others))] = r
	}
	k.id, k.unique, k.others = nil, unique, others
	return k
}

func outOfRange(r record) error {
	if points := r["points"].(int); points < 0 || points > 100 {
		return errors.New("points must be from 0 to 100")
	}
	return nil
}

func TestOthersObjectsAreNeverWritten(t *testing.T) {
	t.Parallel()
	scored := fields{"title": text(), "points": number(), "colour": text(optional)}
	neighbours := map[string]record{}
	for _, id := range []string{"0", "4", "7", "12", "20", "31", "45", "100", "101"} {
		neighbours[id] = record{"title": "task", "points": 5, "colour": "red"}
	}
	matching := func(pattern string) func(*schema.Schema) {
		return validated(validation.StringMatch(regexp.MustCompile(pattern), "it has the wrong form"))
	}
	tooLong := byName("name", text(), "web")
	tooLong.refuse = func(r record) error {
		if len(r["name"].(string)) > 6 {
			return errors.New("400 the name is too long")
		}
		return nil
	}
	settings := func(single bool, id string, motd string) kind {
		return kind{
			fields: fields{"title": text(optional), "motd": text(optional)}, id: func(record) string { return id }, upserts: true, single: single,
			others: map[string]record{id: {"title": motd, "motd": motd}},
		}
	}
	onlyExisting := func(refusal string) kind {
		k := withSerialIDs(byName("name", text(), "web"), "name")
		k.refuse = func(r record) error {
			if r["name"] != "web" {
				return errors.New(refusal)
			}
			return nil
		}
		return k
	}
	slots := kind{
		fields: fields{"channel": text(validated(validation.StringInSlice([]string{"mail", "chat"}, false))), "size": number(optional)},
		unique: "channel", upserts: true, others: map[string]record{"900": {"channel": "mail", "size": 1}},
	}
	for name, c := range map[string]struct {
		kind
		typeName, arguments string
		skipped, finding    string
	}{
		"an identifier in an error": {kind: kind{fields: scored, others: neighbours, refuse: outOfRange, listed: true}, arguments: `title = "task"; points = 5; colour = "red"`},
		"a lost object among others": {
			kind: kind{fields: scored, others: neighbours, failLate: outOfRange}, arguments: `title = "task"; points = 5; colour = "red"`, finding: "lost-on-failure x_it",
		},

		"name":              {kind: byName("name", text(described("Not `admin` or `default`.")), "web"), arguments: `name = "web"`},
		"key":               {kind: byName("key", text(replaces), "web"), arguments: `key = "web"`},
		"path":              {kind: byName("path", text(replaces), "a/b.txt"), arguments: `path = "a/b.txt"`},
		"optional slug":     {kind: byName("slug", text(optional), "web"), arguments: `slug = "web"`},
		"no telling name":   {kind: byName("what", text(), "web"), arguments: `what = "web"`},
		"serial identifier": {kind: withSerialIDs(byName("username", text(), "ada"), "username"), arguments: `username = "ada"`},
		"short name":        {kind: byName("name", text(validated(validation.StringLenBetween(1, 4))), "web"), arguments: `name = "web"`},
		"name of a form":    {kind: byName("code", text(matching(`^[A-Z]{3}-\d{4}$`)), "ABC-1234"), arguments: `code = "ABC-1234"`},
		"name for the API":  {kind: tooLong, arguments: `name = "web"`},
		"added name": {
			kind:      kind{fields: fields{"title": text(), "slug": text(optional)}, unique: "slug", upserts: true, others: map[string]record{"900": {"title": "t", "slug": "example"}}},
			arguments: `title = "t"`,
		},
		"numeric key": {
			kind: kind{
				fields: fields{"vlan": number(validated(validation.IntBetween(1, 4094))), "note": text(optional)}, id: joined("%v", "vlan"), upserts: true,
				others: map[string]record{"100": {"vlan": 100}, "101": {"vlan": 101}, "1108": {"vlan": 1108}, "1110": {"vlan": 1110}, "4094": {"vlan": 4094}},
			},
			arguments: `vlan = 100`,
		},
		"composite": {
			kind: kind{
				fields: fields{"shelf": text(replaces), "item": text(replaces), "size": number(optional)}, id: joined("%v/%v", "shelf", "item"), upserts: true,
				others: map[string]record{"top/cup": {"shelf": "top", "item": "cup"}, "top/CUP": {"shelf": "top", "item": "CUP"}, "/cup": {"item": "cup"}},
			},
			arguments: `shelf = "top"; item = "cup"`,
		},
		"free number beside taken ones": {
			kind: kind{
				fields: fields{"rank": number(), "note": text(optional)}, id: joined("its/%v", "rank"), upserts: true, listed: true,
				others: map[string]record{"its/4": {"rank": 4}, "its/6": {"rank": 6}, "its/0": {"rank": 0}},
			},
			arguments: `rank = 5`,
		},

		"taken number": {
			kind:      kind{fields: fields{"rank": number(), "title": text()}, id: joined("%v", "rank"), upserts: true, others: map[string]record{"5": {"rank": 5, "title": "theirs"}}},
			arguments: `rank = 5; title = "t"`, skipped: `under the identifier "5"`,
		},
		"taken pair": {
			kind:      kind{fields: fields{"row": number(), "column": number()}, id: joined("%v:%v", "row", "column"), upserts: true, others: map[string]record{"1:2": {"row": 1, "column": 2}}},
			arguments: `row = 1; column = 2`, skipped: `under the identifier "1:2"`,
		},
		"fixed set of slots":          {kind: slots, arguments: `channel = "mail"`, skipped: "its channel takes no value of the check's own"},
		"singleton":                   {kind: settings(true, "site-7", "theirs"), arguments: `title = "t"`, skipped: "that the check made up"},
		"singleton that is blank":     {kind: settings(true, "site-7", ""), arguments: `title = "t"`, skipped: "that the check made up"},
		"singleton as in the example": {kind: settings(true, "site-7", "hello"), arguments: `motd = "hello"; title = "hello"`, skipped: "that the check made up"},
		"singleton with a fixed id":   {kind: settings(false, "global", "theirs"), arguments: `motd = "hello"`, skipped: `under the identifier "global"`},
		"numbers and switches": {
			kind:      kind{fields: fields{"days": number(), "mfa": flag()}, id: joined("sec-0a1b"), upserts: true, others: map[string]record{"sec-0a1b": {"days": 90}}},
			arguments: `days = 3`, skipped: "nothing but numbers and switches",
		},
		"settings with a name": {
			kind:     kind{fields: fields{"name": text()}, id: joined("org-0a1b"), upserts: true, others: map[string]record{"org-0a1b": {"name": "theirs"}}},
			typeName: "x_org_settings", arguments: `name = "a"`, skipped: "always exists",
		},
		"settings that a name identifies": {kind: byName("name", text(replaces), "web"), typeName: "x_app_settings", arguments: `name = "web"`},
		"only names that exist":           {kind: onlyExisting("404 no such host"), arguments: `name = "web"`, skipped: "its name takes no value"},
		"only names of a list":            {kind: onlyExisting("400 name must be web or db"), arguments: `name = "web"`, skipped: "its name takes no value"},
		"singleton by its type's name":    {kind: settings(false, "site-7", "theirs"), typeName: "x_site_settings", arguments: `title = "t"`, skipped: "always exists"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			typeName := cmp.Or(c.typeName, "x_it")
			a := &account{kinds: map[string]kind{typeName: c.kind}}
			report, before, err := a.check(t, typeName, block(typeName, c.arguments))
			a.expectUntouched(t, report, before)
			expectFindings(t, report, strings.FieldsFunc(c.finding, func(r rune) bool { return r == ',' })...)
			got := liveCoverage(report, typeName)
			if err != nil || !strings.Contains(got.Uncovered, c.skipped) || c.skipped == "" && (got.Uncovered != "" || got.Trials < 5) {
				t.Errorf("%v; the coverage is %#v, want the reason %q", err, got, c.skipped)
			}
			if c.skipped != "" && !strings.Contains(got.Uncovered, "-take-over="+typeName) {
				t.Errorf("the reason does not name the flag: %s", got.Uncovered)
			}
		})
	}
}

func TestDependenciesGetNamesOfTheirOwn(t *testing.T) {
	t.Parallel()
	child := kind{fields: fields{"folder": text(replaces), "size": number(optional)}, id: joined("%v", "folder"), upserts: true, others: map[string]record{"web": {"folder": "web"}}}
	for name, example := range map[string]string{
		"reference":   block("x_folder", `key = "web"`) + block("x_it", "folder = x_folder.a.key"),
		"spelled out": block("x_folder", `key = "web"`) + block("x_it", `folder = "web"; depends_on = [x_folder.a]`),
		"instances":   block("x_folder", `for_each = toset(["web", "admin"]); key = each.key`) + block("x_it", `folder = x_folder.a["web"].id`),
		"variable":    `variable "v" { default = "web" }` + "\n" + block("x_folder", "key = var.v; lifecycle {\nprevent_destroy = true\n}") + block("x_it", "folder = x_folder.a.id"),
		"kept":        block("x_folder", `key = "web"; skip_destroy = true`) + block("x_it", "folder = x_folder.a.id"),
		"too long":    block("x_folder", `key = "web"; size = 3`) + block("x_it", "folder = x_folder.a.id"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := byName("key", text(replaces), "web")
			folder.fields["skip_destroy"], folder.keeps = flag(), isSet("skip_destroy")
			folder.refuse = func(r record) error {
				if limit := r["size"].(int); limit > 0 && len(r["key"].(string)) > limit {
					return errors.New("400 the key is too long")
				}
				return nil
			}
			a := &account{kinds: map[string]kind{"x_folder": folder, "x_it": child}}
			report, before, err := a.check(t, "x_it", example)
			a.expectUntouched(t, report, before)
			expectFindings(t, report)
			if got := liveCoverage(report, "x_it"); err != nil || got.Uncovered != "" {
				t.Errorf("%v; the coverage is %#v", err, got)
			}
		})
	}
}

func TestSingletonNeedsItsFlag(t *testing.T) {
	t.Parallel()
	site := kind{fields: fields{"motd": text()}, id: func(record) string { return "s" }, upserts: true, single: true, others: map[string]record{"s": {"motd": "theirs"}}}
	page := kind{fields: fields{"name": text(), "site": text()}}
	example := block("x_site", `motd = "hello"`) + block("x_page", `name = "a"; site = x_site.a.id`)
	for _, typeName := range []string{"x_site", "x_page"} {
		a := &account{kinds: map[string]kind{"x_site": site, "x_page": page}}
		report, before, err := a.check(t, typeName, example, "x_page")
		a.expectUntouched(t, report, before)
		if reason := liveCoverage(report, typeName).Uncovered; err != nil || !strings.Contains(reason, "-take-over=x_site") {
			t.Errorf("%s: %v; the reason is %q", typeName, err, reason)
		}
		report, _, err = a.check(t, typeName, example, "x_site")
		if reason := liveCoverage(report, typeName).Uncovered; err != nil || reason != "" || len(a.touched) == 0 {
			t.Errorf("%s with the flag: %v; the reason is %q", typeName, err, reason)
		}
	}
	a := &account{kinds: map[string]kind{"x_site": site}}
	if _, _, err := a.check(t, "x_site", example, "x_*"); err == nil || !strings.Contains(err.Error(), "whole name") {
		t.Errorf("with a glob: %v", err)
	}
}

// Nothing that can be read beforehand shows these. The first create is sent, but the object is not deleted.
func TestObjectThatACreateDidNotMakeIsNotDeleted(t *testing.T) {
	t.Parallel()
	theirs := map[string]record{"net-0a1b": {"name": "theirs", "rank": 5}}
	fixed := func(record) string { return "net-0a1b" }
	arguments := fields{"name": text(), "rank": number()}
	for name, c := range map[string]struct {
		kind
		listed bool
	}{
		"adopted":                   {kind{fields: arguments, others: theirs, id: fixed, upserts: true}, true},
		"upserted by a number":      {kind{fields: arguments, others: theirs, unique: "rank", upserts: true}, true},
		"in a data source":          {kind{fields: arguments, others: theirs, id: fixed, upserts: true, listed: true}, true},
		"returned with the refusal": {kind{fields: arguments, others: theirs, id: fixed, savesFirst: true}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := &account{kinds: map[string]kind{"x_it": c.kind}}
			report, _, _ := a.check(t, "x_it", block("x_it", `name = "a"; rank = 5`))
			expectFindings(t, report)
			if len(a.objects["x_it"]) != 1 || a.objects["x_it"]["net-0a1b"] == nil || len(a.touched) > 2 || !c.listed && len(a.touched) > 0 {
				t.Errorf("the API has %v, after %q", a.objects, a.touched)
			}
			if listed := fmt.Sprint(report.Leftovers); strings.Contains(listed, "net-0a1b") != c.listed || liveCoverage(report, "x_it").Uncovered == "" {
				t.Errorf("it lists %s, and the coverage is %#v", listed, liveCoverage(report, "x_it"))
			}
		})
	}
}

func TestAdoptedObjectIsNotDeletedWhateverItsArguments(t *testing.T) {
	t.Parallel()
	team := block("x_team", `name = "t"`)
	for name, c := range map[string]struct {
		fields      fields
		id, example string
		unwritten   bool
		typeName    string
	}{
		"a reference":               {fields: fields{"team": text(replaces)}, example: team + block("x_it", "team = x_team.a.name")},
		"a reference and a name":    {fields: fields{"team": text(), "name": text()}, example: team + block("x_it", `team = x_team.a.name; name = "a"`)},
		"the same serial number":    {fields: fields{"team_id": text()}, id: "1", example: team + block("x_it", "team_id = x_team.a.id")},
		"a name with no marker":     {fields: fields{"port": number()}, example: block("x_it", "port = 80")},
		"settings with a reference": {fields: fields{"team": text()}, typeName: "x_settings", example: team + block("x_settings", "team = x_team.a.name"), unwritten: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			id, typeName := cmp.Or(c.id, "net-0a1b"), cmp.Or(c.typeName, "x_it")
			adopter := kind{fields: c.fields, id: func(record) string { return id }, upserts: true, others: map[string]record{id: {}}}
			a := &account{kinds: map[string]kind{typeName: adopter, "x_team": {fields: fields{"name": text(replaces)}, id: func(record) string { return "1" }, unique: "name"}}}
			report, _, err := a.check(t, typeName, c.example)
			expectFindings(t, report)
			if a.objects[typeName][id] == nil || len(a.touched) > 2 || c.unwritten && len(a.touched) > 0 {
				t.Errorf("the API has %v, after %q", a.objects, a.touched)
			}
			if reason := liveCoverage(report, typeName).Uncovered; err != nil || !strings.Contains(reason, "-take-over="+typeName) {
				t.Errorf("%v; the reason is %q", err, reason)
			}
		})
	}
}

func TestChildrenAreNotTakenForAdopted(t *testing.T) {
	t.Parallel()
	for typeName, k := range map[string]kind{
		"x_serial":        {},
		"x_unique":        {unique: "team_id"},
		"x_composite":     {id: joined("%v/rule", "team_id"), upserts: true},
		"x_team_settings": {id: joined("%v", "team_id"), upserts: true},
	} {
		t.Run(typeName, func(t *testing.T) {
			t.Parallel()
			k.fields = fields{"team_id": text(replaces), "size": number(optional)}
			a := &account{kinds: map[string]kind{typeName: k, "x_team": {fields: fields{"name": text()}}}}
			report, before, err := a.check(t, typeName, block("x_team", `name = "t"`)+block(typeName, "team_id = x_team.a.id"))
			a.expectUntouched(t, report, before)
			expectFindings(t, report)
			if got := liveCoverage(report, typeName); err != nil || got.Uncovered != "" {
				t.Errorf("%v; the coverage is %#v", err, got)
			}
		})
	}
}

func TestObjectWithNoNameIsOnlyListed(t *testing.T) {
	t.Parallel()
	theirs := map[string]record{"100": {"points": 7, "colour": "red"}}
	sizes := &schema.Schema{Type: schema.TypeList, Required: true, Elem: number(func(s *schema.Schema) { s.Required = false })}
	a := &account{kinds: map[string]kind{"x_it": {fields: fields{"points": number(), "colour": text(optional), "size": sizes}, others: theirs, refuse: outOfRange}}}
	a.serial = 10 // so that 100 has the form of an identifier
	report, before, err := a.check(t, "x_it", block("x_it", `points = 5; colour = "red"; size = [1]`))
	expectFindings(t, report)
	if err != nil || a.inventory() != before || len(a.touched) > 0 || !strings.Contains(fmt.Sprint(report.Leftovers), "x_it 100 it resembles") {
		t.Errorf("%v; the API has %s, after %q; it lists %v", err, a.inventory(), a.touched, report.Leftovers)
	}
}

func isSet(name string) func(record) bool {
	return func(r record) bool { return r[name] == true || r[name] == "later" }
}

func TestVariationsLeaveNothing(t *testing.T) {
	t.Parallel()
	nested := func(name string) *schema.Schema {
		return &schema.Schema{Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: fields{name: flag(), "level": number(optional)}}}
	}
	isSetInside := func(name string) func(record) bool {
		return func(r record) bool {
			return slices.ContainsFunc(r["it"].([]any), func(inner any) bool { return inner != nil && isSet(name)(inner.(record)) })
		}
	}
	choice := validated(validation.StringInSlice([]string{"now", "later"}, false))
	for name, c := range map[string]struct {
		argument        string
		field           *schema.Schema
		effect          func(record) bool
		local, protects bool
		told            bool // by its name or description, so that it is never sent
	}{
		"archive_on_destroy":  {argument: "archive_on_destroy", field: flag(), local: true, told: true},
		"keep":                {argument: "keep", field: flag(), told: true},
		"soft_delete":         {argument: "soft_delete", field: flag(replaces), told: true},
		"deletion_policy":     {argument: "deletion_policy", field: text(optional, choice), local: true, told: true},
		"deletion_protection": {argument: "deletion_protection", field: flag(), protects: true, told: true},
		"described":           {argument: "it", field: flag(described("Archive the repository instead of deleting it.")), told: true},
		"nested":              {argument: "it", field: nested("retain"), effect: isSetInside("retain"), told: true},

		"of the provider":            {argument: "it", field: flag(), local: true},
		"of the provider, replacing": {argument: "it", field: flag(replaces), local: true},
		"choice of the provider":     {argument: "it", field: text(optional, replaces, choice), local: true},
		"of the API":                 {argument: "it", field: flag()},
		"of the API, computed":       {argument: "it", field: flag(func(s *schema.Schema) { s.Computed = true })},
		"choice of the API":          {argument: "it", field: text(optional, choice)},
		"lock":                       {argument: "it", field: flag(), protects: true},
		"nested, of the API":         {argument: "it", field: nested("mode"), effect: isSetInside("mode")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c.effect == nil {
				c.effect = isSet(c.argument)
			}
			k := kind{fields: fields{"name": text(replaces), "size": number(optional), c.argument: c.field}, unique: "name", hides: true, keeps: c.effect}
			if c.local {
				k.local = []string{c.argument}
			}
			if c.protects {
				k.keeps, k.protects = nil, c.effect
			}
			a := &account{kinds: map[string]kind{"x_it": k}}
			report, before, err := a.check(t, "x_it", block("x_it", `name = "web"`))
			a.expectUntouched(t, report, before)
			for _, f := range report.Findings {
				if f.Rule != "import-mismatch" && f.Rule != "perpetual-diff" { // true of what the API never sees, and of an empty block
					t.Errorf("false alarm: %s\n%s", f, f.Detail)
				}
			}
			sent := slices.ContainsFunc(a.sent, func(r record) bool { return r[c.argument] != nil && c.effect(r) })
			if err != nil || sent == c.told {
				t.Errorf("%v; it was sent: %v", err, sent)
			}
		})
	}
}

// No update can undo these, so one object stays.
func TestCheckGoesOnAfterAVariationLeftAnObject(t *testing.T) {
	t.Parallel()
	for name, k := range map[string]kind{
		"archived":            {keeps: isSet("it")},
		"archived and hidden": {keeps: isSet("it"), hides: true},
		"locked":              {protects: isSet("it")},
		"cannot be unset":     {keeps: isSet("it"), hides: true, permanent: "it"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k.fields, k.unique = fields{"name": text(), "size": number(optional), "it": flag(replaces)}, "name"
			k.fields["it"].ForceNew = k.permanent == ""
			a := &account{kinds: map[string]kind{"x_it": k}}
			report, _, err := a.check(t, "x_it", block("x_it", `name = "web"`))
			expectFindings(t, report)
			if got := liveCoverage(report, "x_it"); err != nil || got.Uncovered != "" || !strings.Contains(fmt.Sprint(report.Warnings), "another value for it,") {
				t.Errorf("%v; the coverage is %#v, and the warnings are %q", err, got, report.Warnings)
			}
			listed := fmt.Sprint(report.Leftovers)
			for id, r := range a.objects["x_it"] {
				if len(a.objects["x_it"]) > 1 || !strings.Contains(listed, "x_it "+id+" ") && !strings.Contains(listed, r["name"].(string)) {
					t.Errorf("the API has %v, and the report lists %s", a.objects, listed)
				}
			}
		})
	}
}
