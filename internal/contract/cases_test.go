package contract_test

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/schema"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

// element is the fields of every nested object in everything.
func element() []*schema.Field {
	return []*schema.Field{st.Attr("name", cty.String, "o"), st.Attr("port", cty.Number, "oc"), st.Attr("id", cty.String, "c")}
}

var everything = schema.NewObject(
	st.Attr("opt", cty.String, "o"),
	st.Attr("both", cty.String, "oc"),
	st.Attr("id", cty.String, "c"),
	st.Attr("number", cty.Number, "o"),
	st.Attr("any", cty.DynamicPseudoType, "oc"),
	st.Attr("secret", cty.Map(cty.String), "os"),
	st.Attr("once", cty.String, "ow"),
	st.Attr("strings", cty.List(cty.String), "o"),
	st.Attr("members", cty.Set(cty.String), "o"),
	st.Attr("tags", cty.Map(cty.String), "o"),
	st.Nested("single", schema.Single, "oc", element()...),
	st.Nested("list", schema.List, "o", element()...),
	st.Nested("set", schema.Set, "o", element()...),
	st.Nested("map", schema.Map, "o", element()...),
	st.Nested("logins", schema.List, "o", st.Attr("password", cty.String, "os"), st.Attr("once", cty.String, "ow")),
	st.Block("b_single", schema.Single, element()...),
	st.Block("b_group", schema.Group, element()...),
	st.Block("b_list", schema.List, element()...),
	st.Block("b_map", schema.Map, element()...),
	st.Block("b_tuple", schema.List, st.Attr("v", cty.DynamicPseudoType, "o"), st.Attr("id", cty.String, "c")),
	st.Block("b_object", schema.Map, st.Attr("v", cty.DynamicPseudoType, "o"), st.Attr("id", cty.String, "c")),
	st.Block("b_set", schema.Set, append(element(), st.Block("inner", schema.List, element()...), st.Attr("zones", cty.Set(cty.String), "oc"))...),
)

// value is an object of everything, given the inside of its braces, or null.
func value(fields string) cty.Value {
	if fields == "null" {
		return cty.NullVal(everything.Type)
	}
	return st.Value(everything, "{"+fields+"}")
}

// Terraform confirms every case in these tables.

