package config

import (
	"fmt"
	"testing"

	"github.com/hashicorp/hcl/v2/ext/dynblock"
	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

func TestOverrides(t *testing.T) {
	config := mustLoad(t, `
terraform {
  backend "s3" {}
}
variable "v" {
  default     = "5"
  description = "Kept."
  sensitive   = true
}
locals {
  a = 1
  b = 1
}
output "o" {
  value     = 1
  sensitive = true
}
module "m" {
  source = "hashicorp/consul/aws"
  x      = 1
  y      = 1
}
resource "thing" "t" {
  for_each = {}
  kept     = 1
  changed  = 1
  rule { n = 1 }
  dynamic "route" {
    for_each = [1]
    content { n = 1 }
  }
  tag { n = 1 }
  _ { count = 1 }
  lifecycle {
    create_before_destroy = true
    prevent_destroy       = true
    ignore_changes        = [kept]
  }
  provisioner "local-exec" { command = "a" }
  provisioner "local-exec" { command = "b" }
}
-- a_override.tf --
terraform {
  backend "local" { path = "my.tfstate" }
}
variable "v" {
  type      = number
  sensitive = false
}
locals { b = 2 }
output "o" { value = 2 }
module "m" {
  source = "./m"
  y      = 2
}
resource "thing" "t" {
  count   = 2
  changed = 2
  dynamic "rule" {
    for_each = [2, 3]
    content { n = rule.value }
  }
  route { n = 2 }
  lifecycle { prevent_destroy = false }
  provisioner "local-exec" {
    command    = "c"
    when       = destroy
    on_failure = continue
  }
}
-- override.tf.json --
{"resource": {"thing": {"t": {"changed": 3}}}}
-- m/main.tf --
variable "x" {}
variable "y" {}
`)
	root := config.Root
	v, call := root.Variables["v"], root.Calls["m"]
	r := root.Resources[addr.Resource{Type: "thing", Name: "t"}]
	equal(t, "state path", config.StatePath, "my.tfstate")
	equal(t, "variable", fmt.Sprint(asJSON(v.Default), v.Description, v.Sensitive, v.Range.Filename), "5Kept.falsemain.tf")
	equal(t, "locals", evaluated(root.Locals["a"].Expr)+evaluated(root.Locals["b"].Expr), "12")
	equal(t, "output", fmt.Sprint(evaluated(root.Outputs["o"].Expr), root.Outputs["o"].Sensitive), "2true")
	equal(t, "arguments", evaluated(call.Arguments["x"].Expr)+evaluated(call.Arguments["y"].Expr), "12")
	equal(t, "lifecycle", []bool{r.CreateBeforeDestroy, r.PreventDestroy, len(r.IgnoreChanges) == 1}, []bool{true, false, true})
	equal(t, "repetition", []bool{r.Count != nil, r.ForEach != nil}, []bool{true, false})
	equal(t, "provisioners", []bool{len(r.Provisioners) == 1, r.Provisioners[0].AtDestroy, r.Provisioners[0].ContinueOnFailure}, []bool{true, true, true})

	spec := hcldec.ObjectSpec{}
	for _, name := range []string{"kept", "changed", "count"} {
		spec[name] = &hcldec.AttrSpec{Name: name, Type: cty.Number, Required: true}
	}
	for _, name := range []string{"rule", "route", "tag"} {
		spec[name] = &hcldec.BlockListSpec{TypeName: name, Nested: &hcldec.AttrSpec{Name: "n", Type: cty.Number}}
	}
	body, diags := hcldec.Decode(dynblock.Expand(r.Body, nil), spec, nil)
	equal(t, "body", summarize(diags)+asJSON(body), `{"changed":3,"count":1,"kept":1,"route":[2],"rule":[2,3],"tag":[1]}`)
}
