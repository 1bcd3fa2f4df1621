package main

import (
	"errors"
	"slices"
	"strconv"

	"time"

	"github.com/urfave/cli/v3"

	"github.com/plumb-tf/plumb/internal/engine/inputs"
)

// setter hands each occurrence of a flag, whole and in order, to a function.
type setter struct {
	set     func(string) error
	boolean bool
}

func (s setter) Set(text string) error { return s.set(text) }
func (s setter) IsBoolFlag() bool      { return s.boolean }
func (setter) String() string          { return "" }
func (setter) Get() any                { return nil }

func flag(name, usage string, value setter) cli.Flag {
	return &cli.GenericFlag{Name: name, Usage: usage, Local: true, Value: value}
}

func truth(name, usage string, set func(bool)) cli.Flag {
	return flag(name, usage, setter{boolean: true, set: func(text string) error {
		on, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("it is true or false")
		}
		set(on)
		return nil
	}})
}

func boolean(name string, to *bool, usage string) cli.Flag {
	return truth(name, usage, func(on bool) { *to = on })
}

// negated is a flag that is true unless it is given as false.
func negated(name string, to *bool, usage string) cli.Flag {
	return truth(name, "=false: "+usage, func(on bool) { *to = !on })
}

func each(name, usage string, set func(string)) cli.Flag {
	return flag(name, usage, setter{set: func(text string) error { set(text); return nil }})
}

func text(name string, to *string, usage string) cli.Flag {
	return each(name, usage, func(value string) { *to = value })
}

func list(name string, to *[]string, usage string) cli.Flag {
	return each(name, usage+"; may be repeated", func(value string) { *to = append(*to, value) })
}

// moot is a flag of Terraform's that scripts pass, and that has nothing to change here.
func moot(name string) cli.Flag { return truth(name, "accepted, and has no effect", func(bool) {}) }

// unsupported is a flag of Terraform's that would be wrong to ignore.
func unsupported(name, instead string) cli.Flag {
	refuse := setter{boolean: true, set: func(string) error { return errors.New("Plumb does not support it. " + instead) }}
	return hidden(flag(name, "", refuse))
}

func hidden(f cli.Flag, aliases ...string) cli.Flag {
	generic := f.(*cli.GenericFlag)
	generic.Hidden, generic.Aliases = true, aliases
	return generic
}

func flags(all ...cli.Flag) []cli.Flag { return all }

func (in *invocation) json(what string) []cli.Flag {
	return flags(boolean("json", &in.options.JSON, "write "+what))
}

func (in *invocation) providers() []cli.Flag {
	return flags(list("provider", &in.options.Providers, " NAME=PATH: use this binary or Go package as the provider NAME, with no init"))
}

func (in *invocation) variables() []cli.Flag {
	add := func(file bool) func(string) {
		return func(value string) {
			in.options.Variables = append(in.options.Variables, inputs.Flag{File: file, Text: value})
		}
	}
	return flags(
		each("var", " NAME=VALUE: set a variable; may be repeated", add(false)),
		each("var-file", "=FILE: set variables from a file; may be repeated", add(true)))
}

func (in *invocation) state() []cli.Flag {
	return flags(text("state", &in.options.State, "=FILE: use this state file in place of the workspace's"))
}

func (in *invocation) locking() []cli.Flag {
	return flags(
		negated("lock", &in.options.NoLock, "do not lock the state"),
		flag("lock-timeout", "=DURATION: wait this long for the lock, such as 30s", setter{set: func(text string) (err error) {
			in.options.LockTimeout, err = time.ParseDuration(text)
			return err
		}}))
}

// editing is the flags of a command that writes the state.
func (in *invocation) editing() []cli.Flag {
	return slices.Concat(in.state(), in.locking(), flags(text("backup", &in.options.Backup, `=FILE: keep the previous state here; "-" for nowhere`)))
}

func (in *invocation) input() []cli.Flag {
	return flags(negated("input", &in.options.NoInput, "ask no questions"))
}

// running is the flags of a command that has providers work.
func (in *invocation) running() []cli.Flag {
	return slices.Concat(in.providers(), in.variables(), in.input(), flags(
		boolean("compact-warnings", &in.options.CompactWarnings, "show only the summaries of warnings"),
		flag("parallelism", "=N: run at most N operations at once; 10 by default", setter{set: func(text string) (err error) {
			if in.options.Parallelism, err = strconv.Atoi(text); err != nil || in.options.Parallelism < 0 {
				return errors.New("it is a whole number, such as 10")
			}
			return nil
		}})))
}

func (in *invocation) targeting() []cli.Flag {
	return slices.Concat(in.running(), flags(
		list("target", &in.options.Targets, "=ADDRESS: consider only this, and what it depends on")))
}

func (in *invocation) destroying() []cli.Flag {
	return append(in.targeting(), negated("refresh", &in.options.NoRefresh, "do not read the remote objects first"))
}

func (in *invocation) planning() []cli.Flag {
	return slices.Concat(in.destroying(), flags(
		list("replace", &in.options.Replace, "=ADDRESS: replace this instance even if nothing requires it"),
		boolean("destroy", &in.options.Destroy, "plan to destroy everything"),
		boolean("refresh-only", &in.options.RefreshOnly, "plan only to bring the state up to date")))
}
