package migration

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

const address = "example.com/plumb/shop"

func besideSDK(ctx context.Context, old *schema.Provider, types ...plumb.Type[*Client]) (tfprotov6.ProviderServer, error) {
	upgraded, err := tf5to6server.UpgradeServer(ctx, old.GRPCProvider)
	if err != nil {
		return nil, err
	}
	// The mux configures its servers in order, so the client exists by now.
	share := func(context.Context, struct{}) (*Client, error) {
		client, _ := old.Meta().(*Client)
		return client, nil
	}
	moved := plumb.NewProvider(address, share, types...).With(plumb.ProviderBlockOf(upgraded))
	return tf6muxserver.NewMuxServer(ctx, func() tfprotov6.ProviderServer { return upgraded }, moved.Server)
}

func besideFramework(ctx context.Context, old *frameworkProvider, types ...plumb.Type[*Client]) (tfprotov6.ProviderServer, error) {
	framework := providerserver.NewProtocol6(old)
	// The mux configures its servers in order, so the client exists by now.
	share := func(context.Context, struct{}) (*Client, error) { return old.client, nil }
	moved := plumb.NewProvider(address, share, types...).With(plumb.ProviderBlockOf(framework()))
	return tf6muxserver.NewMuxServer(ctx, framework, moved.Server)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func did(t *testing.T, client *Client, want ...string) {
	t.Helper()
	if got := client.take(); !slices.Equal(got, want) {
		t.Errorf("Plumb's handlers did %q, want %q", got, want)
	}
}

const queuesConfig = `
provider "shop" { region = "north" }
resource "shop_queue" "bare" { name = "bare" }
resource "shop_queue" "zeros" {
  name  = "zeros"
  note  = ""
  fifo  = false
  delay = 0
  tags  = {}
  zones = []
  retry {}
  rule { match = "a" }
  rule {
    match = "b"
    drop  = false
  }
}
resource "shop_queue" "full" {
  name  = "full"
  note  = "first"
  fifo  = true
  delay = 5
  tags  = { team = "a" }
  zones = ["b", "a"]
  retry { target = shop_old_queue.stays.id }
  rule {
    match = "a"
    drop  = true
  }
  timeouts { update = "7m" }
}
resource "shop_old_queue" "stays" { name = "stays" }
output "all" { value = [for q in [shop_queue.bare, shop_queue.zeros, shop_queue.full] : [q.id, q.note, q.fifo, q.retry[*].limit]] }
`

func TestCLITakesOverFromSDKv2(t *testing.T) {
	// SDKv2 stores an empty collection as null at create, even a configured one, and as empty at the first refresh.
	for name, refreshed := range map[string]bool{"created": false, "refreshed": true} {
		t.Run(name, func(t *testing.T) {
			clitest.Each(t, func(t *testing.T, w *clitest.Workspace) {
				client := newClient()
				w.Serve(address, func() tfprotov6.ProviderServer { return must(besideSDK(t.Context(), newSDKProvider(client))) })
				if w.Write(queuesConfig).Apply(); refreshed {
					w.Apply("-refresh-only")
					w.State().Get("shop_queue.bare").Has("tags", "{}").Has("zones", "[]").Has("note", `""`).Has("fifo", "false")
				}

				w.Serve(address, func() tfprotov6.ProviderServer {
					old := newSDKProvider(client)
					delete(old.ResourcesMap, "shop_queue")
					return must(besideSDK(t.Context(), old, queue))
				})
				w.Settled().Says("No changes.")
				w.Converge(strings.NewReplacer(`note  = "first"`, "", "fifo  = true", "").Replace(queuesConfig) + `resource "shop_queue" "new" { name = shop_queue.full.id }`)
				did(t, client, "update full within 7m0s", "create q-full")
				w.State().Get("shop_queue.full").Has("note", "null").Has("fifo", "null").Has("retry", `[{"limit": 3, "target": "q-stays"}]`)

				// A release can be rolled back.
				w.Serve(address, func() tfprotov6.ProviderServer { return must(besideSDK(t.Context(), newSDKProvider(client))) })
				w.TryPlan().OK().Omits("will be", "must be")
			})
		})
	}
}

func TestCLITakesOverFromTheFrameworkBesideBoth(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *clitest.Workspace) {
		client := newClient()
		serve := func(names []string, types ...plumb.Type[*Client]) {
			w.Serve(address, func() tfprotov6.ProviderServer {
				sdk := must(tf5to6server.UpgradeServer(t.Context(), newSDKProvider(client).GRPCProvider))
				rest := must(besideFramework(t.Context(), &frameworkProvider{client, names}, types...))
				return must(tf6muxserver.NewMuxServer(t.Context(), func() tfprotov6.ProviderServer { return sdk }, func() tfprotov6.ProviderServer { return rest }))
			})
		}
		const config = `
provider "shop" { region = "north" }
resource "shop_queue" "sdk" { name = "sdk" }
resource "shop_old_topic" "stays" { name = "stays" }
resource "shop_topic" "empty" {
  name   = "empty"
  labels = []
}
resource "shop_topic" "news" {
  name     = "news"
  labels   = ["first"]
  timeouts = { update = "7m" }
}
output "timeouts" { value = shop_topic.news.timeouts }`
		serve([]string{"shop_topic", "shop_old_topic"})
		w.Write(config).Apply()
		serve([]string{"shop_old_topic"}, plumb.Resource("shop_topic", newTopics))
		w.Settled().Says("No changes.")
		// The API refuses an update without the tag that the framework put into private state.
		w.Converge(strings.Replace(config, "first", "second", 1))
		did(t, client, "update news within 7m0s")
	})
}

type wanted struct {
	Region string
}

func TestCLIBorrowedProviderBlock(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *clitest.Workspace) {
		client := newClient()
		w.Serve(address, func() tfprotov6.ProviderServer {
			framework := providerserver.NewProtocol6(&frameworkProvider{client: client})
			configure := func(_ context.Context, config wanted) (*Client, error) {
				if config.Region != "north" {
					return nil, fmt.Errorf("hunter2 is no token for %q", config.Region)
				}
				return client, nil
			}
			return must(tf6muxserver.NewMuxServer(t.Context(), framework, plumb.NewProvider(address, configure, queue).With(plumb.ProviderBlockOf(framework())).Server))
		})
		config := func(region, token string) string {
			return fmt.Sprintf("provider \"shop\" {\n region = %s\n token = %s\n}\n", region, token) +
				"resource \"terraform_data\" \"late\" { input = \"north\" }\nresource \"shop_queue\" \"it\" { name = \"a\" }"
		}
		w.Write(config(`"south"`, `"hunter2"`)).TryPlan().Fails(`(sensitive value) is no token for "south"`)
		w.Write(config("terraform_data.late.output", "null")).Apply()
		did(t, client, "create a")
	})
}

func TestConfigMustFitTheBorrowedBlock(t *testing.T) {
	type config struct {
		Region int
		Zone   string
	}
	err := plumb.NewProvider(address, func(context.Context, config) (*Client, error) { return newClient(), nil }).
		With(plumb.ProviderBlockOf(providerserver.NewProtocol6(&frameworkProvider{})())).Validate()
	for _, want := range []string{"config.Region: the field is a Terraform number, and the other server's argument a string", "config.Zone: the other server's block has no argument zone"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error should say %q, and is: %v", want, err)
		}
	}
}
