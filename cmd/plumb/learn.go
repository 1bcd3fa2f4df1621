package main

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/urfave/cli/v3"

	"github.com/plumb-tf/plumb/internal/command"
	"github.com/plumb-tf/plumb/internal/learn"
)

func (in *invocation) learnCommand() *cli.Command {
	o := &in.options.Learn
	return in.leaf(command.Learn, 0, 0, about("learn", "", "Find out what a real server does, and verify a generated provider against it"), in.json("the verdicts as JSON"), flags(
		boolean("auto-approve", &in.options.AutoApprove, "do not ask before it creates objects"),
		list("type", &o.Types, "=GLOB: learn only these resource types, and keep what is known of the others"),
		flag("budget", fmt.Sprintf("=N: the live check's lifecycles for each type; %d by default", learn.DefaultBudget), positive(&o.Budget, "it is a number of lifecycles, such as 100")),
		flag("parallelism", fmt.Sprintf("=N: verify at most N types at once; %d by default", learn.DefaultParallelism), positive(&o.Parallelism, "it is a number of types, such as 1"))))
}

func positive(n *int, advice string) setter {
	return setter{set: func(text string) (err error) {
		if *n, err = strconv.Atoi(text); err != nil || *n < 1 {
			return errors.New(advice)
		}
		return nil
	}}
}
