package server

import (
	"cmp"
	"os"
	"path"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/plumb-tf/plumb/internal/provider/mask"
)

// Serve runs the provider as a plugin, until Terraform is done with it or, with debug, until interrupted.
func Serve(p *Provider, debug bool) error {
	s := New(p)
	// Terraform drops what a plugin prints before its handshake, so there GetProviderSchema reports instead.
	if launchedByTerraform := os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != ""; debug || !launchedByTerraform {
		if err := s.Check(); err != nil {
			return err
		}
	}
	var options []tf6server.ServeOpt
	if debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	if err := limitLogging(p.Address, debug); err != nil {
		return err
	}
	mask.StandardLog()
	return tf6server.Serve(p.Address, func() tfprotov6.ProviderServer { return s }, options...)
}

// limitLogging sets each logger to the level at which Terraform listens. Left alone, tf6server and
// tflog write everything, for Terraform to parse and discard; variables are their only switch.
func limitLogging(address string, debug bool) error {
	level := cmp.Or(os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG"))
	own := "TF_LOG_PROVIDER_" + strings.ToUpper(strings.ReplaceAll(path.Base(address), "-", "_"))
	levels := map[string]string{"TF_LOG_SDK": cmp.Or(level, "off"), own: cmp.Or(level, "off")}
	if debug {
		// The author's logs go to the terminal of the debugger, and are wanted there.
		levels[own] = cmp.Or(level, "trace")
	}
	for name, level := range levels {
		if os.Getenv(name) == "" {
			if err := os.Setenv(name, level); err != nil {
				return err
			}
		}
	}
	return nil
}
