package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"
)

// help spells flags as Terraform does, with one dash.
func help(w io.Writer, c *cli.Command) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintf(table, "Usage: %s\n\n%s.\n", usage(c), c.Usage)
	if len(c.Commands) > 0 {
		fmt.Fprintln(table, "\nCommands:")
	}
	for _, sub := range c.Commands {
		fmt.Fprintf(table, "  %s\t%s\n", sub.Name, sub.Usage)
	}
	if len(c.VisibleFlags()) > 0 {
		fmt.Fprintln(table, "\nFlags:")
	}
	for _, flag := range c.VisibleFlags() {
		spelling, meaning := describe(flag)
		fmt.Fprintf(table, "  %s\t%s\n", spelling, meaning)
	}
}

func usage(c *cli.Command) string {
	if len(c.Commands) > 0 {
		return c.FullName() + " COMMAND"
	}
	return strings.TrimSpace(c.FullName() + " [flags] " + c.ArgsUsage)
}

// describe splits a flag's usage, in which what follows the name is before a colon.
func describe(flag cli.Flag) (spelling, meaning string) {
	spelling, meaning = "-"+flag.Names()[0], flag.(cli.DocGenerationFlag).GetUsage()
	if value, rest, ok := strings.Cut(meaning, ": "); ok && strings.ContainsAny(value[:1], "= ") {
		return spelling + value, rest
	}
	return spelling, meaning
}
