// Package planted holds plumb check to three providers with known faults: on terraform-plugin-framework,
// on SDKv2 and on Plumb. Each faulty type has a correct twin, whose name ends in _ok.
package planted
