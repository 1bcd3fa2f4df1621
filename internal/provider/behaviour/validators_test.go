package behaviour

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plumb-tf/plumb"
)

type guarded struct {
	ID                 string `tf:",computed"`
	Count              *uint8 `tf:"size"`
	Ratio              *float64
	Wait               *time.Duration
	Name, Mode, Legacy *string
	JSON               *string
	Tags               []string          `tf:",optional,set"`
	Labels             map[string]string `tf:",optional"`
	Routes             []route           `tf:"route,block"`
	File, URL          *string
	User, Password     *string
	Token, Scope       *string
	Min, Max, Step     *int
}

func (g *guarded) Describe(s *plumb.Schema) {
	plumb.Int(s, g.Count).Between(1, 9)
	plumb.Int(s, g.Step).OneOf(1, 2)
	plumb.Map(s, &g.Labels).MinLength(2)
	plumb.Float(s, g.Ratio).AtMost(0.5)
	plumb.Int(s, g.Wait).AtLeast(time.Second)
	plumb.String(s, g.Name).Length(2, 3).Matches(`^\pL+$`)
	plumb.String(s, g.Mode).IgnoreCase().OneOf("fast", "safe").Advise("Fast is risky.", func(mode string) error {
		if strings.EqualFold(mode, "fast") {
			return errors.New("is risky")
		}
		return nil
	})
	plumb.String(s, g.Legacy).Deprecated("Use mode.")
	plumb.String(s, g.JSON).JSON()
	plumb.List(s, &g.Tags).MaxLength(2)
	plumb.String(s, plumb.Each(s, &g.Tags)).MinLength(1)
	plumb.String(s, plumb.EachKey(s, &g.Labels)).Matches(`^[a-z]+$`)
	plumb.String(s, plumb.EachValue(s, &g.Labels)).MaxLength(3)
	plumb.String(s, &plumb.Each(s, &g.Routes).Host).Key()
	s.ExactlyOneOf(plumb.Attr(s, &g.File), plumb.Attr(s, &g.URL))
	s.RequiredTogether(plumb.Attr(s, &g.User), plumb.Attr(s, &g.Password))
	s.AtLeastOneOf(plumb.Attr(s, &g.User), plumb.Attr(s, &g.Token))
	s.AtMostOneOf(plumb.Attr(s, &g.Step), plumb.Attr(s, &g.Ratio))
	plumb.Attr(s, &g.Token).ConflictsWith(plumb.Attr(s, &g.Password))
	plumb.Attr(s, &g.Scope).Requires(plumb.Attr(s, &g.Token))
	plumb.Check3(s, g.Min, g.Max, g.Step, "The step divides the range.", func(least, most, step int) error {
		if (most-least)%step != 0 {
			return fmt.Errorf("is not a multiple of %d below %d", step, most)
		}
		return nil
	})
	plumb.Check2(s, &plumb.Each(s, &g.Routes).Weight, g.Max, "No weight exceeds max.", func(weight, most int) error {
		if weight > most {
			return fmt.Errorf("is above %d", most)
		}
		return nil
	})
}

// breaches holds, with « and » around each value that a validator waits for, what breaks every rule of guarded.
const breaches = `
	resource "test_thing" "values" {
	  size   = «10»
	  ratio  = «0.75»
	  wait   = «"10ms"»
	  name   = «"abc1"»
	  mode   = «"slow"»
	  json   = «"{"»
	  tags   = [«""», "a", «"b"»]
	  labels = «{ Big = "long" }»
	  step   = «3»
	  scope  = "all"
	  file   = «null»
	  user   = «null»
	  token  = «null»
	}
	resource "test_thing" "combinations" {
	  file     = "f"
	  url      = «"u"»
	  password = «"p"»
	  token    = "t"
	  ratio    = «0.1»
	  min      = 1
	  max      = «0»
	  step     = 2
	  route { host = "a" }
	  route { host = «"a"» }
	}`

var complaints = []string{
	"size: must be between 1 and 9, but is 10",
	"ratio: must be at most 0.5, but is 0.75",
	`wait: must be at least "1s", but is "10ms"`,
	"name: must have 2 to 3 characters, but has 4",
	`name: must match ^\pL+$`,
	`mode: must be one of "fast", "safe"`,
	"step: must be one of 1, 2, but is 3",
	"labels: must have at least 2 elements",
	"json: must be valid JSON",
	"tags: must have at most 2 elements, but has 3",
	`tags[""]: must have at least 1 character`,
	`labels["Big"]: must match`,
	`labels["Big"]: must have at most 3 characters`,
	"exactly one of file, url must be set, but none is",
	"at least one of user, token must be set",
	"scope needs token to be set too",
	"exactly one of file, url must be set, but file, url are set",
	"user, password must be set together, but user is not set",
	"token cannot be set together with password",
	"at most one of step, ratio may be set",
	"min: is not a multiple of 2 below 0",
	"route[0].weight: is above 0",
	"route[1]: has the same key as route[0]",
}

