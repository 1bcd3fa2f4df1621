package check_test

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/testsupport/checktest"
)

type (
	attribute = *tfprotov6.SchemaAttribute
	block     = *tfprotov6.SchemaNestedBlock
)

var stringList = tftypes.List{ElementType: tftypes.String}

func optional(name string, ty tftypes.Type) attribute {
	return &tfprotov6.SchemaAttribute{Name: name, Type: ty, Optional: true}
}

func required(name string, ty tftypes.Type) attribute {
	return &tfprotov6.SchemaAttribute{Name: name, Type: ty, Required: true}
}

func nested(name string, mode tfprotov6.SchemaObjectNestingMode, attributes ...attribute) attribute {
	return &tfprotov6.SchemaAttribute{Name: name, Optional: true, NestedType: &tfprotov6.SchemaObject{Nesting: mode, Attributes: attributes}}
}

func blocks(name string, mode tfprotov6.SchemaNestedBlockNestingMode, attributes ...attribute) []block {
	return []block{{TypeName: name, Nesting: mode, Block: &tfprotov6.SchemaBlock{Attributes: attributes}}}
}

func toy(validate func(cty.Value) string, attributes ...attribute) checktest.Type {
	return checktest.Type{Attributes: attributes, Validate: validate}
}

func set(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }

// text reads a string as the framework's ValueString does.
func text(v cty.Value, name string) string {
	if !set(v) || !set(v.GetAttr(name)) {
		return ""
	}
	return v.GetAttr(name).AsString()
}

func elements(v cty.Value, name string) []cty.Value {
	if !set(v) || !set(v.GetAttr(name)) {
		return nil
	}
	return v.GetAttr(name).AsValueSlice()
}

func when(condition bool, message string) string {
	if condition {
		return message
	}
	return ""
}

func badMode(v cty.Value) string {
	return when(set(v.GetAttr("mode")) && !slices.Contains([]string{"off", "plain", "tls"}, text(v, "mode")), `Invalid mode|It must be one of: ["off" "plain" "tls"]|mode`)
}

