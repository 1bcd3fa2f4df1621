package builtin

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/client"
	"github.com/plumb-tf/plumb/internal/contract"
	"github.com/plumb-tf/plumb/internal/schema"
)

const dataType = "terraform_data"

var (
	dataSchema = &schema.Resource{Object: schema.NewObject(
		&schema.Field{Name: "id", Type: cty.String, Computed: true},
		&schema.Field{Name: "input", Type: cty.DynamicPseudoType, Optional: true},
		&schema.Field{Name: "output", Type: cty.DynamicPseudoType, Computed: true},
		&schema.Field{Name: "triggers_replace", Type: cty.DynamicPseudoType, Optional: true},
	)}
	noData    = client.Object{Value: cty.NullVal(dataSchema.Type)}
	unset     = cty.NullVal(cty.DynamicPseudoType)
	pendingID = cty.UnknownVal(cty.String).RefineNotNull()
)

// data is one terraform_data object.
type data struct{ id, input, output, triggers cty.Value }

func dataOf(v cty.Value) data {
	return data{v.GetAttr("id"), v.GetAttr("input"), v.GetAttr("output"), v.GetAttr("triggers_replace")}
}

func (d data) object() client.Object {
	return client.Object{Value: cty.ObjectVal(map[string]cty.Value{"id": d.id, "input": d.input, "output": d.output, "triggers_replace": d.triggers})}
}

func (provider) ValidateResource(_ context.Context, typeName string, config cty.Value) (diags client.Diagnostics) {
	if typeName != dataType {
		return unsupported(typeName)
	}
	for _, f := range dataSchema.Fields {
		if f.Computed && !f.In(config).IsNull() {
			diags = append(diags, failure("", fmt.Sprintf("%q attribute is read-only", f.Name), "%s sets %s itself. Remove the argument.", dataType, f.Name)...)
		}
	}
	return diags
}

func (provider) Read(_ context.Context, typeName string, request client.ReadRequest) (client.Object, client.Diagnostics) {
	if typeName != dataType {
		return noData, unsupported(typeName)
	}
	return request.Prior, nil
}

func (provider) Plan(_ context.Context, typeName string, request client.PlanRequest) (client.Planned, client.Diagnostics) {
	if typeName != dataType {
		return client.Planned{Object: noData}, unsupported(typeName)
	}
	if request.Proposed.IsNull() {
		return client.Planned{Object: noData}, nil
	}
	var planned client.Planned
	d := dataOf(request.Proposed)
	switch prior := request.Prior.Value; {
	case prior.IsNull():
		d.planNew()
	case changed(prior.GetAttr("triggers_replace"), d.triggers):
		d.planNew()
		planned.RequiresReplace = []cty.Path{cty.GetAttrPath("triggers_replace")}
	case changed(prior.GetAttr("input"), d.input):
		d.output = cty.UnknownVal(d.input.Type()) // even if the input is now null
	default:
		return client.Planned{Object: client.Object{Value: request.Proposed}}, nil
	}
	planned.Object = d.object()
	return planned, nil
}

func (d *data) planNew() {
	d.id, d.output = pendingID, d.input
	if !d.input.IsNull() {
		d.output = cty.UnknownVal(d.input.Type())
	}
}

// changed counts a change of type, even between nulls.
func changed(before, after cty.Value) bool {
	return !contract.Same(before, after) || before.IsNull() && !before.Type().Equals(after.Type())
}

func (provider) Apply(_ context.Context, typeName string, request client.ApplyRequest) (client.Applied, client.Diagnostics) {
	if typeName != dataType {
		return client.Applied{Object: noData}, unsupported(typeName)
	}
	if request.Planned.Value.IsNull() {
		return client.Applied{Object: noData}, nil
	}
	d := dataOf(request.Planned.Value)
	if !d.id.IsKnown() {
		d.id = cty.StringVal(uuid.NewString())
	}
	if !d.output.IsKnown() {
		d.output = d.input
	}
	return client.Applied{Object: d.object()}, nil
}

func (provider) Import(_ context.Context, typeName, id string) ([]client.Imported, client.Diagnostics) {
	if typeName != dataType {
		return nil, unsupported(typeName)
	}
	return []client.Imported{{TypeName: typeName, Object: data{cty.StringVal(id), unset, unset, unset}.object()}}, nil
}
