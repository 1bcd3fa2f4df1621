package notices

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const modules = `
-- go.mod --
module program
go 1.26
require (
	example.com/all v1.0.0
	example.com/bare v1.0.0
	example.com/tests v1.0.0
	example.com/windows v1.0.0
)
replace (
	example.com/all => ./all
	example.com/bare => ./bare
	example.com/tests => ./tests
	example.com/windows => ./windows
)
-- LICENSE --
own licence
-- main.go --
package main
import (
	_ "example.com/all/inner"
	_ "example.com/bare"
)
-- main_windows.go --
package main
import _ "example.com/windows"
-- main_test.go --
package main
import _ "example.com/tests"
-- all/go.mod --
module example.com/all
-- all/LICENSE.md --
licence of all
-- all/NOTICE --
notice of all
-- all/inner/COPYING --
licence of copied code
-- all/inner/license_check.go --
package inner // Go that is no notice
-- all/unused/LICENSE --
licence of an unused package
-- bare/go.mod --
module example.com/bare
-- bare/bare.go --
package bare
-- tests/go.mod --
module example.com/tests
-- tests/LICENSE --
licence of tests
-- tests/tests.go --
package tests
-- windows/go.mod --
module example.com/windows
-- windows/LICENSE --
licence of windows
-- windows/windows.go --
package windows
`

func TestHasWhatIsLinkedOnAnySystem(t *testing.T) {
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(modules)), dir); err != nil {
		t.Fatal(err)
	}
	n, err := Collect(t.Context(), dir, ".", append(os.Environ(), "GOWORK=off", "GOPROXY=off"))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		"example.com/all v1.0.0": true, "licence of all": true, "notice of all": true, "licence of copied code": true, "licence of windows": true, "\nGo\n": true,
		"own licence": false, "licence of tests": false, "licence of an unused package": false, "Go that is no notice": false,
	} {
		if strings.Contains(string(n.Text), text) != want {
			t.Errorf("has %q: want %v", text, want)
		}
	}
	if !slices.Contains(n.Missing, "example.com/bare v1.0.0") || slices.Contains(n.Missing, "example.com/all v1.0.0") {
		t.Errorf("missing: %q", n.Missing)
	}
}
