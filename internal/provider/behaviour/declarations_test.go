package behaviour

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/plumb-tf/plumb"
)

func schemaOf[M any](t *testing.T, options ...plumb.Option) *tfprotov6.Schema {
	t.Helper()
	r := rigOf(t, &fake[M]{}, options...)
	return must(r.server.GetProviderSchema(r.ctx, &tfprotov6.GetProviderSchemaRequest{})).ResourceSchemas[typeName]
}

// declared returns what is wrong with a resource of this model.
func declared[M any](describe ...func(*plumb.Schema, *M)) error {
	var options []plumb.Option
	for _, each := range describe {
		options = append(options, plumb.Describe(each))
	}
	return provider(new(fake[M]).resource(options...)).Validate()
}

// refused requires an error that has each of the parts: the place, the cause and the fix.
func refused(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "panic:") != (parts[0] == "panic:") {
			t.Errorf("the error should say %q, and is: %v", part, err)
		}
	}
}

type (
	one[T any]  struct{ F T }
	linked      struct{ Next *linked }
	opaque      struct{ _ int }
	wrongMethod struct{ F string }
	loop        []loop
	embedsSelf  struct{ *embedsSelf }
)

func (*wrongMethod) Describe(*plumb.Schema) error { return nil }

func TestWrongTypesAreRefused(t *testing.T) {
	refused(t, declared[one[chan int]](), ".F: Terraform has no type for chan int", `tag the field tf:"-"`)
	refused(t, declared[one[[]complex128]](), ".F[]: Terraform has no type for complex128")
	refused(t, declared[one[**int]](), ".F: Terraform has no type for **int")
	refused(t, declared[one[[2]int]](), ".F: Terraform has no type for [2]int", "slice")
	refused(t, declared[one[error]](), ".F: Terraform has no type for error")
	refused(t, declared[one[map[int]string]](), ".F[key]: the keys of a Terraform map are strings", "use a string type")
	refused(t, declared[one[opaque]](), ".F: behaviour.opaque has no exported field", "MarshalText")
	refused(t, declared[linked](), "linked.Next: behaviour.linked contains itself", "give the number of levels")
	refused(t, declared[one[loop]](), ".F[]: behaviour.loop contains itself")
	refused(t, declared[embedsSelf](), "embedsSelf.embedsSelf: an embedded pointer", "embed the struct by value")
	refused(t, declared[*named](), "*behaviour.named, which is not a struct", "by value")
	refused(t, declared[wrongMethod](), "wrong signature", "Describe(*plumb.Schema)")
	refused(t, declared[byValue](), "value receiver", "declare it on *behaviour.byValue")
	refused(t, declared[struct{ byValue }](), "value receiver")
	refused(t, declared[genericByValue[int]](), "value receiver")
	refused(t, declared[struct {
		X string `tfsdk:"other"`
	}](), "struct.X: Plumb does not read the tfsdk tag", `write tf:"other"`)
	refused(t, declared[struct{ Count int }](), "struct.Count: Terraform reserves the name count", `tf:"name"`)
	refused(t, declared[struct{ UserID, UserId int }](), "UserID and UserId are both named user_id", "rename one")
	refused(t, declared[struct{ Größe int }](), "struct.Größe: the name größe is not valid")
	refused(t, declared[one[one[plumb.Timeouts]]](), ".F.F: a resource or data source has one plumb.Timeouts")
	refused(t, declared[struct {
		hidden string `tf:"hidden"`
	}](), "struct.hidden: the field has a tf tag but is not exported")
}

// tagged returns what is wrong with a field of type T that has the tag.
func tagged[T any](tag string) error {
	return declared(func(s *plumb.Schema, m *one[T]) { plumb.Attr(s, &m.F).Tag(tag) })
}

// nested returns what is wrong with the field of an element, given the tags of the slice and of the field.
func nested[T any](outer, inner string) error {
	return declared(func(s *plumb.Schema, m *one[[]one[T]]) {
		plumb.List(s, &m.F).Tag(outer)
		plumb.Attr(s, &plumb.Each(s, &m.F).F).Tag(inner)
	})
}