var proposeCases = []struct{ name, prior, config, want string }{
	{"a create leaves computed attributes null", `null`, `opt = "a", list = [{}]`, `opt = "a", list = [{}]`},
	{"computed attributes take the prior value", `id = "1", both = "p", opt = "p"`, ``, `id = "1", both = "p"`},
	{"the configuration wins", `both = "p"`, `both = "c"`, `both = "c"`},
	{"so does an unknown one", `both = "p", list = [{id = "1"}], b_list = [{id = "1"}]`, `both = unknown, list = unknown, b_list = unknown`, `both = unknown, list = unknown, b_list = unknown`},
	{"a dynamic attribute keeps its type", `any = [1]`, ``, `any = [1]`},
	{"a write-only value is proposed", ``, `once = "w"`, `once = "w"`},
	{"a computed object is kept", `single = {id = "1", port = 1}`, ``, `single = {id = "1", port = 1}`},
	{"unless a user must have written it", `single = {id = "1", name = "a"}`, ``, ``},
	{"single objects", `single = {id = "1"}, b_single = {id = "2"}, b_group = {id = "3"}`, `single = {name = "a"}, b_single = {}`, `single = {id = "1", name = "a"}, b_single = {id = "2"}, b_group = {id = "3"}`},
	{"a removed block is gone", `b_single = {id = "1"}, b_list = [{id = "1"}]`, ``, ``},
	{"lists pair by index", `list = [{name = "a", id = "1"}]`, `list = [{name = "b"}, {name = "a"}]`, `list = [{name = "b", id = "1"}, {name = "a"}]`},
	{"maps pair by key", `b_map = {k = {id = "1"}, l = {id = "2"}}`, `b_map = {l = {}, m = {}}`, `b_map = {l = {id = "2"}, m = {}}`},
	{"blocks of differing types", `b_tuple = [{v = 1, id = "1"}], b_object = {k = {v = 1, id = "2"}}`, `b_tuple = [{v = "x"}, {v = true}], b_object = {k = {v = "x"}, l = {}}`,
		`b_tuple = [{v = "x", id = "1"}, {v = true}], b_object = {k = {v = "x", id = "2"}, l = {}}`},
	{"a null element stays null", `list = [{id = "1"}]`, `list = [null]`, `list = [null]`},
	{"an unknown element with a partner is opened", `list = [{id = "1"}]`, `list = [unknown, unknown]`, `list = [{name = unknown, port = unknown, id = unknown}, unknown]`},
	{"sets pair by content", `set = [{name = "a", id = "1"}, {name = "b", id = "2"}]`, `set = [{name = "b"}, {name = "c"}]`, `set = [{name = "b", id = "2"}, {name = "c"}]`},
	{"a configured computed leaf must agree", `set = [{name = "a", port = 1, id = "1"}, {name = "b", port = 1, id = "2"}]`, `set = [{name = "a", port = 1}, {name = "b", port = 2}]`,
		`set = [{name = "a", port = 1, id = "1"}, {name = "b", port = 2}]`},
	{"a prior element is used once", `set = [{name = "a", port = 1, id = "1"}]`, `set = [{name = "a", port = 1}, {name = "a"}]`, `set = [{name = "a", port = 1, id = "1"}, {name = "a"}]`},
	{"an unknown leaf pairs with nothing", `set = [{name = "a", id = "1"}]`, `set = [{name = unknown}]`, `set = [{name = unknown}]`},
	{"pairing looks into lists", `b_set = [{id = "1", inner = [{name = "a", id = "x"}]}, {id = "2", inner = [{name = "b", id = "y"}]}]`, `b_set = [{inner = [{name = "b"}]}]`,
		`b_set = [{id = "2", inner = [{name = "b", id = "y"}]}]`},
	{"a list inside may have grown", `b_set = [{id = "1"}]`, `b_set = [{inner = [{}]}]`, `b_set = [{id = "1", inner = [{}]}]`},
	{"but not shrunk", `b_set = [{id = "1", inner = [{}]}]`, `b_set = [{}]`, `b_set = [{}]`},
	{"a set inside must match, even if computed", `b_set = [{id = "1", zones = ["z"]}]`, `b_set = [{}]`, `b_set = [{}]`},
}

// valid is the verdict without breaches. Others list their paths, where "." is the whole object.
const valid = ""

