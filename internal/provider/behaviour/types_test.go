package behaviour

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"math/big"
	"net"
	"net/netip"
	"net/url"
	"testing"
	"time"

	"github.com/plumb-tf/plumb"
)

func TestCLIEveryGoTypeReachesTheHandlerAndComesBack(t *testing.T) {
	type (
		colour string
		port   uint16
		flag   bool
	)
	type model struct {
		ID       string `tf:",computed"`
		Colour   colour
		Flag     flag
		Port     *port
		Small    int8
		Least    int64
		Most     uint64
		Tenth    float64
		Rough    float32
		Big      big.Int
		Precise  *big.Float
		Fraction *big.Rat
		Number   json.Number
		Time     time.Time
		Duration time.Duration
		Prefix   netip.Prefix
		IP       net.IP
		Level    slog.Level
		URL      *url.URL
		Bytes    []byte
		Raw      json.RawMessage
		Matrix   [][]int
		ByAddr   map[netip.Addr][]struct{ Port int }
		Sets     [][]colour `tf:",set"`
	}
	describe := func(s *plumb.Schema, m *model) {
		plumb.String(s, &m.Colour).OneOf("red")
		plumb.Bool(s, &m.Flag).Doc("A named bool.")
		plumb.Int(s, m.Port).Between(1, 1024)
		plumb.Int(s, &m.Least).AtMost(0)
		plumb.Float(s, &m.Tenth).Between(0.1, 0.2)
		plumb.Int(s, &m.Duration).AtLeast(time.Minute)
	}
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		w.Converge(thing(`
			colour   = "red"
			flag     = true
			port     = 443
			small    = -128
			least    = -9223372036854775808
			most     = 18446744073709551615
			tenth    = 0.1
			rough    = 0.1
			big      = 1e40
			precise  = 1/3
			fraction = 0.25
			number   = 1.000000000000000000000001
			time     = "2030-01-02T03:04:05.678+01:00"
			duration = "1.5h"
			prefix   = "10.0.0.0/8"
			ip       = "::FFFF:1.2.3.4"
			level    = "warn"
			url      = "HTTPS://example.com/a b"
			bytes    = base64encode("hi")
			raw      = jsonencode({ a = [1] })
			matrix   = [[1, 2], []]
			by_addr  = { "2001:DB8::1" = [{ port = 1 }] }
			sets     = [["red", "red"], []]`))
		m := api.objects["1"]
		equal(t, "the numbers", []any{*m.Port, m.Small, m.Least, m.Most, m.Tenth, m.Rough},
			[]any{port(443), int8(-128), int64(math.MinInt64), uint64(math.MaxUint64), 0.1, float32(0.1)})
		equal(t, "the rest",
			fmt.Sprintln(m.Colour, m.Flag, &m.Big, m.Precise.Text('f', 30), m.Fraction, m.Number, m.Time.UTC(), m.Duration, m.Prefix, m.IP, m.Level, m.URL, string(m.Bytes), string(m.Raw), m.Matrix, m.ByAddr, len(m.Sets)),
			"red true 10000000000000000000000000000000000000000 0.333333333333333333333333333333 1/4 1.000000000000000000000001 "+
				`2030-01-02 02:04:05.678 +0000 UTC 1h30m0s 10.0.0.0/8 1.2.3.4 WARN https://example.com/a%20b hi {"a":[1]} [[1 2] []] map[2001:db8::1:[{1}]] 2`+"\n")
		w.State().Get(it).Has("level", `"warn"`).Has("most", "18446744073709551615").Has("rough", "0.1")
	})
}