func TestWrongTagsAreRefused(t *testing.T) {
	refused(t, tagged[string](",optinal"), `.F: the tag has the unknown option "optinal"`, `did you mean "optional"?`)
	refused(t, tagged[string]("optional"), `.F: the tag names the attribute "optional"`, `write tf:",optional"`)
	refused(t, tagged[string]("optional,computed"), `.F: the tag names the attribute "optional"`, `write tf:",optional,computed"`)
	refused(t, tagged[string](",required,computed"), ".F: the field is required and also", "keep one")
	refused(t, tagged[int](",optional"), ".F: the field is optional, and a zero int", "make it a pointer, or give it a Default")
	refused(t, tagged[time.Time](",optional"), ".F: the field is optional, and a zero time.Time")
	refused(t, tagged[bool](",optional,computed"), ".F: the server chooses", "make it a pointer")
	refused(t, tagged[named](",optional"), ".F.Name: the field is required, but", "make F a pointer or required")
	refused(t, tagged[string](",set"), ".F: set and unordered apply to slices")
	refused(t, tagged[[]string](",block"), ".F: a block is a struct", "remove the block option")
	refused(t, tagged[[]named](",block,computed"), ".F: Terraform does not let a block be computed")
	refused(t, tagged[*[]named](",block"), ".F: repeated blocks are never null")
	refused(t, tagged[[][]named](""), ".F[][].ID: Terraform treats a collection of collections as one value", "wrap the inner collection")
	refused(t, tagged[string](",writeonly,computed"), ".F: a write-only value is never planned")
	refused(t, tagged[string](",writeonly,replace"), ".F: a write-only value is never stored", "pair it with a noread field")
	refused(t, tagged[[]string](",writeonly,set"), ".F: Terraform allows no write-only value in or as a set")
	refused(t, nested[string](",set", ",writeonly"), ".F[].F: Terraform allows no write-only value in", "unordered")
	refused(t, nested[string](",optional,computed", ",writeonly"), ".F[].F: Terraform allows no write-only value under a computed")
	refused(t, declared[struct {
		F map[string]struct {
			Any any
			Key string `tf:",writeonly"`
		} `tf:",block"`
	}](), "struct.F[].Key: Terraform cannot plan a write-only value in a map of blocks", "use a slice")
	refused(t, nested[string]("", ",key,computed"), ".F[].F: a key pairs configured elements")
	refused(t, nested[string]("", ",key,noread"), ".F[].F: a key pairs elements with the API's answer")
	refused(t, nested[string]("", ",private"), ".F[].F: private state belongs to the resource", "top level")
	refused(t, tagged[chan int](",private"), ".F: ", "JSON")
}