// faults are types with a fault each, and what a check must find in them.
var faults = map[string]struct {
	checktest.Type
	want []string
}{
	"plain_model": {toy(func(v cty.Value) string {
		return when(!v.GetAttr("tags").IsWhollyKnown(), "Value Conversion Error|Received unknown value") +
			when(slices.ContainsFunc(elements(v, "tags"), cty.Value.IsNull), "Value Conversion Error|Received null value")
	}, optional("tags", stringList), optional("other", stringList)), []string{"unknown-value tags", "null-element tags[*]", "unknown-value tags[*]"}},

	"plain_optional": {toy(func(v cty.Value) string {
		return when(v.GetAttr("note").IsNull(), "Value Conversion Error|Received null value")
	}, optional("first", tftypes.String), optional("note", tftypes.String)), []string{"null-element note"}},

	"by_choice": {toy(func(v cty.Value) string {
		return badMode(v) + when(text(v, "mode") == "tls" && text(v, "cert") == "", "TLS needs a certificate")
	}, required("mode", tftypes.String), optional("cert", tftypes.String), optional("aside", tftypes.String)), []string{"unknown-value cert"}},

	"by_two_values": {toy(func(v cty.Value) string {
		return badMode(v) + when(text(v, "mode") == "plain" && v.GetAttr("open").RawEquals(cty.False) && text(v, "key") == "", "key is required")
	}, optional("mode", tftypes.String), optional("open", tftypes.Bool), optional("key", tftypes.String)), []string{"unknown-value key"}},

	"only_when": {toy(func(v cty.Value) string {
		return when(set(v.GetAttr("iops")) && text(v, "kind") != "ssd", "Invalid iops|iops can only be set when kind is ssd.|iops")
	}, optional("kind", tftypes.String), optional("iops", tftypes.Number)), []string{"unknown-value kind"}},

	"one_of": {toy(func(v cty.Value) string {
		return when(v.GetAttr("file").IsNull() && text(v, "inline") == "", "At least one of file and inline is required")
	}, optional("file", tftypes.String), optional("inline", tftypes.String)), []string{"unknown-value inline"}},

	"unique": {checktest.Type{Blocks: blocks("rule", tfprotov6.SchemaNestedBlockNestingModeSet, required("name", tftypes.String)), Validate: func(v cty.Value) string {
		rules := elements(v, "rule")
		return when(len(rules) == 2 && text(rules[0], "name") == text(rules[1], "name"), "Duplicate name")
	}}, []string{"unknown-value rule[*].name"}},

	"dynamic_block": {checktest.Type{Blocks: blocks("target", tfprotov6.SchemaNestedBlockNestingModeList, required("host", tftypes.String)), Validate: func(v cty.Value) string {
		return when(len(elements(v, "target")) == 0, "A target is required")
	}}, []string{"unknown-value target"}},

	"deep": {toy(func(v cty.Value) string {
		return when(slices.ContainsFunc(elements(v.GetAttr("outer"), "inner"), func(e cty.Value) bool {
			return set(e) && !e.GetAttr("ref").IsNull() && !strings.HasPrefix(text(e, "ref"), "vpc-")
		}), `Invalid ref|It must start with "vpc-".|outer`)
	}, nested("outer", tfprotov6.SchemaObjectNestingModeSingle, nested("inner", tfprotov6.SchemaObjectNestingModeMap, optional("ref", tftypes.String)))),
		[]string{"unknown-value outer.inner[*].ref"}},

	"framework": {toy(func(v cty.Value) string {
		return when(slices.ContainsFunc(elements(v, "set"), func(e cty.Value) bool { return !set(e) || e.GetAttr("name").IsNull() }), "Missing Configuration for Required Attribute||set")
	}, nested("set", tfprotov6.SchemaObjectNestingModeList, required("name", tftypes.String))), []string{"unknown-value set[*] (framework)"}},

	"panics_on_empty": {toy(func(v cty.Value) string {
		return when(set(v.GetAttr("name")) && text(v, "name")[0] == '-', "Invalid name")
	}, required("name", tftypes.String), optional("aside", tftypes.Number)), []string{"crash name"}},

	"panics_with_a_hint": {toy(func(v cty.Value) string {
		if set(v.GetAttr("key")) && text(v, "key") != "HASH" {
			panic("Invalid key\n\nValid Values: [HASH]")
		}
		return when(!v.GetAttr("size").IsKnown(), "Too small")
	}, required("key", tftypes.String), optional("size", tftypes.Number)), []string{"crash key", "unknown-value size"}},

	"panics_on_null": {toy(func(v cty.Value) string {
		return when(slices.ContainsFunc(elements(v, "labels"), func(e cty.Value) bool { return e.IsKnown() && e.AsString() == "bad" }), "Invalid label")
	}, optional("labels", tftypes.Map{ElementType: tftypes.String})), []string{"crash labels[*]"}},

	"panics_without_sibling": {toy(func(v cty.Value) string {
		return when(v.GetAttr("on").RawEquals(cty.False) && v.GetAttr("key").IsKnown() && v.GetAttr("key").AsString() == "bad", "Invalid key")
	}, optional("on", tftypes.Bool), optional("key", tftypes.String), optional("aside", tftypes.String)), []string{"crash key"}},
}

