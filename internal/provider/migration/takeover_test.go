package migration

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/plumb-tf/plumb"
	"github.com/plumb-tf/plumb/internal/testsupport/clitest"
)

// A bucket's name is the server's to choose. Its other attributes are never more than stored.
type bucket struct {
	ID       string            `tf:",computed"`
	Name     *string           `tf:",optional,computed"`
	Note     string            `tf:",optional"`
	Tags     map[string]string `tf:",optional"`
	Policy   json.RawMessage   `tf:",optional"`
	Expires  time.Time         `tf:",computed"`
	Age      time.Duration     `tf:",computed"`
	Locked   *bool             `tf:",replace,noread"`
	Timeouts plumb.Timeouts    `tf:",block"`
}

func (b *bucket) Describe(s *plumb.Schema) {
	s.ZeroIsNull()
	plumb.Bool(s, b.Locked).Default(false)
	plumb.Attr(s, &b.Timeouts).Default(plumb.Timeouts{Delete: time.Minute})
}

const chosenName = "chosen"

type buckets struct{ client *Client }

func (h buckets) Create(ctx context.Context, want bucket) (bucket, error) {
	h.client.record("create, named: %t", want.Name != nil)
	want.ID, want.Name = "new", new(chosenName)
	return h.Read(ctx, want)
}

func (buckets) Read(_ context.Context, have bucket) (bucket, error) {
	if have.Name == nil || *have.Name != chosenName {
		return have, plumb.ErrNotFound
	}
	return have, nil
}

func (h buckets) Update(_ context.Context, _, want bucket) (bucket, error) {
	h.client.record("update %s, tags: %v, locked: %t", *want.Name, want.Tags, *want.Locked)
	return want, nil
}

func (h buckets) Delete(_ context.Context, have bucket) error {
	h.client.record("delete %s", *have.Name)
	return nil
}

// serveSDKBucket serves a release that is older than the attribute locked.
func serveSDKBucket(t *testing.T, w *clitest.Workspace, client *Client) {
	read := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		for name, text := range map[string]string{"name": chosenName, "policy": "", "expires": "", "age": ""} {
			if err := d.Set(name, text); err != nil {
				return diag.FromErr(err)
			}
		}
		return nil
	}
	old := newSDKProvider(client)
	old.ResourcesMap = map[string]*schema.Resource{"shop_bucket": {
		Schema: map[string]*schema.Schema{
			"name":    {Type: schema.TypeString, Optional: true, Computed: true},
			"note":    {Type: schema.TypeString, Optional: true},
			"tags":    {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
			"policy":  {Type: schema.TypeString, Optional: true},
			"expires": {Type: schema.TypeString, Computed: true},
			"age":     {Type: schema.TypeString, Computed: true},
		},
		Timeouts: &schema.ResourceTimeout{Delete: new(time.Minute)},
		CreateContext: func(ctx context.Context, d *schema.ResourceData, client any) diag.Diagnostics {
			d.SetId("old")
			return read(ctx, d, client)
		},
		ReadContext:   read,
		UpdateContext: read,
		DeleteContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			client.record("SDKv2 deletes within %s", d.Timeout(schema.TimeoutDelete))
			return nil
		},
	}}
	w.Serve(address, func() tfprotov6.ProviderServer { return must(besideSDK(t.Context(), old)) })
}

func servePlumbBucket(t *testing.T, w *clitest.Workspace, client *Client) {
	w.Serve(address, func() tfprotov6.ProviderServer {
		return must(besideSDK(t.Context(), newSDKProvider(client), plumb.Resource("shop_bucket", func(c *Client) buckets { return buckets{c} })))
	})
}

func bucketWith(lines ...string) string {
	return fmt.Sprintf("provider \"shop\" { region = \"north\" }\nresource \"shop_bucket\" \"it\" {\n%s\n}\n", strings.Join(lines, "\n"))
}

