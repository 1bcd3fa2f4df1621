package addr

import (
	"fmt"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	anyName = rapid.SampledFrom([]string{"a", "ab", "a-b", "module", "data", "resource", "var", "é", "null"})
	anyKey  = rapid.OneOf(
		rapid.Just(NoKey),
		rapid.Map(rapid.IntRange(0, 1<<30), IntKey),
		rapid.Map(rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune(`$%{}"\.]`+"\n")))), func(text string) Key {
			return must(KeyOf(cty.StringVal(text)))
		}),
	)
	anyInstance = rapid.Custom(func(t *rapid.T) Instance {
		module := Root
		for range rapid.IntRange(0, 2).Draw(t, "depth") {
			module = module.Child(anyName.Draw(t, "call"), anyKey.Draw(t, "call's key"))
		}
		mode := rapid.SampledFrom([]Mode{Managed, Data}).Draw(t, "mode")
		resource := Resource{mode, rapid.SampledFrom([]string{"a_b", "é"}).Draw(t, "type"), anyName.Draw(t, "name")}
		return AbsResource{module, resource}.Instance(anyKey.Draw(t, "key"))
	})
)

func TestAddressesRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		i := anyInstance.Draw(t, "instance")
		if got, err := ParseInstance(i.String()); got != i || err != nil {
			t.Fatalf("%s is read as %s, %v", i, got, err)
		}
		if got, err := ParseModuleInstance(i.Module.String()); got != i.Module || err != nil {
			t.Fatalf("%s is read as %s, %v", i.Module, got, err)
		}
		provider := ProviderConfig{i.Module.Module(), ImpliedProvider("null"), i.Name}
		if got, err := ParseProviderConfig(provider.String()); got != provider || err != nil {
			t.Fatalf("%s is read as %s, %v", provider, got, err)
		}
		if target := TargetOf(i); !target.Contains(i) || !target.Covers(i.Config()) || len(i.Module.Module().Names()) != len(target.Modules) {
			t.Fatalf("%s is not its own target", i)
		}
		other := anyInstance.Draw(t, "other")
		if i.Compare(other) != -other.Compare(i) || (i.Compare(other) == 0) != (i == other) {
			t.Fatalf("%s and %s have no order", i, other)
		}
	})
}

func TestOrder(t *testing.T) {
	want := []string{
		`data.z.z`, `a.a`, `a.a[2]`, `a.a[10]`, `a.a["10"]`, `a.a["2"]`, `a.b`, `b.a`,
		`module.a.a.a`, `module.a[2].a.a`, `module.a[10].a.a`, `module.b.a.a`, `module.a.module.a.a.a`,
	}
	got := slices.Sorted(slices.Values(want))
	slices.SortFunc(got, func(a, b string) int { return must(ParseInstance(a)).Compare(must(ParseInstance(b))) })
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestBadAddresses(t *testing.T) {
	for _, text := range []string{"", "a", "data.a", "module", "module[0]", "a.b.c", "a.b[0][1]", "a[0].b", "a.b[1.5]", "a.b[-1]", "a.b[k]", "a.b c", "var.a", "self.id"} {
		if got, err := ParseTargetText(text); err == nil {
			t.Errorf("%q is read as %s", text, got)
		}
	}
	if _, err := ParseInstance("module.a"); err == nil {
		t.Error("a module is read as an instance")
	}
	if _, err := ParseModuleInstance("a.b"); err == nil {
		t.Error("a resource is read as a module")
	}
	for _, text := range []string{"", "provider.null", "provider[0]", `provider["null"]`, `provider["a/b"].c.d`, `provider["a/b/c/d"]`, `module.a[0].provider["a/b"]`} {
		if got, err := ParseProviderConfig(text); err == nil {
			t.Errorf("%q is read as %s", text, got)
		}
	}
}

func TestTargets(t *testing.T) {
	for _, test := range []struct {
		target, instance string
		contains, covers bool
	}{
		{"a.b", "a.b[1]", true, true},
		{"resource.a.b", "a.b", true, true},
		{"a.b[0]", "a.b[1]", false, true},
		{"a.b[0]", `a.b["0"]`, false, true},
		{"a.b", "data.a.b", false, false},
		{"a.b", "module.m.a.b", false, false},
		{"module.m", "module.m[1].module.n.a.b", true, true},
		{"module.m", "module.mm.a.b", false, false},
		{"module.m[0]", "module.m[1].a.b", false, true},
		{"module.m.module.n", "module.m.a.b", false, false},
		{"module.m.a.b", "module.m[0].a.b", false, true},
	} {
		target, instance := must(ParseTargetText(test.target)), must(ParseInstance(test.instance))
		if contains, covers := target.Contains(instance), target.Covers(instance.Config()); contains != test.contains || covers != test.covers {
			t.Errorf("%s and %s: contains %t, covers %t", target, instance, contains, covers)
		}
	}
}

func TestParseRef(t *testing.T) {
	for text, want := range map[string]string{
		`var.a.b`:           `var.a key= output= rest=1 columns=5`,
		`local.a[0]`:        `local.a key= output= rest=1 columns=7`,
		`self.id`:           `self key= output= rest=1 columns=4`,
		`a.b["k"].c`:        `a.b key=["k"] output= rest=1 columns=8`,
		`data.a.b[0]`:       `data.a.b key=[0] output= rest=0 columns=11`,
		`resource.var.b`:    `var.b key= output= rest=0 columns=14`,
		`module.m`:          `module.m key= output= rest=0 columns=8`,
		`module.m[0].o.x`:   `module.m key=[0] output=o rest=1 columns=13`,
		`module.m[0][1]`:    "Invalid reference",
		`var`:               "Invalid reference",
		`var["a"]`:          "Invalid reference",
		`name`:              "Invalid reference",
		`data.a`:            "Invalid reference",
		`a.b[1.5]`:          "Invalid index key",
		`template.anything`: "Reserved symbol name",
	} {
		ref, diags := ParseRef(must(Traversal(text)))
		var got string
		if diags.HasErrors() {
			got = diags[0].Summary
		} else {
			got = fmt.Sprintf("%s key=%s output=%s rest=%d columns=%d", ref, ref.Key, ref.Output, len(ref.Rest), ref.Range().End.Byte)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestKeyOfRefusesWhatIsNoKey(t *testing.T) {
	for _, v := range []cty.Value{
		cty.True, cty.NumberFloatVal(0.5), cty.PositiveInfinity, cty.NullVal(cty.String), cty.UnknownVal(cty.String),
		cty.StringVal("secret").Mark("sensitive"), cty.EmptyTupleVal, cty.EmptyObjectVal,
	} {
		if key, err := KeyOf(v); err == nil {
			t.Errorf("%#v is the key %s", v, key)
		}
	}
}

func TestCanonical(t *testing.T) {
	for text, want := range map[string]string{
		`provider["registry.opentofu.org/a/b"].c`: `provider["registry.terraform.io/a/b"].c`,
		`provider["example.com/a/b"]`:             `provider["example.com/a/b"]`,
	} {
		if got := must(ParseProviderConfig(text)).Canonical().String(); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}
