package plumb_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb"
)

type Bucket struct {
	ID     string `tf:",computed"`
	Name   string `tf:",replace"`
	Copies int
}

func (b *Bucket) Describe(s *plumb.Schema) {
	plumb.Int(s, &b.Copies).Between(1, 3).Default(2)
}

type buckets struct{ api *API }

func newBuckets(api *API) buckets { return buckets{api} }

func (b buckets) Create(_ context.Context, want Bucket) (Bucket, error) {
	want.ID = b.api.Region + "-" + want.Name
	return want, nil
}

func (buckets) Read(_ context.Context, have Bucket) (Bucket, error)      { return have, nil }
func (buckets) Update(_ context.Context, _, want Bucket) (Bucket, error) { return want, nil }
func (buckets) Delete(context.Context, Bucket) error                     { return nil }

func connect(context.Context, struct{}) (*API, error) { return &API{}, nil }

// The examples run under the embedded engine. Their helper apply applies each of its arguments in
// turn as the body of one resource, and prints the plan, with "?" for a value known after apply.
// The helper described declares a resource whose API stores what it is sent, and handler makes a
// resource's handler of functions.
func Example() {
	type Policy struct {
		ID   string `tf:",computed"`
		Name string
		Tags []string `tf:",optional,unordered"`
	}
	create := func(_ context.Context, want Policy) (Policy, error) {
		want.ID = "p1"
		slices.Sort(want.Tags) // the API has an order of its own
		return want, nil
	}
	apply(handler[Policy]{create: create}.thing(),
		`name = "logs"; tags = ["b", "a"]`,
		`name = "logs"; tags = ["b", "a"]`,
		`name = "audit"`)
	// Output:
	// create {"id":"?","name":"logs","tags":["b","a"]}
	// no-op {"id":"p1","name":"logs","tags":["b","a"]}
	// update {"id":"p1","name":"audit"}
}

func ExampleNewProvider() {
	type Config struct {
		Region string
		Token  string `tf:",optional,sensitive"`
	}
	configure := func(ctx context.Context, config Config) (*API, error) {
		return &API{Region: config.Region, UserAgent: "Terraform/" + plumb.TerraformVersion(ctx)}, nil
	}
	provider := plumb.NewProvider("example.com/plumb/demo", configure, plumb.Resource("demo_bucket", newBuckets))
	fmt.Println(provider.Validate())
	// Output:
	// <nil>
}

func ExampleProvider_Main() {
	plumb.NewProvider("example.com/plumb/demo", connect, plumb.Resource("demo_bucket", newBuckets)).Main()
}

func ExampleProvider_Validate() {
	type Model struct {
		Public bool `tf:",optional"`
	}
	fmt.Println(plumb.NewProvider("example.com/plumb/demo", connect, handler[Model]{}.thing()).Validate())
	// Output:
	// resource demo_thing: Model.Public: the field is optional, and a zero bool cannot say that it was left out; make it a pointer, or give it a Default
}

func ExampleProvider_Server() {
	server := plumb.NewProvider("example.com/plumb/demo", connect, plumb.Resource("demo_bucket", newBuckets)).Server()
	schemas, _ := server.GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{})
	for _, attribute := range schemas.ResourceSchemas["demo_bucket"].Block.Attributes {
		fmt.Printf("%s %q\n", attribute.Name, attribute.Description)
	}
	// Output:
	// copies "Must be between `1` and `3`. Defaults to `2`."
	// id ""
	// name "Changing it replaces the resource."
}

func ExampleResource() {
	apply(plumb.Resource("demo_thing", newBuckets), `name = "a"`, `name = "a"; copies = 3`, `name = "b"`)
	// Output:
	// create {"copies":2,"id":"?","name":"a"}
	// update {"copies":3,"id":"north-a","name":"a"}
	// replace {"copies":2,"id":"?","name":"b"}
}

func ExampleDataSource() {
	type Zones struct {
		Prefix string
		Names  []string `tf:",computed"`
	}
	read := func(_ context.Context, query Zones) (Zones, error) {
		return Zones{Names: []string{query.Prefix + "-1", query.Prefix + "-2"}}, nil
	}
	zones := plumb.DataSource("demo_zones", func(*API) handler[Zones] { return handler[Zones]{read: read} })

	w := newWorkspace()
	defer w.close()
	w.apply(`
		data "demo_zones" "all" { prefix = "north" }
		output "names" { value = data.demo_zones.all.names }`, zones)
	// Output:
	// names = [north-1 north-2]
}

