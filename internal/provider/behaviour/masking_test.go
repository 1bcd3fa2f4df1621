package behaviour

import (
	"bytes"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"github.com/plumb-tf/plumb"
)

// quotingText has a parser that quotes what it refuses.
type quotingText struct{ text string }

func (q quotingText) MarshalText() ([]byte, error) { return []byte(q.text), nil }

func (q *quotingText) UnmarshalText(text []byte) error {
	if q.text = strings.ToUpper(string(text)); strings.Contains(q.text, "!") {
		return fmt.Errorf("cannot parse %s", text)
	}
	return nil
}

// unmarked has arguments that are not sensitive, and yet may be given ephemeral values.
type unmarked struct {
	Word   string `tf:",optional"`
	Number *uint8
	Text   *quotingText
	Set    []string                         `tf:",optional,set"`
	Map    map[string]struct{ Host string } `tf:",optional"`
}

func (u *unmarked) Describe(s *plumb.Schema) {
	for _, text := range []*string{&u.Word, plumb.Each(s, &u.Set), plumb.EachKey(s, &u.Map), &plumb.EachValue(s, &u.Map).Host} {
		plumb.String(s, text).IgnoreCase().Matches("^[^!]*$")
	}
	plumb.String(s, &u.Word).Default("usual")
}

type opener[M any] func(ctx, M) (M, error)

func (open opener[M]) Open(ctx ctx, want M) (M, error) { return open(ctx, want) }

func (r *rig) open(configuration *wire) outcome {
	resp := must(r.server.OpenEphemeralResource(r.ctx, &tfprotov6.OpenEphemeralResourceRequest{TypeName: typeName, Config: configuration}))
	return r.outcome(resp.Result, resp.Private, resp.Diagnostics)
}

func TestPlumbQuotesNoArgumentThatMayBeEphemeral(t *testing.T) {
	absent := opener[unmarked](func(_ ctx, want unmarked) (unmarked, error) { return want, plumb.ErrNotFound })
	r := newRig(t, plumb.NewProvider(address, func(ctx, unmarked) (int, error) { return 0, nil },
		plumb.Resource(typeName, func(int) *fake[named] { return &fake[named]{} }),
		plumb.Ephemeral(typeName, func(int) opener[unmarked] { return absent }),
	).With(plumb.Function("f", func(unmarked) int { return 0 })), inJSON("{}"))

	for configuration, want := range map[string]string{
		`{"word": "777!"}`: "word: must match", `{"number": 777}`: "number: must be", `{"text": "777!"}`: "text: is not a valid",
		`{"set": ["777!"]}`: "set[*]: must match", `{"set": ["777a", "777A"]}`: "mean the same",
		`{"map": {"777!": {"host": "a"}}}`: "map[*]: must match", `{"map": {"777": {"host": "777!"}}}`: "map[*].host: must match",
		`{"map": {"777a": {"host": "a"}, "777A": {"host": "a"}}}`: "another spelling",
	} {
		config := inJSON("%s", configuration)
		block := must(r.server.ValidateProviderConfig(r.ctx, &tfprotov6.ValidateProviderConfigRequest{Config: config}))
		ephemeral := must(r.server.ValidateEphemeralResourceConfig(r.ctx, &tfprotov6.ValidateEphemeralResourceConfigRequest{TypeName: typeName, Config: config}))
		called := must(r.server.CallFunction(r.ctx, &tfprotov6.CallFunctionRequest{Name: "f", Arguments: []*wire{config}}))
		function := []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Detail: called.Error.Text}}
		for _, diagnostics := range [][]*tfprotov6.Diagnostic{block.Diagnostics, ephemeral.Diagnostics, function} {
			r.outcome(nil, nil, diagnostics).fails(want).hides("777")
		}
	}
	r.open(inJSON(`{"word": "777"}`)).fails("nothing matches the arguments").hides("777")

	served := must(r.server.GetProviderSchema(r.ctx, &tfprotov6.GetProviderSchemaRequest{})).Provider.Block.Attributes
	var descriptions string
	for _, attribute := range served {
		descriptions += attribute.Description
	}
	equal(t, "that the default is documented", strings.Contains(descriptions, "Defaults to `\"usual\"`"), true)
}

type typedSecrets struct {
	ID    string                 `tf:",computed"`
	Bytes []byte                 `tf:",optional,writeonly"`
	DSN   *url.URL               `tf:"dsn,writeonly"`
	Line  string                 `tf:",optional,writeonly"`
	Text  *quotingText           `tf:",writeonly"`
	Real  *float64               `tf:",writeonly"`
	When  *time.Time             `tf:",writeonly"`
	Hosts map[netip.Addr]float64 `tf:",optional,writeonly"`
	Token string                 `tf:",computed,sensitive"`
}

