package finding

import "slices"

// Rule names a kind of fault.
type Rule string

// The rules. The first three are found offline.
const (
	UnknownValue       Rule = "unknown-value"
	NullElement        Rule = "null-element"
	Crash              Rule = "crash"
	InvalidPlan        Rule = "invalid-plan"
	InconsistentPlan   Rule = "inconsistent-plan"
	InconsistentResult Rule = "inconsistent-result"
	UnknownAfterApply  Rule = "unknown-after-apply"
	PerpetualDiff      Rule = "perpetual-diff"
	ImportMismatch     Rule = "import-mismatch"
	GoneNotDetected    Rule = "gone-not-detected"
	LostOnFailure      Rule = "lost-on-failure"
	NotDeleted         Rule = "not-deleted"
	ProviderBug        Rule = "provider-bug"
	WriteOnlyLeak      Rule = "write-only-leak"
	InvalidIdentity    Rule = "invalid-identity"
	IdentityImport     Rule = "identity-import"
	InvalidMove        Rule = "invalid-move"
	InvalidEphemeral   Rule = "invalid-ephemeral"
	ImpureFunction     Rule = "impure-function"
	InvalidReturn      Rule = "invalid-return"
)

// Advice says why a fault happens, and how to fix it with each library.
type Advice struct {
	Rule      Rule   `json:"-"`
	Title     string `json:"title"`
	Why       string `json:"why"`
	Framework string `json:"fix_framework"`
	SDK       string `json:"fix_sdkv2"`
	Plumb     string `json:"fix_plumb"`
}

// Explanation returns the cause and the three fixes, a line each.
func (a Advice) Explanation() string {
	return "Why: " + a.Why + "\nFix in the framework: " + a.Framework + "\nFix in SDKv2: " + a.SDK + "\nFix in Plumb: " + a.Plumb
}

// Advice returns the rule's entry in Rules. It is zero if there is no such rule.
func (r Rule) Advice() Advice {
	if i := slices.IndexFunc(Rules, func(a Advice) bool { return a.Rule == r }); i >= 0 {
		return Rules[i]
	}
	return Advice{}
}

// Advice returns what explains the finding.
func (f Finding) Advice() Advice {
	if f.Framework {
		return FrameworkDefect
	}
	return f.Rule.Advice()
}

// FrameworkDefect explains the findings whose Framework is set.
var FrameworkDefect = Advice{
	Rule:      UnknownValue,
	Title:     "terraform-plugin-framework calls a required child of an unknown object missing",
	Why:       "The framework goes on to validate the children of a nested object that is unknown, and reads each as null. The defect is the framework's, and not this provider's.",
	Framework: "Use a release of the framework that skips the children of an unknown object, if there is one. Otherwise make the child Optional, and require it in a validator of the object that returns early when the object is unknown.",
	SDK:       "SDKv2 has no nested attributes, and is not affected.",
	Plumb:     "Nothing to do: a required child of an unknown element is not missing.",
}

