// Package verdicts holds the verdicts of plumb diff to what Terraform and OpenTofu do when a provider's
// schema changes, for providers on Plumb, terraform-plugin-framework and SDKv2.
package verdicts
