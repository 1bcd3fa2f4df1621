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
	"github.com/plumb-tf/plumb/internal/oneline"
)

const width = 100

// ranks has the heading of each, and its words in the summary.
var ranks = []struct{ heading, summary string }{
	finding.ExampleFails:  {"The example itself fails", "in an example as it is"},
	finding.DataLoss:      {"Data can be lost", "that can lose data"},
	finding.OrdinaryEdit:  {"An ordinary configuration or edit fails", "in ordinary use"},
	finding.InventedValue: {"A value that the check invented fails", "only with invented values"},
}

// Text writes the report for people: a summary, the findings by rank, their fixes, and what was not checked.
func Text(w io.Writer, report finding.Report) error {
	report = ByCause(report)
	var summary, gaps, text strings.Builder
	uncovered := 0
	for _, p := range []part{offline, lifecycles, functions} {
		uncovered += writeCoverage(&summary, &gaps, p, report.Coverage)
	}
	text.WriteString(verdict(report, uncovered) + summary.String())
	if len(report.Leftovers) > 0 {
		text.WriteString("\nThese objects were not destroyed, and may still exist:\n")
		for _, left := range report.Leftovers {
			fmt.Fprintf(&text, "  %s: %s\n", strings.TrimSpace(left.Type+" "+left.ID), strings.ReplaceAll(left.Reason, "\n", "\n    | "))
		}
	}
	for rank, words := range ranks {
		if group := ofRank(report, rank); len(group) > 0 {
			fmt.Fprintf(&text, "\n%s (%d)\n", words.heading, len(group))
			writeFindings(&text, group)
		}
	}
	writeFixes(&text, report.Findings)
	writeWarnings(&text, report.Warnings)
	if gaps.Len() > 0 {
		text.WriteString("\n" + gaps.String())
	}
	_, err := io.WriteString(w, Printable(text.String()))
	return err
}

func ofRank(report finding.Report, rank int) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(report.Findings), func(f finding.Finding) bool { return f.Rank() != finding.Rank(rank) })
}

// Printable keeps a provider's messages from controlling the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func writeFindings(text *strings.Builder, findings []finding.Finding) {
	for _, f := range findings {
		fmt.Fprintf(text, "\n  %s\n", f.Key)
		if f.Framework {
			text.WriteString(indent("    ", rules.FrameworkDefect.Title))
		} else {
			text.WriteString(indent("    ", f.Summary))
		}
		if f.Detail != "" && !f.Framework {
			text.WriteString(indent("    | ", strings.ReplaceAll(f.Detail, "\n\n", "\n")))
		}
		if f.Reproducer != "" {
			fmt.Fprintf(text, "    Reproducer: %s\n", f.Reproducer)
		}
		for _, also := range f.Also {
			fmt.Fprintf(text, "    With the same cause: %s\n", also.Key)
		}
	}
}

// writeFixes explains each rule once, for the libraries of the types that broke it.
func writeFixes(text *strings.Builder, findings []finding.Finding) {
	var explained []finding.Advice
	for _, f := range findings {
		advice := rules.AdviceFor(f)
		if slices.Contains(explained, advice) {
			continue
		}
		if len(explained) == 0 {
			text.WriteString("\nHow to fix them\n")
		}
		explained = append(explained, advice)
		var libraries []finding.Library
		for _, other := range findings {
			if rules.AdviceFor(other) == advice {
				libraries = append(libraries, other.Libraries...)
			}
		}
		fmt.Fprintf(text, "\n  %s: %s\n%s", f.Rule, advice.Title, indent("    ", wordwrap.WrapString(advice.Explanation(libraries...), width)))
	}
}

// writeWarnings writes those that say the same of several places as one.
func writeWarnings(text *strings.Builder, warnings []string) {
	var messages []string
	places := map[string][]string{}
	for _, warning := range warnings {
		place, _, _ := strings.Cut(warning, ": ")
		if strings.Contains(place, " ") {
			place = "" // it starts with a sentence
		}
		message := warning[len(place):]
		if places[message] == nil {
			messages = append(messages, message)
		}
		places[message] = append(places[message], place)
	}
	for _, message := range messages {
		fmt.Fprintf(text, "\nWarning: %s\n", strings.ReplaceAll(strings.Join(places[message], ", ")+message, "\n", "\n    | "))
	}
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

// writeCoverage sums up one part of the check, lists its gaps in text, and returns how many types and paths those are.
func writeCoverage(summary, text *strings.Builder, p part, coverage []finding.Coverage) int {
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
		sum.Reached += c.Reached
		if c.Cut {
			cut++
		}
		for _, u := range c.Unreached {
			unreached = append(unreached, fmt.Sprintf("  %s.%s: %s\n", c.Subject, u.Path, oneline.Cut(u.Reason, width)))
		}
	}
	if types == 0 {
		return 0
	}
	if p == functions && sum.Trials == 0 && sum.Paths == 0 {
		// Like lifecycles, they are no part of an offline check, and so no gap in it.
		fmt.Fprintf(summary, "Functions: %d not called. To check them too, add -live; -live -type='function.*' checks them alone.\n", types)
		return 0
	}
	fmt.Fprintf(summary, "%s: covered %d of %s and %d of %s, in %s.\n",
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

func verdict(report finding.Report, uncovered int) string {
	line := count(len(report.Findings), "finding")
	switch {
	case len(report.Findings) == 0 && uncovered > 0:
		line = "No findings in what was covered"
	case len(report.Findings) == 0:
		line = "No findings"
	}
	if len(report.Accepted) > 0 {
		line += fmt.Sprintf(", besides %d that the baseline accepts", len(report.Accepted))
	}
	var parts []string
	for rank, words := range ranks {
		if n := len(ofRank(report, rank)); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", words.summary))
		}
	}
	if slices.ContainsFunc(report.Findings, func(f finding.Finding) bool { return f.Live }) {
		line += ": " + strings.Join(parts, ", ")
	}
	return line + ".\n"
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
