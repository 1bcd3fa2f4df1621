package process

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"testing"
)

func TestInterruptReachesAGroupsLeader(t *testing.T) {
	if os.Getenv("AWAIT_INTERRUPT") != "" {
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		fmt.Println("ready")
		<-interrupts
		return
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
	cmd.Env, cmd.SysProcAttr = append(os.Environ(), "AWAIT_INTERRUPT=1"), NewGroup()
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil || !bufio.NewScanner(stdout).Scan() {
		t.Fatalf("the child did not start: %v", err)
	}
	if err := Interrupt(cmd.Process); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err != nil {
		t.Errorf("the child did not end in its own way: %v", err)
	}
}
