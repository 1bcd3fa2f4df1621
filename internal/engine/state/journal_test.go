package state

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// interrupted leaves a state with a journal of these records.
func interrupted(t *testing.T, base *State, records ...[]Edit) string {
	path := newPath(t)
	store := open(t, path)
	check(t, store.Begin(base))
	for _, edits := range records {
		check(t, store.Record(edits...))
	}
	kill(store)
	return path
}

func TestJournalCutAtEveryByte(t *testing.T) {
	path := interrupted(t, stateOf(put("a", "0")), []Edit{put("b", "1")}, []Edit{drop("a"), put("c", "2")}, []Edit{put("b", "3")})
	after := []string{"a=0 ", "a=0 ", "a=0 ", "a=0 b=1 ", "b=1 c=2 ", "b=3 c=2 "} // by the number of whole lines
	journal := bytes.TrimRight(must(os.ReadFile(journalPath(path))), "\x00")
	for length := range len(journal) + 1 {
		for _, room := range []int{0, 100} {
			check(t, os.WriteFile(journalPath(path), slices.Concat(journal[:length], make([]byte, room)), 0o600))
			expect(t, path, after[bytes.Count(journal[:length], []byte("\n"))])
		}
	}
}

func TestNextCommandFoldsTheJournal(t *testing.T) {
	path := interrupted(t, New(), []Edit{put("a", "1")})
	seen := expect(t, path, "a=1 ")
	check(t, open(t, path).Close())
	if folded := must(Decode(must(os.ReadFile(path)))); summary(folded) != "a=1 " || folded.Serial != seen.Serial || folded.Serial != 2 || exists(journalPath(path)) {
		t.Errorf("the file has %q at serial %d, and readers saw serial %d", summary(folded), folded.Serial, seen.Serial)
	}
}