func TestCLIBlocksAndAttributesOfEveryNestingMix(t *testing.T) {
	type attributes struct {
		One  *route
		List []route          `tf:",optional"`
		Set  []route          `tf:",optional,set"`
		Map  map[string]route `tf:",optional"`
	}
	type blocks struct {
		Single *attributes           `tf:",block"`
		Group  attributes            `tf:",block"`
		List   []attributes          `tf:",block"`
		Set    []attributes          `tf:",block,set"`
		Map    map[string]attributes `tf:",block"`
	}
	type model struct {
		ID       string   `tf:",computed"`
		Needed   blocks   `tf:",block,required"`
		Outer    []blocks `tf:",block"`
		Absent   blocks   `tf:",block"`
		Degraded *blocks
	}
	const inner = `
		one  = { host = "o" }
		list = [{ host = "l" }]
		set  = [{ host = <<"s">> }, { host = "t", weight = %d }]
		map  = { k = { host = "m" } }
	`
	configuration := func(weight int) string {
		body := fmt.Sprintf("single {%[1]s}\ngroup {%[1]s}\nlist {%[1]s}\nlist {}\nset {%[1]s}\nset {}\nmap \"a b\" {%[1]s}\nmap \"c\" {}\n", fmt.Sprintf(inner, weight))
		return thing("needed {\n%[1]s}\nouter {\n%[1]s}\nouter {}\ndegraded = { list = [{ one = { host = \"d\" } }] }", body)
	}
	each(t, nil, func(t *testing.T, w *workspace, api *fake[model]) {
		w.Write(thing("")).Validate().Fails("needed")
		w.Converge(configuration(2))
		step(t, w, configuration(3)).Does("update").Has("outer.0.map.a b.map.k.weight", "1").Has("outer.1.single", "null").
			Has("absent.list", "[]").Has("absent.map", "{}").Has("absent.group.one", "null").Has("degraded.list.0.one.weight", "1")
		equal(t, "a route deep inside", api.objects["1"].Outer[0].Map["a b"].Set[1], route{"", "t", 3})
		w.Destroy()
	})
}

func TestCLIDynamicValues(t *testing.T) {
	type setting struct {
		Value plumb.Dynamic `tf:",optional"`
		Unit  string
		Echo  plumb.Dynamic `tf:",volatile"`
	}
	type model struct {
		ID     string `tf:",computed"`
		Any    any
		Object map[string]any `tf:",optional"`
		Tuple  []any          `tf:",optional"`
		Nested *setting
		List   []setting          `tf:",block"`
		Map    map[string]setting `tf:",block"`
		Group  setting            `tf:",block"`
	}
	describe := func(s *plumb.Schema, m *model) {
		for _, each := range []*setting{m.Nested, plumb.Each(s, &m.List), plumb.EachValue(s, &m.Map), &m.Group} {
			plumb.String(s, &each.Unit).Default("none")
		}
	}
	const body = `
		any    = %[1]s
		object = tomap({ a = 1 })
		tuple  = toset(["b", "a"])
		nested = { value = %[1]s }
		list { value = %[1]s }
		list { value = 1 }
		list {}
		map "k" { value = %[1]s }
		map "l" { value = tostring(null) }`
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		api.store = func(m *model) {
			for i := range m.List {
				m.List[i].Echo = m.List[i].Value
			}
		}
		w.Converge(thing("any = true"))
		step(t, w, thing(body, `{ a = [1, "x", null], b = <<0.1>>, c = tolist([{ d = null }]) }`)).Has("list.*.unit", `["none", "none", "none"]`)
		equal(t, "any", api.objects["1"].Any, any(map[string]any{"a": []any{json.Number("1"), "x", nil}, "b": json.Number("0.1"), "c": []any{map[string]any{"d": nil}}}))
		w.Converge(thing(body, `<<"text">>`))
		w.State().Get(it).Has("list.*.echo", `["text", 1, null]`)

		api.drift("1", func(m *model) { m.Any = struct{ N int }{2} })
		step(t, w, thing(body, `<<"text">>`)).Does("update")
		w.Converge(thing("any = 1\ndynamic \"list\" {\nfor_each = <<[1, 2]>>\ncontent { value = list.value }\n}"))
		w.Write(thing("any = 1\nobject = [1]")).Validate().Fails("object: must be an object or a map")
	})
}

