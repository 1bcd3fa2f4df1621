//go:build servers

package guidetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/plumb-tf/plumb/internal/testsupport/servers"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

func TestMain(m *testing.M) { servers.Main(m) }

var shellBlock = regexp.MustCompile("(?ms)^```sh\n(.*?)^```$")

// reader answers each question with yes, and stops the server in the end. A small budget keeps the test short.
const reader = `trap 'kill $(jobs -p)' EXIT
plumb() {
	if [ "$1" = learn ]; then set -- "$@" -budget=6; fi
	echo yes | "$PLUMB" "$@"
}
`

func TestGuide(t *testing.T) {
	servers.RequireIsolation(t)
	page, err := os.ReadFile("../../../docs/guides/openapi.md")
	if err != nil {
		t.Fatal(err)
	}
	script := reader
	for _, block := range shellBlock.FindAllStringSubmatch(string(page), -1) {
		script += block[1]
	}
	shell := exec.CommandContext(t.Context(), testenv.Program(t, "bash"), "-e", "-c", script)
	shell.Dir, shell.WaitDelay = t.TempDir(), time.Second
	path := filepath.Dir(testenv.Program(t, "gitea")) + string(filepath.ListSeparator) + os.Getenv("PATH")
	shell.Env = append(os.Environ(), "PATH="+path, "PLUMB="+testenv.Engine(t), "USER=reader", "PWD="+shell.Dir)
	// Gitea refuses to run as root.
	shell.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: 1000, HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: 1000, HostID: os.Getgid(), Size: 1}},
	}
	output, err := shell.CombinedOutput()
	t.Logf("%s", output)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"3 of 3 resource types are verified", "3 added", "3 destroyed"} {
		if !strings.Contains(string(output), want) {
			t.Errorf("the output lacks %q", want)
		}
	}
}
