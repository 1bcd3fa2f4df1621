package plumbtest

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/plan"
	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
	"github.com/plumb-tf/plumb/plumbtest/internal/values"
)

// compareImported compares the object at an address of the job's state with that of the state after an import.
func (s *step) compareImported(job driver.Job, at addr.Instance, after *state.State, original described) error {
	imported, err := s.object(after, at)
	if err != nil || len(s.differences(imported, original)) == 0 {
		return err
	}
	// The remote object may have changed since it was stored.
	refresh := job
	refresh.Mode = plan.RefreshOnly
	refreshed, diags := s.driver.Plan(s.ctx, refresh)
	if diags.Failed() {
		return errors.New("the refresh of the object to compare with fails:\n" + diags.Errors().Describe(s.files))
	}
	if original, err = s.object(refreshed.Prior, at); err != nil || len(s.differences(imported, original)) == 0 {
		return err
	}
	imported.value = s.respelt(job, at, after.Objects[at.Current()], imported.value, original.value)
	imported.value = s.asDeclared(refresh, at, imported.value, original.value)
	lines := s.differences(imported, original)
	if len(lines) == 0 {
		return nil
	}
	return fmt.Errorf("%s is imported otherwise than it was applied:\n  %s\n\n%s", at, strings.Join(lines, "\n  "),
		importAdvice(s.importComparison().Unset(imported.value, original.value)))
}

func importAdvice(unset []string) string {
	if len(unset) == 0 {
		return "Have Read set these from the API's answer. If the API only spells them otherwise, tell the provider that both mean the same, as with IgnoreCase"
	}
	quoted := make([]string, len(unset))
	for i, path := range unset {
		quoted[i] = strconv.Quote(path)
	}
	return fmt.Sprintf("The import leaves out %s. If the API never returns that, as with a secret or any noread field, no import can have it: add Ignore(%s). "+
		"Anything else, have Read set from the API's answer", strings.Join(unset, ", "), strings.Join(quoted, ", "))
}

func (s *step) importComparison() values.Comparison {
	return values.Comparison{Lenient: true, Ignore: append([]string{"timeouts"}, s.ignore...)}
}

func (s *step) differences(imported, original described) []string {
	lines := s.importComparison().Differences(imported.value, original.value)
	var inIdentity values.Comparison
	for _, path := range s.ignore {
		if name, found := strings.CutPrefix(path, "identity."); found {
			inIdentity.Ignore = append(inIdentity.Ignore, name)
		}
	}
	for _, line := range inIdentity.Differences(imported.identity, original.identity) {
		lines = append(lines, "in the identity, "+line)
	}
	return lines
}
