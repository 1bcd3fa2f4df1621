// Package planted holds plumb check to two providers with known faults: one on
// terraform-plugin-framework and one on SDKv2. Each faulty type has a correct twin, whose name ends in _ok.
package planted
