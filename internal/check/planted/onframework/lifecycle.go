package onframework

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/plumb-tf/plumb/internal/check/planted/service"
)

type membersModel struct {
	Named
	Members []string `tfsdk:"members"`
}

func members(kind string, sound, keepsOrder bool) *crud[membersModel] {
	return &crud[membersModel]{
		kind: kind, sound: sound,
		attributes: attributes{"members": schema.ListAttribute{Optional: true, ElementType: types.StringType}},
		send:       func(m membersModel, o *service.Object) { o.Members = m.Members },
		receive: func(m *membersModel, o service.Object) {
			if !slices.Equal(slices.Sorted(slices.Values(m.Members)), o.Members) || !keepsOrder && len(o.Members) > 0 {
				m.Members = o.Members
			}
		},
	}
}

// group stores a list in the API's order.
func group(sound bool) resource.Resource { return members("group", sound, sound) }

type firewallModel struct {
	Named
	Rules []firewallRule `tfsdk:"rules"`
}

type firewallRule struct {
	Action types.String `tfsdk:"action"`
	Port   types.Int64  `tfsdk:"port"`
	Alert  types.String `tfsdk:"alert"`
}

// firewall sets a nested computed value for the actions that it knew of when it was written.
func firewall(sound bool) resource.Resource {
	return &crud[firewallModel]{
		kind: "firewall", sound: sound,
		attributes: attributes{"rules": schema.ListNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: attributes{
			"action": schema.StringAttribute{Optional: true, Validators: []validator.String{stringvalidator.OneOf("allow", "log", "deny", "tarpit")}},
			"port":   schema.Int64Attribute{Optional: true},
			"alert":  schema.StringAttribute{Computed: true},
		}}}},
		send: func(m firewallModel, o *service.Object) {
			for _, rule := range m.Rules {
				o.Rules = append(o.Rules, service.Rule{Action: rule.Action.ValueString(), Port: rule.Port.ValueInt64()})
			}
		},
		receive: func(m *firewallModel, o service.Object) {
			if len(m.Rules) != len(o.Rules) {
				m.Rules = make([]firewallRule, len(o.Rules))
			}
			for i, sent := range o.Rules {
				rule := &m.Rules[i]
				if rule.Action = orNull(rule.Action, sent.Action); sent.Port != rule.Port.ValueInt64() {
					rule.Port = types.Int64Value(sent.Port)
				}
				switch {
				case sent.Action == "log":
					rule.Alert = types.StringValue(sent.Alert)
				case sound || slices.Contains([]string{"", "allow", "deny"}, sent.Action):
					rule.Alert = types.StringNull()
				}
			}
		},
	}
}

type policyModel struct {
	Named
	Body types.String `tfsdk:"body"`
}

// policy reads JSON back in the API's layout.
func policy(sound bool) resource.Resource {
	return &crud[policyModel]{
		kind: "policy", sound: sound,
		attributes: attributes{"body": schema.StringAttribute{Optional: true, Description: "The rules, as JSON."}},
		send:       func(m policyModel, o *service.Object) { o.Document = m.Body.ValueString() },
		refresh: func(m *policyModel, o service.Object) {
			if !sound || !service.SameJSON(m.Body.ValueString(), o.Document) {
				m.Body = orNull(m.Body, o.Document)
			}
		},
	}
}

type userModel struct {
	Named
	Title types.String `tfsdk:"title"`
	PIN   types.String `tfsdk:"pin"`
}

// user does not read an optional attribute. Neither twin can read the secret.
func user(sound bool) resource.Resource {
	return &crud[userModel]{
		kind: "user", sound: sound,
		attributes: attributes{"title": schema.StringAttribute{Optional: true}, "pin": schema.StringAttribute{Required: true, Sensitive: true}},
		send:       func(m userModel, o *service.Object) { o.Note, o.Secret = m.Title.ValueString(), m.PIN.ValueString() },
		refresh: func(m *userModel, o service.Object) {
			if sound {
				m.Title = orNull(m.Title, o.Note)
			}
		},
	}
}

type topicModel struct {
	Named
	Protected types.Bool `tfsdk:"protected"`
}

// topic takes a 404 for an error like any other. Both twins can be made undeletable.
func topic(sound bool) resource.Resource {
	return &crud[topicModel]{
		kind: "topic", sound: sound, failsWhenGone: !sound,
		attributes: attributes{"protected": schema.BoolAttribute{Optional: true, Computed: true, Default: booldefault.StaticBool(false)}},
		send:       func(m topicModel, o *service.Object) { o.Protected = m.Protected.ValueBool() },
		receive:    func(m *topicModel, o service.Object) { m.Protected = types.BoolValue(o.Protected) },
	}
}

type diskModel struct {
	Named
	TopicID types.String `tfsdk:"topic_id"`
	Size    types.Int64  `tfsdk:"size"`
}

// disk is made in two calls, and saves its state after the second.
func disk(sound bool) resource.Resource {
	return &crud[diskModel]{
		kind: "disk", sound: sound, savesFirst: sound,
		attributes: attributes{"topic_id": schema.StringAttribute{Required: true}, "size": schema.Int64Attribute{Required: true}},
		send:       func(m diskModel, o *service.Object) { o.Parent, o.Size = m.TopicID.ValueString(), m.Size.ValueInt64() },
		receive: func(m *diskModel, o service.Object) {
			m.TopicID, m.Size = types.StringValue(o.Parent), types.Int64Value(o.Size)
		},
		configure: func(api service.Client, m diskModel, o service.Object) (service.Object, error) {
			o.Size = m.Size.ValueInt64()
			return api.Update(o)
		},
	}
}

type volumeModel struct {
	Named
	Label types.String `tfsdk:"label"`
}

// volume dereferences an optional attribute in an update.
func volume(sound bool) resource.Resource {
	return &crud[volumeModel]{
		kind: "volume", sound: sound,
		attributes: attributes{"label": schema.StringAttribute{Optional: true}},
		send: func(m volumeModel, o *service.Object) {
			if label := m.Label.ValueStringPointer(); label != nil || !sound && o.ID != "" {
				o.Note = *label
			}
		},
		receive: func(m *volumeModel, o service.Object) { m.Label = orNull(m.Label, o.Note) },
	}
}
