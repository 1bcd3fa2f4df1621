package model

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
	"github.com/plumb-tf/plumb/internal/wire"
)

type rule struct {
	Port  uint16
	Hosts []string `api:"match.hosts"`
}

type Common struct{ Title string }

type sample struct {
	Common
	Count  int64 `api:"a%2Eb"`
	Weight *float64
	On     *bool `tf:",optional,computed"`
	Wait   time.Duration
	Raw    []byte
	Main   rule
	Rules  []rule
	Named  map[string]rule
}

func objectOf[T any](model *T) Object { return Of(reflect.ValueOf(model).Elem()) }

func parse(t interface{ Fatal(...any) }, text string) any {
	v, err := wire.Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	samples := rapid.Make[sample]().Filter(func(s sample) bool { return s.Weight == nil || *s.Weight*0 == 0 })
	rapid.Check(t, func(t *rapid.T) {
		sent, stored := samples.Draw(t, "sent"), samples.Draw(t, "stored")
		before := wire.JSON(stored)
		body, _ := objectOf(&sent).Encode(Create, Object{})
		got := stored
		if err := objectOf(&got).Decode(parse(t, wire.JSON(body)), true); err != nil {
			t.Fatal(err)
		}
		nilIsZero := cmp.FilterValues(func(a, b any) bool { return isEmpty(reflect.ValueOf(a)) && isEmpty(reflect.ValueOf(b)) }, cmp.Ignore())
		if diff := cmp.Diff(sent, got, nilIsZero); diff != "" {
			t.Fatal(diff)
		}
		if wire.JSON(stored) != before {
			t.Fatal("Decode wrote through to the stored object")
		}
	})
}

func TestAnswersAreConverted(t *testing.T) {
	type converted struct {
		Text, Joined, Document string
		Whole, Quoted          int
		Truth                  bool
		Split                  []string
		Length                 time.Duration
		Never                  time.Time
		Address                netip.Addr
		Free                   json.RawMessage
		Empty                  map[string]string
	}
	var got converted
	err := objectOf(&got).Decode(parse(t, `{"text": 3600, "joined": ["a", 1], "document": {"a": [1]}, "whole": 1e3, "quoted": "7", "truth": "true",
		"split": "a, b", "length": 90, "never": "", "address": "::1", "free": {"n": 1.0}, "empty": []}`), false)
	want := converted{
		Text: "3600", Joined: "a,1", Document: `{"a":[1]}`, Whole: 1000, Quoted: 7, Truth: true,
		Split: []string{"a", "b"}, Length: 90 * time.Second, Address: netip.IPv6Loopback(), Free: []byte(`{"n":1.0}`),
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateComparable(netip.Addr{})); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestAnswersThatDoNotFit(t *testing.T) {
	for answer, want := range map[string]string{
		`{"a.b": 1.5}`:                 "count is a number that does not fit the type int64",
		`{"a.b": 1e999999999}`:         "count is a number that does not fit the type int64",
		`{"rules": [{"port": 70000}]}`: "rules.0.port is a number that does not fit the type uint16",
		`{"on": "hunter2"}`:            "on is a string that does not fit the type bool",
	} {
		got := sample{Common: Common{"kept"}}
		if err := objectOf(&got).Decode(parse(t, answer), false); err == nil || err.Error() != want || got.Title != "kept" {
			t.Errorf("%s gives %+v, %v; want %s", answer, got, err, want)
		}
	}
}

func TestEmptyValuesKeepTheirForm(t *testing.T) {
	type flags struct{ LeftOut, Off, Drifted, Lost *bool }
	got := flags{Off: new(false), Lost: new(true)}
	err := objectOf(&got).Decode(parse(t, `{"left_out": false, "drifted": true}`), false)
	if diff := cmp.Diff(flags{Off: new(false), Drifted: new(true)}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestAnUpdateDoesNotClearWhatTheAPIChooses(t *testing.T) {
	type schedule struct {
		Zone *string `tf:",optional,volatile"`
	}
	type job struct {
		Note     string   `tf:",optional"`
		Hosts    []string `tf:",optional,computed,volatile"`
		Schedule schedule
	}
	have := job{Note: "old", Hosts: []string{"a"}, Schedule: schedule{new("UTC")}}
	if body, _ := objectOf(&job{}).Encode(Update, objectOf(&have)); wire.JSON(body) != `{"note":"","schedule":{}}` {
		t.Errorf("got %s, want only the note cleared", wire.JSON(body))
	}
}
