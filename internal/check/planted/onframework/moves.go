package onframework

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// heir is a resource that takes over the objects of another type.
type heir struct {
	*crud[Named]
	from string
	move func(old map[string]any) Named
}

func (r heir) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{{StateMover: func(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
		var old map[string]any
		if req.SourceTypeName == r.from && !failed(&resp.Diagnostics, json.Unmarshal(req.SourceRawState.JSON, &old)) {
			resp.Diagnostics.Append(resp.TargetState.Set(ctx, r.move(old))...)
		}
	}}}
}

func inherit(old map[string]any) Named {
	return Named{ID: types.StringValue(old["id"].(string)), Name: types.StringValue(old["name"].(string))}
}

// archive takes the name for the identifier.
func archive(sound bool) resource.Resource {
	return heir{named("archive", sound), "fw_disk_ok", func(old map[string]any) Named {
		moved := inherit(old)
		if !sound {
			moved.ID = moved.Name
		}
		return moved
	}}
}

// shelf asserts that an optional attribute of its source is a string.
func shelf(sound bool) resource.Resource {
	return heir{named("shelf", sound), "fw_policy_ok", func(old map[string]any) Named {
		if !sound {
			_ = old["body"].(string)
		}
		return inherit(old)
	}}
}

// crate leaves it to Read to find the name.
func crate(sound bool) resource.Resource {
	return heir{named("crate", sound), "fw_policy_ok", func(old map[string]any) Named {
		moved := inherit(old)
		if moved.Name = types.StringNull(); !sound {
			moved.Name = types.StringUnknown()
		}
		return moved
	}}
}