func TestWrongDescriptionsAreRefused(t *testing.T) {
	type model struct {
		ID      string `tf:",computed"`
		Name    string
		Level   int
		Ratio   float64
		Key     string `tf:",writeonly"`
		Tags    []string
		Bytes   []byte
		A, B    []route
		Labels  map[string]string
		Skipped string `tf:"-"`
	}
	type schema = *plumb.Schema
	for want, describe := range map[string]func(schema, *model){
		"model: the *string given at declarations_test.go:|is not a field of the model": func(s schema, m *model) { plumb.String(s, &m.Skipped) },
		"model: the *int given at|pass the address":                                     func(s schema, _ *model) { plumb.Int(s, (*int)(nil)).Between(1, 2) },
		"model: a rule at declarations_test.go:|names no field":                         func(s schema, _ *model) { s.ExactlyOneOf() },
		"model.Name: a rule between fields names only this one":                         func(s schema, m *model) { plumb.Attr(s, &m.Name).ConflictsWith() },
		"model.ID: a rule reads this computed field|remove it":                          func(s schema, m *model) { s.AtMostOneOf(plumb.Attr(s, &m.ID), plumb.Attr(s, &m.Name)) },
		"model.Name: the field is required, so|tag it optional":                         func(s schema, m *model) { s.ExactlyOneOf(plumb.Attr(s, &m.Name), plumb.Attr(s, &m.Level).Default(1)) },
		"model.Name: plumb.Object is for|use plumb.Attr":                                func(s schema, m *model) { plumb.Object(s, &m.Name) },
		"model.Name: the pattern does not compile":                                      func(s schema, m *model) { plumb.String(s, &m.Name).Matches("(") },
		"model.Name: OneOf has no values":                                               func(s schema, m *model) { plumb.String(s, &m.Name).OneOf() },
		"model.Name: no length is between 3 and 2":                                      func(s schema, m *model) { plumb.String(s, &m.Name).Length(3, 2) },
		"model.Level: no value is between 9 and 1|swap":                                 func(s schema, m *model) { plumb.Int(s, &m.Level).Between(9, 1) },
		"model.Level: the default 0 fails the validator":                                func(s schema, m *model) { plumb.Int(s, &m.Level).Default(0).AtLeast(1) },
		"model.Ratio: the default cannot be sent":                                       func(s schema, m *model) { plumb.Float(s, &m.Ratio).Default(math.NaN()) },
		"model.ID: a field with a default is optional":                                  func(s schema, m *model) { plumb.String(s, &m.ID).Default("x") },
		"model.Tags[]: only a field can be":                                             func(s schema, m *model) { plumb.String(s, plumb.Each(s, &m.Tags)).Default("x") },
		"model.Tags: a canonical form applies to one|unordered":                         func(s schema, m *model) { plumb.List(s, &m.Tags).Canonical(func(v []string) []string { return v }) },
		"model.Bytes: []uint8 is one value":                                             func(s schema, m *model) { plumb.Each(s, &m.Bytes) },
		"model.Bytes: plumb.List is for|use plumb.Attr":                                 func(s schema, m *model) { plumb.List(s, &m.Bytes).MaxLength(3) },
		"model.Labels[key]: a map's keys take validators":                               func(s schema, m *model) { plumb.String(s, plumb.EachKey(s, &m.Labels)).RequiresReplace() },
		"model.Name: Terraform lets only a computed|remove KeepPrior":                   func(s schema, m *model) { plumb.String(s, &m.Name).KeepPrior() },
		"model.ID: ChangesWith names no field":                                          func(s schema, m *model) { plumb.String(s, &m.ID).ChangesWith() },
		"model.ID: ChangesWith names model.Key, a write-only":                           func(s schema, m *model) { plumb.String(s, &m.ID).ChangesWith(plumb.Attr(s, &m.Key)) },
		"model.ID: ChangesWith names model.A[].Host|whole collection":                   func(s schema, m *model) { plumb.String(s, &m.ID).ChangesWith(plumb.Attr(s, &plumb.Each(s, &m.A).Host)) },
		"model.Tags: ImportBy takes stored strings|Import method":                       func(s schema, m *model) { s.ImportBy(plumb.Attr(s, &m.Tags)) },
		"panic:|declarations_test.go|plumb.Each":                                        func(s schema, m *model) { plumb.String(s, &m.A[0].Host) },
		"model.B[].Host: a rule joins this field with model.A[].Host": func(s schema, m *model) {
			s.AtMostOneOf(plumb.Attr(s, &plumb.Each(s, &m.A).Host), plumb.Attr(s, &plumb.Each(s, &m.B).Host))
		},
	} {
		refused(t, declared(describe), strings.Split(want, "|")...)
	}
	refused(t, declared(func(s schema, m *struct{ A, B struct{} }) { plumb.Object(s, &m.A) }), "is ambiguous", "make the field a pointer")
}

type (
	wrongUpdate   struct{ immutable[named] }
	pointerUpdate struct{ immutable[named] }
	oldHabits     struct{ *fake[named] }
)

