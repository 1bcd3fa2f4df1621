package main

import (
	"github.com/urfave/cli/v3"

	"github.com/plumb-tf/plumb/internal/command"
)

func (in *invocation) newCommand() *cli.Command {
	o := &in.options.New
	return in.leaf(command.New, 1, 1, about("new", "NAME", "Write a new provider in terraform-provider-NAME"), flags(
		text("from", &o.From, "=PROVIDER: write the models of this provider's schema, in place of a sample resource"),
		text("openapi", &o.OpenAPI, "=FILE: generate the provider from this OpenAPI document"),
		text("plumb", &o.Plumb, "=DIR: require this clone of Plumb, in place of this program's version")))
}

func (in *invocation) generateCommand() *cli.Command {
	o := &in.options.Generate
	return in.leaf(command.Generate, 0, 0, about("generate", "", "Rewrite a provider's generated files from its OpenAPI document and plumb.hcl"), flags(
		boolean("check", &o.Check, "write nothing, and exit with 2 if a generated file is stale, missing or left over"),
		boolean("allow-breaking", &o.AllowBreaking, "make the changes even if plumb diff calls one breaking")))
}

func (in *invocation) docsCommand() *cli.Command {
	o := &in.options.Docs
	return in.leaf(command.Docs, 0, 1, about("docs", "[PROVIDER]", "Write a provider's pages for the registries"), flags(
		boolean("check", &o.Check, "write nothing, and exit with 2 if a page is stale, missing or left over"),
		text("examples", &o.Examples, "=DIR: quote the examples here; examples by default"),
		text("out", &o.Out, "=DIR: write the pages here; docs by default")))
}

func (in *invocation) diffCommand() *cli.Command {
	return in.leaf(command.Diff, 2, 2, about("diff", "OLD NEW", "List the changes between two providers' schemas, and exit with 2 if any is breaking"),
		in.json("the changes as JSON"))
}
