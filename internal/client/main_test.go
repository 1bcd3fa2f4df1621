package client

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

const (
	roleVariable = "PLUMB_TEST_ROLE"
	fakeAddress  = "example.com/test/fake"
)

// TestMain lets the test binary play a provider, something that is none, or an engine.
func TestMain(m *testing.M) {
	role, argument, _ := strings.Cut(os.Getenv(roleVariable), ":")
	switch role {
	case "":
		os.Exit(m.Run())
	case "5":
		_ = tf5server.Serve(fakeAddress, func() tfprotov5.ProviderServer { return fake5{} })
	case "old":
		_ = os.Unsetenv("PLUGIN_UNIX_SOCKET_DIR")
		fallthrough
	case "6":
		_ = tf6server.Serve(fakeAddress, func() tfprotov6.ProviderServer { return fake{} })
	case "say":
		fmt.Print(argument)
		time.Sleep(time.Minute)
	case "flood":
		for {
			fmt.Print(strings.Repeat("y", 1000))
		}
	case "panic":
		panic("bad start")
	case "engine":
		p, err := self("6", BinaryOptions{})(context.Background(), StartOptions{})
		if err != nil {
			panic(err)
		}
		stubs, _ := p.Import(context.Background(), thingType, "pid")
		fmt.Println(stubs[0].Value.GetAttr("name").AsString())
		time.Sleep(time.Minute)
	}
}

func self(role string, options BinaryOptions) Factory {
	path, err := os.Executable()
	if err != nil {
		panic(err)
	}
	options.Name = "fake"
	options.Environ = append(options.Environ, roleVariable+"="+role, "GORACE=atexit_sleep_ms=0", "TMPDIR="+os.TempDir(), "SYSTEMROOT="+os.Getenv("SYSTEMROOT"))
	return Binary(path, options)
}
