package schemadiff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/schema"
	"github.com/plumb-tf/plumb/internal/testsupport/clienttest"
	"github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

type provider = clienttest.Schema

var attr, nested, block = schematest.Attr, schematest.Nested, schematest.Block

func types(version int64, fields ...*schema.Field) clienttest.Types {
	return clienttest.Types{"x_y": clienttest.Type(version, fields...)}
}

func resource(fields ...*schema.Field) provider { return provider{Resources: types(0, fields...)} }
func text(flags string) provider                { return resource(attr("a", cty.String, flags)) }
func typed(ty cty.Type, flags string) provider  { return resource(attr("a", ty, flags)) }

func blocks(least, most int) provider {
	f := block("a", schema.List)
	f.MinItems, f.MaxItems = least, most
	return resource(f)
}

func object(names ...string) cty.Type {
	attributes := map[string]cty.Type{}
	for _, name := range names {
		attributes[name] = cty.String
	}
	return cty.Object(attributes)
}

func identity(version int64, fields ...*schema.Field) provider {
	return provider{Resources: types(0), Identities: types(version, fields...)}
}

func call(result cty.Type, variadic *function.Parameter, parameters ...function.Parameter) provider {
	return provider{Functions: map[string]*client.Signature{"f": {Return: result, Params: parameters, Variadic: variadic}}}
}

func summary(changes []Change) string {
	var all []string
	for _, c := range changes {
		all = append(all, strings.TrimSpace(fmt.Sprint(c.Path, " ", c.Kind, c.Breaks)))
	}
	return strings.Join(all, ", ")
}

