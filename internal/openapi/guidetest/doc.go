// Package guidetest runs the commands of docs/guides/openapi.md against a real Gitea:
//
//	go test -tags servers ./internal/openapi/guidetest
package guidetest