func TestCLIValidatorsRunOffline(t *testing.T) {
	each(t, nil, func(_ *testing.T, w *workspace, _ *fake[guarded]) {
		w.Write(strings.NewReplacer("«", "", "»", "").Replace(breaches)).Validate().Fails(complaints...)
		w.Write(thing("name = \"éé\"\nmode = \"FAST\"\nlegacy = \"x\"\nfile = \"f\"\ntoken = \"t\"\nmin = 1")).Validate().OK().
			Says("mode: is risky", "legacy: Use mode.")
	})
}

func TestCLIValidatorsWaitForTheirInputs(t *testing.T) {
	each(t, nil, func(t *testing.T, w *workspace, api *fake[guarded]) {
		w.Write(config(strings.NewReplacer("«", "<<", "»", ">>").Replace(breaches))).TryPlan().OK()
		w.TryApply().Fails(complaints...)
		api.wrote(t)
	})
}

func TestCLIValidateSkipsVariablesCountAndEach(t *testing.T) {
	each(t, nil, func(_ *testing.T, w *workspace, _ *fake[guarded]) {
		w.Write(`variable "file" { default = null }` + "\n" + thing(`
			for_each = { a = { size = 1, tags = ["x"] } }
			size     = each.value.size
			tags     = each.value.tags
			labels   = { (each.key) = "v", b = "w" }
			file     = var.file
			url      = "u"
			token    = "t"`)).Validate().OK()
		w.Apply()
	})
}

func TestCLIDeclarationsDescribeThemselves(t *testing.T) {
	each(t, nil, func(t *testing.T, w *workspace, _ *fake[guarded]) {
		var shown struct {
			Providers map[string]struct {
				Resources map[string]struct {
					Block struct {
						Attributes map[string]struct{ Description string }
					}
				} `json:"resource_schemas"`
			} `json:"provider_schemas"`
		}
		w.Write("").Run("providers", "schema", "-json").Decode(&shown)
		for name, want := range map[string]string{
			"size":   "Must be between `1` and `9`.",
			"mode":   "Case does not matter. Must be one of `\"fast\"`, `\"safe\"`. Fast is risky.",
			"labels": "Must have at least 2 elements. Each key: must match `^[a-z]+$`. Each element: must have at most 3 characters.",
			"file":   "Exactly one of `file`, `url` must be set.",
			"min":    "The step divides the range.",
		} {
			equal(t, "the description of "+name, shown.Providers[address].Resources["test_thing"].Block.Attributes[name].Description, want)
		}
	})
}

func TestListThatEachElementIsCheckedAgainstIsDecodedOnce(t *testing.T) {
	type model struct {
		Hosts  []string
		Routes []route
	}
	copies := map[*string]bool{}
	rigOf(t, &fake[model]{}, plumb.Describe(func(s *plumb.Schema, m *model) {
		plumb.Check2(s, &plumb.Each(s, &m.Routes).Host, &m.Hosts, "", func(host string, hosts []string) error {
			if copies[&hosts[0]] = true; host != hosts[0] {
				return errors.New("is not among the hosts")
			}
			return nil
		})
	})).validate(inJSON(`{"hosts": ["a"], "routes": [{"host": "a"}, {"host": "b"}]}`)).failsAt("routes[1].host", "not among")
	equal(t, "the number of copies", len(copies), 1)
}

func TestCLISingleBlockUnderAnUnknownDynamicIsNotYetSet(t *testing.T) {
	type model struct {
		ID     string `tf:",computed"`
		Bucket *route `tf:",block"`
		Disk   *route `tf:",block"`
	}
	describe := func(s *plumb.Schema, m *model) { s.ExactlyOneOf(plumb.Attr(s, &m.Bucket), plumb.Attr(s, &m.Disk)) }
	each(t, describe, func(_ *testing.T, w *workspace, _ *fake[model]) {
		w.Write(`variable "disks" { default = 0 }` + "\n" + thing(`
			bucket { host = "b" }
			dynamic "disk" {
			  for_each = range(var.disks)
			  content { host = "d" }
			}`)).Validate().OK()
		w.TryPlan().OK()
		w.TryPlan("-var=disks=1").Fails("exactly one of bucket, disk must be set, but bucket, disk are set")
	})
}
