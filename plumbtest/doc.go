// Package plumbtest tests a Terraform provider from go test, in milliseconds a step. The provider may
// be written with Plumb, terraform-plugin-framework or SDKv2, or be an executable.
//
// A test makes a [Workspace] and takes steps in it: [Workspace.Apply], [Workspace.Plan],
// [Workspace.Import], [Workspace.Destroy] and [Workspace.Call]. Options such as [Creates], [Equal] and
// [Error] say what a step must do, and the first step that does otherwise ends the test. Between
// steps, plain Go code changes or inspects the remote side. [Scripts] reads the same steps from files,
// and [Check] looks for faults unaided.
//
// Without being asked, a workspace checks that the plan after each apply is empty, tries each
// configuration with its values unknown until apply, looks for write-only values in plans and states,
// judges upgrades without a refresh, destroys what is left when the test ends, and checks that deleted
// objects are gone.
//
// Steps run in the test's process, on Plumb's engine. If PLUMBTEST_CLI is terraform, tofu or the path
// of either, they run through that program.
//
// # Expressions
//
// [Equal], [Planned], [Null], [Unknown] and [Get] take an expression in Terraform's language, with its
// functions and the providers'. It names objects by their addresses, the root module's ephemeral
// resources among them, outputs as output.NAME, and identities as identity.ADDRESS:
//
//	edge_policy.logs[0].name
//	length(module.site.edge_site.www.headers)
//	data.edge_policy.found.id == output.id
//	ephemeral.edge_token.admin.scopes
//	identity.edge_policy.logs[0].name
//
// Go values stand for Terraform's as encoding/json would write them.
package plumbtest
