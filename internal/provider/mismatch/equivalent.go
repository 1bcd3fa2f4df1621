package mismatch

import (
	"context"
	"fmt"
	"strings"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/value"
)

// textTest is a test of two texts, as a function and as the Go that an author would write for it.
type textTest struct {
	code   string // with %[1]s for asked, and %[2]s for got
	passes func(asked, got string) bool
	why    string
}

// textTests are the ways in which APIs commonly tidy or complete a text.
var textTests = func() []textTest {
	tests := []textTest{
		{"strings.TrimSpace(%[1]s) == strings.TrimSpace(%[2]s)", func(asked, got string) bool { return strings.TrimSpace(asked) == strings.TrimSpace(got) },
			"They differ only in the space around them."},
	}
	for _, mark := range []string{".", "/", "#"} {
		trimmed := fmt.Sprintf("strings.Trim(%%[1]s, %q)%%[3]sstrings.Trim(%%[2]s, %[1]q)", mark)
		why := fmt.Sprintf("The API adds or drops %q at an end", mark)
		tests = append(tests,
			textTest{strings.Replace(trimmed, "%[3]s", " == ", 1), func(asked, got string) bool { return strings.Trim(asked, mark) == strings.Trim(got, mark) }, why + "."},
			textTest{"strings.EqualFold(" + strings.Replace(trimmed, "%[3]s", ", ", 1) + ")",
				func(asked, got string) bool {
					return strings.EqualFold(strings.Trim(asked, mark), strings.Trim(got, mark))
				}, why + ", and changes the case."})
	}
	return append(tests, textTest{`strings.HasPrefix(%[2]s, %[1]s+".")`, func(asked, got string) bool { return strings.HasPrefix(got, asked+".") },
		"The API completes the value, as it does a version."})
}()

// equivalent is for a text that the API has tidied or completed. Unlike a canonical form, Equivalent drops no edit.
func (s suspect) equivalent() (declaration, bool) {
	goType, asked, got := "string", "asked", "got"
	if name := s.node.Base.Name(); name != goType {
		goType, asked, got = name, "string(asked)", "string(got)"
	}
	for _, test := range textTests {
		passes := func(asked, got value.Value) bool { return test.passes(asked.Text(), got.Text()) }
		if !s.isExplainedBy(passes) {
			continue
		}
		return declaration{
			line: call(s.node, fmt.Sprintf("Equivalent(func(asked, got %s) bool { return %s })", goType, fmt.Sprintf(test.code, asked, got))),
			declare: func(s *attrtree.Scope, n *attrtree.Node) {
				s.AddEquivalence(n, attrtree.Equivalence{Test: func(_ context.Context, _, asked, got value.Value) (bool, error) { return passes(asked, got), nil }})
			},
			why: test.why, cost: "A change made outside Terraform that passes this test is then not noticed.",
		}, true
	}
	return declaration{}, false
}
