package plumb_test

import (
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	"github.com/plumb-tf/plumb"
)

func ExampleString() {
	type Model struct{ Name, Tier string }
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.String(s, &m.Name).Doc("Name to show.").Length(2, 20).Matches(`^[a-z]+$`)
		plumb.String(s, &m.Tier).OneOf("free", "paid").IgnoreCase().Default("free")
	})
	apply(thing, `name = "A1"`, `name = "shop"`, `name = "shop"; tier = "FREE"`)
	// Output:
	// error: name: must match ^[a-z]+$, but is "A1"
	// create {"name":"shop","tier":"free"}
	// no-op {"name":"shop","tier":"free"}
}

func ExampleStringBuilder_JSON() {
	type Model struct{ Policy string }
	thing := described(func(s *plumb.Schema, m *Model) { plumb.String(s, &m.Policy).JSON() })
	apply(thing, `policy = "[1,2]"`, `policy = "[ 1.0, 2 ]"`, `policy = "[1"`)
	// Output:
	// create {"policy":"[1,2]"}
	// no-op {"policy":"[1,2]"}
	// error: policy: must be valid JSON, but is "[1"
}

func ExampleStringBuilder_IP() {
	type Model struct{ Address, Network string }
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.String(s, &m.Address).IP()
		plumb.String(s, &m.Network).CIDR()
	})
	apply(thing,
		`address = "2001:db8::1"; network = "10.0.0.0/24"`,
		`address = "2001:DB8:0::1"; network = "10.0.0.0/24"`,
		`address = "2001:db8::1"; network = "10.0.0.1/24"`)
	// Output:
	// create {"address":"2001:db8::1","network":"10.0.0.0/24"}
	// no-op {"address":"2001:db8::1","network":"10.0.0.0/24"}
	// update {"address":"2001:db8::1","network":"10.0.0.1/24"}
}

func ExampleStringBuilder_Time() {
	type Model struct{ Start, Every string }
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.String(s, &m.Start).Time()
		plumb.String(s, &m.Every).Duration()
	})
	apply(thing, `start = "2030-01-01T12:00:00Z"; every = "1h"`, `start = "2030-01-01T13:00:00+01:00"; every = "60m"`)
	// Output:
	// create {"every":"1h","start":"2030-01-01T12:00:00Z"}
	// no-op {"every":"1h","start":"2030-01-01T12:00:00Z"}
}

func ExampleInt() {
	type Model struct {
		Workers uint8
		Limit   *int
		Pause   time.Duration
	}
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.Int(s, &m.Workers).AtLeast(1)
		plumb.Int(s, m.Limit).OneOf(10, 100) // a pointer field is named by the pointer itself
		plumb.Int(s, &m.Pause).AtMost(time.Hour).Default(time.Minute)
	})
	apply(thing, `workers = 300`, `workers = 3; limit = 50`, `workers = 3`)
	// Output:
	// error: workers: must be a whole number from 0 to 255, but is 300
	// error: limit: must be one of 10, 100, but is 50
	// create {"pause":"1m","workers":3}
}

func ExampleFloat() {
	type Model struct{ Ratio float32 }
	apply(described(func(s *plumb.Schema, m *Model) { plumb.Float(s, &m.Ratio).Between(0, 1) }), `ratio = 1.5`, `ratio = 0.1`)
	// Output:
	// error: ratio: must be between 0 and 1, but is 1.5
	// create {"ratio":0.1}
}

func ExampleBool() {
	type Model struct{ Enabled bool }
	apply(described(func(s *plumb.Schema, m *Model) { plumb.Bool(s, &m.Enabled).Default(true) }), ``, `enabled = false`)
	// Output:
	// create {"enabled":true}
	// update {"enabled":false}
}

func ExampleList() {
	type Model struct{ Ports []int }
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.List(s, &m.Ports).Length(1, 3)
		plumb.Int(s, plumb.Each(s, &m.Ports)).Between(1, 65535).Key()
	})
	apply(thing, `ports = []`, `ports = [80, 0]`, `ports = [80, 80]`, `ports = [80, null]`)
	// Output:
	// error: ports: must have 1 to 3 elements, but has 0
	// error: ports[1]: must be between 1 and 65535, but is 0
	// error: ports[1]: has the same key as ports[0]. Each element needs its own; change or remove one.
	// error: ports[1]: must not be null. Remove the element, with compact() or a for expression if it is computed.
}

func ExampleMap() {
	type Model struct{ Labels map[string]string }
	thing := described(func(s *plumb.Schema, m *Model) {
		// docs:begin elements
		plumb.Map(s, &m.Labels).MaxLength(50)
		plumb.String(s, plumb.EachKey(s, &m.Labels)).Matches(`^[a-z]+$`)
		plumb.String(s, plumb.EachValue(s, &m.Labels)).MinLength(1)
		// docs:end
	})
	apply(thing, `labels = { Team = "ops" }`, `labels = { team = "" }`)
	// Output:
	// error: labels["Team"]: must match ^[a-z]+$, but is "Team"
	// error: labels["team"]: must have at least 1 character, but has 0
}

func ExampleObject() {
	type Model struct{ Min, Max int }
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.Object(s, m).Doc("A pool of workers.").Check("min may not exceed max", func(m Model) error {
			if m.Min > m.Max {
				return errors.New("min exceeds max")
			}
			return nil
		})
	})
	apply(thing, `min = 2; max = 1`)
	// Output:
	// error: min exceeds max
}

