package learn

import (
	"testing"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/learn/probe"
	"github.com/plumb-tf/plumb/internal/openapi/model"
)

func TestAnObjectThatTheServerKeepsAfterItsRefusalIsNoFault(t *testing.T) {
	for failure, faults := range map[string]int{"POST /zones: 422 Unprocessable Entity": 0, "POST /zones succeeded, but its answer does not give the object's id": 1} {
		lost := finding.Finding{Key: finding.Key{Rule: rules.LostOnFailure.Name}, Detail: "The create failed:\nCannot create dns_zone: " + failure}
		if got := faultsIn(finding.Report{Findings: []finding.Finding{lost}}, nil); len(got) != faults {
			t.Errorf("%s gives %v", failure, got)
		}
	}
}

func TestAnImportNeedNotHaveWhatOnlyACreateReturns(t *testing.T) {
	attributes := model.Attributes{{Name: "receipt", Computed: true, NoRead: true}, {Name: "size", Computed: true}}
	for name, faults := range map[string]int{"receipt": 0, "size": 1} {
		mismatch := finding.Finding{Key: finding.Key{Rule: rules.ImportMismatch.Name, Path: name}}
		if got := faultsIn(finding.Report{Findings: []finding.Finding{mismatch}}, attributes); len(got) != faults {
			t.Errorf("%s gives %v", name, got)
		}
	}
}

func TestAParentInTheBodyDoesNotMakeAnObjectTheChecksOwn(t *testing.T) {
	least := probe.Values{"kind_id": probe.Ref{}, "fields": map[string]any{"key": naming.Placeholder}}
	for _, inRoute := range []bool{false, true} {
		resource := &model.Resource{Attributes: model.Attributes{{Name: "kind_id", InRoute: inRoute}, {Name: "fields"}}}
		if got := hasNameOrPlace(resource, least); got != inRoute {
			t.Errorf("with InRoute %v, got %v", inRoute, got)
		}
	}
}
