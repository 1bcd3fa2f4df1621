// Package release has only tests, which install plumb as its users do and run it outside the checkout.
// They take minutes and need git, tar and goreleaser, so they run only with -tags release.
package release
