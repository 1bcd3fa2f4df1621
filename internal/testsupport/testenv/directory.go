package testenv

import (
	"os"
	"testing"
)

// Directory returns the directory that a variable names, for test input that is no part of the repository.
func Directory(t testing.TB, variable, holding string) string {
	t.Helper()
	dir := os.Getenv(variable)
	if _, err := os.Stat(dir); err != nil {
		Absent(t, variable+" does not name a directory of "+holding)
	}
	return dir
}
