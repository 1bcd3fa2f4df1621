package example

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/rules"
	"github.com/plumb-tf/plumb/internal/check/source"
	"github.com/plumb-tf/plumb/internal/check/values"
	"github.com/plumb-tf/plumb/internal/engine/config"
	"github.com/plumb-tf/plumb/internal/engine/suggest"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/workspace"
)

// settings is the file that the user names with -config. Unlike the repository, it is trusted.
type settings struct {
	declared []source.Declaration // provider blocks, variables, locals and examples
	types    map[finding.Subject]typeSettings
	text     string // without comments; the hosts and paths in it are allowed
	hosts    hostSet
	paths    []string
}

// typeSettings is a block such as type "x_thing" { pin = ["size"] }.
type typeSettings struct {
	values       [][2]string // arguments, and their expressions
	pin, exclude []string    // paths, such as rule.port
	skip         bool
}

func readFile(path string) ([]source.Declaration, error) {
	text, err := config.ReadFile(path)
	if err != nil {
		return nil, err
	}
	declared, diags := source.Parse(path, 1, string(text))
	if diags.HasErrors() {
		return nil, errors.New(workspace.Describe(diags))
	}
	if stray := source.Attributes(source.Body(string(text))); len(stray) > 0 {
		return nil, fmt.Errorf("%s:%d: %s must be inside a block", path, stray[0].Range().Start.Line, stray[0].Name)
	}
	return declared, nil
}

var settingsBlocks = map[string]int{"provider": 1, "variable": 1, "locals": 0, "resource": 2, "data": 2, "ephemeral": 2, "type": 1, "allow": 0, "terraform": 0, "output": 1}

func (c *Catalog) readSettings() error {
	c.settings.types, c.settings.hosts = map[finding.Subject]typeSettings{}, hostSet{}
	if c.job.Config == "" {
		return nil
	}
	declared, err := readFile(c.job.Config)
	for _, d := range declared {
		c.settings.text += withoutComments(d.Text) + "\n"
		switch labels, known := settingsBlocks[d.Type]; {
		case !known || len(d.Labels) != labels:
			err = errors.Join(err, fmt.Errorf(`%s: this is none of the blocks provider "NAME", variable "NAME", locals, resource "TYPE" "NAME", data, ephemeral, type "TYPE" and allow`, d.Place()))
		case d.Type == "type":
			err = errors.Join(err, c.readType(d))
		case d.Type == "allow":
			var allowed struct {
				Hosts []string `hcl:"hosts,optional"`
				Paths []string `hcl:"paths,optional"`
			}
			err = errors.Join(err, decode(d, &allowed))
			c.settings.paths = append(c.settings.paths, allowed.Paths...)
		default:
			c.settings.declared = append(c.settings.declared, d)
		}
	}
	c.settings.hosts.add(c.settings.text)
	if err != nil {
		return fmt.Errorf("cannot use the -config file: %w", err)
	}
	return nil
}

func decode(d source.Declaration, into any) error {
	if diags := gohcl.DecodeBody(d.Body, nil, into); diags.HasErrors() {
		return errors.New(workspace.Describe(diags))
	}
	return nil
}

