package client

import (
	"context"

	"github.com/zclconf/go-cty/cty"
)

// Method names a method of [Provider] that answers with diagnostics about a block.
type Method uint8

// The methods.
const (
	ValidateConfig Method = iota + 1
	ValidateResource
	ValidateDataSource
	ValidateEphemeral
	Configure
	Upgrade
	Move
	Read
	Plan
	Apply
	Import
	ImportByIdentity
	ReadDataSource
	OpenEphemeral
	RenewEphemeral
	CloseEphemeral
)

// Validates reports whether the method only validates a block.
func (m Method) Validates() bool { return ValidateConfig <= m && m <= ValidateEphemeral }

// Call is a request to a provider and its answer, as one value. Each method uses the fields that match
// its arguments and results in [Provider], and leaves the others zero.
type Call struct {
	Method   Method
	TypeName string // empty for the provider block

	Config, Proposed, Meta cty.Value
	Prior                  Object     // of Read, Plan and Apply
	Planned                Object     // of Apply
	Source                 MoveSource // of Move; Upgrade has only its Stored
	ImportID               string
	ImportIdentity         cty.Value
	Lease                  Lease // of RenewEphemeral and CloseEphemeral

	Result          Object
	RequiresReplace []cty.Path
	Legacy          bool
	Imported        []Imported
	NewLease        Lease
	Diagnostics     Diagnostics
}

// Send makes the call, and fills in its answer.
func (c *Call) Send(ctx context.Context, p Provider) {
	switch c.Method {
	case ValidateConfig:
		c.Diagnostics = p.ValidateConfig(ctx, c.Config)
	case ValidateResource:
		c.Diagnostics = p.ValidateResource(ctx, c.TypeName, c.Config)
	case ValidateDataSource:
		c.Diagnostics = p.ValidateDataSource(ctx, c.TypeName, c.Config)
	case ValidateEphemeral:
		c.Diagnostics = p.ValidateEphemeral(ctx, c.TypeName, c.Config)
	case Configure:
		c.Diagnostics = p.Configure(ctx, c.Config)
	case Upgrade:
		c.Result, c.Diagnostics = p.Upgrade(ctx, c.TypeName, c.Source.Stored)
	case Move:
		c.Result, c.Diagnostics = p.Move(ctx, c.TypeName, c.Source)
	case Read:
		c.Result, c.Diagnostics = p.Read(ctx, c.TypeName, ReadRequest{Prior: c.Prior, Meta: c.Meta})
	case Plan:
		planned, diags := p.Plan(ctx, c.TypeName, PlanRequest{Prior: c.Prior, Config: c.Config, Proposed: c.Proposed, Meta: c.Meta})
		c.Result, c.RequiresReplace, c.Legacy, c.Diagnostics = planned.Object, planned.RequiresReplace, planned.Legacy, diags
	case Apply:
		applied, diags := p.Apply(ctx, c.TypeName, ApplyRequest{Prior: c.Prior.Value, Config: c.Config, Planned: c.Planned, Meta: c.Meta})
		c.Result, c.Legacy, c.Diagnostics = applied.Object, applied.Legacy, diags
	case Import:
		c.Imported, c.Diagnostics = p.Import(ctx, c.TypeName, c.ImportID)
	case ImportByIdentity:
		c.Imported, c.Diagnostics = p.ImportByIdentity(ctx, c.TypeName, c.ImportIdentity)
	case ReadDataSource:
		c.Result.Value, c.Diagnostics = p.ReadDataSource(ctx, c.TypeName, DataSourceRequest{Config: c.Config, Meta: c.Meta})
	case OpenEphemeral:
		c.Result.Value, c.NewLease, c.Diagnostics = p.OpenEphemeral(ctx, c.TypeName, c.Config)
	case RenewEphemeral:
		c.NewLease, c.Diagnostics = p.RenewEphemeral(ctx, c.TypeName, c.Lease)
	case CloseEphemeral:
		c.Diagnostics = p.CloseEphemeral(ctx, c.TypeName, c.Lease)
	}
}
