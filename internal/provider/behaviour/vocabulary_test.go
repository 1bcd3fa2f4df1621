package behaviour

import (
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb"
)

type everything struct {
	ID       string `tf:",computed"`
	On       bool
	Text     string            `tf:",optional"`
	Secret   string            `tf:",optional,writeonly"`
	Size     *int              `tf:",optional"`
	Labels   map[string]string `tf:",optional"`
	Rules    []edgeRule        `tf:",optional"`
	Group    struct{ A *int }  `tf:",block"`
	Variants archived
}

func TestWrongDeclarationsOfAPIBehaviourAreRefused(t *testing.T) {
	always := func(string) bool { return true }
	for want, describe := range map[string]func(*plumb.Schema, *everything){
		"Text: IgnoreExtra applies to a map":      func(s *plumb.Schema, m *everything) { plumb.String(s, &m.Text).IgnoreExtra() },
		"Rules: IgnoreExtraKeys applies to a map": func(s *plumb.Schema, m *everything) { plumb.List(s, &m.Rules).IgnoreExtraKeys("", always) },
		"Text: IgnoreExtraIf tests each element":  func(s *plumb.Schema, m *everything) { plumb.String(s, &m.Text).IgnoreExtraIf("", always) },
		"Text: Equivalent at":                     func(s *plumb.Schema, m *everything) { plumb.String(s, &m.Text).Equivalent(nil) },
		"Labels[key]: Equivalent applies to": func(s *plumb.Schema, m *everything) {
			plumb.String(s, plumb.EachKey(s, &m.Labels)).Equivalent(isVersionOf)
		},
		"Text: OnlyIf at":                     func(s *plumb.Schema, m *everything) { plumb.String(s, &m.Text).OnlyIf(plumb.Condition{}) },
		"Text: OnlyIf reads the field":        func(s *plumb.Schema, m *everything) { plumb.String(s, &m.Text).OnlyIf(plumb.Is(s, &m.Text, "a")) },
		"Group: Terraform never lets a group": func(s *plumb.Schema, m *everything) { plumb.Attr(s, &m.Group).OnlyIf(plumb.Is(s, &m.On, true)) },
		"Secret, which is not stored":         func(s *plumb.Schema, m *everything) { plumb.String(s, &m.Text).NoReadIf(plumb.Is(s, &m.Secret, "a")) },
		"Action, which is not beside or above": func(s *plumb.Schema, m *everything) {
			plumb.String(s, &m.Text).OnlyIf(plumb.Is(s, &plumb.Each(s, &m.Rules).Action, "a"))
		},
		"On: plumb.Is has no values":             func(s *plumb.Schema, m *everything) { plumb.Is(s, &m.On) },
		"On: the server chooses this field":      func(s *plumb.Schema, m *everything) { plumb.Bool(s, &m.On).ResetWhenRemoved() },
		"Text: DropNulls applies to a slice":     func(s *plumb.Schema, m *everything) { plumb.String(s, &m.Text).DropNulls() },
		"Action: an optional key is optional":    func(s *plumb.Schema, m *everything) { plumb.String(s, &plumb.Each(s, &m.Rules).Action).OptionalKey() },
		"Labels: SerializeWrites applies to":     func(s *plumb.Schema, m *everything) { plumb.Map(s, &m.Labels).SerializeWrites("a") },
		"EventuallyConsistent needs a time":      func(s *plumb.Schema, _ *everything) { s.EventuallyConsistent(0) },
		"Text: only an argument of the provider": func(s *plumb.Schema, m *everything) { plumb.String(s, &m.Text).Env("A") },
		"Text: nowait applies to":                func(s *plumb.Schema, m *everything) { plumb.String(s, &m.Text).Tag(",nowait") },
		"Text: depth applies to":                 func(s *plumb.Schema, m *everything) { plumb.String(s, &m.Text).Tag(",depth=2") },
		"Rules: the option depth=x needs":        func(s *plumb.Schema, m *everything) { plumb.List(s, &m.Rules).Tag(",depth=x") },
		"S3: variants are fields of one struct":  func(s *plumb.Schema, m *everything) { s.Variants(plumb.Attr(s, m.Size), plumb.Attr(s, m.Variants.S3)) },
		"and the provider block is a behaviour.ownerSettings": func(s *plumb.Schema, m *everything) {
			plumb.DefaultFrom(s, &m.Text, func(c *defaults) *string { return &c.Region })
		},
		"Token is sensitive, and would be shown here": func(s *plumb.Schema, m *everything) {
			plumb.DefaultFrom(s, &m.Text, func(c *ownerSettings) *string { return &c.Token })
		},
	} {
		refused(t, plumb.NewProvider(address, func(ctx, ownerSettings) (none, error) { return none{}, nil }, new(fake[everything]).resource(plumb.Describe(describe))).Validate(), want)
	}
}

