// Package servertest holds the tests of plumb learn against a real Gitea and a real Vault. They take
// minutes, so they are behind a build tag:
//
//	go test -tags servers ./internal/learn/servertest
//
// With -all, they learn every resource type.
package servertest
