package crash

import (
	"fmt"
	"runtime/debug"
	"strings"
	"testing"
)

func explode(key string) { panic("no key " + key + "\nsecond line") }

func reportOf(f func()) (text string) {
	defer func() { text = fmt.Sprintf("Plugin did not respond\n\npanic: %v\n\n%s", recover(), debug.Stack()) }()
	f()
	return ""
}

func TestReportOfTheRuntime(t *testing.T) {
	text := reportOf(func() { explode("a") })
	r := Parse(text)
	if r.Cause != "panic: no key a" || r.Message != "no key a\nsecond line\n" || !IsRecovered(text) {
		t.Errorf("got %+v", r)
	}
	if trace := r.Trace(); !strings.Contains(trace, "crash.explode\n    ") || strings.Contains(trace, "runtime/") {
		t.Errorf("the trace is\n%s", trace)
	}
	if excerpt := Excerpt(text); strings.Contains(excerpt, "0x") || !strings.Contains(excerpt, "crash.explode") {
		t.Errorf("the excerpt is\n%s", excerpt)
	}
}

func TestOtherReports(t *testing.T) {
	for text, want := range map[string][2]string{
		"The provider panicked\n\npanic: boom\n\nThis is a bug.\n\n  main.thing.Read\n    /my dir/thing.go:12": {"panic: boom", "/my dir/thing.go:12"},
		"Plugin did not respond\n\nexit status 3\nmore":                                                        {"exit status 3", ""},
	} {
		if r := Parse(text); r.Cause != want[0] || r.Site() != want[1] {
			t.Errorf("%q gives %+v", text, r)
		}
	}
	if IsRecovered("do not panic: the name is only too long") {
		t.Error("an ordinary error passes for a panic")
	}
}

const trace = `Plugin did not respond

panic: runtime error: invalid memory address or nil pointer dereference
[signal SIGSEGV: segmentation violation code=0x1 addr=0x0 pc=0x9a3b1c]

goroutine 71 [running]:
math/big.(*Int).Sign(...)
	math/big/int.go:48
strings.Repeat({0xd1, 0x1}, 0xffffffffffffffff?)
	/usr/local/go/src/strings/strings.go:628 +0x585
github.com/hashicorp/go-cty/cty.Value.AsString({{{0xf3a, 0xc00}}, {0x0, 0x0}})
	github.com/hashicorp/go-cty@v1.5.0/cty/value_ops.go:1187 +0x10b
terraform-provider-shop/internal/provider.(*cart[...]).Create.func2.1(0xc000124000, {0xf3a2c8, 0xc0003}, {_, _})
	terraform-provider-shop/internal/provider/cart.go:41 +0x2a5
created by google.golang.org/grpc.(*Server).serveStreams.func2 in goroutine 9
	google.golang.org/grpc@v1.79.1/server.go:1059 +0x11d
`

func TestCrashIsPlacedInTheProvidersOwnCode(t *testing.T) {
	for _, text := range []string{trace, Excerpt(trace)} {
		if r := Parse(text); r.Function() != "provider.(*cart).Create" || !strings.HasSuffix(r.Site(), "cart.go:41") {
			t.Errorf("got %s at %s in\n%s", r.Function(), r.Site(), text)
		}
	}
}

func TestExcerptHasWholeNamesAndNoArguments(t *testing.T) {
	want := `Plugin did not respond

panic: runtime error: invalid memory address or nil pointer dereference

math/big.(*Int).Sign
    math/big/int.go:48
strings.Repeat
    /usr/local/go/src/strings/strings.go:628
github.com/hashicorp/go-cty/cty.Value.AsString
    github.com/hashicorp/go-cty@v1.5.0/cty/value_ops.go:1187
terraform-provider-shop/internal/provider.(*cart[...]).Create.func2.1
    terraform-provider-shop/internal/provider/cart.go:41`
	if got := Excerpt(trace); got != want {
		t.Errorf("got\n%s", got)
	}
}
