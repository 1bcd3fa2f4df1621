package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"

	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// interrupted leaves a state with a journal of these records.
func interrupted(t *testing.T, base *State, records ...[]Edit) string {
	path := newPath(t)
	store := open(t, path)
	store.cost = dear
	check(t, store.Begin(base))
	for _, edits := range records {
		check(t, store.Record(edits...))
	}
	kill(store)
	return path
}

func TestJournalCutAtEveryByte(t *testing.T) {
	path := interrupted(t, stateOf(put("a", "0")), []Edit{put("b", "1")}, []Edit{drop("a"), put("c", "2")}, []Edit{put("b", "3")})
	after := map[int]string{3: "a=0 ", 4: "a=0 b=1 ", 5: "b=1 c=2 ", 6: "b=3 c=2 "} // by the number of whole lines
	journal := bytes.TrimRight(must(os.ReadFile(journalPath(path))), "\x00")
	for length := bytes.Index(journal, []byte(editsRecord)) - 9; length <= len(journal); length++ {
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
		"line 4 is damaged": {`"id":"1"`, `"id":"9"`},
		"has format 3":      {"journal 2", "journal 3"},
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

func TestJournalFormat2(t *testing.T) {
	expect(t, "testdata/journal-2/marked.tfstate", `b[0]=2 module.m["k"].c=3 `)
}

func TestMarkedFileWithoutItsJournal(t *testing.T) {
	path := interrupted(t, stateOf(put("a", "0")), []Edit{put("b", "1")})
	check(t, os.Remove(journalPath(path)))
	if _, err := Open(t.Context(), path, Options{}); err == nil || !strings.Contains(err.Error(), `first line with {"version": 4,`) {
		t.Fatalf("got %v", err)
	}
	_, rest, _ := bytes.Cut(must(os.ReadFile(path)), []byte("\n"))
	check(t, os.WriteFile(path, append([]byte(`{"version": 4,`), rest...), 0o600))
	expect(t, path, "a=0 ")
}

// The CLIs quote the mark only from a file that is JSON.
func TestMarkedFileIsJSON(t *testing.T) {
	s := stateOf(put("a", "0"))
	s.Lineage, s.Serial = uuid.NewString(), 1
	for _, data := range [][]byte{must(Encode(s)), must(EncodeCompact(s))} {
		copy(data, markFor(data))
		if !json.Valid(data) {
			t.Errorf("%s", data)
		}
	}
}

func TestJournalIsNotReplayedOverAProgramThatSawIt(t *testing.T) {
	path := newPath(t)
	store := onDisk(t, path, &disk{calls: -1, free: -1}, free)
	check(t, store.Begin(stateOf(put("a", "0"))))
	check(t, store.Record(drop("a"), put("b", "1")))
	kill(store)
	theirs := must(Decode(must(os.ReadFile(path))))
	theirs.Apply(put("a", "0"), drop("b"))
	theirs.Serial++
	check(t, WriteFile(path, theirs))
	if s, warning, err := Inspect(path); err != nil || summary(s) != "a=0 " || warning != "" {
		t.Fatalf("got %v, %q, %v", s, warning, err)
	}
	store = open(t, path)
	store.cost = dear
	check(t, store.Begin(store.State()))
	check(t, store.Record(put("c", "2")))
	kill(store)
	expect(t, path, "a=0 c=2 ")
}

// asFormat1 makes of a journal what a release that wrote format 1 would have left.
func asFormat1(t *testing.T, path string) {
	lines := bytes.SplitAfter(must(os.ReadFile(journalPath(path))), []byte("\n"))
	lines[0], lines[2] = []byte(journalMagic+"1\n"), nil
	check(t, os.WriteFile(journalPath(path), bytes.Join(lines, nil), 0o600))
}

func TestStateWasWrittenWithoutTheJournal(t *testing.T) {
	deposed := put("r", "old")
	deposed.Addr.Deposed = "0badcafe"
	with := func(name, attributes string) Edit {
		edit := put(name, "")
		edit.Object.Attributes = []byte(attributes)
		return edit
	}
	for name, c := range map[string]struct {
		ours, theirs []Edit
		lineage      string
		want, aside  string
	}{
		"apart":                 {ours: []Edit{put("a", "1")}, theirs: []Edit{put("b", "2")}, want: "a=1 b=2 r=old "},
		"both created":          {ours: []Edit{put("a", "1"), put("b", "2")}, theirs: []Edit{put("a", "9")}, want: "a=9 b=2 r=old ", aside: "a=1 "},
		"imported":              {ours: []Edit{put("a", "1")}, theirs: []Edit{put("a", "1")}, want: "a=1 r=old "},
		"imported elsewhere":    {ours: []Edit{put("a", "1")}, theirs: []Edit{with("z", `{"id":"1","n":2}`)}, want: "r=old z=1 "},
		"both updated":          {ours: []Edit{with("r", `{"id":"old","n":1}`)}, theirs: []Edit{with("r", `{"id":"old","n":2}`)}, want: "r=old "},
		"created anew":          {ours: []Edit{drop("r")}, theirs: []Edit{put("r", "9")}, want: "r=9 "},
		"created anew, alike":   {ours: []Edit{drop("r")}, want: "r=old "},
		"replaced, and revived": {ours: []Edit{put("r", "new")}, want: "r=old ", aside: "r=new "},
		"forgotten":             {ours: []Edit{put("r", "1")}, theirs: []Edit{drop("r")}, aside: "r=1 "},
		"deposed and kept":      {ours: []Edit{deposed, put("r", "new")}, want: "r=old ", aside: "r=new "},
		"deposed and forgotten": {ours: []Edit{deposed}, theirs: []Edit{drop("r")}, aside: "r=old "},
		"without ids":           {ours: []Edit{with("a", `{"n":1}`)}, theirs: []Edit{with("z", `{"n":2}`)}, want: "r=old z= ", aside: "a= "},
		"another lineage":       {ours: []Edit{put("a", "1")}, lineage: "other", want: "r=old ", aside: "a=1 "},
	} {
		for format := 1; format <= journalVersion; format++ {
			t.Run(fmt.Sprint(name, " ", format), func(t *testing.T) {
				theirs := stateOf(put("r", "old"))
				path := interrupted(t, theirs, c.ours)
				theirs.Apply(c.theirs...)
				theirs.Lineage, theirs.Serial = must(Read(path)).Lineage+c.lineage, 2
				if format == 1 {
					asFormat1(t, path)
				}
				check(t, WriteFile(path, theirs))

				expect(t, path, c.want)
				store := open(t, path)
				check(t, store.Close())
				expect(t, path, c.want)
				aside := must(filepath.Glob(path + "*" + RecoveredSuffix))
				if (len(aside) == 1) != (c.aside != "") || exists(journalPath(path)) {
					t.Fatalf("set aside: %v", aside)
				}
				if c.aside != "" {
					expect(t, aside[0], c.aside)
					if warning := store.Warning(); !strings.Contains(warning, aside[0]) || strings.Contains(warning, "destroy ") {
						t.Errorf("the warning is %q", warning)
					}
				}
			})
		}
	}
}

// disk is a file system that fails.
type disk struct {
	calls int   // that still succeed; the one that fails writes half of its sectors. Negative for no limit.
	free  int64 // bytes by which files may grow. Negative for no limit.
	dead  bool

	written int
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
		data = data[:len(data)/2/512*512]
	}
	if growth := offset + int64(len(data)) - must(f.Stat()).Size(); f.disk.free >= 0 && growth > 0 {
		if growth > f.disk.free {
			data, failure = data[:max(0, int64(len(data))-growth+f.disk.free)], syscall.ENOSPC
		}
		f.disk.free = max(0, f.disk.free-growth)
	}
	n, err := f.File.WriteAt(data, offset)
	f.disk.written += n
	return n, errors.Join(failure, err)
}

// A disk that stops for good leaves the files as a kill at that moment would.
func TestKilledAtEveryWrite(t *testing.T) {
	testenv.Slow(t)
	t.Run("catching up", func(t *testing.T) { killAtEveryWrite(t, free) })
	t.Run("journal alone", func(t *testing.T) { killAtEveryWrite(t, dear) })
}

func killAtEveryWrite(t *testing.T, cost func(int) time.Duration) {
	long := strings.Repeat("x", 2000)
	steps := []Edit{put("b", long), drop("a"), put("c", "2"), drop("b")}
	tears := 0
	for first, finished := 0, false; !finished; first++ {
		for second := first % 5; second < 14; second += 5 { // the command that recovers is killed too
			path := newPath(t)
			want := stateOf(put("a", "0"))
			save(t, path, want)
			store := onDisk(t, path, &disk{calls: first, free: -1}, cost)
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
			got := summary(must(Read(path)))
			expectCurrentOrRefused := func() {
				if file, err := Decode(must(os.ReadFile(path))); err != nil {
					tears++
				} else if summary(file) != got {
					t.Fatalf("killed at calls %d and %d, other programs read %q, and Plumb %q", first, second, summary(file), got)
				}
			}
			expectCurrentOrRefused()
			if got != summary(want) && got != summary(maybe) {
				t.Fatalf("killed at call %d, the state has %q, want %q", first, got, summary(want))
			}
			_ = onDisk(t, path, &disk{calls: second, free: -1}, cost).Close()
			expectCurrentOrRefused()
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
	store := onDisk(t, path, &disk{calls: -1, free: 3 * minimumRoom}, free)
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
	if !isMarked(must(os.ReadFile(path))) {
		t.Error("other programs can read a file that lacks operations")
	}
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
	d := &disk{calls: -1, free: -1}
	store := onDisk(t, path, d, free)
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

// Time is simulated in these two.
func TestFileIsReadableBetweenSlowOperations(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path, want := newPath(t), New()
		for i := range 500 {
			want.Apply(put(fmt.Sprintf("old[%d]", i), strings.Repeat("x", 1000)))
		}
		store := onDisk(t, path, &disk{calls: -1, free: -1}, rewriteCost)
		defer store.Close()
		check(t, store.Begin(want))
		for i := range 10 {
			edit := put(fmt.Sprintf("new[%d]", i), "y")
			want.Apply(edit)
			check(t, store.Record(edit))
			time.Sleep(50 * time.Millisecond)
			if file, err := Decode(must(os.ReadFile(path))); err != nil || !Equal(file, want) {
				t.Fatalf("after operation %d the file is not current: %v", i, err)
			}
		}
	})
}

func TestBytesWrittenAreLinear(t *testing.T) {
	written := func(operations int) (n int) {
		synctest.Test(t, func(t *testing.T) {
			d := &disk{calls: -1, free: -1}
			store := onDisk(t, newPath(t), d, rewriteCost)
			check(t, store.Begin(New()))
			for i := range operations {
				check(t, store.Record(put(fmt.Sprintf("a[%d]", i), "x")))
				time.Sleep(200 * time.Microsecond)
			}
			check(t, store.Close())
			n = d.written
		})
		return n
	}
	if few, many := written(2500), written(10000); many > 4*few {
		t.Errorf("%d bytes, and %d for four times the operations", few, many)
	}
}