// lookAlikes are correct, and refuse much. Every path of each must be reached.
var lookAlikes = map[string]checktest.Type{
	"by_choice": toy(func(v cty.Value) string {
		return badMode(v) + when(text(v, "mode") == "tls" && v.GetAttr("cert").IsNull(), "cert is required when mode is tls")
	}, required("mode", tftypes.String), optional("cert", tftypes.String)),

	"refuses_null": toy(func(v cty.Value) string {
		return when(slices.ContainsFunc(elements(v, "tags"), cty.Value.IsNull), "Null List Value|A null value is not allowed.|tags")
	}, required("tags", stringList)),

	"also_requires": toy(func(v cty.Value) string {
		return when(!v.GetAttr("user").IsNull() && v.GetAttr("password").IsNull(), `"password" must be specified when "user" is||user`)
	}, optional("user", tftypes.String), optional("password", tftypes.String)),

	"conflicts": toy(func(v cty.Value) string {
		return when(!v.GetAttr("name").IsNull() && !v.GetAttr("prefix").IsNull(), `"name" conflicts with prefix||name`)
	}, optional("name", tftypes.String), optional("prefix", tftypes.String)),

	"formats": toy(func(v cty.Value) string {
		size, zones := v.GetAttr("size"), v.GetAttr("zones")
		for _, message := range []string{
			when(set(v.GetAttr("code")) && !codePattern.MatchString(text(v, "code")), "Invalid code|It must match the pattern "+codePattern.String()+"|code"),
			when(set(v.GetAttr("token")) && len(text(v, "token")) < 40, "Invalid token|Its length must be at least 40.|token"),
			when(set(size) && size.LessThan(cty.NumberIntVal(512)).True(), "Invalid size|expected size to be in the range (512 - 1024), got 1|size"),
			when(set(zones) && zones.LengthInt() < 3, "Too few|zones must contain at least 3 elements|zones"),
		} {
			if message != "" {
				return message
			}
		}
		return ""
	}, required("code", tftypes.String), required("token", tftypes.String), required("size", tftypes.Number), required("zones", tftypes.Set{ElementType: tftypes.String})),

	"legacy_id": toy(func(v cty.Value) string { return when(!v.GetAttr("id").IsNull(), "Invalid or unknown key||id") },
		&tfprotov6.SchemaAttribute{Name: "id", Type: tftypes.String, Optional: true, Computed: true}),

	// Terraform never sends these, so a provider need not expect them.
	"block_elements": {Blocks: blocks("rule", tfprotov6.SchemaNestedBlockNestingModeList, optional("name", tftypes.String)), Validate: func(v cty.Value) string {
		if v.GetAttr("rule").IsNull() || slices.ContainsFunc(elements(v, "rule"), func(e cty.Value) bool { return !set(e) }) {
			panic("a shape that Terraform cannot send")
		}
		return ""
	}},
}

var codePattern = regexp.MustCompile(`^[A-Z]{3}-\d+$`)

// toys is a provider with every fault, as a resource, and faults in a data source, an ephemeral resource and its own block.
func toys() (p checktest.Provider, want []string) {
	p = checktest.Provider{
		Config:      toy(func(v cty.Value) string { return when(!v.GetAttr("url").IsKnown(), "Value Conversion Error") }, optional("url", tftypes.String)),
		Resources:   map[string]checktest.Type{},
		DataSources: map[string]checktest.Type{"toy_lookup": faults["one_of"].Type},
		Ephemerals:  map[string]checktest.Type{"toy_lookup": faults["one_of"].Type, "toy_correct": lookAlikes["formats"]},
	}
	p.Resources["toy_write_only"] = toy(func(v cty.Value) string { return when(text(v, "secret") == "", "Missing secret||secret") },
		&tfprotov6.SchemaAttribute{Name: "secret", Type: tftypes.String, Required: true, WriteOnly: true})
	want = []string{"unknown-value provider.url", "unknown-value data.toy_lookup.inline", "unknown-value ephemeral.toy_lookup.inline", "unknown-value toy_write_only.secret"}
	for name, fault := range faults {
		p.Resources["toy_"+name] = fault.Type
		for _, found := range fault.want {
			want = append(want, strings.Replace(found, " ", " toy_"+name+".", 1))
		}
	}
	for name, correct := range lookAlikes {
		p.Resources["toy_correct_"+name] = correct
	}
	slices.Sort(want)
	return p, want
}
