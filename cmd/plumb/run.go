package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
	"github.com/urfave/cli/v3"

	"github.com/plumb-tf/plumb/internal/command"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
)

var exitCodes = map[command.Outcome]int{command.Succeeded: 0, command.Failed: 1, command.FoundChanges: 2}

// invocation is one command line, as it is parsed and run.
type invocation struct {
	env     command.Env
	options command.Options
	outcome command.Outcome
}

// run returns the exit code.
func run(ctx context.Context, env command.Env, args []string) int {
	in := &invocation{env: env}
	root := in.root()
	if len(args) > 0 && slices.Contains([]string{"-v", "-version", "--version"}, args[0]) {
		args = append([]string{"version"}, args[1:]...)
	}
	args, err := in.withEnvironment(root, args)
	in.options.NoColor = slices.Contains(args, "-no-color") // also for an error in an earlier flag
	if err == nil {
		err = root.Run(ctx, append([]string{root.Name}, args...))
	}
	if err != nil {
		in.refuse("Failed to parse command-line flags", "%s", err)
	}
	return exitCodes[in.outcome]
}

func (in *invocation) refuse(summary, format string, args ...any) {
	in.outcome = command.Refuse(in.env, in.options, summary, fmt.Sprintf(format, args...))
}

// withEnvironment puts the words of TF_CLI_ARGS and TF_CLI_ARGS_name after the command's name,
// where the flags that were typed override them.
func (in *invocation) withEnvironment(root *cli.Command, args []string) ([]string, error) {
	end, name, current := 0, "TF_CLI_ARGS", root
	for end < len(args) && len(current.Commands) > 0 {
		word := args[end]
		if end++; word == "-chdir" || word == "--chdir" {
			end++
		} else if !strings.HasPrefix(word, "-") {
			if current, name = current.Command(word), name+"_"+word; current == nil {
				return args, nil
			}
		}
	}
	if len(current.Commands) > 0 {
		return args, nil
	}
	for _, variable := range []string{"TF_CLI_ARGS", name} {
		words, err := shellwords.Parse(in.env.Getenv(variable))
		if err != nil {
			return args, fmt.Errorf("%s cannot be split into words: %w. Check its quotes", variable, err)
		}
		args = slices.Insert(slices.Clone(args), end, words...)
	}
	return args, nil
}

// leaf completes a command that takes from least to most arguments.
func (in *invocation) leaf(what command.Command, least, most int, c *cli.Command, flags ...[]cli.Flag) *cli.Command {
	c.Flags = append(slices.Concat(flags...), boolean("no-color", &in.options.NoColor, "write no colour"))
	slices.SortFunc(c.Flags, func(a, b cli.Flag) int { return strings.Compare(a.Names()[0], b.Names()[0]) })
	c.Action = func(ctx context.Context, c *cli.Command) error {
		switch {
		case c.NArg() > most && most == 0:
			in.refuse("Too many command line arguments", "%q takes none. For another directory, run: plumb -chdir=DIR %s", c.FullName(), strings.Join(c.Path()[1:], " "))
		case c.NArg() > most:
			in.refuse("Too many command line arguments", "Usage: %s", usage(c))
		case c.NArg() < least:
			in.refuse("Required argument missing", "Usage: %s", usage(c))
		default:
			in.outcome = command.Run(ctx, in.env, what, in.options, c.Args().Slice()...)
		}
		return nil
	}
	return in.common(c)
}

// group completes a command that only holds others. Terraform has the absent ones too.
func (in *invocation) group(c *cli.Command, absent map[string]string) *cli.Command {
	c.StopOnNthArg = new(1)
	c.Action = func(_ context.Context, c *cli.Command) error {
		name := c.Args().First()
		full := strings.Join(append(c.Path()[1:], name), " ")
		if instead, known := absent[name]; known {
			in.refuse("Unsupported command", "Plumb has no %q command. %s", full, instead)
		} else if name != "" {
			var names []string
			for _, sub := range c.Commands {
				names = append(names, sub.Name)
			}
			in.refuse("Unknown command", "Plumb has no command named %q.%s\n\nTo see the commands, run: %s -help", full, suggest.Closest(name, names), c.FullName())
		} else {
			in.outcome = command.Failed
			help(in.env.Stderr, c)
		}
		return nil
	}
	return in.common(c)
}

// common gives a command its own help flag, as the library's help spells flags with two dashes.
func (in *invocation) common(c *cli.Command) *cli.Command {
	action, wanted := c.Action, false
	c.HideHelp = true
	c.Flags = append(c.Flags, hidden(boolean("help", &wanted, ""), "h"))
	c.Action = func(ctx context.Context, c *cli.Command) error {
		if wanted {
			help(in.env.Stdout, c)
			return nil
		}
		return action(ctx, c)
	}
	c.OnUsageError = func(_ context.Context, c *cli.Command, err error, _ bool) error {
		if strings.HasSuffix(err.Error(), "not defined: -chdir") {
			return fmt.Errorf("-chdir goes before the command, as in: plumb -chdir=DIR %s", strings.Join(c.Path()[1:], " "))
		}
		return fmt.Errorf("%w\n\nTo see the flags, run: %s -help", err, c.FullName())
	}
	return c
}
