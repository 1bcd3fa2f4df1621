package client

import (
	"context"

	"github.com/zclconf/go-cty/cty"
)

func (p *instance) ValidateResource(ctx context.Context, typeName string, config cty.Value) Diagnostics {
	x := p.beginResource(ctx, typeName)
	x.call(validateResource, fields{"type_name": typeName, "config": x.encode(config), "client_capabilities": clientCapabilities})
	return x.diags
}

func (p *instance) ValidateDataSource(ctx context.Context, typeName string, config cty.Value) Diagnostics {
	x := p.beginDataSource(ctx, typeName)
	x.call(validateDataSource, fields{"type_name": typeName, "config": x.encode(config)})
	return x.diags
}

func (p *instance) ReadDataSource(ctx context.Context, typeName string, request DataSourceRequest) (cty.Value, Diagnostics) {
	x := p.beginDataSource(ctx, typeName)
	response := x.call(readDataSource, fields{
		"type_name":           typeName,
		"config":              x.encode(request.Config),
		"provider_meta":       x.encodeMeta(request.Meta),
		"client_capabilities": clientCapabilities,
	})
	read := x.orNull(Object{Value: x.decode(response, "state")})
	return read.Value, x.diags
}

func (s Stored) raw() fields { return fields{"json": s.JSON, "flatmap": s.Flat} }

func (p *instance) Upgrade(ctx context.Context, typeName string, stored Stored) (Object, Diagnostics) {
	x := p.beginResource(ctx, typeName)
	response := x.call(upgradeState, fields{"type_name": typeName, "version": stored.Version, "raw_state": stored.raw()})
	upgraded := x.orNull(Object{
		Value:    x.decode(response, "upgraded_state"),
		Private:  stored.Private,
		Identity: x.upgradeIdentity(stored.Identity),
	})
	return upgraded, x.diags
}

func (p *instance) Move(ctx context.Context, typeName string, from MoveSource) (Object, Diagnostics) {
	x := p.beginResource(ctx, typeName)
	if !x.failed() && !x.schema.MovesState {
		x.errorf("Unsupported `moved` across resource types",
			"The provider of %s cannot take over objects of other types, such as %s. Use a removed block and an import block instead.", typeName, from.TypeName)
	}
	request := fields{
		"source_provider_address":        from.Provider,
		"source_type_name":               from.TypeName,
		"source_schema_version":          from.Version,
		"source_state":                   from.raw(),
		"source_private":                 from.Private,
		"source_identity_schema_version": from.Identity.Version,
		"target_type_name":               typeName,
	}
	if from.Identity.stored() {
		request["source_identity"] = fields{"json": from.Identity.JSON}
	}
	response := x.call(moveState, request)
	moved := x.orNull(Object{
		Value:    x.decode(response, "target_state"),
		Private:  response.bytes("target_private"),
		Identity: x.knownIdentity(response.child("target_identity")),
	})
	return moved, x.diags
}

func (p *instance) Read(ctx context.Context, typeName string, request ReadRequest) (Object, Diagnostics) {
	x := p.beginResource(ctx, typeName)
	response := x.call(readResource, fields{
		"type_name":           typeName,
		"current_state":       x.encode(request.Prior.Value),
		"private":             request.Prior.Private,
		"current_identity":    x.encodeIdentity(request.Prior.Identity),
		"provider_meta":       x.encodeMeta(request.Meta),
		"client_capabilities": clientCapabilities,
	})
	read := x.orNull(x.newObject(response))
	return read, x.diags
}

// newObject reads the answer of a read or an apply.
func (x *exchange) newObject(response message) Object {
	o := Object{Value: x.decode(response, "new_state"), Private: response.bytes("private")}
	if !o.Value.IsNull() {
		o.Identity = x.knownIdentity(response.child("new_identity"))
	}
	return o
}

func (p *instance) Plan(ctx context.Context, typeName string, request PlanRequest) (Planned, Diagnostics) {
	x := p.beginResource(ctx, typeName)
	response := x.call(planChange, fields{
		"type_name":           typeName,
		"prior_state":         x.encode(request.Prior.Value),
		"proposed_new_state":  x.encode(request.Proposed),
		"config":              x.encode(request.Config),
		"prior_private":       request.Prior.Private,
		"prior_identity":      x.encodeIdentity(request.Prior.Identity),
		"provider_meta":       x.encodeMeta(request.Meta),
		"client_capabilities": clientCapabilities,
	})
	planned := Planned{Legacy: response.flag("legacy_type_system"), Object: x.orNull(Object{
		Value:    x.decode(response, "planned_state"),
		Private:  response.bytes("planned_private"),
		Identity: x.decodeIdentity(response.child("planned_identity")),
	})}
	for path := range response.list("requires_replace") {
		planned.RequiresReplace = append(planned.RequiresReplace, decodePath(path))
	}
	return planned, x.diags
}

func (p *instance) Apply(ctx context.Context, typeName string, request ApplyRequest) (Applied, Diagnostics) {
	x := p.beginResource(ctx, typeName)
	response := x.call(applyChange, fields{
		"type_name":        typeName,
		"prior_state":      x.encode(request.Prior),
		"planned_state":    x.encode(request.Planned.Value),
		"config":           x.encode(request.Config),
		"planned_private":  request.Planned.Private,
		"planned_identity": x.encodeIdentity(request.Planned.Identity),
		"provider_meta":    x.encodeMeta(request.Meta),
	})
	applied := Applied{Object: x.newObject(response), Legacy: response.flag("legacy_type_system")}
	return applied, x.diags
}

func (p *instance) Import(ctx context.Context, typeName, id string) ([]Imported, Diagnostics) {
	return p.beginResource(ctx, typeName).importBy(fields{"id": id})
}

func (p *instance) ImportByIdentity(ctx context.Context, typeName string, identity cty.Value) ([]Imported, Diagnostics) {
	x := p.beginResource(ctx, typeName)
	encoded, err := encodeValue(identity, identity.Type())
	if err != nil {
		x.valueError("Invalid value for provider", "An identity for %s cannot be sent: %v.", err)
	}
	return x.importBy(fields{"identity": fields{"identity_data": encoded}})
}

func (x *exchange) importBy(request fields) ([]Imported, Diagnostics) {
	request["type_name"], request["client_capabilities"] = x.typeName, clientCapabilities
	response := x.call(importState, request)
	var stubs []Imported
	for stub := range response.list("imported_resources") {
		name := stub.text("type_name")
		x.about("resource type", name, x.schema.Resource(name))
		if x.failed() {
			break
		}
		stubs = append(stubs, Imported{TypeName: name, Object: Object{
			Value:    x.decode(stub, "state"),
			Private:  stub.bytes("private"),
			Identity: x.knownIdentity(stub.child("identity")),
		}})
	}
	if x.failed() {
		return nil, x.diags
	}
	return stubs, x.diags
}