func ExampleAttr() {
	type Model struct{ Expires *time.Time }
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.Attr(s, m.Expires).Advise("It should fall on a weekday.", func(t time.Time) error {
			if day := t.Weekday(); day == time.Saturday || day == time.Sunday {
				return fmt.Errorf("falls on a %s", day)
			}
			return nil
		})
	})
	apply(thing, `expires = "2030-01-05T00:00:00Z"`)
	// Output:
	// warning: expires: falls on a Saturday
	// create {"expires":"2030-01-05T00:00:00Z"}
}

func ExampleCheck2() {
	type Model struct {
		Protocol string
		Port     *int
	}
	thing := described(func(s *plumb.Schema, m *Model) {
		// With &m.Port the check sees null as nil. With m.Port it would be skipped.
		plumb.Check2(s, &m.Port, &m.Protocol, "TCP needs a port.", func(port *int, protocol string) error {
			if port == nil && protocol == "tcp" {
				return errors.New("is required for tcp")
			}
			return nil
		})
	})
	apply(thing, `protocol = "tcp"`, `protocol = "icmp"`)
	// Output:
	// error: port: is required for tcp
	// create {"protocol":"icmp"}
}

func ExampleCheck3() {
	type Model struct{ Size, Min, Max int }
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.Check3(s, &m.Size, &m.Min, &m.Max, "The size lies between min and max.", func(size, least, most int) error {
			if size < least || size > most {
				return fmt.Errorf("must be from %d to %d", least, most)
			}
			return nil
		})
	})
	apply(thing, `size = 9; min = 1; max = 5`)
	// Output:
	// error: size: must be from 1 to 5
}

// AtLeastOneOf and AtMostOneOf are used alike.
func ExampleSchema_ExactlyOneOf() {
	type Model struct{ File, URL, User, Password *string }
	thing := described(func(s *plumb.Schema, m *Model) {
		s.ExactlyOneOf(plumb.Attr(s, m.File), plumb.Attr(s, m.URL))
		s.RequiredTogether(plumb.Attr(s, m.User), plumb.Attr(s, m.Password))
	})
	apply(thing, ``, `url = "https://example.com"; user = "deploy"`)
	// Output:
	// error: file: exactly one of file, url must be set, but none is.
	// error: user: user, password must be set together, but password is not set.
}

func ExampleBuilder_ConflictsWith() {
	type Model struct{ Zone, Zones, Region *string }
	thing := described(func(s *plumb.Schema, m *Model) {
		plumb.String(s, m.Zones).Requires(plumb.Attr(s, m.Region))
		plumb.String(s, m.Zone).ConflictsWith(plumb.Attr(s, m.Zones))
	})
	apply(thing, `zones = "a,b"`, `zone = "a"; zones = "a,b"; region = "north"`)
	// Output:
	// error: zones: zones needs region to be set too, but region is not set.
	// error: zone: zone cannot be set together with zones, but zone, zones are set.
}

func ExampleBuilder_Deprecated() {
	type Model struct{ Zone *string }
	apply(described(func(s *plumb.Schema, m *Model) { plumb.String(s, m.Zone).Deprecated("Use zones.") }), `zone = "a"`)
	// Output:
	// warning: zone: Use zones.
	// create {"zone":"a"}
}

func ExampleBuilder_Canonical() {
	type Model struct{ Path string }
	thing := described(func(s *plumb.Schema, m *Model) { plumb.String(s, &m.Path).Canonical(path.Clean) })
	apply(thing, `path = "/var/log/"`, `path = "/var//log"`, `path = "/var/lib"`)
	// Output:
	// create {"path":"/var/log/"}
	// no-op {"path":"/var/log/"}
	// update {"path":"/var/lib"}
}

func ExampleBuilder_Key() {
	type Route struct {
		ID     string `tf:",computed"`
		Host   string
		Weight int
	}
	type Model struct {
		Routes []Route `tf:",unordered"`
	}
	create := func(_ context.Context, want Model) (Model, error) {
		for i, route := range want.Routes {
			want.Routes[i].ID = "id-" + route.Host
		}
		return want, nil
	}
	thing := handler[Model]{create: create}.thing(plumb.Describe(func(s *plumb.Schema, m *Model) {
		plumb.String(s, &plumb.Each(s, &m.Routes).Host).Key()
	}))
	apply(thing, `routes = [{ host = "a", weight = 1 }]`, `routes = [{ host = "b", weight = 1 }, { host = "a", weight = 2 }]`)
	// Output:
	// create {"routes":[{"host":"a","id":"?","weight":1}]}
	// update {"routes":[{"host":"b","id":"?","weight":1},{"host":"a","id":"id-a","weight":2}]}
}

func ExampleDynamic() {
	type Model struct{ Payload plumb.Dynamic }
	create := func(_ context.Context, want Model) (Model, error) {
		fmt.Printf("%T %[1]v\n", want.Payload)
		return want, nil
	}
	apply(handler[Model]{create: create}.thing(), `payload = { items = [1, true] }`)
	// Output:
	// create {"payload":{"items":[1,true]}}
	// map[string]interface {} map[items:[1 true]]
}
