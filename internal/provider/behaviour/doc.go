// Package behaviour holds the library's tests from the outside: providers written against the public
// API, run under the real CLIs (the tests named TestCLI) or called as a tfprotov6.ProviderServer.
package behaviour
