package plumb_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/plumb-tf/plumb"
)

func demo(types ...plumb.Type[*API]) *plumb.Provider {
	return plumb.NewProvider("example.com/plumb/demo", func(context.Context, struct{}) (*API, error) { return &API{}, nil }, types...)
}

// answered returns the response to a call of the protocol, which these examples make in Terraform's place.
func answered[Response any](response Response, err error) Response {
	if err != nil {
		log.Panic(err)
	}
	return response
}

func configured(p *plumb.Provider) tfprotov6.ProviderServer {
	server := p.Server()
	answered(server.ConfigureProvider(context.Background(), &tfprotov6.ConfigureProviderRequest{}))
	return server
}

func inJSON(text string) *tfprotov6.DynamicValue { return &tfprotov6.DynamicValue{JSON: []byte(text)} }

func ExampleFunction() {
	repeat := func(text string, count int) (string, error) {
		if count < 0 {
			return "", plumb.ArgumentError(1, errors.New("must not be negative"))
		}
		return strings.Repeat(text, count), nil
	}
	provider := demo().With(plumb.Function("repeat", repeat).
		Summary("Repeats a text").
		Param("text", "What to repeat.").
		Param("count", "How many times."))

	// provider::demo::repeat("ab", count)
	call := func(count string) *tfprotov6.CallFunctionResponse {
		return answered(provider.Server().CallFunction(context.Background(), &tfprotov6.CallFunctionRequest{
			Name: "repeat", Arguments: []*tfprotov6.DynamicValue{inJSON(`"ab"`), inJSON(count)},
		}))
	}
	fmt.Println(answered(call("2").Result.Unmarshal(tftypes.String)))
	failure := call("-1").Error
	fmt.Println("argument", *failure.FunctionArgument, failure.Text)
	// Output:
	// tftypes.String<"abab">
	// argument 1 must not be negative
}

type Session struct {
	Token string `tf:",computed,sensitive"`
	Lease int    `tf:",private"`
}

type sessions struct{}

func (sessions) Open(ctx context.Context, _ Session) (Session, error) {
	plumb.RenewAt(ctx, time.Now().Add(time.Hour))
	return Session{Token: "secret", Lease: 1}, nil
}

func (sessions) Renew(_ context.Context, have Session) (Session, error) {
	have.Lease++
	return have, nil
}

func (sessions) Close(_ context.Context, have Session) error {
	fmt.Println("revoking lease", have.Lease)
	return nil
}

func ExampleEphemeral() {
	server := configured(demo(plumb.Ephemeral("demo_session", func(*API) sessions { return sessions{} })))

	ctx := context.Background()
	opened := answered(server.OpenEphemeralResource(ctx, &tfprotov6.OpenEphemeralResourceRequest{TypeName: "demo_session"}))
	fmt.Println("renew in", time.Until(opened.RenewAt).Round(time.Hour))
	answered(server.RenewEphemeralResource(ctx, &tfprotov6.RenewEphemeralResourceRequest{TypeName: "demo_session", Private: opened.Private}))
	answered(server.CloseEphemeralResource(ctx, &tfprotov6.CloseEphemeralResourceRequest{TypeName: "demo_session", Private: opened.Private}))
	// Output:
	// renew in 1h0m0s
	// revoking lease 2
}

type Purge struct{ Paths []string }

type purges struct{}

func (purges) Invoke(ctx context.Context, purge Purge) error {
	for _, path := range purge.Paths {
		plumb.Progress(ctx, "Purged "+path)
	}
	return nil
}

func ExampleAction() {
	server, _ := configured(demo(plumb.Action("demo_purge", func(*API) purges { return purges{} }))).(tfprotov6.ActionServer)

	request := &tfprotov6.InvokeActionRequest{ActionType: "demo_purge", Config: inJSON(`{"paths": ["/a", "/b"]}`)}
	for event := range answered(server.InvokeAction(context.Background(), request)).Events {
		if progress, ok := event.Type.(tfprotov6.ProgressInvokeActionEventType); ok {
			fmt.Println(progress.Message)
		}
	}
	// Output:
	// Purged /a
	// Purged /b
}

type Zone struct {
	Name string `tf:",identity,replace"`
}

type ZoneQuery struct{ Suffix string }

type zones struct{}

func (zones) List(_ context.Context, query ZoneQuery) iter.Seq2[Zone, error] {
	return func(yield func(Zone, error) bool) {
		for _, name := range []string{"a.example", "b.test", "c.example"} {
			if strings.HasSuffix(name, query.Suffix) && !yield(Zone{Name: name}, nil) {
				return
			}
		}
	}
}

func ExampleListResource() {
	list := plumb.ListResource("demo_thing", func(*API) zones { return zones{} })
	server, _ := configured(demo(handler[Zone]{}.thing(), list)).(tfprotov6.ListResourceServer)

	request := &tfprotov6.ListResourceRequest{TypeName: "demo_thing", Config: inJSON(`{"suffix": ".example"}`)}
	for result := range answered(server.ListResource(context.Background(), request)).Results {
		fmt.Println(result.DisplayName)
	}
	// Output:
	// a.example
	// c.example
}

