// Command meter stands in for the provider that METER_PROGRAM names. It runs that, and adds a line
// to the file METER_LOG as it starts, and the CPU time it used, in nanoseconds, as it ends.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	record, err := os.OpenFile(os.Getenv("METER_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer record.Close()
	if _, err := fmt.Fprintln(record, "start"); err != nil {
		return err
	}
	provider := exec.Command(os.Getenv("METER_PROGRAM"))
	provider.Stdin, provider.Stdout, provider.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := provider.Run(); err != nil {
		return err
	}
	_, err = fmt.Fprintln(record, int64(provider.ProcessState.UserTime()+provider.ProcessState.SystemTime()))
	return err
}
