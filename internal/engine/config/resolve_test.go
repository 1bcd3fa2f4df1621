package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

const providerTree = `
provider "null" {}
provider "null" { alias = "west" }
resource "null_resource" "plain" {}
resource "null_resource" "west" { provider = null.west }
module "inherits" { source = "./renames" }
module "passed" {
  source    = "./renames"
  providers = { nothing = null.west }
}
module "aliased" {
  source    = "./aliases"
  providers = { null.a = null.west, null.b = null }
}
module "own" { source = "./own" }
module "proxy" {
  source    = "./own"
  providers = { null = null.west }
}
-- renames/main.tf --
terraform {
  required_providers {
    nothing = { source = "hashicorp/null" }
  }
}
resource "null_resource" "r" { provider = nothing }
module "leaf" { source = "../leaf" }
-- aliases/main.tf --
terraform {
  required_providers {
    null = { configuration_aliases = [null.a, null.b] }
  }
}
resource "null_resource" "b" { provider = null.b }
resource "null_resource" "plain" {}
module "leaf" {
  source    = "../leaf"
  providers = { null = null.a }
}
-- own/main.tf --
provider "null" {}
module "leaf" { source = "../leaf" }
-- leaf/main.tf --
resource "null_resource" "r" {}
resource "terraform_data" "r" {}
`

const nullProvider = `provider["registry.terraform.io/hashicorp/null"]`

func resolvedProviders(config *Config) map[string]string {
	resolved := map[string]string{}
	for _, module := range config.Modules {
		for _, resource := range module.Resources {
			resolved[resource.Addr.String()] = resource.Provider.String()
		}
	}
	return resolved
}

func TestProviderResolution(t *testing.T) {
	config := mustLoad(t, providerTree)
	resolved := resolvedProviders(config)
	for resource, want := range map[string]string{
		"null_resource.plain":                        nullProvider,
		"null_resource.west":                         nullProvider + ".west",
		"module.inherits.null_resource.r":            nullProvider,
		"module.passed.module.leaf.null_resource.r":  nullProvider + ".west",
		"module.passed.module.leaf.terraform_data.r": `provider["terraform.io/builtin/terraform"]`,
		"module.aliased.null_resource.b":             nullProvider,
		"module.aliased.module.leaf.null_resource.r": nullProvider + ".west",
		"module.own.module.leaf.null_resource.r":     "module.own." + nullProvider,
		"module.proxy.module.leaf.null_resource.r":   nullProvider + ".west",
	} {
		equal(t, resource, resolved[resource], want)
	}
	equal(t, "blocks of module.own", len(config.Modules["module.own"].Providers), 1)
	equal(t, "blocks of module.proxy", len(config.Modules["module.proxy"].Providers), 0)

	undeclared := mustLoad(t, `
provider "null" { alias = "a" }
module "m" { source = "./m" }
-- m/main.tf --
resource "null_resource" "r" { provider = null.a }
`)
	equal(t, "an undeclared alias", resolvedProviders(undeclared)["module.m.null_resource.r"], "module.m."+nullProvider+".a")
}

func TestCLIProviderResolution(t *testing.T) {
	dir := writeFiles(t, unpack(providerTree))
	for _, args := range [][]string{{"init", "-plugin-dir=" + testenv.Mirror(t)}, {"apply", "-auto-approve"}} {
		if diags := terraform(t, dir, args...); diags.HasErrors() {
			t.Fatal(diags)
		}
	}
	text, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	if err != nil {
		t.Fatal(err)
	}
	var state struct {
		Resources []struct{ Module, Type, Name, Provider string }
	}
	if err := json.Unmarshal(text, &state); err != nil {
		t.Fatal(err)
	}
	want := map[string]string{}
	for _, r := range state.Resources {
		want[addr.Module(r.Module).Prefix()+r.Type+"."+r.Name] = r.Provider
	}
	equal(t, "providers", resolvedProviders(mustLoad(t, providerTree)), want)
}

func TestRequirements(t *testing.T) {
	config := mustLoad(t, `
terraform {
  required_providers {
    edge = { source = "registry.opentofu.org/acme/edge", version = ">= 1.0" }
    time = "1.0"
  }
}
provider "tls" { version = "4.3.0" }
data "local_file" "f" {}
module "a" { source = "./m" }
module "b" { source = "./m" }
-- override.tf --
terraform {
  required_providers {
    time = { source = "time" }
  }
}
-- m/main.tf --
terraform {
  required_providers {
    other = { source = "acme/edge", version = "< 2.0" }
  }
}
`)
	got := map[string]string{}
	for provider, versions := range config.Requirements() {
		got[provider.ForDisplay()] = versions.String()
	}
	equal(t, "requirements", got, map[string]string{"acme/edge": "< 2.0,>= 1.0", "hashicorp/time": "", "hashicorp/tls": "4.3.0", "hashicorp/local": ""})
	equal(t, "declared", []bool{config.Root.Requirements["time"].Declared, config.Root.Requirements["local"].Declared}, []bool{true, false})
}