func (c *Catalog) readType(d source.Declaration) error {
	var names []string
	subjects := job.Job{Subjects: job.Subjects(c.job.Schema)}.Only(finding.Resource, finding.Ephemeral).Subjects
	for _, subject := range subjects {
		names = append(names, subject.String())
	}
	at := slices.Index(names, d.Labels[0])
	if at < 0 {
		return fmt.Errorf("%s: the provider has no resource type %s.%s", d.Place(), d.Labels[0], suggest.Closest(d.Labels[0], names))
	}
	var block struct {
		Values  hcl.Expression `hcl:"values,optional"`
		Pin     []string       `hcl:"pin,optional"`
		Exclude []string       `hcl:"exclude,optional"`
		Skip    bool           `hcl:"skip,optional"`
	}
	if err := decode(d, &block); err != nil {
		return err
	}
	given, root := c.settings.types[subjects[at]], c.job.Object(subjects[at])
	given.pin, given.exclude, given.skip = append(given.pin, block.Pin...), append(given.exclude, block.Exclude...), given.skip || block.Skip
	if d.Body.Attributes["values"] != nil {
		object, ok := block.Values.(*hclsyntax.ObjectConsExpr)
		if !ok {
			return fmt.Errorf(`%s: values must be written as { argument = "value" }`, d.Place())
		}
		for _, item := range object.Items {
			name := source.Constant(item.KeyExpr)
			if f := root.Field(name); f == nil || f.Block || f.IsReadOnly() {
				return fmt.Errorf("%s: %s has no top-level argument %s. To give a block, write a whole resource.%s", d.Place(), d.Labels[0], name, suggest.Closest(name, values.Root(root).Keys()))
			}
			given.values = append(given.values, [2]string{name, source.Slice(d.Text, item.ValueExpr.Range())})
		}
	}
	for _, path := range slices.Concat(block.Pin, block.Exclude) {
		f, o := (*schema.Field)(nil), root
		for name := range strings.SplitSeq(withoutElements(path), ".") {
			if o == nil || !values.Root(o).Has(name) {
				return fmt.Errorf("%s: %s has no argument %s.%s", d.Place(), d.Labels[0], path, suggest.Closest(path, values.Root(root).Keys()))
			}
			f = o.Field(name)
			o = f.Object
		}
		if slices.Contains(block.Exclude, path) && (f.Required || f.MinItems > 0) {
			return fmt.Errorf("%s: %s is required, so it cannot be excluded. Pin it", d.Place(), path)
		}
	}
	c.settings.types[subjects[at]] = given
	return nil
}

func withoutElements(path string) string { return strings.ReplaceAll(path, "[*]", "") }

func covers(paths []string, pattern string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return rules.Within(withoutElements(pattern), withoutElements(path)) })
}

// Pinned says why a place is not to be varied. It returns "" for one that may be.
func (s *Fixture) Pinned(path values.Path) string {
	pattern, isLocal := s.Config.Pattern(path), false
	for at, place := range s.Config.All() {
		isLocal = isLocal || s.Config.Pattern(at) == pattern && s.isPermittedPath(naming.Text(place))
	}
	switch given := s.settings.types[s.Subject]; {
	case isLocal || localName.MatchString(pattern):
		return "it is not varied, as it is a path on this machine"
	case covers(given.exclude, pattern):
		return "the -config file excludes it"
	case covers(given.pin, pattern):
		return "the -config file pins it"
	}
	return ""
}

// withSettings returns a block with the values that the user gives for its type, and without what they exclude.
func (c *Catalog) withSettings(d source.Declaration) source.Declaration {
	given := c.settings.types[subjectOf(d)]
	for _, value := range given.values {
		d = d.WithArgument(value[0], value[1])
	}
	return d.With(excluded(d.Body, "", given.exclude)...)
}

func excluded(body *hclsyntax.Body, prefix string, paths []string) (edits []source.Edit) {
	for name, attribute := range body.Attributes {
		if covers(paths, prefix+name) {
			edits = append(edits, source.Remove(attribute))
		}
	}
	for _, block := range body.Blocks {
		if covers(paths, prefix+block.Type) {
			edits = append(edits, source.Remove(block))
		}
		edits = append(edits, excluded(block.Body, prefix+block.Type+".", paths)...)
	}
	return edits
}

// withoutExcluded also removes what is excluded from the dynamic blocks and the nested attributes of a configuration.
func (e *Example) withoutExcluded(config *values.Tree) *values.Tree {
	for path := range config.All() {
		if covers(e.settings.types[e.Subject].exclude, config.Pattern(path)) && config.Get(path) != nil {
			config = config.With(path, nil)
		}
	}
	return config
}
