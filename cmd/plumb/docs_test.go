package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v3"
)

// referenceTables returns the tables of commands and of flags, as the manual should have them.
func referenceTables() (commands, flags string) {
	commands = "| Command | Does | Flags |\n|---|---|---|\n"
	meanings := map[[2]string][]string{}
	var visit func(prefix string, group *cli.Command)
	visit = func(prefix string, group *cli.Command) {
		for _, c := range group.Commands {
			if visit(prefix+c.Name+" ", c); len(c.Commands) > 0 {
				continue
			}
			var names []string
			for _, flag := range c.VisibleFlags() {
				spelling, meaning := describe(flag)
				if key := [2]string{spelling, meaning}; spelling != "-no-color" {
					names, meanings[key] = append(names, "`-"+flag.Names()[0]+"`"), append(meanings[key], "`"+prefix+c.Name+"`")
				}
			}
			commands += fmt.Sprintf("| `%s` | %s. | %s |\n", strings.TrimSpace(prefix+c.Name+" "+c.ArgsUsage), c.Usage, strings.Join(names, " "))
		}
	}
	visit("", new(invocation).root())

	flags = "| Flag | Meaning |\n|---|---|\n"
	keys := slices.SortedFunc(maps.Keys(meanings), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	for _, key := range keys {
		where := ""
		name := func(key [2]string) string { return strings.Split(key[0], "=")[0] }
		if slices.ContainsFunc(keys, func(other [2]string) bool {
			return other != key && name(other) == name(key) && len(meanings[other]) >= len(meanings[key])
		}) {
			where = " of " + strings.Join(meanings[key], ", ")
		}
		flags += fmt.Sprintf("| `%s`%s | %s |\n", key[0], where, key[1])
	}
	return commands, flags
}

func TestManualHasTheRealCommandsAndFlags(t *testing.T) {
	manual, err := os.ReadFile("../../docs/reference/commands.md")
	check(t, err)
	commands, flags := referenceTables()
	for _, table := range []string{commands, flags} {
		if !strings.Contains(strings.ReplaceAll(string(manual), "\r\n", "\n"), "\n\n"+table+"\n") {
			t.Errorf("docs/reference/commands.md should have this table:\n%s", table)
		}
	}
}
