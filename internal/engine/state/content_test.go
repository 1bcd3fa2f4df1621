package state

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

// With so small a buffer, every state of these tests is written in parts.
func TestALargeStateIsAsSafe(t *testing.T) {
	testenv.Slow(t)
	defer func(usual int) { mostBuffered = usual }(mostBuffered)
	mostBuffered = 512
	t.Run("killed", TestKilledAtEveryWrite)
	t.Run("full disk", TestFullDisk)
	t.Run("readers", TestReadersNeverSeeHalfARewrite)
	t.Run("backup", TestBackupIsTheStateBeforeTheCommand)
}

func TestALargeStateIsNotCopiedInMemory(t *testing.T) {
	const objects, each = 400, 50_000
	filled := func(letter string) *State {
		s := New()
		for i := range objects {
			at, _ := addr.ParseInstance(fmt.Sprintf("terraform_data.a[%d]", i))
			s.Objects[addr.Object{Instance: at}] = &Object{
				Provider: addr.ProviderConfig{Provider: addr.Builtin}, Attributes: fmt.Appendf(nil, `{"text":%q}`, strings.Repeat(letter, each)),
			}
		}
		s.Lineage = "test"
		return s
	}
	path, old, next := filepath.Join(t.TempDir(), "state"), filled("a"), filled("b")
	if err := WriteFile(path, old); err != nil {
		t.Fatal(err)
	}
	allocates := func(what string, most float64, work func() error) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if err := work(); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		if times := float64(after.TotalAlloc-before.TotalAlloc) / (objects * each); times > most {
			t.Errorf("%s allocates %.1f times the state's size", what, times)
		}
	}
	var store *Store
	allocates("Open", 2.5, func() (err error) { // it reads the file twice, to see that nobody is writing it
		store, err = Open(t.Context(), path, Options{})
		return err
	})
	defer store.Close()
	allocates("Save", 0.9, func() error { return store.Save(next) })

	want, _ := Encode(store.State())
	if got, _ := os.ReadFile(path); !bytes.Equal(got, want) || !Equal(store.State(), next) {
		t.Error("the file does not hold the state")
	}
	base := filled("b")
	if err := store.Begin(base); err != nil {
		t.Fatal(err)
	}
	for at, o := range base.Objects {
		if o != next.Objects[at] {
			t.Fatalf("%s is held twice", at)
		}
	}
}
