// Package emulated names the release of Terraform that Plumb stands in for.
package emulated

// Version is what required_version is tested against, and what providers, states and JSON output are told.
const Version = "1.15.5"
