// Package migration tests that Plumb runs beside terraform-plugin-framework and SDKv2 in one binary,
// and takes over their resources. It is a module of its own, so that the library needs neither.
package migration