func TestCLIBlanksThatSDKv2Stored(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *clitest.Workspace) {
		client := newClient()
		const output = `output "all" { value = [for b in [shop_bucket.it] : [b.name, b.policy, b.expires, b.age]] }`
		serveSDKBucket(t, w, client)
		w.Write(bucketWith(`name = ""`, `tags = {}`) + output).Apply()
		w.State().Get("shop_bucket.it").Has("expires", `""`).Has("name", `"chosen"`)

		servePlumbBucket(t, w, client)
		w.TryPlan("-refresh=false").OK().Says("No changes.")
		w.Settled().Says("No changes.")
		w.Write(bucketWith(`name = ""`, `tags = { env = "prod", owner = null }`)).Apply()
		w.Settled()
		w.Destroy()
		did(t, client, "update chosen, tags: map[env:prod], locked: false", "delete chosen")
	})
}

func TestCLIWhatSDKv2NeverStoredChangesOnlyTheState(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *clitest.Workspace) {
		client := newClient()
		const tags = `tags = { env = "prod", owner = null }`
		serveSDKBucket(t, w, client)
		w.Write(bucketWith(tags)).Apply()
		w.Write(bucketWith(tags, `note = ""`, `timeouts { delete = "7m" }`)).Settled()

		servePlumbBucket(t, w, client)
		w.Apply().Says("0 added, 1 changed, 0 destroyed")
		w.Settled()
		did(t, client)
	})
}

func TestCLIBlankLeavesANewObjectToTheServer(t *testing.T) {
	clitest.Each(t, func(t *testing.T, w *clitest.Workspace) {
		client := newClient()
		servePlumbBucket(t, w, client)
		w.Write(bucketWith(`name = ""`)).Apply()
		// Until a refresh, only private state has the name.
		w.Write(bucketWith(`name = ""`, `note = "a"`, `timeouts { delete = "7m" }`)).Apply("-refresh=false")
		w.Apply().Says("0 added, 0 changed, 0 destroyed")
		w.State().Get("shop_bucket.it").Has("name", `"chosen"`)

		serveSDKBucket(t, w, client)
		w.Destroy()
		did(t, client, "create, named: false", "update chosen, tags: map[], locked: false", "SDKv2 deletes within 7m0s")
	})
}

// hiddenTopic has the framework's identity, as a private field.
type hiddenTopic struct {
	ID       string   `tf:",computed"`
	Title    string   `tf:"name"`
	Name     string   `tf:",identity,private"`
	Labels   []string `tf:",optional,replace"`
	Timeouts plumb.Timeouts
}

type hiddenTopics struct{ client *Client }

func (hiddenTopics) Create(_ context.Context, want hiddenTopic) (hiddenTopic, error) {
	want.ID, want.Name = "new", want.Title
	return want, nil
}

func (hiddenTopics) Read(_ context.Context, have hiddenTopic) (hiddenTopic, error) { return have, nil }

func (h hiddenTopics) Update(_ context.Context, have, want hiddenTopic) (hiddenTopic, error) {
	h.client.record("update %q", have.Name)
	return want, nil
}

func (h hiddenTopics) Delete(_ context.Context, have hiddenTopic) error {
	h.client.record("delete %q", have.Name)
	return nil
}

func TestCLIPrivateIdentityNeedsNoRefresh(t *testing.T) {
	// OpenTofu stores no identity.
	clitest.Only(t, []string{"terraform"}, func(t *testing.T, w *clitest.Workspace) {
		client := newClient()
		topic := func(body string) string {
			return "provider \"shop\" { region = \"north\" }\nresource \"shop_topic\" \"it\" {\n" + body + "\n}"
		}
		w.Serve(address, func() tfprotov6.ProviderServer {
			return must(besideFramework(t.Context(), &frameworkProvider{client, []string{"shop_topic"}}))
		})
		w.Write(topic(`name = "a"`)).Apply()
		state := w.ReadFile("terraform.tfstate")

		w.Serve(address, func() tfprotov6.ProviderServer {
			return must(besideFramework(t.Context(), &frameworkProvider{client: client}, plumb.Resource("shop_topic", func(c *Client) hiddenTopics { return hiddenTopics{c} })))
		})
		for _, c := range []struct{ body, flag, want string }{
			{`name = "a"`, "-destroy", `delete "a"`},
			{`name = "a"`, "-replace=shop_topic.it", `delete "a"`},
			{"name = \"a\"\nlabels = [\"b\"]", "-lock=false", `delete "a"`},
			{`name = "b"`, "-lock=false", `update "a"`},
		} {
			w.Write(topic(c.body)).WriteFile("terraform.tfstate", state).Apply("-refresh=false", c.flag)
			did(t, client, c.want)
		}
	})
}
