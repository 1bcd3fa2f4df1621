package client

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/client/process"
)

func TestNoPartOfALongLogEntryExplainsACrash(t *testing.T) {
	o, err := openOutput(BinaryOptions{})
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprintf(o.stream(), "{\"@level\":\"debug\",\"body\":%q}\nout of disk\n", strings.Repeat("sesame", 30_000))
	if got := o.lastWords(); got != "out of disk" {
		t.Errorf("got %.60q", got)
	}
}

func TestLogVariablesIgnoreCaseOnWindows(t *testing.T) {
	defer func(host process.Names) { process.Host = host }(process.Host)
	process.Host = process.Names{IgnoreCase: true}
	got := logEnviron("Terraform-Provider-Demo.EXE", BinaryOptions{Environ: []string{"tf_log=debug"}})
	if want := []string{"TF_LOG_SDK=DEBUG", "TF_LOG_PROVIDER_DEMO=DEBUG", "tf_log=debug"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
