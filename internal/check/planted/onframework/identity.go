package onframework

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// identified is a resource whose identity is its name. It is correct, but for what its fields make of it.
type identified struct {
	*crud[Named]
	immutable        bool
	skipsUpperCase   bool // Create sets no identity for such a name
	respellsInRead   bool
	importsOnlyByID  bool
	importsFromKinds bool // an import takes an object of any kind that has the name
}

func named(kind string, sound bool) *crud[Named] { return &crud[Named]{kind: kind, sound: sound} }

// bucket can be renamed, and does not declare that its identity then changes.
func bucket(sound bool) resource.Resource {
	return identified{crud: named("bucket", sound), immutable: !sound}
}

// queue sets no identity on one path through Create.
func queue(sound bool) resource.Resource {
	return identified{crud: named("queue", sound), skipsUpperCase: !sound}
}

// cache reads its identity in another spelling than it creates it.
func cache(sound bool) resource.Resource {
	return identified{crud: named("cache", sound), respellsInRead: !sound}
}

// zone has an identity, and the importer from before it had one.
func zone(sound bool) resource.Resource {
	return identified{crud: named("zone", sound), importsOnlyByID: !sound}
}

// lake imports whatever has its name.
func lake(sound bool) resource.Resource {
	return identified{crud: named("lake", sound), importsFromKinds: !sound}
}

func (r identified) Metadata(ctx context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	r.crud.Metadata(ctx, req, resp)
	resp.ResourceBehavior.MutableIdentity = !r.immutable
}

func (identified) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{"name": identityschema.StringAttribute{RequiredForImport: true}}
}

func identify(ctx context.Context, state tfsdk.State, identity *tfsdk.ResourceIdentity, spell func(string) string, diags *diag.Diagnostics) {
	if !diags.HasError() && !state.Raw.IsNull() {
		diags.Append(identity.SetAttribute(ctx, path.Root("name"), spell(get[string](ctx, state, "name", diags)))...)
	}
}

func (r identified) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.crud.Create(ctx, req, resp)
	if name := get[string](ctx, req.Plan, "name", &resp.Diagnostics); !r.skipsUpperCase || name != strings.ToUpper(name) {
		identify(ctx, resp.State, resp.Identity, strings.Clone, &resp.Diagnostics)
	}
}

func (r identified) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	spell := strings.Clone
	if r.respellsInRead {
		spell = strings.ToLower
	}
	r.crud.Read(ctx, req, resp)
	identify(ctx, resp.State, resp.Identity, spell, &resp.Diagnostics)
}

func (r identified) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.crud.Update(ctx, req, resp)
	identify(ctx, resp.State, resp.Identity, strings.Clone, &resp.Diagnostics)
}

func (r identified) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if req.ID == "" && !r.importsOnlyByID {
		name := get[types.String](ctx, req.Identity, "name", &resp.Diagnostics).ValueString()
		for _, o := range slices.Backward(r.api.List()) {
			if req.ID == "" && strings.EqualFold(o.Name, name) && (o.Kind == r.typeName() || r.importsFromKinds) {
				req.ID = o.ID
			}
		}
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), req.ID)...)
}
