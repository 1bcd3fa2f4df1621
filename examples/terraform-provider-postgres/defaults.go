package main

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/examples/terraform-provider-postgres/internal/pg"
)

// Defaults are the settings with which the sessions of a role, or in a database, begin.
type Defaults struct {
	SearchPath []string           `tf:",optional"`
	Settings   map[Setting]string `tf:",optional"`
}

func (d *Defaults) Describe(s *plumb.Schema) {
	plumb.List(s, &d.SearchPath).Doc("Schemas in which sessions look for names, in order. `$user` stands for the role's name, and `[\"\"]` for no schema.")
	plumb.String(s, plumb.Each(s, &d.SearchPath)).Check("A name has at most 63 bytes.", func(name string) error {
		if name == "" {
			return nil
		}
		return pg.CheckName(name)
	})
	plumb.Map(s, &d.Settings).Doc("Settings with which sessions begin, such as `work_mem`. Any others are reset.")
	plumb.String(s, plumb.EachValue(s, &d.Settings)).Check("", pg.CheckText)
	plumb.CanonicalByKey(s, &d.Settings, Setting.sql)
}

// Setting is the name of a setting. PostgreSQL stores its own spelling: DateStyle for datestyle.
type Setting string

func (n *Setting) Describe(s *plumb.Schema) {
	plumb.String(s, n).Canonical(Setting.canonical).Check("", pg.CheckName).
		Check("Must be one identifier, or several with dots between them.", func(n Setting) error {
			if !settingName.MatchString(string(n)) {
				return errors.New("must be one identifier, or several with dots between them, such as app.tenant")
			}
			return nil
		}).
		Check("Must not be search_path.", func(n Setting) error {
			if n.canonical() == "search_path" {
				return errors.New("is a list of names with an attribute of its own; set search_path")
			}
			return nil
		})
}

const identifier = `[A-Za-z_[:^ascii:]][\w$[:^ascii:]]*`

var settingName = regexp.MustCompile(`^` + identifier + `(\.` + identifier + `)*$`)

var formerNames = map[Setting]Setting{"sort_mem": "work_mem", "vacuum_mem": "maintenance_work_mem"}

func (n Setting) canonical() Setting {
	lower := Setting(fold(string(n)))
	return cmp.Or(formerNames[lower], lower)
}

// sql spells a value of the setting. PostgreSQL stores a list of names with its own spaces and
// quotes, and would take one literal for one name, commas and all.
func (n Setting) sql(value string) string {
	switch n {
	case "temp_tablespaces":
		value = foldUnquoted(value)
	case "local_preload_libraries", "session_preload_libraries":
	default:
		return pg.Literal(value)
	}
	return cmp.Or(pg.Join(splitNames(value), pg.Literal), pg.Literal(""))
}

var listedName = regexp.MustCompile(`"((?:[^"]|"")*)"|([^,\s](?:[^,]*[^,\s])?)`)

func splitNames(list string) (names []string) {
	for _, match := range listedName.FindAllStringSubmatch(list, -1) {
		names = append(names, strings.ReplaceAll(match[1], `""`, `"`)+match[2])
	}
	return names
}

// foldUnquoted puts the identifiers of a list in lower case, as SQL does.
func foldUnquoted(list string) string {
	return listedName.ReplaceAllStringFunc(list, func(name string) string {
		if name[0] == '"' {
			return name
		}
		return fold(name)
	})
}

// fold puts a name in lower case as PostgreSQL does, which leaves all but ASCII alone.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return r
		}
		return unicode.ToLower(r)
	}, name)
}

// parseDefaults reads the name=value entries of pg_db_role_setting.
func parseDefaults(entries []string) Defaults {
	d := Defaults{Settings: map[Setting]string{}}
	for _, entry := range entries {
		if name, value, _ := strings.Cut(entry, "="); name == "search_path" {
			d.SearchPath = splitNames(foldUnquoted(cmp.Or(value, `""`)))
		} else {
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
			statements = append(statements, alter+" SET "+pg.Identifier(name)+" = "+after[name])
		}
	}
	return statements
}

// canonical returns each setting's value as SQL.
func (d Defaults) canonical() map[Setting]string {
	settings := map[Setting]string{}
	for name, value := range d.Settings {
		settings[name.canonical()] = name.canonical().sql(value)
	}
	return settings
}