func (wrongUpdate) Update(_ ctx, want named) (named, error)       { return want, nil }
func (wrongUpdate) Import(string) (named, error)                  { return named{}, nil }
func (*pointerUpdate) Update(_ ctx, _, want named) (named, error) { return want, nil }
func (oldHabits) ModifyPlan()                                     {}
func (oldHabits) ImportState()                                    {}
func (oldHabits) Describe(*plumb.Schema)                          {}

func TestWrongHandlersAndProvidersAreRefused(t *testing.T) {
	api := &fake[named]{}
	check := func(types ...plumb.Type[none]) error { return provider(types...).Validate() }
	refused(t, check(plumb.Resource("a", always(wrongUpdate{}))),
		"resource a: behaviour.wrongUpdate.Update has the wrong signature", "Update(ctx context.Context, have, want behaviour.named)", "wrongUpdate.Import has the wrong")
	refused(t, check(plumb.Resource("a", always(pointerUpdate{}))), "Update has a pointer receiver", "return a pointer")
	refused(t, check(plumb.Resource("a", always(oldHabits{}))), "ModifyPlan would never be called", "ImportState would never", "move it to *behaviour.named")
	refused(t, check(plumb.Resource("A b", always(api))), "resource A b: the name is not valid")
	refused(t, check(api.resource(), api.resource()), "test_thing is declared twice")
	refused(t, check(plumb.Resource("a", (func(none) *fake[named])(nil))), "the function that makes the handler is nil")
	refused(t, check(api.resource(plumb.Describe(func(*plumb.Schema, *route) {}))), "a function for behaviour.route, but the model is behaviour.named")
	refused(t, check(new(fake[scoped]).resource(), plumb.DataSource("a", always(new(fake[scoped])))), "no id to look it up by", "LookupBy")

	refused(t, plumb.NewProvider[none, none]("edge", nil).Validate(), `the address "edge" is not valid`, "the function that configures it is nil")
	refused(t, plumb.NewProvider(address, func(ctx, named) (none, error) { return none{}, nil }).Validate(), "provider: named.ID: nothing can compute")
	refused(t, plumb.NewProvider(address, func(ctx, struct{ Alias string }) (none, error) { return none{}, nil }).Validate(), "reserves the name alias")
}

func upgrade[Old, New any](from int64) plumb.Option {
	return plumb.Upgrade(from, func(ctx, Old) (upgraded New, _ error) { return upgraded, nil })
}

func TestWrongUpgradesAreRefused(t *testing.T) {
	check := func(options ...plumb.Option) error { return provider(new(fake[named]).resource(options...)).Validate() }
	refused(t, check(upgrade[route, named](1)), "none from version 0", "add plumb.Upgrade(0, ...)")
	refused(t, check(upgrade[route, named](0), upgrade[route, named](0)), "version 0 is a second one")
	refused(t, check(upgrade[route, route](0)), "is the last and returns behaviour.route", "return behaviour.named")
	refused(t, check(upgrade[route, scoped](0), upgrade[route, named](1)), "returns behaviour.scoped, but the next takes behaviour.route")
	refused(t, check(upgrade[named, named](0), upgrade[named, named](1)), "would be skipped", "type v1 named")
	refused(t, check(upgrade[one[chan int], named](0)), "upgrade from version 0: ", "no type for chan int")
	refused(t, provider(plumb.DataSource("a", always(new(fake[named])), upgrade[route, named](0))).Validate(), "only a resource has stored state to upgrade")
	equal(t, "the version", schemaOf[named](t, upgrade[json.RawMessage, named](1), upgrade[route, named](0)).Version, 2)
}

type (
	genericByValue[T any] struct{ F T }
	advised               struct{ Name string }
	generic[T any]        struct{ F T }
	promoting[T any]      struct {
		Advised `tf:"inner"`
		F       T
	}
	// Advised is exported so that it can be embedded under a name.
	Advised  struct{ Name string }
	explicit struct{ advised }
)

