package main

import (
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/plumb-tf/plumb/internal/command"
)

const (
	many        = 1 << 30
	useTheirs   = "Use Terraform's or OpenTofu's, which works on the same files."
	useProvider = "Plumb downloads nothing: use Terraform's or OpenTofu's, or pass -provider NAME=PATH."
)

func about(name, arguments, usage string, commands ...*cli.Command) *cli.Command {
	return &cli.Command{Name: name, ArgsUsage: arguments, Usage: usage, Commands: commands}
}

func (in *invocation) root() *cli.Command {
	o := &in.options
	log := func() []cli.Flag { return in.json("a log of JSON lines") }
	approval := func() []cli.Flag { return flags(boolean("auto-approve", &o.AutoApprove, "do not ask for approval")) }
	marking := func() []cli.Flag {
		return slices.Concat(in.editing(), flags(boolean("allow-missing", &o.AllowMissing, "succeed even if there is no such instance")))
	}
	root := about("plumb", "", "Validate, plan and apply Terraform configurations",
		in.leaf(command.Init, 0, 0, about("init", "", "Install the providers, from directories on this machine"),
			in.providers(), in.variables(), in.input(), in.locking(), log(), flags(
				list("plugin-dir", &o.PluginDirs, "=DIR: take providers only from this mirror"),
				boolean("upgrade", &o.Upgrade, "choose the newest allowed versions, whatever was chosen before"),
				negated("backend", &o.NoBackend, "do not look at the state"),
				moot("get"), moot("reconfigure"),
				unsupported("backend-config", `Write the path in a backend "local" block.`),
				unsupported("migrate-state", useTheirs), unsupported("from-module", useTheirs))),
		in.leaf(command.Validate, 0, 0, about("validate", "", "Check the configuration"), in.providers(), in.variables(), in.json("the result as JSON"), flags(moot("no-tests"))),
		in.leaf(command.Plan, 0, 0, about("plan", "", "Show what an apply would do"), in.planning(), in.state(), in.locking(), log(), flags(
			text("out", &o.Out, "=FILE: save the plan, for apply"),
			boolean("detailed-exitcode", &o.DetailedExitCode, "exit with 2 if there are changes"),
			unsupported("generate-config-out", useTheirs))),
		in.leaf(command.Apply, 0, 1, about("apply", "[PLAN]", "Make the changes, or those of a saved plan"), in.planning(), in.editing(), approval(), log()),
		in.leaf(command.Destroy, 0, 1, about("destroy", "", "Destroy all that the state holds"), in.destroying(), in.editing(), approval(), log()),
		in.leaf(command.Refresh, 0, 0, about("refresh", "", "Update the state from the remote objects"), in.targeting(), in.editing(), log()),
		in.leaf(command.Explain, 1, 1, about("explain", "ADDRESS[.ATTRIBUTE]", "Trace why a value is unknown, or why an object is replaced"), in.planning(), in.state(), in.locking()),
		in.leaf(command.Show, 0, 1, about("show", "[FILE]", "Show the state, or a saved plan or state file"), in.providers(), in.json("JSON, with sensitive values")),
		in.leaf(command.Output, 0, 1, about("output", "[NAME]", "Show the outputs, or one of them"), in.state(), in.json("JSON, with sensitive values"),
			flags(boolean("raw", &o.Raw, "write a string, number or bool bare"))),
		in.leaf(command.Console, 0, 0, about("console", "", "Evaluate expressions against the state"), in.providers(), in.variables(), in.state()),
		in.leaf(command.Graph, 0, 0, about("graph", "", "Write the dependencies in the DOT language"), in.providers(), in.variables(), flags(
			text("type", &o.GraphType, "=plan: show variables, locals, outputs and providers too"),
			boolean("draw-cycles", &o.DrawCycles, "colour the cycles rather than refuse them"))),
		in.leaf(command.Import, 2, 2, about("import", "ADDRESS ID", "Put an existing object into the state"), in.running(), in.editing()),
		in.leaf(command.Taint, 1, 1, about("taint", "ADDRESS", "Mark an object for replacement"), marking()),
		in.leaf(command.Untaint, 1, 1, about("untaint", "ADDRESS", "Take the mark of taint off an object"), marking()),
		in.newCommand(),
		in.generateCommand(),
		in.learnCommand(),
		in.checkCommand(),
		in.docsCommand(),
		in.diffCommand(),
		in.leaf(command.Notices, 0, 1, about("notices", "[PACKAGE]", "Write the licences of what a Go program links to THIRD_PARTY_NOTICES.txt")),
		in.stateCommands(),
		in.workspaceCommands(),
		in.group(about("providers", "", "Describe the providers",
			in.leaf(command.ProvidersSchema, 0, 0, about("schema", "", "Write the providers' schemas"), in.providers(), in.json("JSON; required")),
		), map[string]string{"lock": useProvider, "mirror": useProvider}),
		in.leaf(command.Version, 0, 0, about("version", "", "Show the version"), in.json("JSON")),
	)
	root.Flags = flags(text("chdir", &o.Chdir, "=DIR: work in this directory; goes before the command"))
	root.Reader, root.Writer, root.ErrWriter = in.env.Stdin, in.env.Stdout, in.env.Stderr
	root.ExitErrHandler = func(context.Context, *cli.Command, error) {} // the default one exits the process
	return in.group(root, map[string]string{
		"fmt": useTheirs, "test": useTheirs, "login": useTheirs, "logout": useTheirs, "metadata": useTheirs,
		"modules": useTheirs, "query": useTheirs, "stacks": useTheirs,
		"get":          "Local modules need no installing, and remote ones are Terraform's and OpenTofu's job.",
		"force-unlock": "A lock ends with the process that holds it, so there is never one to break.",
		"env":          `Use "plumb workspace".`,
	})
}

