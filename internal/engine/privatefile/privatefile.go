// Package privatefile writes files that hold secrets: for their owner alone, and whole or not at all.
package privatefile

import (
	"cmp"
	"os"
	"path/filepath"
)

// Mode lets only the owner read and write.
const Mode = 0o600

// Write replaces the file at path, and returns once the new one is on the disk.
func Write(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, Mode) // a rename would replace the device or pipe itself
	}
	temp, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := cmp.Or(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if err := os.Rename(temp.Name(), path); err != nil {
		return err
	}
	SyncName(path)
	return nil
}

// SyncName makes the creation of a file durable, on the systems that can sync a directory.
func SyncName(path string) {
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}
