package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// judges are the releases whose features and wording the tests expect. CI installs them from .ci/packages.
var judges = map[string]string{"terraform": "Terraform v1.15.", "tofu": "OpenTofu v1.11."}

var printedVersions = struct {
	sync.Mutex
	byPath map[string]string
}{byPath: map[string]string{}}

// otherRelease says why the program at path cannot judge the tests, or nothing if it can.
func otherRelease(name, path string) string {
	want, isJudge := judges[name]
	if !isJudge {
		return ""
	}
	if found := versionOf(path); !strings.HasPrefix(found, want) {
		return fmt.Sprintf("the test needs %sx, and %s is %q", want, path, found)
	}
	return ""
}

func versionOf(path string) string {
	printedVersions.Lock()
	defer printedVersions.Unlock()
	if _, asked := printedVersions.byPath[path]; !asked {
		cmd := exec.Command(path, "version")
		cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE="+os.DevNull)
		printed, _ := cmd.Output() // a program that fails prints no release
		printedVersions.byPath[path], _, _ = strings.Cut(string(printed), "\n")
	}
	return printedVersions.byPath[path]
}
