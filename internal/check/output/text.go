// Package output writes a check's report as text or JSON.
package output

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/mitchellh/go-wordwrap"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
)

const width = 100

// Text writes the report for people. Findings with one explanation are listed together, above it.
func Text(w io.Writer, report finding.Report) error {
	var text strings.Builder
	for _, rule := range append(slices.Clone(rules.All), &rules.Rule{Advice: rules.FrameworkDefect}) {
		advice := rule.Advice
		group := slices.DeleteFunc(slices.Clone(report.Findings), func(f finding.Finding) bool { return rules.AdviceFor(f) != advice })
		if len(group) > 0 {
			writeGroup(&text, advice, group)
		}
	}
	for _, warning := range report.Warnings {
		fmt.Fprintf(&text, "Warning: %s\n\n", strings.ReplaceAll(warning, "\n", "\n    | "))
	}
	if len(report.Leftovers) > 0 {
		text.WriteString("These objects were not destroyed, and may still exist:\n")
		for _, left := range report.Leftovers {
			fmt.Fprintf(&text, "  %s %s: %s\n", left.Type, left.ID, left.Reason)
		}
		text.WriteString("\n")
	}
	uncovered := 0
	for _, p := range []part{offline, lifecycles, functions} {
		uncovered += writeCoverage(&text, p, report.Coverage)
	}
	text.WriteString(verdict(report, uncovered))
	_, err := io.WriteString(w, strings.Map(printable, text.String()))
	return err
}

// printable keeps a provider's messages from controlling the terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}

func writeGroup(text *strings.Builder, advice finding.Advice, group []finding.Finding) {
	fmt.Fprintf(text, "%s: %s (%d)\n\n", group[0].Rule, advice.Title, len(group))
	for _, f := range group {
		fmt.Fprintf(text, "  %s\n", f.Place())
		if !f.Framework {
			text.WriteString(indent("    ", f.Summary))
			if f.Detail != "" {
				text.WriteString(indent("    | ", strings.ReplaceAll(f.Detail, "\n\n", "\n")))
			}
		}
		if f.Reproducer != "" {
			fmt.Fprintf(text, "    Reproducer: %s\n", f.Reproducer)
		}
		text.WriteString("\n")
	}
	text.WriteString(indent("  ", wordwrap.WrapString(advice.Explanation(), width)) + "\n")
}

func indent(prefix, text string) string {
	return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix) + "\n"
}

// part is a part of the check, and its words for a subject and for a trial.
type part struct{ name, subject, trial string }

var (
	offline    = part{"Offline", "type", "validation"}
	lifecycles = part{"Live", "type", "lifecycle"}
	functions  = part{"Functions", "function", "trial"}
)

func partOf(c finding.Coverage) part {
	switch {
	case c.Kind == finding.Function:
		return functions
	case c.Live:
		return lifecycles
	}
	return offline
}

// writeCoverage describes one part of the check, and returns how many types and paths it lists as left out.
func writeCoverage(text *strings.Builder, p part, coverage []finding.Coverage) int {
	var sum finding.Coverage
	var types, cut int
	var uncovered, unreached []string
	for _, c := range coverage {
		if partOf(c) != p {
			continue
		}
		types++
		sum.Paths, sum.Trials = sum.Paths+c.Paths, sum.Trials+c.Trials
		if c.Uncovered != "" {
			uncovered = append(uncovered, fmt.Sprintf("  %s: %s\n", c.Subject, strings.ReplaceAll(c.Uncovered, "\n", "\n    ")))
			continue
		}
		if sum.Reached += c.Reached; c.Cut {
			cut++
		}
		for _, u := range c.Unreached {
			unreached = append(unreached, fmt.Sprintf("  %s.%s: %s\n", c.Subject, u.Path, brief(u.Reason)))
		}
	}
	if types == 0 {
		return 0
	}
	if p == functions && sum.Trials == 0 && sum.Paths == 0 {
		// Like lifecycles, they are no part of an offline check, and so no gap in it.
		fmt.Fprintf(text, "Functions: %d not called. To check them too, add -live; -live -type='function.*' checks them alone.\n", types)
		return 0
	}
	fmt.Fprintf(text, "%s: covered %d of %s and %d of %s, in %s.\n",
		p.name, types-len(uncovered), count(types, p.subject), sum.Reached, count(sum.Paths, "path"), count(sum.Trials, p.trial))
	if cut > 0 {
		fmt.Fprintf(text, "Not every combination was tried for %s. Fewer types, chosen with -type, get more of the budget each.\n", count(cut, p.subject))
	}
	if len(uncovered) > 0 {
		hint := " (-examples can help)"
		if p == lifecycles {
			hint = ""
		}
		fmt.Fprintf(text, "Not covered, and so not known to be clean%s:\n%s", hint, strings.Join(uncovered, ""))
	}
	if len(unreached) > 0 {
		fmt.Fprintf(text, "Not reached by a lifecycle that succeeded (-json has each in full):\n%s", strings.Join(unreached[:min(len(unreached), mostUnreached)], ""))
	}
	if more := len(unreached) - mostUnreached; more > 0 {
		fmt.Fprintf(text, "  and %d more\n", more)
	}
	return len(uncovered) + len(unreached)
}

const mostUnreached = 10

// brief returns the start of a text, on one line.
func brief(text string) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > width {
		return string(line[:width]) + "..."
	}
	return string(line)
}

func verdict(report finding.Report, uncovered int) string {
	line := count(len(report.Findings), "finding")
	if len(report.Findings) == 0 {
		if line = "No findings"; uncovered > 0 {
			line += " in what was covered"
		}
	}
	if len(report.Accepted) > 0 {
		line += fmt.Sprintf(", besides %d that the baseline accepts", len(report.Accepted))
	}
	return line + ".\n"
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
