// Package bench compares a provider written with Plumb with the same one written with
// terraform-plugin-framework. See docs/reference/performance.md for the method and the figures.
package bench
