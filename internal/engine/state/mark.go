package state

import (
	"bytes"
	"io"
	"os"
	"slices"

	"github.com/plumb-tf/plumb/internal/engine/privatefile"
)

// A mark takes the place of a state file's first fields for as long as the file lacks a finished
// operation or is being rewritten. Terraform and OpenTofu refuse the unknown format, and quote the
// writer's version, which has to be a valid one. The journal has all that a marked file should hold.
const (
	markStart = `{"version": 1004,`
	mark      = markStart + ` "terraform_version": "0.0.0-PLUMB-RUNS-OR-WAS-KILLED.run-plumb-plan-to-recover",`

	markOfJournal1 = "!"
)

func isMarked(data []byte) bool {
	return bytes.HasPrefix(data, []byte(markStart)) || bytes.HasPrefix(data, []byte(markOfJournal1))
}

// markFor pads the mark to the end of a field, so that a file in Terraform's layout or OpenTofu's stays
// JSON. It lies within the first sector, which a disk writes whole or not at all.
func markFor(data []byte) []byte {
	const sector = 512
	end := bytes.Index(data[:min(len(data), sector)], []byte(`"outputs"`))
	return slices.Concat([]byte(mark), blanks(end-len(mark)-1), []byte("\n"))
}

func blanks(n int) []byte { return bytes.Repeat([]byte(" "), max(0, n)) }

// writeStart replaces the first bytes of a file, to mark it or to take the mark off.
func writeStart(open opener, path string, start []byte) error {
	f, err := open(path, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return err
	}
	defer f.Close()
	return writeSynced(f, start, 0)
}

// writeMarked replaces a state file's content, and leaves it marked. It writes in place, because
// the lock is on the file itself and a rename would leave it behind.
func writeMarked(open opener, path string, c content, marked bool) error {
	f, err := open(path, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	_ = os.Chmod(path, privatefile.Mode) // only its owner can

	// Growing it with blanks first finds a full disk while the old content is still whole.
	if err := grow(f, info.Size(), int64(c.size)); err != nil {
		_ = f.Truncate(info.Size())
		return err
	}
	start := markFor(c.start)
	if _, err := f.WriteAt(start, 0); err != nil {
		return err
	}
	if !marked {
		if err := f.Sync(); err != nil {
			return err
		}
	}
	if err := f.Truncate(int64(c.size)); err != nil {
		return err
	}
	rest, skip := io.NewOffsetWriter(f, int64(len(start))), len(start)
	err = c.inParts(func(part []byte) error {
		_, err := rest.Write(part[skip:]) // the first part is longer than any mark
		skip = 0
		return err
	})
	if err != nil {
		return err
	}
	return f.Sync()
}

func writeSynced(f file, data []byte, offset int64) error {
	if _, err := f.WriteAt(data, offset); err != nil {
		return err
	}
	return f.Sync()
}