func ExampleMoveFrom() {
	type Domain struct{ FQDN string }
	move := plumb.MoveFrom(plumb.Source{Provider: "acme/dns", Type: "dns_domain"}, func(_ context.Context, old Domain) (Zone, error) {
		return Zone{Name: strings.TrimSuffix(old.FQDN, ".")}, nil
	})

	moved := answered(demo(handler[Zone]{}.thing(move)).Server().MoveResourceState(context.Background(), &tfprotov6.MoveResourceStateRequest{
		SourceProviderAddress: "example.com/acme/dns", SourceTypeName: "dns_domain", TargetTypeName: "demo_thing",
		SourceState: &tfprotov6.RawState{JSON: []byte(`{"fqdn": "a.example."}`)},
	}))
	fmt.Println(answered(moved.TargetState.Unmarshal(tftypes.Map{ElementType: tftypes.String})))
	// Output: tftypes.Map[tftypes.String]<"name":tftypes.String<"a.example">>
}

func ExampleUpgradeIdentity() {
	upgrade := plumb.UpgradeIdentity(0, func(_ context.Context, old struct{ FQDN string }) (Zone, error) {
		return Zone{Name: strings.TrimSuffix(old.FQDN, ".")}, nil
	})

	upgraded := answered(demo(handler[Zone]{}.thing(upgrade)).Server().UpgradeResourceIdentity(context.Background(), &tfprotov6.UpgradeResourceIdentityRequest{
		TypeName: "demo_thing", RawIdentity: &tfprotov6.RawState{JSON: []byte(`{"fqdn": "a.example."}`)},
	}))
	fmt.Println(answered(upgraded.UpgradedIdentity.IdentityData.Unmarshal(tftypes.Map{ElementType: tftypes.String})))
	// Output: tftypes.Map[tftypes.String]<"name":tftypes.String<"a.example">>
}

func ExampleSchema_MutableIdentity() {
	type Team struct {
		Name string `tf:",identity"`
	}
	apply(described(func(s *plumb.Schema, _ *Team) { s.MutableIdentity() }), `name = "red"`, `name = "blue"`)
	// Output:
	// create {"name":"red"}
	// update {"name":"blue"}
}

func ExampleSchema_ZeroIsNull() {
	type Queue struct {
		FIFO bool `tf:",optional"`
	}
	apply(described(func(s *plumb.Schema, _ *Queue) { s.ZeroIsNull() }), `fifo = false`, ``)
	// Output:
	// create {"fifo":false}
	// no-op {"fifo":false}
}

func ExampleMeta() {
	type Module struct{ Name string }
	read := func(ctx context.Context, have Zone) (Zone, error) {
		if module, found := plumb.Meta[Module](ctx); found {
			fmt.Println("User-Agent: module/" + module.Name)
		}
		return have, nil
	}
	server := configured(demo(handler[Zone]{read: read}.thing()).With(plumb.ProviderMeta[Module]()))

	answered(server.ReadResource(context.Background(), &tfprotov6.ReadResourceRequest{
		TypeName: "demo_thing", CurrentState: inJSON(`{"name": "a"}`), ProviderMeta: inJSON(`{"name": "web"}`),
	}))
	// Output: User-Agent: module/web
}

func ExampleDefer() {
	read := func(ctx context.Context, have Zone) (Zone, error) {
		if plumb.Defer(ctx) {
			return have, nil
		}
		return have, errors.New("the cluster does not exist yet")
	}
	server := configured(demo(handler[Zone]{read: read}.thing()))

	request := &tfprotov6.ReadResourceRequest{TypeName: "demo_thing", CurrentState: inJSON(`{"name": "a"}`)}
	fmt.Println(answered(server.ReadResource(context.Background(), request)).Diagnostics[0].Detail)
	request.ClientCapabilities = &tfprotov6.ReadResourceClientCapabilities{DeferralAllowed: true}
	fmt.Println(answered(server.ReadResource(context.Background(), request)).Deferred.Reason)
	// Output:
	// the cluster does not exist yet
	// ABSENT_PREREQ
}

func ExampleProviderBlockOf() {
	// In practice, other is a server of the framework or of SDKv2.
	other := plumb.NewProvider("example.com/plumb/demo", func(context.Context, struct{ Region string }) (*API, error) { return &API{}, nil }).Server()
	provider := demo().With(plumb.ProviderBlockOf(other))

	served := answered(provider.Server().GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{}))
	fmt.Println(served.Provider.Block.Attributes[0].Name)
	// Output: region
}

func ExampleDoc() {
	type Site struct{ Zones []Zone }
	provider := demo(described(func(s *plumb.Schema, site *Site) { plumb.Doc(s, &site.Zones, "Where it is served.") }))

	served := answered(provider.Server().GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{}))
	fmt.Println(served.ResourceSchemas["demo_thing"].Block.Attributes[0].Description)
	// Output: Where it is served.
}

func ExampleSchema_Untyped() {
	type Site struct{ Zones []Zone }
	provider := demo(described(func(s *plumb.Schema, site *Site) { s.Untyped(&site.Zones).Doc("Where it is served.").MaxLength(3) }))

	served := answered(provider.Server().GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{}))
	fmt.Println(served.ResourceSchemas["demo_thing"].Block.Attributes[0].Description)
	// Output: Where it is served. Must have at most 3 elements.
}
