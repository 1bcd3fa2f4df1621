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
