package client

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/plumb-tf/plumb/internal/client/schemacache"
)

// fetch returns the shared schema, and gets it if no instance has yet. A failure is not kept.
func (p *instance) fetch(ctx context.Context) (*Schema, Diagnostics) {
	if s := p.shared.schema.Load(); s != nil {
		return s, nil
	}
	if err := p.shared.fetching.Acquire(ctx, 1); err != nil {
		return nil, Diagnostics{failure(ctx, getSchema, err)}
	}
	defer p.shared.fetching.Release(1)
	if s := p.shared.schema.Load(); s != nil {
		return s, nil
	}
	s := p.cachedSchema()
	if s == nil {
		x := &exchange{ctx: ctx, instance: p}
		if s = x.askForSchema(); x.failed() {
			p.cached.Forget()
			return nil, x.diags
		}
		s.warnings = x.diags
		p.primed.Store(true)
	}
	p.shared.schema.Store(s)
	return s, nil
}

func (p *instance) cachedSchema() *Schema {
	wire, err := unpackSchema(p.cached.Load())
	if err != nil {
		return nil
	}
	s, _ := decodeSchema(p.protocol, wire, false)
	return s
}

func (x *exchange) askForSchema() *Schema {
	wire := wireSchema{schemas: x.callEncoded(getSchema)}
	if x.failed() {
		return nil
	}
	wire.identities = x.callEncoded(getIdentitySchemas)

	cached := x.instance.cached
	var packed []byte
	if cached != nil && len(x.diags) == 0 && wire.size() >= schemacache.Smallest {
		packed = wire.pack()
	}
	s, err := decodeSchema(x.instance.protocol, wire, packed == nil || !cached.Checked(packed))
	switch {
	case err != nil:
		x.errorf("Invalid provider schema", "The provider's schema cannot be used: %v. %s", err, providersFault)
	case packed != nil && s.schemaOptional:
		cached.Store(packed)
	default:
		cached.Forget()
	}
	return s
}

// callEncoded makes a call for schemas, and decodes only the diagnostics of its answer.
func (x *exchange) callEncoded(call rpc) wireFields {
	m := x.instance.protocol[call]
	responseType := m.response
	m.response = (&emptypb.Empty{}).ProtoReflect().Type() // which keeps every field as it came
	response, err := x.instance.send(x.ctx, m, nil)
	if call == getIdentitySchemas && status.Code(err) == codes.Unimplemented {
		return nil
	}
	var encoded []byte
	var answer wireFields
	if err == nil {
		encoded, err = proto.Marshal(response.Interface())
	}
	if err == nil {
		answer, err = splitFields(encoded)
	}
	if err == nil {
		response, err = unmarshal(responseType, answer.only(responseType.Descriptor().Fields().ByName("diagnostics").Number())...)
	}
	x.hear(call, response, err)
	return answer
}
