package bench

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/plumb-tf/plumb/bench/internal/api"
)

// wireRule is a rule as Terraform sends it, with its attributes in alphabetical order.
type wireRule struct {
	Comment *string `msgpack:"comment" json:"comment"`
	Enabled bool    `msgpack:"enabled" json:"enabled"`
	Etag    *string `msgpack:"etag" json:"etag"`
	Host    string  `msgpack:"host" json:"host"`
	ID      *string `msgpack:"id" json:"id"`
	Name    string  `msgpack:"name" json:"name"`
	Port    int     `msgpack:"port" json:"port"`
	Weight  *int    `msgpack:"weight" json:"weight"`
}

type wireRuleset struct {
	ID    *string    `msgpack:"id" json:"id"`
	Rules []wireRule `msgpack:"rules" json:"rules"`
}

// fixture is a configuration, and the state that creating it leaves.
type fixture struct {
	typeName      string
	config, state *tfprotov6.DynamicValue
	stateJSON     []byte
}

var null = &tfprotov6.DynamicValue{MsgPack: []byte{0xc0}}

// distinctRules is how many different rules the shape "duplicates" holds, however long it is.
const distinctRules = 10

func configuredRules(shape string, n int) []wireRule {
	rules := make([]wireRule, n)
	for i := range rules {
		k := i
		if shape == "duplicates" {
			k %= distinctRules
		}
		rules[i] = wireRule{Name: fmt.Sprintf("rule %d", k), Host: fmt.Sprintf("host-%d.example.com", k), Port: 1024 + k, Enabled: k%3 > 0}
		if shape == "set" {
			// Where a default applies inside a set, the framework plans null for the computed values beside it.
			rules[i].Weight = new(1)
		}
		if k%2 == 0 {
			rules[i].Comment = new(fmt.Sprintf("comment on rule %d", k))
		}
	}
	return rules
}

// newFixture stores every shape but the list in another order than the configured one. Terraform
// does so with sets, which it sorts by content, computed values included.
func newFixture(tb testing.TB, shape string, n int) fixture {
	stored := wireRuleset{ID: new("ruleset"), Rules: configuredRules(shape, n)}
	for i := range stored.Rules {
		id, etag := api.Assign(i)
		stored.Rules[i].ID, stored.Rules[i].Etag, stored.Rules[i].Weight = &id, &etag, new(1)
	}
	if shape != "list" {
		api.Shuffle(stored.Rules)
	}
	stateJSON, err := json.Marshal(stored)
	check(tb, err)
	return fixture{"bench_" + shape, pack(tb, wireRuleset{Rules: configuredRules(shape, n)}), pack(tb, stored), stateJSON}
}

func pack(tb testing.TB, object wireRuleset) *tfprotov6.DynamicValue {
	data, err := msgpack.Marshal(object)
	check(tb, err)
	return &tfprotov6.DynamicValue{MsgPack: data}
}

func unpack(tb testing.TB, wire *tfprotov6.DynamicValue) (object wireRuleset) {
	check(tb, msgpack.Unmarshal(wire.MsgPack, &object))
	return object
}

func check(tb testing.TB, err error, diagnostics ...*tfprotov6.Diagnostic) {
	if err != nil {
		tb.Fatal(err)
	}
	for _, d := range diagnostics {
		tb.Fatalf("%s: %s", d.Summary, d.Detail)
	}
}