func TestBadJournalIsRefused(t *testing.T) {
	for want, damage := range map[string][2]string{
		"line 3 is damaged": {`"id":"1"`, `"id":"9"`},
		"has format 2":      {"journal 1", "journal 2"},
		"not a journal":     {"plumb", "other"},
	} {
		path := interrupted(t, New(), []Edit{put("a", "1")}, []Edit{put("b", "2")})
		damaged := bytes.Replace(must(os.ReadFile(journalPath(path))), []byte(damage[0]), []byte(damage[1]), 1)
		check(t, os.WriteFile(journalPath(path), damaged, 0o600))
		if _, err := Open(t.Context(), path, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if !bytes.Equal(must(os.ReadFile(journalPath(path))), damaged) {
			t.Errorf("%s: the journal was changed", want)
		}
	}
}

// Every later release must open these files. Add others; never change them.
func TestJournalFormat1(t *testing.T) {
	expect(t, "testdata/journal-1/edits.tfstate", `b[0]=2 module.m["k"].c=3 `)
	expect(t, "testdata/journal-1/torn.tfstate", `b[0]=2 module.m["k"].c=3 `)
}

func TestAnotherProgramWroteTheStateSince(t *testing.T) {
	deposed := put("r", "old")
	deposed.Addr.Deposed = "0badcafe"
	for name, c := range map[string]struct {
		ours, theirs []Edit
		lineage      string
		want, aside  string
	}{
		"apart":            {ours: []Edit{put("a", "1"), drop("r")}, theirs: []Edit{put("b", "2")}, want: "a=1 b=2 "},
		"both created":     {ours: []Edit{put("a", "1"), put("b", "2")}, theirs: []Edit{put("a", "9")}, want: "a=9 b=2 r=old ", aside: "a=1 "},
		"imported":         {ours: []Edit{put("a", "1")}, theirs: []Edit{put("a", "1")}, want: "a=1 r=old "},
		"created anew":     {ours: []Edit{drop("r")}, theirs: []Edit{put("r", "9")}, want: "r=9 "},
		"destroyed":        {ours: []Edit{put("r", "1")}, theirs: []Edit{drop("r")}, aside: "r=1 "},
		"deposed and kept": {ours: []Edit{deposed, put("r", "new")}, theirs: []Edit{put("r", "9")}, want: "r=9 ", aside: "r=new r=old "},
		"another lineage":  {ours: []Edit{put("a", "1")}, lineage: "other", want: "r=old ", aside: "a=1 "},
	} {
		t.Run(name, func(t *testing.T) {
			path := interrupted(t, stateOf(put("r", "old")), c.ours)
			theirs := must(Decode(must(os.ReadFile(path))))
			theirs.Apply(c.theirs...)
			theirs.Serial++
			theirs.Lineage += c.lineage
			check(t, WriteFile(path, theirs))

			expect(t, path, c.want)
			store := open(t, path)
			check(t, store.Close())
			expect(t, path, c.want)
			aside := must(filepath.Glob(path + "*.recovered"))
			if (len(aside) == 1) != (c.aside != "") || exists(journalPath(path)) {
				t.Fatalf("set aside: %v", aside)
			}
			if c.aside != "" {
				expect(t, aside[0], c.aside)
				if !strings.Contains(store.Warning(), aside[0]) {
					t.Errorf("the warning is %q", store.Warning())
				}
			}
		})
	}
}

// disk is a file system that fails.
type disk struct {
	calls int   // that still succeed; the one that fails writes half. Negative for no limit.
	free  int64 // bytes by which files may grow. Negative for no limit.
	dead  bool
}

type diskFile struct {
	*os.File
	disk *disk
}

func (d *disk) open(path string, flag int) (file, error) {
	f, err := os.OpenFile(path, flag, 0o600)
	return diskFile{f, d}, err
}

func (d *disk) step() error {
	d.dead = d.dead || d.calls == 0
	if d.calls--; d.dead {
		return syscall.EIO
	}
	return nil
}

func (f diskFile) Sync() error { return f.disk.step() }

func (f diskFile) Truncate(size int64) error {
	if err := f.disk.step(); err != nil {
		return err
	}
	return f.File.Truncate(size)
}

func (f diskFile) WriteAt(data []byte, offset int64) (int, error) {
	if f.disk.dead {
		return 0, syscall.EIO
	}
	failure := f.disk.step()
	if failure != nil {
		data = data[:len(data)/2]
	}
	if growth := offset + int64(len(data)) - must(f.Stat()).Size(); f.disk.free >= 0 && growth > 0 {
		if growth > f.disk.free {
			data, failure = data[:max(0, int64(len(data))-growth+f.disk.free)], syscall.ENOSPC
		}
		f.disk.free = max(0, f.disk.free-growth)
	}
	n, err := f.File.WriteAt(data, offset)
	return n, errors.Join(failure, err)
}

// A disk that stops for good leaves the files as a kill at that moment would.
func TestKilledAtEveryWrite(t *testing.T) {
	long := strings.Repeat("x", 500)
	steps := []Edit{put("b", long), drop("a"), put("c", "2"), drop("b")}
	tears := 0
	for first, finished := 0, false; !finished; first++ {
		for second := range 12 { // the command that recovers is killed too
			path := newPath(t)
			want := stateOf(put("a", "0"))
			save(t, path, want)
			store, d := open(t, path), &disk{calls: first, free: -1}
			store.open = d.open
			maybe := want.Clone()
			if store.Begin(want) == nil {
				for _, edit := range steps {
					if maybe.Apply(edit); store.Record(edit) != nil {
						break
					}
					want.Apply(edit)
				}
				finished = store.Save(maybe) == nil
			}
			kill(store)
			if _, err := Decode(must(os.ReadFile(path))); err != nil {
				tears++
			}
			got := summary(must(Read(path)))
			if got != summary(want) && got != summary(maybe) {
				t.Fatalf("killed at call %d, the state has %q, want %q", first, got, summary(want))
			}
			store = open(t, path)
			store.open = (&disk{calls: second, free: -1}).open
			_ = store.Close()
			expect(t, path, got)
			check(t, open(t, path).Close())
			if file := must(Decode(must(os.ReadFile(path)))); summary(file) != got || exists(journalPath(path)) {
				t.Fatalf("killed at calls %d and %d, the file ends with %q, want %q", first, second, summary(file), got)
			}
		}
	}
	if tears == 0 {
		t.Error("no kill fell within the rewrite of the state file")
	}
}

func TestFullDisk(t *testing.T) {
	path := newPath(t)
	store, d := open(t, path), &disk{calls: -1, free: 3 * minimumRoom}
	store.open = d.open
	check(t, store.Begin(New()))
	final := New()
	finish := func() error {
		edit := put(fmt.Sprintf("a[%d]", len(final.Objects)), strings.Repeat("x", 4000))
		final.Apply(edit)
		return store.Record(edit)
	}
	for finish() == nil {
	}
	for range 10 { // these were under way
		_ = finish()
	}
	if err := store.Save(final); !errors.Is(err, syscall.ENOSPC) || store.Lost() {
		t.Fatalf("saving gave %v; lost: %v", err, store.Lost())
	}
	check(t, store.Close())
	must(Decode(must(os.ReadFile(path)))) // other programs can still read the file
	expect(t, path, summary(final))
}

func TestNothingBeginsWithoutRoom(t *testing.T) {
	store := open(t, newPath(t))
	defer store.Close()
	store.open = (&disk{calls: -1, free: 2000}).open
	if err := store.Begin(New()); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
}

func TestLostRecordIsKnownAndMended(t *testing.T) {
	path := newPath(t)
	store, d := open(t, path), &disk{calls: -1, free: -1}
	store.open = d.open
	check(t, store.Begin(New()))
	d.calls = 0
	if store.Record(put("a", "1")) == nil || !store.Lost() {
		t.Fatal("the failure went unnoticed")
	}
	d.dead = false
	check(t, store.Record(put("b", "2")))
	expect(t, path, "b=2 ")
	check(t, store.Close())
	expect(t, path, "a=1 b=2 ")
}