// plumb docs writes these descriptions onto a provider's pages.
func TestDeclarationsOfAPIBehaviourAreDescribed(t *testing.T) {
	type model struct {
		Repository
		Labels, Some, All map[string]string
		Spec, Version     string
		Parent, Region    string
		Size              int
		Memory            *int
		Rules             []edgeRule
		Root              policy
		S3                *inS3
		Disk              *onDisk
	}
	describe := plumb.Describe(func(s *plumb.Schema, m *model) {
		s.ImportBy()
		s.EventuallyConsistent(2 * time.Minute)
		s.Variants(plumb.Attr(s, m.S3), plumb.Attr(s, m.Disk)).RequiresReplace()
		plumb.Map(s, &m.Labels).DropNulls().IgnoreExtraKeys("it starts with *", func(string) bool { return true })
		plumb.MergeFrom(s, &m.All, &m.Some, func(c *defaults) *map[string]string { return &c.DefaultTags })
		plumb.String(s, &m.Spec).JSON().IgnoreExtra().NoReadIf(plumb.Is(s, &m.Style, "a", "b"))
		plumb.String(s, &m.Version).Equivalent(isVersionOf)
		plumb.String(s, &m.Parent).SerializeWrites("parent")
		plumb.DefaultFrom(s, &m.Region, func(c *defaults) *string { return &c.Region })
		plumb.Int(s, &m.Size).RefuseChangeIf("it shrinks", func(prior, planned int) bool { return planned < prior })
		plumb.Int(s, m.Memory).ResetWhenRemoved()
	})
	served := plumb.NewProvider(address, func(ctx, defaults) (none, error) { return none{}, nil }, new(fake[model]).resource(describe)).Server()
	block := must(served.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})).ResourceSchemas[typeName].Block
	described := map[string]string{"": block.Description}
	var collect func(string, []*tfprotov6.SchemaAttribute)
	collect = func(prefix string, attributes []*tfprotov6.SchemaAttribute) {
		for _, a := range attributes {
			described[prefix+a.Name] = a.Description
			if a.NestedType != nil {
				collect(prefix+a.Name+".", a.NestedType.Attributes)
			}
		}
	}
	collect("", block.Attributes)
	collect("provider.", must(configuredFromEnvironment(nil).Server().GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})).Provider.Block.Attributes)
	for path, want := range map[string]string{
		"":                     "There is only one, so an import takes any identifier. A create or update waits up to 2m for the API to show it.",
		"labels":               `Null elements are ignored. A key that the API adds is ignored if it starts with \*.`,
		"all":                  "Holds the provider's `default_tags`, and over it `some`.",
		"spec":                 "What the API adds to it is ignored. Must be valid JSON. While `style` is `\"a\"` or `\"b\"`, a change made outside Terraform is not noticed.",
		"version":              "The API may store an equivalent value",
		"parent":               "Objects that have the same value are written one at a time.",
		"region":               "Required, unless the provider's `region` is set.",
		"size":                 "It cannot change if it shrinks.",
		"memory":               "When it is left out or removed, the server chooses it.",
		"allow_merge":          "Applies only while `has_pulls` is `true`. Defaults to `true`.",
		"style":                "Required while it applies.",
		"rules.ref":            "If it is set, it identifies the element",
		"root.routes":          "There can be 3 levels in all.",
		"s3":                   "replaces the resource if it is added or removed. Exactly one of `s3`, `disk` must be set.",
		"provider.endpoint":    "Required, unless the environment variable `PLUMB_T_ENDPOINT` or `PLUMB_T_URL` is set.",
		"provider.retry.pause": "Defaults to the environment variable `PLUMB_T_PAUSE`, and then to `\"1s\"`.",
	} {
		if !strings.Contains(described[path], want) {
			t.Errorf("the description of %q is %q, want %q in it", path, described[path], want)
		}
	}
}