func (in *invocation) stateCommands() *cli.Command {
	o := &in.options
	surgery := func() []cli.Flag {
		return slices.Concat(in.editing(), flags(boolean("dry-run", &o.DryRun, "only say what would be done")))
	}
	return in.group(about("state", "", "Read and edit the state",
		in.leaf(command.StateList, 0, many, about("list", "[ADDRESS...]", "List the instances"), in.state(),
			flags(text("id", &o.ID, "=ID: list only the instances with this id"))),
		in.leaf(command.StateShow, 1, 1, about("show", "ADDRESS", "Show one object"), in.state(), in.providers()),
		in.leaf(command.StateMove, 2, 2, about("mv", "FROM TO", "Give a module, resource or instance a new address"), surgery(), flags(
			text("state-out", &o.StateOut, "=FILE: move into this state file"),
			text("backup-out", &o.BackupOut, "=FILE: keep the previous content of -state-out here"))),
		in.leaf(command.StateRemove, 1, many, about("rm", "ADDRESS...", "Forget instances without destroying them"), surgery()),
		in.leaf(command.StatePull, 0, 0, about("pull", "", "Write the state as its file holds it"), in.state()),
	), map[string]string{"push": useTheirs, "replace-provider": useTheirs, "identities": useTheirs})
}

func (in *invocation) workspaceCommands() *cli.Command {
	o := &in.options
	return in.group(about("workspace", "", "Keep several states for one configuration",
		in.leaf(command.WorkspaceNew, 1, 1, about("new", "NAME", "Create and select a workspace"), in.locking(),
			flags(text("state", &o.State, "=FILE: start from a copy of this state file"))),
		in.leaf(command.WorkspaceSelect, 1, 1, about("select", "NAME", "Select a workspace"),
			flags(boolean("or-create", &o.OrCreate, "create the workspace if need be"))),
		in.leaf(command.WorkspaceList, 0, 0, about("list", "", "List the workspaces")),
		in.leaf(command.WorkspaceShow, 0, 0, about("show", "", "Show the selected workspace")),
		in.leaf(command.WorkspaceDelete, 1, 1, about("delete", "NAME", "Delete a workspace"), in.locking(),
			flags(boolean("force", &o.Force, "delete a workspace even if it manages objects, which are then forgotten"))),
	), nil)
}