func TestEachKindBothWays(t *testing.T) {
	deprecated, documented := attr("a", cty.String, "o"), attr("id", cty.String, "oc")
	deprecated.Deprecated, documented.Description = true, "Chosen by the user."
	word, number := function.Parameter{Name: "p", Type: cty.String}, function.Parameter{Name: "p", Type: cty.Number}
	other := function.Parameter{Name: "q", Type: cty.String}
	takes := func(ty cty.Type) provider { return call(cty.Bool, nil, function.Parameter{Name: "p", Type: ty}) }
	omissible := cty.ObjectWithOptionalAttrs(object("a", "b").AttributeTypes(), []string{"b"})
	b := func(flags string) *schema.Field { return attr("b", cty.String, flags) }
	objects := attr("a", cty.List(object("b")), "o")
	for name, c := range map[string]struct {
		before, after     provider
		forward, backward string
	}{
		"resource":    {provider{}, resource(), "added[]", "removed[configuration state]"},
		"data source": {provider{}, provider{DataSources: types(0)}, "added[]", "removed[configuration]"},
		"ephemeral":   {provider{}, provider{Ephemerals: types(0)}, "added[]", "removed[configuration]"},
		"version":     {resource(), provider{Resources: types(1)}, "version-raised[]", "version-lowered[state]"},
		"unstored":    {provider{DataSources: types(0)}, provider{DataSources: types(1)}, "", ""},

		"optional attribute": {resource(), text("o"), "a added[]", "a removed[configuration]"},
		"computed attribute": {resource(), text("c"), "a added[]", "a removed[configuration]"},
		"required attribute": {resource(), text("r"), "a added-required[configuration]", "a removed[configuration]"},
		"required block":     {resource(), blocks(1, 0), "a added-required[configuration]", "a removed[configuration]"},
		"provider argument":  {provider{}, provider{Provider: []*schema.Field{b("r")}}, "b added-required[configuration]", "b removed[configuration]"},
		"required":           {text("o"), text("r"), "a now-required[configuration]", "a now-optional[]"},
		"read-only":          {text("oc"), text("c"), "a now-read-only[configuration]", "a now-optional[]"},
		"computed":           {text("o"), text("oc"), "a now-computed[]", "a no-longer-computed[configuration]"},
		"once a result":      {text("c"), text("o"), "a no-longer-computed[configuration]", "a now-read-only[configuration]"},
		"SDK's id":           {resource(attr("id", cty.String, "oc")), resource(attr("id", cty.String, "c")), "id implicit-id[]", "id now-optional[]"},
		"declared id":        {resource(documented), resource(attr("id", cty.String, "c")), "id now-read-only[configuration]", "id now-optional[]"},
		"sensitive":          {text("o"), text("os"), "a now-sensitive[configuration]", "a no-longer-sensitive[]"},
		"sensitive argument": {provider{Provider: []*schema.Field{b("o")}}, provider{Provider: []*schema.Field{b("os")}}, "b now-sensitive[]", "b no-longer-sensitive[]"},
		"new secret":         {resource(), text("cs"), "a added-sensitive[configuration]", "a removed[configuration]"},
		"second secret":      {text("os"), resource(attr("a", cty.String, "os"), b("os")), "b added[]", "b removed[configuration]"},
		"single block":       {resource(), resource(block("a", schema.Single, b("r"))), "a added-required[configuration]", "a removed[configuration]"},
		"write-only":         {text("o"), text("ow"), "a now-write-only[configuration state]", "a no-longer-write-only[configuration]"},
		"deprecated":         {text("o"), resource(deprecated), "a deprecated[]", ""},

		"primitive":     {typed(cty.Number, "o"), text("o"), "a type-changed[configuration]", "a type-changed[configuration state]"},
		"list and set":  {typed(cty.List(cty.Bool), "o"), typed(cty.Set(cty.Bool), "o"), "a type-changed[configuration]", "a type-changed[configuration]"},
		"with upgrade":  {text("o"), provider{Resources: types(1, attr("a", cty.Bool, "o"))}, "version-raised[], a type-changed[configuration]", "version-lowered[state], a type-changed[configuration]"},
		"one block":     {blocks(0, 1), resource(block("a", schema.Single)), "a type-changed[configuration state]", "a type-changed[configuration state]"},
		"syntax":        {blocks(0, 0), resource(nested("a", schema.List, "o")), "a syntax-changed[configuration]", "a syntax-changed[configuration]"},
		"group":         {resource(block("a", schema.Single)), resource(block("a", schema.Group)), "a form-changed[configuration]", "a form-changed[configuration]"},
		"nested output": {typed(cty.List(object("b")), "c"), resource(nested("a", schema.List, "c", b("c"))), "a form-changed[]", "a form-changed[]"},
		"nested input":  {typed(cty.List(object("b")), "o"), resource(nested("a", schema.List, "o", b("o"))), "a form-changed[configuration], a.b now-optional[]", "a form-changed[], a.b now-required[configuration]"},
		"output's key":  {typed(object(), "c"), typed(object("b"), "c"), "a.b added[]", "a.b removed[configuration]"},
		"input's key":   {typed(object(), "o"), typed(object("b"), "o"), "a.b added-required[configuration]", "a.b removed[configuration]"},
		"first block":   {blocks(0, 0), blocks(1, 0), "a now-required[configuration]", "a now-optional[]"},
		"least blocks":  {blocks(1, 0), blocks(2, 0), "a min-items[configuration]", "a min-items[]"},
		"most blocks":   {blocks(0, 3), blocks(0, 2), "a max-items[configuration]", "a max-items[]"},
		"any blocks":    {blocks(0, 0), blocks(0, 2), "a max-items[configuration]", "a max-items[]"},

		"identity":         {resource(), identity(0), "added[]", "removed[configuration state]"},
		"identity's part":  {identity(0), identity(0, b("o")), "b added[state]", "b removed[configuration state]"},
		"identity's key":   {identity(0), identity(0, b("r")), "b added-required[configuration state]", "b removed[configuration state]"},
		"identity's type":  {identity(0, b("r")), identity(0, attr("b", cty.Number, "r")), "b type-changed[configuration state]", "b type-changed[configuration]"},
		"identity version": {identity(0), identity(1), "version-raised[]", "version-lowered[state]"},

		"list resource":   {provider{}, provider{Lists: types(0, b("r"))}, "added[]", "removed[configuration]"},
		"query":           {provider{Lists: types(0, b("o"))}, provider{Lists: types(1, b("rs"))}, "b now-required[configuration], b now-sensitive[]", "b now-optional[], b no-longer-sensitive[]"},
		"action":          {provider{}, provider{Actions: types(0, b("r"))}, "added[]", "removed[configuration]"},
		"action's type":   {provider{Actions: types(0, b("o"))}, provider{Actions: types(0, attr("b", cty.Bool, "o"))}, "b type-changed[configuration]", "b type-changed[]"},
		"action's secret": {provider{Actions: types(0, b("o"))}, provider{Actions: types(0, b("ow"))}, "b now-write-only[]", "b no-longer-write-only[configuration]"},
		"metadata":        {provider{}, provider{ProviderMeta: clienttest.Type(0, b("r"))}, "added[]", "removed[configuration]"},
		"metadata's part": {provider{ProviderMeta: clienttest.Type(0, attr("a", cty.String, "o"))}, provider{ProviderMeta: clienttest.Type(0, attr("a", cty.String, "o"), b("r"))}, "b added-required[configuration]", "b removed[configuration]"},

		"SDK's metadata":    {provider{ProviderMeta: clienttest.Type(0)}, provider{}, "", ""},
		"queried id":        {provider{DataSources: types(0, attr("id", cty.String, "oc"))}, provider{DataSources: types(0, attr("id", cty.String, "c"))}, "id now-read-only[configuration]", "id now-optional[]"},
		"identity upgraded": {identity(0), identity(1, b("o")), "version-raised[], b added[]", "version-lowered[state], b removed[configuration]"},
		"secret upgraded":   {text("o"), provider{Resources: types(1, attr("a", cty.String, "ow"))}, "version-raised[], a now-write-only[configuration]", "version-lowered[state], a no-longer-write-only[configuration]"},
		"secret's type":     {typed(cty.Number, "ow"), text("ow"), "a type-changed[]", "a type-changed[configuration]"},
		"within a secret":   {resource(nested("a", schema.Single, "os", b("o"))), resource(nested("a", schema.Single, "os", b("os"))), "", ""},
		"secret spread":     {resource(nested("a", schema.Single, "o", b("os"))), resource(nested("a", schema.Single, "os", b("o"))), "a now-sensitive[configuration]", "a no-longer-sensitive[]"},
		"object and map":    {typed(object("b"), "o"), typed(cty.Map(cty.String), "o"), "a type-changed[configuration]", "a type-changed[configuration state]"},
		"tuple and list":    {typed(cty.Tuple([]cty.Type{cty.Bool}), "o"), typed(cty.List(cty.String), "o"), "a type-changed[configuration]", "a type-changed[configuration state]"},
		"tuples":            {typed(cty.Tuple([]cty.Type{cty.Bool}), "o"), typed(cty.Tuple([]cty.Type{cty.String}), "o"), "a type-changed[configuration]", "a type-changed[configuration state]"},
		"blocks no more":    {resource(objects), resource(objects, nested("z", schema.Single, "o")), "a form-changed[configuration], z added[]", "z removed[configuration]"},
		"blocks still":      {resource(objects), resource(objects, block("z", schema.Single)), "z added[]", "z removed[configuration]"},
		"never blocks": {resource(objects, attr("z", object(), "c")), resource(nested("a", schema.List, "o", b("r")), attr("z", object(), "c")),
			"a form-changed[]", "a form-changed[]"},
		"within a new shape": {resource(block("a", schema.List)), resource(block("a", schema.Set, b("r"))),
			"a type-changed[configuration], a.b added-required[configuration]", "a type-changed[configuration], a.b removed[configuration]"},
		"first dynamic value": {resource(block("a", schema.List)), resource(block("a", schema.List, attr("b", cty.DynamicPseudoType, "o"))),
			"a type-changed[state], a.b added[]", "a type-changed[state], a.b removed[configuration]"},

		"function":  {provider{}, call(cty.Bool, nil), "added[]", "removed[configuration]"},
		"result":    {call(object(), nil), call(object("b"), nil), "result.b added[]", "result.b removed[configuration]"},
		"parameter": {call(cty.Bool, nil), call(cty.Bool, nil, word), "parameters-changed[configuration]", "parameters-changed[configuration]"},
		"variadic":  {call(cty.Bool, nil, word), call(cty.Bool, &word), "parameters-changed[]", "parameters-changed[configuration]"},
		"further":   {call(cty.Bool, nil), call(cty.Bool, &word), "parameters-changed[]", "parameters-changed[configuration]"},
		"widened":   {call(cty.Bool, &number), call(cty.Bool, &word), "p type-changed[]", "p type-changed[configuration]"},
		"renamed":   {call(cty.Bool, nil, word), call(cty.Bool, nil, other), "", ""},
		"swapped": {call(cty.Bool, nil, word, other), call(cty.Bool, nil, other, word),
			"p parameters-changed[configuration], q parameters-changed[configuration]", "q parameters-changed[configuration], p parameters-changed[configuration]"},
		"new option":   {takes(cty.List(object("a"))), takes(cty.List(omissible)), "p type-changed[]", "p type-changed[configuration]"},
		"key optional": {takes(object("a", "b")), takes(omissible), "p type-changed[]", "p type-changed[configuration]"},
		"any element":  {takes(cty.Map(cty.Bool)), takes(cty.Map(cty.DynamicPseudoType)), "p type-changed[configuration]", "p type-changed[configuration]"},
		"nullable":     {call(cty.Bool, nil, word), call(cty.Bool, nil, function.Parameter{Name: "p", Type: cty.String, AllowNull: true}), "p now-optional[]", "p now-required[configuration]"},
	} {
		if got := summary(Compare(c.before.Build(), c.after.Build())); got != c.forward {
			t.Errorf("%s: got %q, want %q", name, got, c.forward)
		}
		if got := summary(Compare(c.after.Build(), c.before.Build())); got != c.backward {
			t.Errorf("%s, undone: got %q, want %q", name, got, c.backward)
		}
	}
}

func TestOnlyEqualSchemasHaveNoChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := schematest.Drawing(t)
		a, b := g.Object(), g.Object()
		if changes := Compare(resource(a.Fields...).Build(), resource(a.Fields...).Build()); len(changes) > 0 {
			t.Fatalf("%s differs from itself: %v", schematest.Describe(a), changes)
		}
		if !a.Type.Equals(b.Type) && len(Compare(resource(a.Fields...).Build(), resource(b.Fields...).Build())) == 0 {
			t.Fatalf("%s passes for %s", schematest.Describe(a), schematest.Describe(b))
		}
	})
}
