package plumbtest

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/plumb-tf/plumb/plumbtest/internal/driver"
)

// Provider is a provider for tests to use, several at once if they like.
//
// Its name is the last part of its address, with which its resource types begin: "edge" for
// edge_policy. A configuration needs no required_providers; with one, any source that ends in the
// name means this provider.
type Provider struct {
	name string
	open func(dir string) (*driver.Provider, error)
}

// Protocol6 is a provider in the test's process. newServer is called wherever Terraform would start
// a process. It is provider.Server for Plumb, and providerserver.NewProtocol6(provider) for the framework.
func Protocol6(name string, newServer func() tfprotov6.ProviderServer) Provider {
	return Provider{name, func(string) (*driver.Provider, error) {
		quietStandardLog()
		return driver.Server6(name, newServer), nil
	}}
}

// Protocol5 is [Protocol6] for protocol 5. For SDKv2, newServer returns provider.GRPCProvider().
func Protocol5(name string, newServer func() tfprotov5.ProviderServer) Provider {
	return Provider{name, func(string) (*driver.Provider, error) {
		quietStandardLog()
		return driver.Server5(name, newServer), nil
	}}
}

// Binary is the provider in an executable file, on either protocol.
func Binary(name, path string) Provider {
	return Provider{name, func(dir string) (*driver.Provider, error) {
		path, err := filepath.Abs(path)
		if err == nil {
			path, err = exec.LookPath(path)
		}
		return driver.Executable(name, path, dir), err
	}}
}

func (p Provider) start(dir string) (*driver.Provider, error) {
	if p.open == nil {
		return nil, errors.New("the Provider is empty; make it with Protocol6, Protocol5 or Binary")
	}
	if normal, err := tfaddr.ParseProviderPart(p.name); err != nil || normal != p.name {
		return nil, fmt.Errorf(`%q is not a provider's name; give only the last part of the address, such as "edge" for edge_policy`, p.name)
	}
	opened, err := p.open(dir)
	if err != nil {
		return nil, fmt.Errorf("provider %q: %w", p.name, err)
	}
	return opened, nil
}

// quietStandardLog drops what SDKv2 and its providers write for Terraform's log, unless TF_LOG asks for it.
var quietStandardLog = sync.OnceFunc(func() {
	if os.Getenv("TF_LOG") == "" {
		log.SetOutput(unlevelled{log.Writer()})
	}
})

var logLevel = regexp.MustCompile(`\[(TRACE|DEBUG|INFO|WARN|WARNING|ERROR)\]`)

// unlevelled passes on the entries that have no level, which are the test's own.
type unlevelled struct{ io.Writer }

func (u unlevelled) Write(entry []byte) (int, error) {
	if logLevel.Match(entry) {
		return len(entry), nil
	}
	return u.Writer.Write(entry)
}
