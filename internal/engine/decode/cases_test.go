package decode_test

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

func text(name string) *schema.Field { return st.Attr(name, cty.String, "o") }

func bounded(f *schema.Field, least, most int) *schema.Field {
	f.MinItems, f.MaxItems = least, most
	return f
}

var (
	modern = schema.NewObject(
		text("s"),
		st.Attr("n", cty.Number, "o"),
		st.Attr("id", cty.String, "c"),
		st.Attr("any", cty.DynamicPseudoType, "o"),
		st.Attr("names", cty.Set(cty.String), "o"),
		st.Attr("tags", cty.Map(cty.String), "o"),
		st.Attr("pairs", cty.List(cty.Object(map[string]cty.Type{"a": cty.String})), "o"),
		st.Nested("owner", schema.Single, "o", st.Attr("name", cty.String, "r"), text("mail"), st.Attr("id", cty.String, "c")),
		st.Nested("routes", schema.List, "o", st.Attr("host", cty.String, "r"), st.Nested("tls", schema.Single, "o", text("a"))),
		st.Nested("loose", schema.List, "o", st.Attr("v", cty.DynamicPseudoType, "o")),
		st.Block("one", schema.Single, text("a"), text("b"), st.Block("inner", schema.List, text("a"))),
		st.Block("group", schema.Group, text("a")),
		st.Block("list", schema.List, text("a"), st.Block("inner", schema.List, text("a"))),
		st.Block("set", schema.Set, text("a")),
		st.Block("map", schema.Map, text("a")),
		st.Block("tuple", schema.List, st.Attr("v", cty.DynamicPseudoType, "o")),
		st.Block("object", schema.Map, st.Attr("v", cty.DynamicPseudoType, "o")),
	)
	demanding = schema.NewObject(
		bounded(st.Block("one", schema.Single), 1, 1),
		bounded(st.Block("list", schema.List, st.Attr("a", cty.String, "r")), 1, 2),
	)
	pairOnly  = schema.NewObject(bounded(st.Block("set", schema.Set, text("a")), 2, 2))
	rule      = cty.Object(map[string]cty.Type{"a": cty.String, "sub": cty.List(cty.Object(map[string]cty.Type{"b": cty.String}))})
	flatRule  = cty.Object(map[string]cty.Type{"a": cty.String, "b": cty.String})
	legacy    = schema.NewObject(st.Attr("rule", cty.List(rule), "oc"), st.Block("list", schema.List, st.Attr("rule", cty.Set(flatRule), "o")))
	legacyReq = schema.NewObject(st.Attr("rule", cty.List(flatRule), "r"))
)

// bodyCase is a body, with its value or else its errors. Terraform confirms each.
type bodyCase struct {
	name   string
	schema *schema.Object
	body   string // JSON if it starts with a quote
	value  string
	errors string // as "summary@line", where the body starts on line 2
}

// each is a dynamic block on four lines, and those of its content.
func each(name, collection, content string) string {
	return "dynamic \"" + name + "\" {\nfor_each = " + collection + "\ncontent {\n" + content + "\n}\n}\n"
}

func labelled(collection, labels string) string {
	return each("map", collection+"\nlabels = "+labels, "a = map.value")
}

