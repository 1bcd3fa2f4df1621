// Package engine runs Terraform's lifecycle over a configuration: validate, plan and apply.
package engine