func TestCLIIgnoreChanges(t *testing.T) {
	type model struct {
		ID       string `tf:",computed"`
		Name     string
		Level    int
		Zone     *string `tf:",optional,computed"`
		Revision int     `tf:",volatile"`
		Routes   []route `tf:",unordered"`
		Blocks   []route `tf:"block,block,set"`
		Key      string  `tf:",optional,writeonly"`
	}
	describe := func(s *plumb.Schema, m *model) { plumb.Int(s, &m.Level).Default(1) }
	const body = "name = %q\nroutes = [{ host = \"a\" }]\nblock { host = \"a\" }\nkey = \"k\"\nlifecycle { ignore_changes = %s }"
	each(t, describe, func(t *testing.T, w *workspace, api *fake[model]) {
		api.store = func(m *model) { m.Revision = 1; numberRoutes(m.Routes, 1); numberRoutes(m.Blocks, 1) }
		w.Write(thing(body, "a", "all")).Apply()
		api.drift("1", func(m *model) {
			m.Level, m.Zone = 7, new("north")
			m.Routes = []route{{"x1", "x", 2}, {"y1", "y", 1}}
			m.Blocks = []route{{"x1", "x", 2}, {"y1", "y", 1}}
		})
		w.Write(thing(body, "b", "all")).Settled()
		w.Write(thing(body, "a", "[level, routes, block]")).Settled()
		step(t, w, thing(body, "b", "[level, routes, block]")).Has("level", "7").Has("routes.*.id", `["x1", "y1"]`).Has("block.*.id", `["x1", "y1"]`)
		equal(t, "the level that was sent", api.objects["1"].Level, 7)
	})
}

func TestCLIWriteOnlyTakesEphemeralValuesAtAnyDepth(t *testing.T) {
	type login struct {
		User     string `tf:",key"`
		Password string `tf:",writeonly"`
	}
	type model struct {
		ID     string  `tf:",computed"`
		Logins []login `tf:",unordered"`
		Blocks []login `tf:"block,block"`
		ByName map[string]login
		Whole  *struct{ Token string } `tf:",writeonly"`
	}
	each(t, nil, func(t *testing.T, w *workspace, api *fake[model]) {
		w.Converge("variable \"secret\" {\nephemeral = true\ndefault = \"hunter22\"\n}\n" + thing(`
			logins  = [{ user = "a", password = var.secret }, <<{ user = "b", password = "second" }>>]
			by_name = { k = <<{ user = "c", password = var.secret }>> }
			whole   = { token = var.secret }
			block {
			  user     = "d"
			  password = var.secret
			}`)).Omits("hunter22")
		equal(t, "the object", api.objects["1"], model{"1", []login{{"a", "hunter22"}, {"b", "second"}}, []login{{"d", "hunter22"}}, map[string]login{"k": {"c", "hunter22"}}, &struct{ Token string }{"hunter22"}})
		w.Run("show", "-json").OK().Omits("hunter22", "second")
	})
}

func TestTimeKeepsItsInstantInAnyZone(t *testing.T) {
	type model struct {
		ID   string `tf:",computed"`
		When time.Time
	}
	for when, offset := range map[string]int{"9999-12-31T23:59:59Z": 3600, "0000-01-01T00:00:00Z": -3600, "1960-01-01T00:00:00Z": -2670} {
		api := &fake[model]{store: func(m *model) { m.When = m.When.In(time.FixedZone("", offset)) }}
		rigOf(t, api).create(inJSON(`{"when": %q}`, when)).ok().holds(when)
	}
	api := &fake[model]{store: func(m *model) { m.When = m.When.AddDate(9000, 0, 0) }}
	rigOf(t, api).create(inJSON(`{"when": "2000-01-01T00:00:00Z"}`)).failsAt("when", "the year is not between 0 and 9999")
}