var planCases = []struct{ name, prior, config, planned, want string }{
	{"the configuration", `opt = "p"`, `opt = "c"`, `opt = "c"`, valid},
	{"an unknown configuration", `null`, `opt = unknown, strings = [unknown]`, `opt = unknown, strings = [unknown]`, valid},
	{"the prior value", `opt = "p"`, `opt = "c"`, `opt = "p"`, valid},
	{"the prior value for an unknown", `opt = "p"`, `opt = unknown`, `opt = "p"`, valid},
	{"a third value", `opt = "p", both = "p"`, `opt = "c", both = "c"`, `opt = "C", both = "C"`, "both opt"},
	{"unknown for a configured value", `null`, `both = "c"`, `both = unknown`, "both"},
	{"a value for an unknown", `null`, `opt = unknown`, `opt = "x"`, "opt"},
	{"null for a configured value", `null`, `opt = "c"`, ``, "opt"},
	{"anything where computed", `id = "1"`, ``, `both = "d", id = unknown, any = [1], single = {name = "x"}`, valid},
	{"even if configured", `null`, `id = "c"`, `id = "other"`, valid},
	{"a default that is not computed", `null`, ``, `opt = "d"`, "opt"},
	{"the prior value once removed", `opt = "p"`, ``, `opt = "p"`, "opt"},
	{"empty for null", `strings = []`, ``, `strings = []`, "strings"},
	{"null for empty", ``, `strings = []`, ``, "strings"},
	{"another dynamic type", `null`, `any = 1`, `any = "1"`, "any"},
	{"all of a prior collection", `strings = ["a", "b", "c"]`, `strings = ["A", "B"]`, `strings = ["a", "b", "c"]`, valid},
	{"part of one", `strings = ["a", "b"]`, `strings = ["A", "B"]`, `strings = ["a", "B"]`, "strings"},
	{"a sorted list", `null`, `strings = ["b", "a"]`, `strings = ["a", "b"]`, "strings"},
	{"all of a prior nested list", `list = [{name = "b"}, {name = "a"}]`, `list = [{name = "a"}]`, `list = [{name = "b"}, {name = "a"}]`, valid},
	{"siblings from either", `list = [{name = "a", port = 1}]`, `list = [{name = "A", port = 2}]`, `list = [{name = "a", port = 2, id = unknown}]`, valid},
	{"a spelling from another index", `list = [{name = "a"}]`, `list = [{name = "b"}, {name = "A"}]`, `list = [{name = "b"}, {name = "a"}]`, "list[1].name"},
	{"a reordered nested list", `null`, `list = [{name = "b"}, {name = "a"}]`, `list = [{name = "a", id = unknown}, {name = "b", id = unknown}]`, "list"},
	{"another length", `null`, `list = [{}]`, `list = [{}, {}]`, "list"},
	{"other keys", `null`, `map = {k = {}}`, `map = {l = {}}`, "map"},
	{"a child by key", `map = {k = {name = "a"}}`, `map = {k = {name = "A"}, l = {name = "A"}}`, `map = {k = {name = "a"}, l = {name = "a"}}`, `map["l"].name`},
	{"an unknown or null parent", `null`, `single = {}, list = []`, `single = unknown`, "list single"},
	{"elements for an unknown list", `null`, `list = unknown`, `list = []`, "list"},
	{"unknown children for an unknown object", `null`, `single = unknown`, `single = {name = unknown, port = unknown}`, valid},
	{"a null element beside an edit", `null`, `list = [null, {}]`, `list = [null, {id = unknown}]`, valid},
	{"a null element for an object", `null`, `list = [{name = "a"}]`, `list = [null]`, "list[0].name"},
	{"a nested set is trusted", `null`, `set = [{name = "a"}]`, `set = [{name = "z"}]`, valid},
	{"but counted", `null`, `set = [{name = "a"}]`, `set = [{name = "a"}, {name = "b"}]`, "set"},
	{"unknown elements may merge", `null`, `set = [{name = "a"}]`, `set = [{id = unknown}, {id = unknown}]`, valid},
	{"but not multiply", `null`, `set = [{name = "a"}, {name = "b"}]`, `set = [{id = unknown}]`, "set"},
	{"computed children of blocks", `null`, `b_single = {}, b_list = [{}], b_map = {k = {}}, b_tuple = [{v = 1}]`,
		`b_single = {id = unknown}, b_group = {port = 1}, b_list = [{id = "1"}], b_map = {k = {port = unknown}}, b_tuple = [{v = 1, id = unknown}]`, valid},
	{"a block that is not configured", `b_single = {}`, ``, `b_single = {}`, "b_single"},
	{"a block left out", `null`, `b_single = {}`, ``, "b_single"},
	{"all of the prior blocks", `b_list = [{}, {}]`, `b_list = [{}]`, `b_list = [{}, {}]`, "b_list"},
	{"a block's child from its position", `b_list = [{name = "a"}]`, `b_list = [{name = "A"}]`, `b_list = [{name = "a"}]`, valid},
	{"another label", `null`, `b_map = {k = {}}, b_object = {k = {}}`, `b_map = {l = {}}, b_object = {l = {}}`, "b_map b_object"},
	{"null for no blocks", `null`, ``, `b_list = null, b_map = null, b_set = null`, "b_list b_map b_set"},
	{"unknown blocks", `null`, `b_list = [{}]`, `b_list = unknown`, "b_list"},
	{"an unknown block", `null`, `b_list = [{}], b_set = [{}]`, `b_list = [unknown], b_set = [unknown]`, "b_list b_set"},
	{"an unknown dynamic block", `b_list = [{}]`, `b_list = unknown`, `b_list = unknown`, valid},
	{"prior blocks for it", `b_list = [{}]`, `b_list = unknown`, `b_list = [{}]`, "b_list"},
	{"set blocks are not even counted", `null`, `b_set = [{name = "a"}]`, `b_set = []`, valid},
	{"no object", `null`, ``, `null`, "."},
	{"a null write-only value", `null`, `once = "w", logins = [{once = "w"}]`, `logins = [{}]`, valid},
	{"an unknown element that holds one", `null`, `logins = [unknown]`, `logins = [unknown]`, "logins[0]"},
	{"an unknown list that holds some", `null`, `logins = unknown`, `logins = unknown`, valid},
	{"a planned one", `null`, `once = "w", logins = [{once = "w"}]`, `once = "w", logins = [{once = "w"}]`, "logins[0].once once"},
}

