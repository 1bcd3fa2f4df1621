package rules

import "github.com/plumb-tf/plumb/internal/check/finding"

// NullElement is the rule null-element.
var NullElement = &Rule{
	Name: "null-element",
	Run:  findNullElements,
	Advice: finding.Advice{
		Title:     "A null cannot be decoded",
		Why:       "A list, set or map may hold null, as in [var.enabled ? \"a\" : null], and an optional attribute may be null. The provider decodes it into a Go type that cannot hold null, so the user gets an internal error.",
		Framework: "Decode into []types.String, types.Object or pointers, and skip or refuse null with an error at its path. The NoNullValues validators refuse it, but do not keep other validators from running.",
		SDK:       "Test an element for nil, or IsNull(), before converting it, and return an error at its path.",
		Plumb:     "Nothing to do: a null that the Go type cannot hold is refused with its path. Use pointer elements to accept it.",
	},
}

func findNullElements(p *Pass) {
	for _, path := range conversionErrors(p, "Received null value") {
		p.reportError(path, "The provider cannot decode "+place(path)+" when it is null")
	}
}
