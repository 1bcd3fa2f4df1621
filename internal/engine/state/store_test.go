package state

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestSerialRisesOnlyOnAChange(t *testing.T) {
	path := newPath(t)
	save(t, path, stateOf(put("a", "<1>")))
	first, written := expect(t, path, "a=<1> "), must(os.ReadFile(path))
	save(t, path, stateOf(put("a", "<1>")))
	if first.Serial != 1 || first.Lineage == "" || !bytes.Equal(must(os.ReadFile(path)), written) || exists(path+".backup") {
		t.Fatalf("saving the same state again changed something: serial %d", first.Serial)
	}
	save(t, path, New())
	if second := expect(t, path, ""); second.Serial != 2 || second.Lineage != first.Lineage {
		t.Errorf("serial %d, lineage %s after %s", second.Serial, second.Lineage, first.Lineage)
	}
	expect(t, path+".backup", "a=<1> ")
}

func TestBackupIsTheStateBeforeTheCommand(t *testing.T) {
	path := newPath(t)
	save(t, path, stateOf(put("a", "before")))
	check(t, os.Chmod(path, 0o644))
	store := open(t, path)
	check(t, store.Begin(stateOf(put("a", "refreshed"))))
	check(t, store.Record(put("a", "applied")))
	for _, entry := range must(os.ReadDir(filepath.Dir(path))) {
		if mode := must(entry.Info()).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %s", entry.Name(), mode)
		}
	}
	check(t, store.Close())
	expect(t, path, "a=applied ")
	expect(t, path+".backup", "a=before ")
	if left := must(os.ReadDir(filepath.Dir(path))); len(left) != 2 {
		t.Errorf("left behind: %v", left)
	}
}

func TestOpeningLeavesNothingBehind(t *testing.T) {
	path := newPath(t)
	check(t, open(t, path).Close())
	if left := must(os.ReadDir(filepath.Dir(path))); len(left) != 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestConcurrentRecordsAndReaders(t *testing.T) {
	path := newPath(t)
	store := open(t, path)
	check(t, store.Begin(New()))
	var workers sync.WaitGroup
	for worker := range 10 {
		workers.Go(func() {
			for i := range 10 {
				edit := put(fmt.Sprintf("w%d[%d]", worker, i), "x")
				if err := store.Record(edit); err != nil {
					t.Error(err)
				}
				if s, err := Read(path); err != nil || s.Objects[edit.Addr] == nil {
					t.Errorf("a reader does not see %s: %v", edit.Addr, err)
				}
			}
		})
	}
	workers.Wait()
	kill(store)
	if s := must(Read(path)); len(s.Objects) != 100 {
		t.Errorf("%d objects", len(s.Objects))
	}
}

func TestReadersNeverSeeHalfARewrite(t *testing.T) {
	path := newPath(t)
	store := open(t, path)
	defer store.Close()
	check(t, store.Save(stateOf(put("a", "0"), put("b", "0"))))
	ctx, stop := context.WithCancel(t.Context())
	var reader sync.WaitGroup
	reader.Go(func() {
		for ctx.Err() == nil {
			s, err := Read(path)
			if err != nil || len(s.Objects) != 2 || fingerprint(s.Objects[at("terraform_data.a")]) != fingerprint(s.Objects[at("terraform_data.b")]) {
				t.Errorf("a reader saw a mixture, or failed: %v", err)
				return
			}
		}
	})
	for i := range 100 {
		id := strings.Repeat(fmt.Sprint(i), 1+i%3*2000)
		check(t, store.Save(stateOf(put("a", id), put("b", id))))
	}
	stop()
	reader.Wait()
}

func TestLockExcludes(t *testing.T) {
	path := newPath(t)
	first := must(Open(t.Context(), path, Options{Operation: "OperationTypeApply"}))
	must(Read(path)) // closing another descriptor must not drop the lock
	_, err := Open(t.Context(), path, Options{LockTimeout: 2 * lockRetry})
	if refusal, ok := errors.AsType[*LockError](err); !ok || refusal.Holder == nil || !strings.Contains(err.Error(), "OperationTypeApply") {
		t.Fatalf("got %v", err)
	}
	check(t, must(Open(t.Context(), path, Options{NoLock: true})).Close())

	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Open(ctx, path, Options{LockTimeout: time.Hour, Waiting: cancel}); err == nil {
		t.Fatal("an interrupt took the lock")
	}
	second := must(Open(t.Context(), path, Options{LockTimeout: time.Minute, Waiting: func() {
		check(t, first.Save(stateOf(put("a", "1"))))
		check(t, first.Close())
	}}))
	defer second.Close()
	if got := summary(second.State()); got != "a=1 " {
		t.Errorf("after waiting, the state has %q", got)
	}
}

func TestLockGivesUpOnAFileWithoutIdentity(t *testing.T) {
	if _, err := tryLock(newPath(t), func(_, _ os.FileInfo) bool { return false }); !errors.Is(err, errUnstable) {
		t.Errorf("got %v", err)
	}
}

func TestUnlockedReaderLeavesALiveJournal(t *testing.T) {
	path := newPath(t)
	store := open(t, path)
	defer store.Close()
	check(t, store.Begin(New()))
	check(t, store.Record(put("a", "1")))
	check(t, must(Open(t.Context(), path, Options{NoLock: true})).Close())
	check(t, store.Record(put("b", "2")))
	expect(t, path, "a=1 b=2 ")
}