func TestSecretsAreMaskedAsTheHandlerHoldsThem(t *testing.T) {
	api := &fake[typedSecrets]{create: func(_ ctx, want typedSecrets) (typedSecrets, error) {
		want.Token = "hunter9"
		password, _ := want.DSN.User.Password()
		return want, fmt.Errorf("%s|%[1]v|%v|%s|%s|%v|%s|%v|%v|%v|%s", want.Bytes, want.DSN, password, strings.TrimSpace(want.Line),
			*want.Text, want.Text.text, *want.Real, want.When, want.Hosts, want.Token)
	}}
	rigOf(t, api).create(inJSON(`{"bytes": "aHVudGVyMQ==", "dsn": "pg://u:hunter%%402@h/a b", "line": "hunter3\n", "text": "hunter4",
		"real": 98765432109876543210000000, "when": "2031-02-03T04:05:06Z", "hosts": {"2001:DB8:0::1": 1}}`)).
		fails(strings.ReplaceAll("X|X|X|X|X|X|X|X|X|map[X:1]|X", "X", "(sensitive value)"))
}

type leased struct {
	FailIn string
	Value  string `tf:",computed"`
	Lease  struct {
		ID  string
		Key []byte
	} `tf:",private"`
}

var leaseKey = plumb.PrivateKey[string]("key")

// leases fails with all that it knows, old and new.
type leases struct{}

func (leases) step(ctx ctx, name string, have leased) (leased, error) {
	tflog.Info(ctx, name, map[string]any{"have": have})
	oldKey, _ := leaseKey.Get(ctx)
	next := have
	next.Value, next.Lease.ID, next.Lease.Key = "hunter-value-"+name, "hunter-id-"+name, []byte("hunter-bytes-"+name)
	leaseKey.Set(ctx, "hunter-key-"+name)
	switch {
	case have.FailIn != name:
		return next, nil
	case name == "close":
		return next, fmt.Errorf("%s failed: %s %s", name, have, oldKey)
	}
	return next, fmt.Errorf("%s failed: %s %s %s hunter-key-%[1]s", name, have, oldKey, next)
}

func (l leases) Open(ctx ctx, want leased) (leased, error)  { return l.step(ctx, "open", want) }
func (l leases) Renew(ctx ctx, have leased) (leased, error) { return l.step(ctx, "renew", have) }

func (l leases) Close(ctx ctx, have leased) error {
	_, err := l.step(ctx, "close", have)
	return err
}

func TestEphemeralResultsAndPrivateStateAreMaskedInEveryStep(t *testing.T) {
	r := newRig(t, provider(new(fake[named]).resource(), plumb.Ephemeral(typeName, always(leases{}))), inJSON("{}"))
	var logs bytes.Buffer
	r.ctx = tflogtest.RootLogger(r.ctx, &logs)
	renew := func(o outcome) outcome {
		resp := must(r.server.RenewEphemeralResource(r.ctx, &tfprotov6.RenewEphemeralResourceRequest{TypeName: typeName, Private: o.ok().private}))
		return r.outcome(nil, resp.Private, resp.Diagnostics)
	}
	r.open(inJSON(`{"fail_in": "open"}`)).fails("open failed").hides("hunter")
	renew(r.open(inJSON(`{"fail_in": "renew"}`))).fails("renew failed").hides("hunter")
	renewed := renew(r.open(inJSON(`{"fail_in": "close"}`))).ok()
	closed := must(r.server.CloseEphemeralResource(r.ctx, &tfprotov6.CloseEphemeralResourceRequest{TypeName: typeName, Private: renewed.private}))
	r.outcome(nil, nil, closed.Diagnostics).fails("close failed").hides("hunter")
	if text := logs.String(); !strings.Contains(text, `"Key":"(sensitive value)"`) || strings.Contains(text, "hunter") {
		t.Errorf("the log should hold the object and no secret:\n%s", text)
	}
}

func TestFunctionResultIsMaskedInItsError(t *testing.T) {
	server := provider().With(plumb.Function("f", func() (login, error) { return login{PIN: "hunter2"}, fmt.Errorf("%w: hunter2", errRefused) })).Server()
	resp := must(server.CallFunction(t.Context(), &tfprotov6.CallFunctionRequest{Name: "f"}))
	equal(t, "the error", resp.Error.Text, errRefused.Error()+": (sensitive value)")
}
