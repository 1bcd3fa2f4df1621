package client

import (
	"fmt"
	"strings"
	"testing"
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