var bodyCases = []bodyCase{
	{"empty", modern, ``, `{}`, ""},
	{"conversions", modern, "s = 1\nn = \"2\"\nnames = [1, \"1\", true]\ntags = { a = 1 }\nany = [1, \"x\"]", `{s = "1", n = 2, names = ["1", "true"], tags = {a = "1"}, any = [1, "x"]}`, ""},
	{"unknown arguments", modern, "s = local.unknown\nnames = [local.unknown]\nowner = local.unknown", `{s = unknown, names = [unknown], owner = unknown}`, ""},
	{"a computed attribute is the provider's to refuse", modern, `id = "x"`, `{id = "x"}`, ""},
	{"optional children", modern, `routes = [{ host = "h" }, { host = "i", tls = {} }, null]`, `{routes = [{host = "h"}, {host = "i", tls = {}}, null]}`, ""},
	{"an extra child is dropped", modern, `owner = { name = "n", nope = 1 }`, `{owner = {name = "n"}}`, ""},
	{"a map for an object", modern, `owner = tomap({ name = "n" })`, `{owner = {name = "n"}}`, ""},
	{"dynamic children are unified", modern, `loose = [{ v = 1 }, { v = "x" }]`, `{loose = [{v = "1"}, {v = "x"}]}`, ""},
	{"every nesting", modern, "one {\ninner {}\n}\ngroup { a = 1 }\nlist { a = 2 }\nlist { a = 2 }\nset { a = 3 }\nset { a = 3 }\nmap \"k\" { a = 4 }",
		`{one = {inner = [{}]}, group = {a = 1}, list = [{a = 2}, {a = 2}], set = [{a = 3}], map = {k = {a = 4}}}`, ""},
	{"blocks of differing types", modern, "tuple { v = 1 }\ntuple { v = \"x\" }\nobject \"k\" { v = [] }", `{tuple = [{v = 1}, {v = "x"}], object = {k = {v = []}}}`, ""},

	{"misspelt argument", modern, `tag = {}`, "", "Unsupported argument@2"},
	{"unknown block", modern, `lst {}`, "", "Unsupported block type@2"},
	{"block as argument", modern, `list = [{}]`, "", "Unsupported argument@2"},
	{"argument as block", modern, "routes {}\npairs {}", "", "Unsupported block type@2, Unsupported block type@3"},
	{"wrong type", modern, "n = \"x\"\ntags = [1]\nnames = [[]]", "", "Incorrect attribute value type@2, Incorrect attribute value type@3, Incorrect attribute value type@4"},
	{"missing child", modern, "routes = [\n{ host = 1 },\n{},\n]", "", "Incorrect attribute value type@2"},
	{"failing expression", modern, `n = [1][2]`, "", "Invalid index@2"},
	{"labels", modern, "list \"k\" {}\nmap {}", "", "Extraneous label for list@2, Missing key for map@3"},
	{"duplicates", modern, "one {}\none {}\ngroup {}\ngroup {}\nmap \"k\" {}\nmap \"k\" {}", "", "Duplicate group block@5, Duplicate map block@7, Duplicate one block@3"},
	{"too few", demanding, ``, "", "Insufficient list blocks@1, Missing one block@1"},
	{"too many", demanding, "one {}\nlist { a = 1 }\nlist { a = 1 }\nlist {\na = 1\n}", "", "Too many list blocks@5"},
	{"missing argument", demanding, "one {}\nlist {\n}", "", "Missing required argument@3"},
	{"equal blocks count", pairOnly, "set {}\nset {}", `{set = [{}]}`, ""},

	{"dynamic", modern, "list { a = 0 }\n" + each("list", `["x", "y"]`, `a = "${list.key}${list.value}"`) + "list { a = 9 }", `{list = [{a = 0}, {a = "0x"}, {a = "1y"}, {a = 9}]}`, ""},
	{"dynamic over a map and a set", modern, each("list", `{ b = 1, a = 2 }`, `a = list.key`) + each("set", `toset(["v"])`, `a = set.key`), `{list = [{a = "a"}, {a = "b"}], set = [{a = "v"}]}`, ""},
	{"dynamic over nothing", modern, each("list", `[]`, `nope = 1`) + each("one", `{}`, ``), `{}`, ""},
	{"nested iterators", modern, each("list", "[[1, 2]]\niterator = it", each("inner", `it.value`, `a = "${it.key}${inner.value}"`)+"inner { a = it.key }"), `{list = [{inner = [{a = "01"}, {a = "02"}, {a = 0}]}]}`, ""},
	{"a shadowed iterator", modern, each("list", "[[1]]\niterator = inner", each("inner", `inner.value`, `a = inner.value`)), `{list = [{inner = [{a = 1}]}]}`, ""},
	{"dynamic labels", modern, labelled(`{ k = 1 }`, `[map.key]`), `{map = {k = {a = 1}}}`, ""},
	{"sensitive for_each", modern, each("list", `local.secret`, `a = list.value`) + each("set", `local.secret`, ``), `{list = [{a = "s"}], set = [{}]}`, ""},
	{"unknown for_each", modern, "list {}\n" + each("list", `local.unknown`, `a = [][0]`) + each("set", `local.unknown`, ``) + each("tuple", `local.unknown`, ``) + labelled(`local.unknown`, `["k"]`),
		`{list = unknown, set = unknown, tuple = unknown, map = unknown}`, ""},
	{"unknown for_each of a single block", modern, each("one", `local.unknown`, "a = 1\ninner {}") + each("group", `local.unknown`, `a = 1`), `{one = {a = unknown, inner = unknown}, group = {a = unknown}}`, ""},
	{"unknown for_each is not counted", pairOnly, each("set", `local.unknown`, ``), `{set = unknown}`, ""},
	{"unknown element", modern, each("list", `[local.unknown]`, `a = list.value`), `{list = [{a = unknown}]}`, ""},
	{"content is checked under unknown for_each", modern, each("list", `local.unknown`, `nope = 1`), "", "Unsupported argument@5"},
	{"content is reported once", modern, each("list", `[1, 2]`, `nope = 1`), "", "Unsupported argument@5"},
	{"dynamic of no block", modern, each("nope", `[]`, ``) + each("routes", `[]`, ``), "", "Unsupported block type@2, Unsupported block type@8"},
	{"bad for_each", modern, each("list", `null`, ``) + each("set", `"x"`, ``), "", "Invalid dynamic for_each value@3, Invalid dynamic for_each value@9"},
	{"two single blocks", modern, each("one", `[1, 2]`, ``), "", "Duplicate one block@2"},
	{"too many generated", pairOnly, each("set", `[1, 2, 3]`, ``), "", "Too many set blocks@4"},
	{"no for_each", modern, "dynamic \"list\" {\ncontent {}\n}", "", "Missing required argument@2"},
	{"no content", modern, "dynamic \"list\" {\nfor_each = []\n}", "", "Missing dynamic content block@2"},
	{"two contents", modern, each("list", "[]\ncontent {}", ``), "", "Extraneous dynamic content block@5"},
	{"bad iterator", modern, each("list", "[]\niterator = a.b", ``) + each("set", "[]\niterator = \"a\"", ``), "", "Invalid dynamic iterator name@4, Invalid expression@11"},
	{"no label", modern, labelled(`[1]`, `[]`), "", "Insufficient dynamic block labels@4"},
	{"two labels", modern, labelled(`[1]`, `["a", "b"]`), "", "Extraneous dynamic block label@4"},
	{"null label", modern, labelled(`[1]`, `[null]`), "", "Invalid dynamic block label@4"},
	{"list label", modern, labelled(`[1]`, `[[]]`), "", "Invalid dynamic block label@4"},
	{"unknown label", modern, labelled(`local.unknown`, `[map.key]`), "", "Invalid dynamic block label@4"},
	{"sensitive label", modern, labelled(`[1]`, `[local.secret[0]]`), "", "Invalid dynamic block label@4"},

	{"attribute as blocks", legacy, "rule {\nsub { b = 1 }\n}\nrule { a = 2 }\nlist {\nrule { a = 3 }\n}", `{rule = [{a = null, sub = [{b = 1}]}, {a = 2, sub = null}], list = [{rule = [{a = 3, b = null}]}]}`, ""},
	{"attribute as itself", legacy, `rule = []`, `{rule = []}`, ""},
	{"attribute as both", legacy, "rule = []\nrule {}\n" + each("rule", `[1]`, ``), "", "Unsupported block type@3, Unsupported block type@4"},
	{"attribute as dynamic blocks", legacy, each("rule", `[1]`, `a = rule.value`), `{rule = [{a = 1, sub = null}]}`, ""},
	{"attribute as no dynamic blocks", legacy, each("rule", `[]`, ``), `{}`, ""},
	{"attribute as unknown blocks", legacy, each("rule", `local.unknown`, `a = 1`), `{rule = [{a = unknown, sub = null}]}`, ""},
	{"required attribute as blocks", legacyReq, `rule {}`, `{rule = [{a = null, b = null}]}`, ""},
	{"the provider misses a required attribute that could be blocks", legacyReq, ``, `{}`, ""},

	{"JSON", modern, `"s": "${1 + 1}", "//": "note", "routes": [{"host": "h"}], "one": {"a": 1}, "list": [{"a": 1}, {}], "map": {"k": {}}, "set": null`,
		`{s = 2, routes = [{host = "h"}], one = {a = 1}, list = [{a = 1}, {}], map = {k = {}}}`, ""},
	{"JSON dynamic", modern, `"dynamic": {"list": {"for_each": [1], "iterator": "it", "content": {"a": "${it.value}"}}}`, `{list = [{a = 1}]}`, ""},
	{"JSON has no attributes as blocks", legacy, `"rule": [{"a": 1}]`, "", "Incorrect attribute value type@2"},
	{"JSON attribute as itself", legacy, `"rule": "${local.unknown}", "list": {"rule": []}`, `{rule = unknown, list = [{rule = []}]}`, ""},
	{"JSON mistakes", modern, "\"nope\": 1,\n\"list\": 1", "", "Extraneous JSON object property@2, Incorrect JSON value type@3"},
}

