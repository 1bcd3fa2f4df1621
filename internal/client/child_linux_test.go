package client

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// alive counts a zombie as dead: an orphan may have nobody to reap it.
func alive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestCloseLeavesNothing(t *testing.T) {
	for _, frozen := range []bool{false, true} {
		p := start(t, self("6", BinaryOptions{}))
		pid, _ := strconv.Atoi(importName(t, p, "pid"))
		if group, _ := syscall.Getpgid(pid); group == syscall.Getpgrp() {
			t.Error("the provider is in our process group, and so gets our Ctrl-C")
		}
		sockets := p.(*instance).transport.(*binary).child.socketDir
		if info, err := os.Stat(sockets); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("the socket's directory is not private: %v, %v", info, err)
		}
		if frozen {
			_ = syscall.Kill(pid, syscall.SIGSTOP)
		}
		_ = p.Close()
		if _, err := os.Stat(sockets); alive(pid) || err == nil {
			t.Errorf("frozen=%v: alive=%v, and its sockets: %v", frozen, alive(pid), err)
		}
	}
}

func TestProviderDiesWithTheEngine(t *testing.T) {
	engine := exec.Command(os.Args[0])
	engine.Env = []string{roleVariable + "=engine", "TMPDIR=" + t.TempDir()}
	stdout, _ := engine.StdoutPipe()
	if err := engine.Start(); err != nil {
		t.Fatal(err)
	}
	var pid int
	_, err := fmt.Fscan(stdout, &pid)
	started := alive(pid)
	_ = engine.Process.Kill()
	_ = engine.Wait()
	if !started {
		t.Fatalf("no provider ran: %v", err)
	}
	for deadline := time.Now().Add(10 * time.Second); alive(pid); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the provider outlived the engine")
		}
	}
}

func TestLongTemporaryDirectory(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), strings.Repeat("d", 100)))
	if got := importName(t, start(t, self("6", BinaryOptions{})), "a"); got != "a" {
		t.Errorf("got %q", got)
	}
}