// Rules is every rule.
var Rules = []Advice{{
	Rule:      UnknownValue,
	Title:     "A valid configuration is refused while one of its values is unknown",
	Why:       "During validation every variable, and all that comes from another resource, is unknown, at any depth. The provider decodes the value into a Go type that cannot hold an unknown, or reads it as empty or missing.",
	Framework: "Use types.String, types.List, types.Object and the like in the models that validation reads, not plain Go values, pointers or slices. Return early when IsUnknown() is true of a value or of an element: validation runs again once it is known.",
	SDK:       "In a ValidateRawResourceConfigFunc, test IsKnown() or IsWhollyKnown() first. In the ValidateFunc of a map, skip the elements that hold the SDK's placeholder for an unknown.",
	Plumb:     "Declare the check in Describe. Plumb runs it once its inputs are known.",
}, {
	Rule:      NullElement,
	Title:     "A null cannot be decoded",
	Why:       "A list, set or map may hold null, as in [var.enabled ? \"a\" : null], and an optional attribute may be null. The provider decodes it into a Go type that cannot hold null, so the user gets an internal error.",
	Framework: "Decode into []types.String, types.Object or pointers, and skip or refuse null with an error at its path. The NoNullValues validators refuse it, but do not keep other validators from running.",
	SDK:       "Test an element for nil, or IsNull(), before converting it, and return an error at its path.",
	Plumb:     "Nothing to do: a null that the Go type cannot hold is refused with its path. Use pointer elements to accept it.",
}, {
	Rule:      Crash,
	Title:     "The provider panics, exits or stops answering",
	Why:       "The provider's code assumes a value that is known, not null, not empty or well formed. Terraform shows \"Plugin did not respond\", and every operation under way is lost.",
	Framework: "At the first frame of the trace that is yours, test IsNull() and IsUnknown() before dereferencing, and lengths before indexing. Return a diagnostic for a bad value.",
	SDK:       "At the first frame of the trace that is yours, use the two-value form of type assertions, and test for nil and lengths before indexing. Test IsKnown() and IsNull() before calling a method of a cty.Value.",
	Plumb:     "A panic becomes a diagnostic and the provider lives on, but the function that panicked should still return an error.",
}, {
	Rule:      InvalidPlan,
	Title:     "The plan contradicts the configuration",
	Why:       "A planned value must be the configured one or the prior one. Only a Computed attribute that the configuration leaves null is the provider's to choose.",
	Framework: "Do not normalise or fill in configured values in a plan modifier. Make an attribute with a default Computed, and use a custom type with semantic equality for spellings.",
	SDK:       "Terraform only logs this for SDKv2, and refuses it once the resource moves to the framework. Prefer DiffSuppressFunc to StateFunc, and make an attribute that the provider fills in Computed.",
	Plumb:     "Plumb makes the plan. Declare Default, or an equivalence such as IgnoreCase. In a modifier, set only what is computed and not configured.",
}, {
	Rule:      InconsistentPlan,
	Title:     "The plan made during apply differs from the one that was shown",
	Why:       "Terraform plans again during apply, with more values known. What was known in the first plan must stay the same, and so must the action.",
	Framework: "Plan from the configuration and the prior state alone, with no clock or random value. When an input is unknown, plan what depends on it as unknown, and require replacement already.",
	SDK:       "In CustomizeDiff, test NewValueKnown and call SetNewComputed when an input is unknown. Use no clock or random value there.",
	Plumb:     "Declare what a computed field depends on with ChangesWith, or tag it volatile.",
}, {
	Rule:      InconsistentResult,
	Title:     "The result of an apply differs from the plan",
	Why:       "Whatever was known in the plan must come back identical: order, spelling, and null against empty. The provider stores the API's form, or promised a computed value that then changed.",
	Framework: "Keep the planned value where the API's means the same: use a set for what has no order, and a custom type with semantic equality. Use UseStateForUnknown only on values that never change.",
	SDK:       "Terraform only logs this for SDKv2, but what depends on the value can fail. Use TypeSet for what has no order, keep the configured spelling in Read, and call SetNewComputed for what an update changes.",
	Plumb:     "Declare the fact: unordered, an equivalence such as IgnoreCase or JSON, optional and computed for what the API fills in, noread for what it never returns, and volatile or ChangesWith for a computed field that changes.",
}, {
	Rule:      UnknownAfterApply,
	Title:     "A value is still unknown after apply",
	Why:       "Every value that was planned as unknown must be given a value, or null, by Create and Update.",
	Framework: "Set every Computed attribute, nested ones too, on every path through Create and Update. Set null where the API has no value.",
	SDK:       "SDKv2 turns what is left unknown into null. Call d.Set for each Computed attribute, usually by ending Create and Update with Read.",
	Plumb:     "Nothing to do: a Go struct cannot hold an unknown.",
}, {
	Rule:      PerpetualDiff,
	Title:     "The plan after an apply is not empty",
	Why:       "Read stores another form of what was configured (order, case, white space, a server's default, empty for null), or the plan marks a value unknown although nothing changed.",
	Framework: "In Read, keep the prior value when the API's means the same, or use a custom type with semantic equality. Make what the server fills in Optional and Computed.",
	SDK:       "Add a DiffSuppressFunc with DiffSuppressOnRefresh, use TypeSet for what has no order, and make what the server fills in Optional and Computed.",
	Plumb:     "Declare the fact: unordered, an equivalence such as IgnoreCase, or optional and computed for what the server chooses.",
}, {
	Rule:      ImportMismatch,
	Title:     "An imported object differs from the one that was created",
	Why:       "After an import, Read starts from little more than the identifier. It leaves out attributes that it otherwise carries over from the state, so the first plan changes or replaces the object.",
	Framework: "In Read, set every attribute from the API's answer, and expect null in the prior state.",
	SDK:       "Call d.Set for every attribute in Read, those with a Default too.",
	Plumb:     "Fill in every field in Read. Declare a secret that the API never returns as not read back.",
}, {
	Rule:      GoneNotDetected,
	Title:     "An object that was deleted elsewhere is not noticed",
	Why:       "Read fails, or keeps the old state, when the API says that the object does not exist. Terraform then cannot plan to create it again.",
	Framework: "When the API says not found, call resp.State.RemoveResource(ctx) in Read and return no error.",
	SDK:       "When the API says not found, call d.SetId(\"\") in Read and return nil.",
	Plumb:     "Return plumb.ErrNotFound from Read.",
}, {
	Rule:      LostOnFailure,
	Title:     "A create that fails halfway leaves an object that no state records",
	Why:       "The object exists, but Create returned an error with no state. Terraform cannot destroy it, and the next apply makes a duplicate or a conflict.",
	Framework: "Save the identifier with resp.State.Set as soon as the object exists, before any step that can fail.",
	SDK:       "Call d.SetId as soon as the object exists, before any step that can fail.",
	Plumb:     "Return the identifier from Create. Call plumb.Checkpoint as soon as the object exists, or return it with an error that plumb.Partial marks.",
}, {
	Rule:      NotDeleted,
	Title:     "A destroy succeeds, and the object still exists",
	Why:       "Delete sends nothing, or names another object and takes the API's not found for success. Terraform forgets an object that goes on existing, and may be billed.",
	Framework: "In Delete, read the identifier from req.State, send the one that Read does, and wait until the object is gone. If it cannot be deleted, say so with resp.Diagnostics.AddWarning.",
	SDK:       "In Delete, send the identifier that Read does, and wait until the object is gone. If it cannot be deleted, say so with a diag.Warning.",
	Plumb:     "In Delete, send the identifier that Read does: plumb.ErrNotFound counts as success. Wait for a slow API with plumb.WaitGone. If it cannot be deleted, say so with plumb.Warn.",
}, {
	Rule:      ProviderBug,
	Title:     "The provider's library reports a bug in the provider",
	Why:       "The provider's code calls the library in a way that it does not allow, or returns what cannot be stored. The user gets an error that no configuration can mend.",
	Framework: "Not reported: this rule knows only the errors of Plumb's library.",
	SDK:       "Not reported: this rule knows only the errors of Plumb's library.",
	Plumb:     "Do as the error says. It names the function that was misused, or the field that cannot be stored.",
}, {
	Rule:      WriteOnlyLeak,
	Title:     "A write-only value comes back",
	Why:       "A write-only value is promised to reach no plan, state or log. Terraform checks only that its own attribute is null, and stores or prints a copy anywhere else, in a sensitive attribute too.",
	Framework: "Read the value from req.Config, send it, and keep nothing of it but a salted hash. Take it out of what the API echoes and of its errors, and mask it with tflog.MaskLogStrings.",
	SDK:       "Read the value with GetRawConfigAt, send it, and pass it to no d.Set or d.SetId. Take it out of what the API echoes and of its errors, and log no request that holds it.",
	Plumb:     "Plumb makes the field null. Copy it to no other field and to no private key, and log no request that holds it.",
}, {
	Rule:      InvalidIdentity,
	Title:     "A resource's identity is missing, unknown or unsteady",
	Why:       "A type that declares an identity must return it, wholly known, from every create, read and update. It must stay the same for as long as the object does.",
	Framework: "Call resp.Identity.Set on every path through Create, Read and Update, with the same spelling. Use only values that never change; for an object that can be renamed, set ResourceBehavior.MutableIdentity in Metadata.",
	SDK:       "Set every attribute of d.Identity() in Read, and end Create and Update with Read. Use only values that never change; for an object that can be renamed, set ResourceBehavior.MutableIdentity.",
	Plumb:     "Tag as identity only fields that a read leaves as they are, and call MutableIdentity for an object that can be renamed.",
}, {
	Rule:      IdentityImport,
	Title:     "An import by identity fails, or gives another object",
	Why:       "An import block with an identity sends no identifier. The importer reads the empty identifier, or the identity lacks something that Read needs to find the object.",
	Framework: "Use resource.ImportStatePassthroughWithIdentity, or read req.Identity in ImportState when req.ID is empty.",
	SDK:       "Use schema.ImportStatePassthroughWithIdentity, or read d.Identity() in the importer and call d.SetId when d.Id() is empty.",
	Plumb:     "Tag as identity every field by which Read finds the object.",
}, {
	Rule:      InvalidMove,
	Title:     "A move from another resource type loses the object",
	Why:       "A moved block may name any type as its source. A move that is accepted must give a state that can be stored and by which Read finds the object, or Terraform forgets an object that still exists.",
	Framework: "In each StateMover, return with no state unless SourceTypeName and SourceSchemaVersion are the ones that it was written for. Carry over all that Read needs, and leave nothing unknown.",
	SDK:       "SDKv2 refuses every move. In a server that wraps it, answer MoveResourceState with an error for any source that it was not written for.",
	Plumb:     "Plumb refuses any source that no MoveFrom names. Have its function return every field by which Read finds the object.",
}, {
	Rule:      InvalidEphemeral,
	Title:     "An ephemeral resource opens with a result that its configuration does not allow",
	Why:       "The result must fit the schema, be wholly known, and hold each configured value as it was written. Only a Computed attribute that the configuration leaves null is the provider's to choose.",
	Framework: "In Open, read the model from req.Config, set only its Computed attributes, each to a value or to null, and pass it to resp.Result.Set.",
	SDK:       "SDKv2 has no ephemeral resources. Serve this one from the framework or from Plumb, through terraform-plugin-mux.",
	Plumb:     "Return the model that Open was given, with only its computed fields filled in.",
}, {
	Rule:      ImpureFunction,
	Title:     "A function gives two results for the same arguments",
	Why:       "Terraform calls a function while it plans and again, in another process, while it applies, and fails if the results differ.",
	Framework: "In Run, use no clock, random value or state, and sort the keys of a Go map before ranging over it. What must vary belongs in a data source or an ephemeral resource.",
	SDK:       "SDKv2 has no functions. Serve this one from the framework or from Plumb, through terraform-plugin-mux.",
	Plumb:     "Use no clock, random value or state, and sort the keys of a Go map before ranging over it. What must vary belongs in a data source or an ephemeral resource.",
}, {
	Rule:      InvalidReturn,
	Title:     "A function's result is unknown, or not of its declared type",
	Why:       "With known arguments a function must return a known value of the type that it declares. No later step fills in an unknown.",
	Framework: "Call resp.Result.Set on every path through Run that sets no error, with a value of the type of Definition.Return. The result starts out unknown.",
	SDK:       "SDKv2 has no functions. Serve this one from the framework or from Plumb, through terraform-plugin-mux.",
	Plumb:     "Nothing to do: the type comes from the Go function, whose result cannot be unknown.",
}}
