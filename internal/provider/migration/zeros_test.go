package migration

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

// A kind is one attribute as SDKv2 and Plumb declare it. Its values are JSON, which is HCL too.
type kind struct {
	name      string
	sdk       schema.Schema
	zero, set string
	moved     plumb.Type[*Client]
}

type holder[T any] struct {
	ID   string `tf:",computed"`
	X    T
	List []inner[T] `tf:"in_list,block"`
	Set  []inner[T] `tf:"in_set,block,set"`
}

type inner[T any] struct {
	Name string
	X    T
}

// echo is an API that has whatever it is told.
type echo[T any] struct{ client *Client }

func (echo[T]) Create(_ context.Context, want holder[T]) (holder[T], error) {
	want.ID = "2"
	return want, nil
}

func (echo[T]) Read(_ context.Context, have holder[T]) (holder[T], error) { return have, nil }
func (echo[T]) Delete(context.Context, holder[T]) error                   { return nil }
func (h echo[T]) Update(_ context.Context, _, want holder[T]) (holder[T], error) {
	h.client.record("update %T", want)
	return want, nil
}

// kindOf declares an attribute whose every real change replaces, so that an update can only be of the state.
func kindOf[T any](name string, sdk schema.Schema, zero, set string, fallback ...T) kind {
	tag := ",replace"
	if sdk.Optional, sdk.ForceNew = !sdk.Required, true; sdk.Optional {
		tag += ",optional"
	}
	if sdk.Computed {
		tag += ",computed"
	}
	switch sdk.Type { //nolint:exhaustive // scalars have no elements
	case schema.TypeSet:
		tag += ",set"
		fallthrough
	case schema.TypeList, schema.TypeMap:
		sdk.Elem = &schema.Schema{Type: schema.TypeString}
	}
	describe := plumb.Describe(func(s *plumb.Schema, m *holder[T]) {
		s.ZeroIsNull()
		for _, field := range []*T{&m.X, &plumb.Each(s, &m.List).X, &plumb.Each(s, &m.Set).X} {
			if x := plumb.Attr(s, field).Tag(tag); len(fallback) > 0 {
				x.Default(fallback[0])
			}
		}
	})
	newHandler := func(client *Client) echo[T] { return echo[T]{client} }
	return kind{"shop_" + name, sdk, zero, set, plumb.Resource("shop_"+name, newHandler, describe)}
}

func kinds() []kind {
	type s = schema.Schema
	const text, flag, number, when = schema.TypeString, schema.TypeBool, schema.TypeInt, `"2020-01-02T03:04:05Z"`
	return []kind{
		kindOf[string]("string", s{Type: text}, `""`, `"a"`),
		kindOf[bool]("bool", s{Type: flag}, `false`, `true`),
		kindOf[int]("int", s{Type: number}, `0`, `1`),
		kindOf[*time.Time]("time", s{Type: text}, `""`, when),
		kindOf[time.Duration]("duration", s{Type: text}, `""`, `"1m"`),
		kindOf[json.RawMessage]("json", s{Type: text}, `""`, `"[]"`),
		kindOf[[]string]("list", s{Type: schema.TypeList}, `[]`, `["a"]`),
		kindOf[[]string]("set", s{Type: schema.TypeSet}, `[]`, `["a"]`),
		kindOf[map[string]string]("map", s{Type: schema.TypeMap}, `{}`, `{"k": "a"}`),
		kindOf[map[string]string]("map_of_null", s{Type: schema.TypeMap}, `{"k": null}`, `{"k": "a", "l": null}`),
		kindOf("default_empty", s{Type: text, Default: ""}, `""`, `"a"`, ""),
		kindOf("default_string", s{Type: text, Default: "d"}, `""`, `"a"`, "d"),
		kindOf("default_false", s{Type: flag, Default: false}, `false`, `true`, false),
		kindOf("default_true", s{Type: flag, Default: true}, `false`, `true`, true),
		kindOf("default_zero", s{Type: number, Default: 0}, `0`, `1`, 0),
		kindOf[*string]("chosen_string", s{Type: text, Computed: true}, `""`, `"a"`),
		kindOf[*netip.Addr]("chosen_address", s{Type: text, Computed: true}, `""`, `"10.0.0.1"`),
		kindOf[*bool]("chosen_bool", s{Type: flag, Computed: true}, `false`, `true`),
		kindOf[[]string]("chosen_list", s{Type: schema.TypeList, Computed: true}, `[]`, `["a"]`),
		kindOf[[]string]("chosen_set", s{Type: schema.TypeSet, Computed: true}, `[]`, `["a"]`),
		kindOf[map[string]string]("chosen_map", s{Type: schema.TypeMap, Computed: true}, `{}`, `{"k": "a"}`),
	}
}