var resultCases = []struct{ name, planned, actual, want string }{
	{"the plan", `opt = "a", members = ["a", "b"], number = 0.5`, `opt = "a", members = ["b", "a"], number = 0.50`, valid},
	{"anything for an unknown", `id = unknown, both = unknown, any = unknown, list = unknown, b_list = unknown`, `id = "1", any = {a = 1}, list = [{}], b_list = [{}, {}]`, valid},
	{"another spelling", `opt = "a", tags = {k = "v"}`, `opt = "A", tags = {k = "V"}`, `opt tags["k"]`},
	{"a value for null", ``, `opt = "", strings = []`, "opt strings"},
	{"null for a value", `opt = "", strings = []`, ``, "opt strings"},
	{"anything for an untyped null", ``, `any = 1`, valid},
	{"another dynamic type", `any = [1]`, `any = ["1"]`, "any"},
	{"an unknown inside a dynamic value", `any = {a = unknown, b = 1}`, `any = {a = [1], b = 2}`, "any.b"},
	{"another order", `strings = ["a", "b"]`, `strings = ["b", "a"]`, "strings"},
	{"other duplicates", `strings = ["a", "a", "b"]`, `strings = ["a", "b", "b"]`, "strings[1]"},
	{"another order around unknowns", `b_list = [{name = "a", id = unknown}, {name = "b", id = unknown}]`, `b_list = [{name = "b", id = "2"}, {name = "a", id = "1"}]`, "b_list"},
	{"another length", `strings = [unknown], b_list = [{}]`, `strings = ["a", "b"], b_list = []`, "b_list strings"},
	{"other keys", `tags = {k = "v"}`, `tags = {K = "v"}`, "tags"},
	{"a child", `list = [{name = "a"}], b_map = {k = {port = 1}}`, `list = [{name = "b"}], b_map = {k = {port = 2}}`, `b_map["k"].port list[0].name`},
	{"other labels pass", `b_map = {k = {}}`, `b_map = {l = {}}`, valid},
	{"except on blocks of differing types", `b_object = {k = {}}`, `b_object = {l = {}}`, "b_object"},
	{"null for blocks passes", `b_list = [{}], b_set = [{}]`, `b_list = null, b_set = null`, valid},
	{"a block appears", ``, `b_single = {}`, "b_single"},
	{"a block vanishes", `b_single = {}`, ``, "b_single"},
	{"unknowns in a set", `set = [{name = "a", id = unknown}, {name = unknown, id = "2"}]`, `set = [{name = "a", id = "9"}, {name = "b", id = "2"}]`, valid},
	{"unknowns merge", `members = ["a", unknown, unknown]`, `members = ["a"]`, valid},
	{"a set grows", `members = [unknown]`, `members = ["a", "b"]`, "members"},
	{"a set loses an element", `members = ["a", "b"]`, `members = ["a"]`, "members"},
	{"a set gains one", `set = [{name = "a", id = unknown}, {name = "a", port = unknown}]`, `set = [{name = "a"}, {name = "b"}]`, "set"},
	{"an element changes", `b_set = [{name = "a", id = unknown}]`, `b_set = [{name = "A", id = "1"}]`, "b_set"},
	{"null for blocks passes inside a set", `b_set = [{name = "a"}]`, `b_set = [{name = "a", inner = null}]`, valid},
	{"no object", ``, `null`, "."},
}

var knownCases = []struct{ name, value, want string }{
	{"known", `id = "1", list = [null], members = ["a"]`, valid},
	{"an unknown", `id = unknown, list = [{}, {id = unknown}], tags = {k = unknown}`, `id list[1].id tags["k"]`},
	{"one in a set", `set = [{id = unknown}, {name = unknown}]`, "set"},
	{"write-only values", `once = "w", logins = [{}, {once = ""}]`, "logins[1].once once"},
}
