package main

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pg"
)

// Defaults are the settings with which the sessions of a role, or in a database, begin.
type Defaults struct {
	SearchPath []Name             `tf:",optional"`
	Settings   map[Setting]string `tf:",optional"`
}

func (d *Defaults) Describe(s *plumb.Schema) {
	plumb.List(s, &d.SearchPath).Doc("Schemas in which sessions look for names, in order. `$user` stands for the role's name.")
	plumb.Map(s, &d.Settings).Doc("Settings with which sessions begin, such as `work_mem`. Any others are reset.")
	plumb.String(s, plumb.EachValue(s, &d.Settings)).Check("", pg.CheckText)
}

// Setting is the name of a setting. PostgreSQL stores its own spelling: DateStyle for datestyle.
type Setting string

func (n *Setting) Describe(s *plumb.Schema) {
	plumb.String(s, n).Canonical(Setting.canonical).Matches(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`).Check("", pg.CheckName).
		Check("Must not be a setting that lists names.", func(n Setting) error {
			if n.isList() {
				return errors.New("is a list of names: set search_path with the attribute of that name, and the others in SQL")
			}
			return nil
		})
}

var formerNames = map[Setting]Setting{"sort_mem": "work_mem", "vacuum_mem": "maintenance_work_mem"}

func (n Setting) canonical() Setting {
	lower := Setting(strings.ToLower(string(n)))
	return cmp.Or(formerNames[lower], lower)
}

// isList reports whether PostgreSQL would take a text for one name of a list, commas and all.
func (n Setting) isList() bool {
	return slices.Contains([]Setting{"search_path", "temp_tablespaces", "local_preload_libraries", "session_preload_libraries"}, n.canonical())
}

var listedName = regexp.MustCompile(`"((?:[^"]|"")*)"|([^,\s]+)`)

// parseDefaults reads the name=value entries of pg_db_role_setting.
func parseDefaults(entries []string) Defaults {
	d := Defaults{Settings: map[Setting]string{}}
	for _, entry := range entries {
		switch name, value, _ := strings.Cut(entry, "="); {
		case name == "search_path":
			for _, match := range listedName.FindAllStringSubmatch(value, -1) {
				d.SearchPath = append(d.SearchPath, Name(strings.ReplaceAll(match[1], `""`, `"`)+strings.ToLower(match[2])))
			}
		case !Setting(name).isList():
			d.Settings[Setting(name)] = value
		}
	}
	return d
}

// changeTo returns the statements that turn d into want. alter is ALTER ROLE or ALTER DATABASE, with the name.
func (d Defaults) changeTo(want Defaults, alter string) (statements []string) {
	switch {
	case slices.Equal(d.SearchPath, want.SearchPath):
	case len(want.SearchPath) == 0:
		statements = append(statements, alter+" RESET search_path")
	default:
		statements = append(statements, alter+" SET search_path = "+pg.Join(want.SearchPath, pg.Literal))
	}
	// Some settings take a superuser, so those that stay are left alone.
	before, after := d.canonical(), want.canonical()
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if _, stays := after[name]; !stays {
			statements = append(statements, alter+" RESET "+pg.Identifier(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if value, was := before[name]; !was || value != after[name] {
			statements = append(statements, alter+" SET "+pg.Identifier(name)+" = "+pg.Literal(after[name]))
		}
	}
	return statements
}

func (d Defaults) canonical() map[Setting]string {
	settings := map[Setting]string{}
	for name, value := range d.Settings {
		settings[name.canonical()] = value
	}
	return settings
}
