package contract

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/ctyvalue"
)

const (
	keepShape       = "Plan exactly the configured elements and blocks, and fill in only their computed attributes."
	keepUnknown     = "Leave a value unknown while its configuration is. It is planned again during apply."
	unknownLeaves   = "Plan one known object for each configured block, and make its computed attributes unknown instead."
	plannedOrder    = "Plan a list in the configured order. If its order means nothing, make it a set."
	resultOrder     = "The API reordered the list. Return it in the planned order or, if its order means nothing, make it a set."
	extraElements   = "Return only the planned elements. Keep those that the API adds in a computed attribute of their own."
	missingElements = "Return every planned element. If the API dropped or merged one, return an error that says so, or refuse such a configuration in validation."
	unexplained     = "Return the planned value. If the API chooses this value, make the attribute Computed and plan it as unknown whenever it may change; if the API stored something else, return an error that says so."
)

func fixUnconfigured(planned cty.Value) string {
	switch {
	case !planned.IsKnown():
		return "Only a Computed attribute may be planned as unknown. Make it Computed, or plan null."
	case isZero(planned):
		return "Null is not the same as an empty or zero value. Plan null or, if this is a default, make the attribute Computed as well as Optional."
	}
	return "An attribute with a default, or one that keeps its value when it is removed, must be Computed as well as Optional."
}

func fixPlanned(config, planned cty.Value) string {
	switch {
	case !config.IsKnown():
		return keepUnknown
	case !planned.IsKnown():
		return "A configured value cannot become unknown, even if the attribute is Computed. Plan unknown only when the configuration is null."
	case planned.IsNull() && isZero(config):
		return "An empty or zero value is not the same as null. Plan it as it is configured."
	case planned.IsNull():
		return "Plan the configured value. To keep it out of the state, make the attribute write-only."
	case isReordered(config, planned):
		return plannedOrder
	}
	if how := respelling(config, planned); how != "" {
		return "The values differ only in " + how + ". Do not normalise in the plan: plan the configured value, or the prior one if it means the same."
	}
	if config.CanIterateElements() {
		return "Plan all of the configured value or all of the prior one. To fill in or keep parts of it, make it a nested attribute with Computed children."
	}
	return "Plan the configured value, or the prior one if it means the same. Put a derived value in a computed attribute of its own."
}

func fixResult(planned, actual cty.Value) string {
	switch {
	case !actual.IsKnown():
		return "What was known in the plan must stay known. Plan from the configuration and the prior state alone, so that both plans agree."
	case planned.IsNull() && isZero(actual) || actual.IsNull() && isZero(planned):
		return "Null is not the same as an empty or zero value. Where the API does not tell them apart, return the one that was planned."
	case planned.IsNull():
		return "The API filled in a value, probably its default. Make the attribute Computed, and plan it as unknown or as that default when it is not configured."
	case actual.IsNull():
		return "If the API does not send this value back, as with a secret, copy it from the plan."
	case planned.CanIterateElements() && actual.LengthInt() > planned.LengthInt():
		return extraElements
	case planned.CanIterateElements() && actual.LengthInt() < planned.LengthInt():
		return missingElements
	}
	if how := respelling(planned, actual); how != "" {
		return "The values differ only in " + how + ". When the API's answer means the same, return the planned spelling, and the prior one when reading."
	}
	return unexplained
}

func isZero(v cty.Value) bool {
	if !ctyvalue.IsPresent(v) {
		return false
	}
	if v.CanIterateElements() {
		return v.LengthInt() == 0
	}
	return Same(v, cty.StringVal("")) || Same(v, cty.Zero) || Same(v, cty.False)
}

func isReordered(a, b cty.Value) bool {
	return a.Type().IsListType() && b.Type().IsListType() && a.LengthInt() == b.LengthInt() && without(a, b).LengthInt() == 0
}

// respelling names the harmless way in which two values first differ, if it is one that APIs are known for.
func respelling(a, b cty.Value) string {
	if !ctyvalue.IsPresent(a) || !ctyvalue.IsPresent(b) || !a.Type().Equals(b.Type()) {
		return ""
	}
	switch {
	case a.Type() == cty.String:
		return textRespelling(a.AsString(), b.AsString())
	case a.Type() == cty.Number:
		left, _ := a.AsBigFloat().Float32()
		right, _ := b.AsBigFloat().Float32()
		if left == right && (!a.AsBigFloat().IsInt() || !b.AsBigFloat().IsInt()) {
			return "floating-point precision"
		}
	case a.CanIterateElements() && a.LengthInt() == b.LengthInt():
		for left, right := a.ElementIterator(), b.ElementIterator(); left.Next() && right.Next(); {
			leftKey, leftValue := left.Element()
			rightKey, rightValue := right.Element()
			if !identical(leftKey, rightKey) {
				return respelling(leftKey, rightKey)
			}
			if !identical(leftValue, rightValue) {
				return respelling(leftValue, rightValue)
			}
		}
	}
	return ""
}

func textRespelling(a, b string) string {
	var leftJSON, rightJSON any
	leftTime, leftErr := time.Parse(time.RFC3339, a)
	rightTime, rightErr := time.Parse(time.RFC3339, b)
	switch {
	case strings.EqualFold(a, b):
		return "letter case"
	case json.Unmarshal([]byte(a), &leftJSON) == nil && json.Unmarshal([]byte(b), &rightJSON) == nil && reflect.DeepEqual(leftJSON, rightJSON):
		return "the layout of their JSON"
	case strings.Join(strings.Fields(a), " ") == strings.Join(strings.Fields(b), " "):
		return "white space"
	case leftErr == nil && rightErr == nil && leftTime.Equal(rightTime):
		return "how they write one instant"
	case strings.TrimRight(a, "./") == strings.TrimRight(b, "./"):
		return "a final dot or slash"
	}
	return ""
}