const locatedBody = `s = "x"
tags = {
  a   = 1
  "b" = 2
}
names = [
  "p",
]
routes = [
  {
    host = "h"
  },
  merge({ host = "i" }),
]
one {
  a = 1
  inner {
    a = 2
  }
}
list {
}
dynamic "list" {
  for_each = [1]
  content {
    a = 3
  }
}
list {
  a = 4
}
map "k" {
  a = 5
}
set {
  a = 6
}`

// locatedLines is the line of a diagnostic about each path in locatedBody, whose header is line 1.
var locatedLines = map[string]int{
	`s`: 2, `n`: 1, `nope`: 1, `s.deeper`: 2,
	`tags`: 3, `tags["a"]`: 4, `tags["b"]`: 5, `tags["c"]`: 3, `tags.a`: 4,
	`names[0]`: 8, `names["p"]`: 7,
	`routes[0]`: 11, `routes[0].host`: 12, `routes[0].tls`: 11, `routes[1].host`: 14, `routes[5]`: 10,
	`one`: 1, `one.a`: 17, `one.b`: 16, `one.inner[0].a`: 19, `one.inner[0]`: 18, `one.inner`: 18,
	`list`: 1, `list[0]`: 22, `list[0].a`: 22, `list[1].a`: 31, `list[2].a`: 1,
	`map["k"]`: 33, `map["k"].a`: 34, `map["l"].a`: 1, `map`: 1,
	`set`: 1, `set[0].a`: 37, `group.a`: 1,
}

// traversalErrors is the summary of the error, if any, in a reference to each part of modern.
var traversalErrors = map[string]string{
	`s`: "", `any.x[0]`: "", `tags.x`: "", `routes[9].tls.a`: "", `owner["name"]`: "",
	`one.inner[0].a`: "", `group.a`: "", `list`: "", `list[0].a`: "", `set`: "", `map.k.a`: "", `map["k"].a`: "", `tuple[0].v.x`: "",
	`tag`: "Unsupported attribute", `s.x`: "Unsupported attribute", `owner.nope`: "Unsupported attribute", `routes[0].nope`: "Unsupported attribute",
	`routes.host`: "Unsupported attribute", `one.nope`: "Unsupported attribute", `list[0].nope`: "Unsupported attribute", `map.k.nope`: "Unsupported attribute",
	`s[0]`: "Invalid index", `names[0]`: "Invalid index", `routes["x"]`: "Invalid index",
	`one[0]`: "Invalid index operation", `one["a"]`: "Invalid index operation", `list[0][0]`: "Invalid index operation",
	`list.a`: "Invalid operation", `set[0]`: "Cannot index a set value", `set.a`: "Cannot index a set value",
}