func (k kind) resource() *schema.Resource {
	nothing := func(context.Context, *schema.ResourceData, any) diag.Diagnostics { return nil }
	block := func(t schema.ValueType) *schema.Schema {
		return &schema.Schema{Type: t, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
			"name": {Type: schema.TypeString, Required: true}, "x": new(k.sdk),
		}}}
	}
	return &schema.Resource{
		Schema:        map[string]*schema.Schema{"x": new(k.sdk), "in_list": block(schema.TypeList), "in_set": block(schema.TypeSet)},
		CreateContext: nothing, ReadContext: nothing, UpdateContext: nothing, DeleteContext: nothing,
	}
}

func actions(w *clitest.Workspace, args ...string) map[string]string {
	w.Run(append([]string{"plan", "-out=zeros.plan"}, args...)...).OK()
	var plan struct {
		Changes []struct {
			Address string
			Change  struct{ Actions []string }
		} `json:"resource_changes"`
	}
	w.Run("show", "-json", "zeros.plan").OK().Decode(&plan)
	byAddress := map[string]string{}
	for _, c := range plan.Changes {
		byAddress[c.Address] = strings.Join(c.Change.Actions, ",")
	}
	return byAddress
}

// A cell is one resource: a configured and a stored value, each null, zero or set, in one place.
type cell struct {
	kind
	place              string
	configured, stored string
}

func (c cell) source() (body, attributes string) {
	body, attributes = "x = "+c.configured, `"x": `+c.stored
	if c.place == "top" {
		return body, attributes
	}
	return fmt.Sprintf("x = %s\n%s {\nname = \"n\"\n%s\n}", c.set, c.place, body), fmt.Sprintf(`"x": %s, %q: [{"name": "n", %s}]`, c.set, c.place, attributes)
}

// mustBeStored reports whether Plumb has to plan the configured value, though it means what the stored one does.
func (c cell) mustBeStored() bool {
	if strings.Contains(c.configured, ": null") {
		return c.configured != c.stored
	}
	madeEmpty := c.sdk.Elem != nil && !c.sdk.Computed
	return c.stored == "null" && c.configured == c.zero && !madeEmpty
}

func cells() map[string]cell {
	all := map[string]cell{}
	for _, k := range kinds() {
		for _, place := range []string{"top", "in_list", "in_set"} {
			// SDKv2 drops the null elements of a map.
			stored := strings.NewReplacer(`"k": null`, "", `, "l": null`, "")
			values, names := []string{"null", k.zero, k.set}, []string{"null", "zero", "set"}
			for i := range 9 {
				all[fmt.Sprintf("%s.%s_%s_over_%s", k.name, place, names[i/3], names[i%3])] = cell{k, place, values[i/3], stored.Replace(values[i%3])}
			}
		}
	}
	return all
}

// SDKv2's own plan is the judge of what is a change. The state is written directly, since which of
// null and zero SDKv2 stores depends on the resource's Read and on its history.
func TestCLIZerosMeanWhatTheyDidToSDKv2(t *testing.T) {
	// Terraform takes more than twice as long over this many resources.
	clitest.Only(t, []string{"tofu"}, func(t *testing.T, w *clitest.Workspace) {
		client, table := newClient(), cells()
		var config strings.Builder
		var resources []string
		for at, c := range table {
			_, name, _ := strings.Cut(at, ".")
			body, attributes := c.source()
			fmt.Fprintf(&config, "resource %q %q {\n%s\n}\n", c.name, name, body)
			resources = append(resources, fmt.Sprintf(`{"mode": "managed", "type": %q, "name": %q, "provider": "provider[\"%s\"]", "instances": [{"attributes": {"id": "1", %s}}]}`,
				c.name, name, address, attributes))
		}
		old := &schema.Provider{ResourcesMap: map[string]*schema.Resource{}}
		var moved []plumb.Type[*Client]
		for _, k := range kinds() {
			old.ResourcesMap[k.name], moved = k.resource(), append(moved, k.moved)
		}
		w.Serve(address, func() tfprotov6.ProviderServer {
			return must(tf5to6server.UpgradeServer(t.Context(), old.GRPCProvider))
		})
		w.Write(config.String()).WriteFile("terraform.tfstate", `{"version": 4, "terraform_version": "1.0.0", "resources": [`+strings.Join(resources, ",")+`]}`)
		before := actions(w, "-refresh=false")

		w.Serve(address, plumb.NewProvider(address, func(context.Context, struct{}) (*Client, error) { return client, nil }, moved...).Server)
		for _, refresh := range []string{"-refresh=true", "-refresh=false"} {
			after := actions(w, refresh)
			for at, c := range table {
				// Of itself, SDKv2 plans to learn some computed collections anew.
				relearns := c.sdk.Computed && (c.configured == "null" || c.configured == c.zero && c.stored == "null")
				want := "no-op"
				if before[at] != "no-op" && !relearns {
					want = "delete,create"
				} else if c.mustBeStored() && after[at] == "update" {
					continue
				}
				if after[at] != want {
					t.Errorf("%s, %s: SDKv2 plans %q, and Plumb %q", at, refresh, before[at], after[at])
				}
			}
		}
		w.Run("apply", "zeros.plan").OK()
		did(t, client)
		w.Settled()
	})
}