func advise[T any](s *plumb.Schema, field *T, text string) {
	plumb.Attr(s, field).Advise("", func(T) error { return errors.New(text) })
}

func (genericByValue[T]) Describe(*plumb.Schema) {}
func (a *advised) Describe(s *plumb.Schema)      { advise(s, &a.Name, "inner") }
func (a *Advised) Describe(s *plumb.Schema)      { advise(s, &a.Name, "inner") }
func (g *generic[T]) Describe(s *plumb.Schema)   { advise(s, &g.F, "generic") }
func (e *explicit) Describe(s *plumb.Schema) {
	e.advised.Describe(s)
	plumb.String(s, &e.Name).Advise("", func(string) error { return errors.New("outer") })
}

func warnings[M any](t *testing.T, configuration string) (details []string) {
	for _, d := range rigOf(t, &fake[M]{}).validate(inJSON("%s", configuration)).ok().diagnostics {
		details = append(details, d.Detail)
	}
	return details
}

func TestEachDescribeTakesEffectOnce(t *testing.T) {
	equal(t, "promoted", warnings[struct{ advised }](t, `{"name": "a"}`), []string{"name: inner"})
	equal(t, "called by the author too", warnings[explicit](t, `{"name": "a"}`), []string{"name: inner", "name: outer"})
	equal(t, "twice embedded", warnings[struct{ explicit }](t, `{"name": "a"}`), []string{"name: inner", "name: outer"})
	equal(t, "generic", warnings[generic[int]](t, `{"f": 1}`), []string{"f: generic"})
	equal(t, "embedded generic", warnings[struct{ generic[*int] }](t, `{"f": 1}`), []string{"f: generic"})
	equal(t, "promoted into a generic", warnings[promoting[int]](t, `{"f": 1, "inner": {"name": "a"}}`), []string{"inner.name: inner"})
}

func TestNamesAreSnakeCase(t *testing.T) {
	var names []string
	for _, a := range schemaOf[struct{ HTTPMethods, IPv6Range, S3Bucket, TTL, UserIDs string }](t).Block.Attributes {
		names = append(names, a.Name)
	}
	equal(t, "the names", names, []string{"http_methods", "ipv6_range", "s3_bucket", "ttl", "user_ids"})
}

func TestResourceWithoutUpdateSaysSoBesideItsOtherNotes(t *testing.T) {
	p := provider(plumb.Resource(typeName, always(immutable[named]{}), plumb.Describe(func(s *plumb.Schema, m *named) {
		plumb.Object(s, m).Doc("A thing").Modify(fallback[named]{})
	})))
	block := must(p.Server().GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})).ResourceSchemas[typeName].Block
	equal(t, "the description", block.Description, "A thing. Has a *fallback*. Changing any argument replaces the resource.")
}

func TestDeclaredSentencesStayOutOfMarkdownBlocks(t *testing.T) {
	type model struct{ Size int }
	for _, doc := range []string{"As in:\n\n```hcl\nsize = 1\n```", "As in:\n~~~\n1\n~~~", "| A |\n|---|\n| 1 |", "Either:\n- small, or\n- large."} {
		described := schemaOf[model](t, plumb.Describe(func(s *plumb.Schema, m *model) { plumb.Int(s, &m.Size).Doc(doc).AtLeast(0).Default(1) }))
		equal(t, "the description", described.Block.Attributes[0].Description, doc+"\n\nMust be at least `0`. Defaults to `1`.")
	}
}

func TestDataSourceWithoutAnIdentifierIsRefusedOnce(t *testing.T) {
	type login struct {
		User     string
		Password string `tf:",writeonly"`
	}
	api := &fake[login]{}
	err := provider(api.resource(), plumb.DataSource(typeName, always(api))).Validate()
	refused(t, err, "no id to look it up by")
	equal(t, "the number of further faults", strings.Count(fmt.Sprint(err), "\n"), 0)
}
