package learn

import (
	"testing"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/rules"
)

func TestAnObjectThatTheServerKeepsAfterItsRefusalIsNoFault(t *testing.T) {
	for failure, faults := range map[string]int{"POST /zones: 422 Unprocessable Entity": 0, "POST /zones succeeded, but its answer does not give the object's id": 1} {
		lost := finding.Finding{Key: finding.Key{Rule: rules.LostOnFailure.Name}, Detail: "The create failed:\nCannot create dns_zone: " + failure}
		if got := faultsIn(finding.Report{Findings: []finding.Finding{lost}}); len(got) != faults {
			t.Errorf("%s gives %v", failure, got)
		}
	}
}