func ExampleSchema_LookupBy() {
	read := func(_ context.Context, query Bucket) (Bucket, error) {
		return Bucket{ID: "north-" + query.Name, Name: query.Name, Copies: 2}, nil
	}
	bucket := plumb.DataSource("demo_bucket", func(*API) handler[Bucket] { return handler[Bucket]{read: read} },
		plumb.Describe(func(s *plumb.Schema, b *Bucket) {
			s.LookupBy(plumb.Attr(s, &b.ID), plumb.Attr(s, &b.Name))
		}))

	w := newWorkspace()
	defer w.close()
	w.apply(`data "demo_bucket" "logs" {}`, bucket)
	w.apply(`
		data "demo_bucket" "logs" { name = "logs" }
		output "id" { value = data.demo_bucket.logs.id }`, bucket)
	// Output:
	// error: id: exactly one of id, name must be set, but none is.
	// id = north-logs
}

func ExampleDescribe() {
	// docs:begin sdk
	type Queue struct { // as an SDK declares it
		QueueUrl       *string
		QueueName      *string
		DelaySeconds   *int32
		ResultMetadata map[string]string
	}
	describe := plumb.Describe(func(s *plumb.Schema, q *Queue) {
		plumb.String(s, q.QueueUrl).Tag("id,computed")
		plumb.String(s, q.QueueName).Tag("name,required,replace")
		plumb.Int(s, q.DelaySeconds).Between(0, 900).Default(0)
		plumb.Map(s, &q.ResultMetadata).Tag("-")
	})
	// docs:end
	create := func(_ context.Context, want Queue) (Queue, error) {
		want.QueueUrl = new("https://example.com/" + *want.QueueName)
		return want, nil
	}
	apply(handler[Queue]{create: create}.thing(describe), `name = "jobs"`)
	// Output:
	// create {"delay_seconds":0,"id":"?","name":"jobs"}
}

func importing(id, body string) string {
	return fmt.Sprintf("import {\n to = demo_thing.this\n id = %q\n}\n%s", id, resource(body))
}

func ExampleSchema_ImportBy() {
	type Member struct{ Team, Login string }
	member := described(func(s *plumb.Schema, m *Member) {
		s.ImportBy(plumb.Attr(s, &m.Team), plumb.Attr(s, &m.Login))
	})

	w := newWorkspace()
	defer w.close()
	w.apply(importing("ops", `team = "ops"; login = "deploy"`), member)
	w.apply(importing("ops/deploy", `team = "ops"; login = "deploy"`), member)
	// Output:
	// error: the identifier must have the form team/login
	// import {"login":"deploy","team":"ops"}
}

type Grant struct{ Role, Table string }

type grants struct{ handler[Grant] }

func (grants) Import(_ context.Context, id string) (Grant, error) {
	role, table, found := strings.Cut(id, " on ")
	if !found {
		return Grant{}, errors.New(`the identifier must have the form "ROLE on TABLE"`)
	}
	return Grant{Role: role, Table: table}, nil
}

func ExampleImporter() {
	var _ plumb.Importer[Grant] = grants{}

	w := newWorkspace()
	defer w.close()
	w.apply(importing("reader on orders", `role = "reader"; table = "orders"`), plumb.Resource("demo_thing", func(*API) grants { return grants{} }))
	// Output:
	// import {"role":"reader","table":"orders"}
}

func ExampleUpgrade() {
	type V0 struct{ Hosts string }
	type V1 struct{ Hosts []string }
	type Model struct{ Servers []string }
	split := plumb.Upgrade(0, func(_ context.Context, old V0) (V1, error) {
		return V1{Hosts: strings.Split(old.Hosts, ",")}, nil
	})
	rename := plumb.Upgrade(1, func(_ context.Context, old json.RawMessage) (Model, error) {
		var stored struct{ Hosts []string }
		err := json.Unmarshal(old, &stored)
		return Model{Servers: stored.Hosts}, err
	})

	w := newWorkspace()
	defer w.close()
	w.apply(resource(`hosts = "a,b"`), handler[V0]{}.thing())
	w.apply(resource(`servers = ["a", "b"]`), handler[Model]{}.thing(split, rename))
	// Output:
	// create {"hosts":"a,b"}
	// no-op {"servers":["a","b"]}
}
