package server

import (
	"testing"

	"github.com/plumb-tf/plumb/internal/provider/private"
)

func fixed(fingerprint uint64) func() uint64 { return func() uint64 { return fingerprint } }

func TestNoFingerprintWithoutPrivateState(t *testing.T) {
	var u unplanned
	never := func() uint64 { t.Error("a fingerprint was taken"); return 1 }
	u.add(never, private.New().Bytes())
	u.add(never, nil)
	u.remove(never, nil)
	deleted, err := private.OfDeleted(private.New().NewObjectBytes(func() map[uint64][]byte { return u.privates(t.Context()) }), fixed(1))
	if err != nil || deleted.Lost() {
		t.Errorf("the tainted object's empty private state is lost: %v", err)
	}
	u.remove(never, nil)
	if carried := u.privates(t.Context()); len(carried)+len(u.fingerprints) > 0 {
		t.Errorf("all are planned, and %v is carried", carried)
	}
}

func TestEarlierObjectsAreToldApartOnceOneHasPrivateState(t *testing.T) {
	var u unplanned
	u.add(fixed(1), nil)
	u.add(fixed(2), nil)
	u.add(fixed(2), []byte("a lookalike's"))
	u.add(fixed(3), []byte("its own"))
	carried, _ := u.distinct()
	if empty, found := carried[1]; len(carried) != 2 || !found || len(empty) > 0 || string(carried[3]) != "its own" {
		t.Errorf("got %v", carried)
	}
}
