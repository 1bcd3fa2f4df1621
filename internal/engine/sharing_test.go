package engine_test

import (
	"testing"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// Each of these would be refused for its steps if every instance or element read the whole collection.
func TestALargeCollectionIsReadOnce(t *testing.T) {
	testenv.Slow(t)
	const all = `locals { all = split("", format("%200000s", "")) }` + "\n"
	const module = "module \"m\" {\nsource = \"./m\"\ncount = 3000\nall = local.all\nname = count.index\n}\n" +
		"-- m/main.tf --\nvariable \"name\" {}\n"
	for name, source := range map[string]string{
		"loop":      `locals { a = [for i in range(1000) : contains(local.all, "n${i}")] }`,
		"groups":    `locals { a = [for item in [for i in range(1000) : { group = i % 2 }] : contains([local.all, local.all][item.group], "n")] }`,
		"instances": block("count = 3000\nname = contains(local.all, \"n${count.index}\")"),
		"resource": "resource \"terraform_data\" \"all\" { input = local.all }\n" +
			block("count = 3000\nname = contains(terraform_data.all.input, \"n${count.index}\")"),
		"modules": module + "variable \"all\" {}\nlocals {\ncopy = reverse(var.all)\na = contains(local.copy, \"n${var.name}\")\n}",
		"validation": module +
			"variable \"all\" {\nvalidation {\ncondition = !contains(var.all, \"n${var.name}\")\nerror_message = \"x\"\n}\n}",
	} {
		t.Run(name, func(t *testing.T) { newWorld(t).plan(all + source) })
	}
}

func TestInstancesKeepTheirOwnCollections(t *testing.T) {
	w := newWorld(t)
	w.apply(`module "outer" {
		source = "./outer"
		count = 2
		all = range(count.index, count.index + 40)
	}
	output "sums" {
		value = 0
		precondition {
			condition = jsonencode(module.outer[*].sums) == "[[[780,780],[780,820]],[[820,820],[820,860]]]"
			error_message = jsonencode(module.outer[*].sums)
		}
	}
-- outer/main.tf --
	variable "all" {}
	module "inner" {
		source = "../inner"
		count = 2
		shared = var.all
		own = [for n in var.all : n + count.index]
	}
	output "sums" { value = module.inner[*].sums }
-- inner/main.tf --
	variable "shared" {}
	variable "own" {}
	locals {
		shared = reverse(var.shared)
		own = reverse(var.own)
	}
	output "sums" { value = [sum(local.shared), sum(local.own)] }`)
}
