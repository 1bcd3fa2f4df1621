package main

import (
	"errors"
	"strconv"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/plumb-tf/plumb/internal/command"
)

func (in *invocation) checkCommand() *cli.Command {
	o := &in.options.Check
	return in.leaf(command.Check, 1, 1, about("check", "PROVIDER", "Look for faults in a provider, given as a binary or a Go package"), in.json("the report as JSON"), flags(
		boolean("sarif", &o.SARIF, "write the report as SARIF"),
		list("type", &o.Types, `=GLOB: check only these types; "provider" is the provider block, and data., ephemeral. or function. before GLOB selects a kind`),
		text("examples", &o.Examples, "=DIR: start from the configurations in this repository or directory of examples; with -live, the provider's own by default"),
		text("out", &o.Out, "=DIR: write the reproducers here; plumb-findings by default"),
		text("source", &o.Source, "=ADDRESS: the provider's address in the reproducers"),
		text("baseline", &o.Baseline, "=FILE: accept the findings that this file lists"),
		boolean("update-baseline", &o.UpdateBaseline, "accept all findings, and write them to the -baseline file"),
		flag("timeout", "=DURATION: wait this long for a validation, and twice that for the schema; 20s by default", setter{set: func(text string) (err error) {
			if o.Timeout, err = time.ParseDuration(text); err != nil || o.Timeout <= 0 {
				return errors.New("it is a duration, such as 30s")
			}
			return nil
		}}),
		boolean("live", &o.Live, "also call functions and run lifecycles, which creates real objects"),
		boolean("auto-approve", &in.options.AutoApprove, "do not ask before -live"),
		text("budget", &o.Budget, "=LIMIT: -live's lifecycles for each type, or a time for all, such as 10m; by default 500 or 45s for each"),
		list("take-over", &o.TakeOver, "=TYPE: let -live change and destroy an existing object of this resource type, such as settings"),
		text("config", &o.Config, "=FILE: give -live a provider block, examples and values, and arguments to pin or exclude"),
		boolean("skip-offline", &o.SkipOffline, "with -live, do not first look for faults in validation"),
		flag("seed", "=N: choose which variations -live tries", setter{set: func(text string) (err error) {
			o.Seeded = true
			if o.Seed, err = strconv.ParseUint(text, 10, 64); err != nil {
				return errors.New("it is a whole number, such as 1")
			}
			return nil
		}})))
}
