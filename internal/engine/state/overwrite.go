package state

import (
	"bytes"
	"os"

	"github.com/plumb-tf/plumb/internal/engine/privatefile"
)

// overwrite replaces a state file's content in place, because the lock is on the file itself and a
// rename would leave it behind. At each moment the file is the old state, the new one, or marked as torn.
func overwrite(open opener, path string, data []byte) error {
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

	// Growing it with blanks first finds a full disk while the old state is still whole.
	if growth := int64(len(data)) - info.Size(); growth > 0 {
		if _, err := f.WriteAt(bytes.Repeat([]byte(" "), int(growth)), info.Size()); err != nil {
			_ = f.Truncate(info.Size())
			return err
		}
	}
	write := func(part []byte, offset int64) error {
		if _, err := f.WriteAt(part, offset); err != nil {
			return err
		}
		return f.Sync()
	}
	if err := write([]byte{tornMark}, 0); err != nil {
		return err
	}
	if err := f.Truncate(int64(len(data))); err != nil {
		return err
	}
	if err := write(data[1:], 1); err != nil {
		return err
	}
	return write(data[:1], 0)
}
